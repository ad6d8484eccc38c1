// How the standard library looks into a value whose type it does not know, and makes one.
#include "private.h"

const mochi_type *mochi_any_type(mochi_any value) {
    const mochi_object *object = mochi_object_in(value.reference);
    return object ? object->type : &mochi_type_any;
}

static bool is_table(const mochi_type *type) {
    return type->kind >= MOCHI_SET && type->kind <= MOCHI_OMAP;
}

static mochi_table *table_in(mochi_any value) {
    mochi_table *table = mochi_known_object(value);
    mochi_table_compact(table);
    return table;
}

static char *field_in(mochi_any record, int64_t position) {
    mochi_object *object = mochi_known_object(record);
    return (char *)(object->type->is_counted ? object : object + 1) +
           object->type->parts[position].offset;
}

int64_t mochi_any_size(mochi_any value) {
    const mochi_type *type = mochi_any_type(value);
    if (type->kind == MOCHI_LIST) return ((mochi_list *)mochi_known_object(value))->length;
    return is_table(type) ? ((mochi_table *)mochi_known_object(value))->length : type->count;
}

mochi_any mochi_any_key_at(mochi_any value, int64_t position) {
    const mochi_type *type = mochi_any_type(value);
    if (!is_table(type)) return mochi_box_string(mochi_type_label(type, position));
    return mochi_box_copy(type->parts[0].type, mochi_entry(table_in(value), (size_t)position));
}

mochi_any mochi_any_value_at(mochi_any value, int64_t position, mochi_site site) {
    const mochi_type *type = mochi_any_type(value);
    if (type->kind == MOCHI_LIST) {
        mochi_list *list = mochi_known_object(value);
        return mochi_box_copy(type->parts->type,
                              mochi_item(list, mochi_position(position, list->length, site)));
    }
    if (type->kind == MOCHI_SET) return mochi_none;
    if (!is_table(type))
        return mochi_box_copy(type->parts[position].type, field_in(value, position));
    mochi_table *table = table_in(value);
    return mochi_box_copy(type->parts[1].type,
                          mochi_entry(table, (size_t)position) + mochi_value_offset(table));
}

static char *entry_for(mochi_table *table, mochi_any key,
                       char *(*find)(mochi_table *, const void *)) {
    mochi_room typed;
    mochi_unbox(mochi_element_type(table), key, &typed);
    char *entry = find(table, &typed);
    if (mochi_element_type(table)->is_counted) mochi_drop(&typed);
    return entry;
}

int64_t mochi_any_position(mochi_any value, mochi_any key) {
    const mochi_type *type = mochi_any_type(value);
    if (is_table(type)) {
        mochi_table *table = table_in(value);
        char *entry = entry_for(table, key, mochi_table_find_other);
        return entry ? (int64_t)((size_t)(entry - table->entries) / table->stride) : -1;
    }
    for (uint32_t at = 0; at < type->count && mochi_any_kind(key) == MOCHI_STRING; at++) {
        if (mochi_string_is(mochi_known_string(key), type->parts[at].label)) return at;
    }
    return -1;
}

static void replace(const mochi_type *type, void *place, mochi_any item) {
    mochi_object *old = type->is_counted ? mochi_object_at(place) : NULL;
    mochi_unbox(type, item, place);
    mochi_release(old);
}

static void put(mochi_table *table, mochi_any key, mochi_any item) {
    char *value = entry_for(table, key, mochi_table_put_other) + mochi_value_offset(table);
    if (table->object.type->count > 1) replace(table->object.type->parts[1].type, value, item);
}

void mochi_any_store(mochi_any value, mochi_any key, mochi_any item, mochi_site site) {
    mochi_own(item);
    const mochi_type *type = mochi_any_type(value);
    if (!type->is_counted) mochi_raise(CODE_CAST, site, "cannot assign to a field that is fixed");
    mochi_track_store(mochi_known_object(value), &item);
    if (type->kind == MOCHI_LIST) {
        mochi_list *list = mochi_known_object(value);
        replace(type->parts->type,
                mochi_item(list, mochi_position(key.integer, list->length, site)), item);
    } else if (is_table(type)) {
        mochi_track_store(mochi_known_object(value), &key);
        put(mochi_known_object(value), key, item);
    } else {
        replace(type->parts[key.integer].type, field_in(value, key.integer), item);
    }
}

mochi_any mochi_any_sublist(mochi_any list, int64_t start, int64_t end) {
    return mochi_box_object(mochi_list_slice(mochi_share(mochi_known_object(list)), start, end));
}

mochi_any mochi_any_extended(mochi_any list, mochi_any item) {
    mochi_list *longer = mochi_list_unshare(mochi_known_object(list), 1);
    mochi_unbox(mochi_element_type(longer), item, mochi_item(longer, longer->length++));
    mochi_drop(&item);
    return mochi_box_object(longer);
}

static const mochi_type *result_of(const mochi_type *function) {
    return function->parts[function->count - 1].type;
}

mochi_any mochi_any_invoke(mochi_any function, mochi_list *arguments, mochi_site site) {
    mochi_check_stack(site);
    const mochi_type *type = mochi_any_type(function);
    mochi_room typed[arguments->length + 1], result;
    void *addresses[arguments->length + 1];
    for (int64_t at = 0; at < arguments->length; at++) {
        mochi_unbox(type->parts[at].type, ((mochi_any *)arguments->items)[at],
                    addresses[at] = &typed[at]);
    }
    type->invoke(mochi_known_object(function), addresses, &result);
    return mochi_box(result_of(type), &result);
}

static void call_adapted(mochi_function *adapter, void **arguments, void *result) {
    const mochi_type *type = adapter->object.type;
    mochi_owned mochi_list *boxed = mochi_list_new(&mochi_type_list_any, type->count - 1);
    for (uint32_t at = 0; at + 1 < type->count; at++) {
        ((mochi_any *)boxed->items)[boxed->length++] =
            mochi_box(type->parts[at].type, arguments[at]);
    }
    mochi_any adapted = mochi_box_object(((mochi_adapter *)adapter)->adapted);
    mochi_owned mochi_any given = mochi_any_call(adapted, boxed, NULL);
    mochi_cast(result_of(type), given, result, NULL);
}

static mochi_any adapt(const mochi_type *type, mochi_any function) {
    static const uint32_t references[] = {offsetof(mochi_adapter, adapted), 0};
    mochi_adapter *adapter = mochi_new(type, sizeof *adapter, MOCHI_HOLDER, 0);
    adapter->function.references = references;
    adapter->function.code = type->adapter;
    adapter->adapted = mochi_share(mochi_known_object(function));
    adapter->call = call_adapted;
    return mochi_box_object(adapter);
}

mochi_any mochi_type_make(const mochi_type *type, mochi_list *parts) {
    const mochi_any *given = parts->items;
    if (type->kind == MOCHI_FUNCTION) return adapt(type, given[0]);
    if (type->kind == MOCHI_LIST) {
        mochi_list *list = mochi_list_new(type, parts->length);
        for (; list->length < parts->length; list->length++) {
            mochi_unbox(type->parts->type, given[list->length], mochi_item(list, list->length));
        }
        return mochi_box_object(list);
    }
    if (is_table(type)) {
        mochi_table *table = mochi_table_new(type);
        for (int64_t at = 0; at < parts->length; at += type->count)
            put(table, given[at], given[at + type->count - 1]);
        return mochi_box_object(table);
    }
    size_t size = type->is_counted ? type->object_size : sizeof(mochi_object) + type->size;
    mochi_any record = mochi_box_object(
        mochi_new(type, size, type->references ? MOCHI_FIELDS : MOCHI_LEAF, (uint16_t)type->rank));
    for (uint32_t at = 0; at < type->count; at++)
        mochi_unbox(type->parts[at].type, given[at], field_in(record, at));
    return record;
}

mochi_string mochi_type_name(const mochi_type *type) {
    return mochi_string_of(type->name, strlen(type->name));
}

mochi_string mochi_type_label(const mochi_type *type, int64_t position) {
    return mochi_string_of(type->parts[position].label, strlen(type->parts[position].label));
}

bool mochi_host_equal(mochi_any left, mochi_any right) { return left.reference == right.reference; }

// Functions and handles have no order.
int64_t mochi_host_order(mochi_any left, mochi_any right) {
    (void)left, (void)right;
    return 0;
}

int64_t mochi_host_hash(mochi_any value) {
    mochi_choose_hash_key();
    switch (mochi_any_kind(value)) {
    case MOCHI_STRING: return (int64_t)mochi_hash_string(mochi_known_string(value));
    case MOCHI_FLOAT: return (int64_t)mochi_hash(&mochi_type_float, &value.real);
    default: return (int64_t)value.reference;
    }
}

mochi_string mochi_host_text(mochi_any number) {
    return mochi_bigint_text(mochi_known_object(number));
}
