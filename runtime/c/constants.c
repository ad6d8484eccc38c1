// Makes a container from a table of constants, which compiles far faster than code for each.
#include "private.h"

static const mochi_constant *load(const mochi_type *type, const mochi_constant *next, void *place) {
    if (type->kind == MOCHI_STRING) {
        mochi_string text = mochi_string_of(next[1].bytes, (size_t)next->integer);
        memcpy(place, &text, sizeof text);
        return next + 2;
    }
    // A bool is the first byte of its int.
    memcpy(place, next, type->size);
    return next + 1;
}

void *mochi_from_constants(const mochi_type *type, int64_t count, const mochi_constant *constants) {
    const mochi_type *first = type->parts[0].type;
    if (type->kind == MOCHI_LIST) {
        mochi_list *list = mochi_list_new(type, count);
        while (list->length < count)
            constants = load(first, constants, mochi_item(list, list->length++));
        return list;
    }
    mochi_table *table = mochi_table_new(type);
    while (count--) {
        mochi_room key;
        constants = load(first, constants, &key);
        char *value = mochi_table_put_other(table, &key) + mochi_value_offset(table);
        if (first->is_counted) mochi_drop(&key);
        if (type->count == 1) continue;
        if (type->parts[1].type->is_counted) mochi_drop(value);
        constants = load(type->parts[1].type, constants, value);
    }
    return table;
}
