// Lists the entries of a table: as they arrived or, for a map, by ascending key.
#include "private.h"

// Unless a map is this many times as long as what is asked for, it is simply sorted.
enum { WORTH_RANKING = 16 };

static void list_entry(mochi_list *list, const mochi_table *table, size_t position, bool is_value) {
    void *place = mochi_item(list, list->length);
    const char *entry = mochi_entry(table, position);
    mochi_copy(mochi_element_type(list), place,
               is_value ? entry + mochi_value_offset(table) : entry);
    if (!is_value && table->object.type->snapshot) {
        table->object.type->snapshot(mochi_element_type(list), place);
    }
    list->length++;
}

// It is out of the table while it is in use, so another thread that lists the table makes its own.
static mochi_table_order *take_order(mochi_table *table) {
    mochi_table_order *order = mochi_exchange(table->order, NULL);
    return order ? order : memset(mochi_reallocate(NULL, sizeof *order), 0, sizeof *order);
}

static bool is_less(const mochi_table *table, uint32_t left, uint32_t right) {
    int order = mochi_compare(mochi_element_type(table), mochi_entry(table, left),
                              mochi_entry(table, right));
    return order ? order < 0 : left < right;
}

static void push(const mochi_table *table, mochi_table_order *order, uint32_t position) {
    uint32_t *heap = order->heap, at = order->heap_size++;
    for (; at && is_less(table, position, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = position;
}

static uint32_t pop(const mochi_table *table, mochi_table_order *order) {
    uint32_t *heap = order->heap, size = --order->heap_size;
    uint32_t least = heap[0], last = heap[size], at = 0;
    for (uint32_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && is_less(table, heap[child + 1], heap[child]);
        if (!is_less(table, heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return least;
}

static void list_least(mochi_list *list, mochi_table *table, bool is_value) {
    mochi_table_order *order = take_order(table);
    if (order->ranked < table->used) {
        order->heap = mochi_reallocate(order->heap, table->capacity * sizeof *order->heap);
    }
    while (order->ranked < table->used) push(table, order, order->ranked++);
    uint32_t *taken FREED = mochi_reallocate(NULL, (size_t)list->capacity * sizeof *taken);
    while (list->length < list->capacity) {
        // Those that have been removed are dropped as they come to the front.
        uint32_t position = taken[list->length] = pop(table, order);
        if (!mochi_is_gap(table, position)) list_entry(list, table, position, is_value);
    }
    for (int64_t at = 0; at < list->length; at++) push(table, order, taken[at]);
    mochi_free_order(mochi_exchange(table->order, order));
}

static void list_sorted(mochi_list *list, mochi_table *table, bool is_value) {
    mochi_table_compact(table);
    mochi_table_order *order = take_order(table);
    if (order->sorted_count < table->used) {
        order->sorted = mochi_reallocate(order->sorted, table->used * sizeof *order->sorted);
        for (uint32_t at = order->sorted_count; at < table->used; at++) order->sorted[at] = at;
        mochi_sort_positions(order->sorted, table->used, mochi_element_type(table), table->entries,
                             table->stride, false);
        order->sorted_count = table->used;
    }
    while (list->length < list->capacity)
        list_entry(list, table, (size_t)order->sorted[list->length], is_value);
    mochi_free_order(mochi_exchange(table->order, order));
}

static mochi_list *listed(const mochi_type *type, mochi_table *table, int64_t count,
                          bool is_value) {
    mochi_list *list = mochi_list_new(type, count < 0               ? 0
                                            : count < table->length ? count
                                                                    : table->length);
    if (!list->capacity) return list;
    if (table->object.type->kind != MOCHI_MAP || table->length == 1) {
        uint32_t at = table->first;
        while (mochi_is_gap(table, at)) table->first = ++at;
        for (; list->length < list->capacity; at++) {
            if (!mochi_is_gap(table, at)) list_entry(list, table, at, is_value);
        }
    } else if (list->capacity < table->length / WORTH_RANKING) {
        list_least(list, table, is_value);
    } else {
        list_sorted(list, table, is_value);
    }
    return list;
}

mochi_list *mochi_table_keys(const mochi_type *list_type, mochi_table *table, int64_t count) {
    return listed(list_type, table, count, false);
}

mochi_list *mochi_table_values(const mochi_type *list_type, mochi_table *table, int64_t count) {
    return listed(list_type, table, count, true);
}
