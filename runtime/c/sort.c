// Stable sorting: by digits where an int can stand for each key, and otherwise by merging.
#include "private.h"

enum { SHORT_RUN = 12, LEAST_FOR_DIGITS = 200, DIGIT_BITS = 11 };

typedef struct {
    uint64_t rank;
    int64_t position;
} ranked;

typedef struct {
    // Null if the ranks say all.
    const mochi_type *type;
    const char *keys;
    size_t stride;
    bool descending;
} ordering;

static inline bool precedes(ranked left, ranked right, const ordering *by) {
    if (left.rank != right.rank || !by->type) return left.rank < right.rank;
    int order = mochi_compare(by->type, by->keys + (size_t)left.position * by->stride,
                              by->keys + (size_t)right.position * by->stride);
    return by->descending ? order > 0 : order < 0;
}

static void merge_sort(ranked *items, ranked *spare, size_t count, const ordering *by) {
    if (count <= SHORT_RUN) {
        for (size_t next = 1, at; next < count; next++) {
            ranked item = items[next];
            for (at = next; at && precedes(item, items[at - 1], by); at--)
                items[at] = items[at - 1];
            items[at] = item;
        }
        return;
    }
    size_t half = count / 2, left = 0, right = half, out = 0;
    merge_sort(items, spare, half, by);
    merge_sort(items + half, spare, count - half, by);
    if (!precedes(items[half], items[half - 1], by)) return;
    memcpy(spare, items, half * sizeof *items);
    while (left < half && right < count) {
        items[out++] = precedes(items[right], spare[left], by) ? items[right++] : spare[left++];
    }
    memcpy(items + out, spare + left, (half - left) * sizeof *items);
}

// Gives whichever of the two then has the result.
static ranked *sort_by_digits(ranked *items, ranked *spare, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t at = 0; at < count; at++) {
        if (items[at].rank < least) least = items[at].rank;
        if (items[at].rank > most) most = items[at].rank;
    }
    for (int shift = 0; shift < 64 && (most - least) >> shift; shift += DIGIT_BITS) {
        size_t starts[(1 << DIGIT_BITS) + 1] = {0}, mask = (1 << DIGIT_BITS) - 1;
        for (size_t at = 0; at < count; at++)
            starts[((items[at].rank - least) >> shift & mask) + 1]++;
        for (size_t digit = 1; digit <= mask; digit++) starts[digit] += starts[digit - 1];
        for (size_t at = 0; at < count; at++) {
            spare[starts[(items[at].rank - least) >> shift & mask]++] = items[at];
        }
        ranked *sorted = spare;
        spare = items, items = sorted;
    }
    return items;
}

// It orders as the key does. That of a string tells only how it starts.
static uint64_t rank_of(const mochi_type *type, const void *key) {
    uint64_t sign = UINT64_C(1) << 63, start = 0;
    switch (type->kind) {
    case MOCHI_INT: return (uint64_t)*(const int64_t *)key ^ sign;
    case MOCHI_FLOAT: return (uint64_t)mochi_float_rank(*(const double *)key) ^ sign;
    case MOCHI_STRING: {
        size_t size = mochi_string_size(*(const mochi_string *)key);
        memcpy(&start, mochi_string_bytes(key), size < 8 ? size : 8);
        return __builtin_bswap64(start);
    }
    default: return 0;
    }
}

void mochi_sort_positions(int64_t *positions, size_t count, const mochi_type *type,
                          const char *keys, size_t stride, bool descending) {
    if (count < 2) return;
    ranked *items = mochi_resize(NULL, 0, 2 * count * sizeof *items), *sorted = items;
    for (size_t at = 0; at < count; at++) {
        uint64_t rank = rank_of(type, keys + (size_t)positions[at] * stride);
        items[at] = (ranked){descending ? ~rank : rank, positions[at]};
    }
    bool is_number = type->kind == MOCHI_INT || type->kind == MOCHI_FLOAT;
    if (is_number && count >= LEAST_FOR_DIGITS) {
        sorted = sort_by_digits(items, items + count, count);
    } else {
        merge_sort(items, items + count, count,
                   &(ordering){is_number ? NULL : type, keys, stride, descending});
    }
    for (size_t at = 0; at < count; at++) positions[at] = sorted[at].position;
    mochi_resize(items, 2 * count * sizeof *items, 0);
}

mochi_list *mochi_list_order(mochi_list *positions, mochi_list *keys, bool descending) {
    const mochi_type *type = mochi_element_type(keys);
    positions = mochi_list_unshare(positions, 0);
    mochi_sort_positions(positions->items, (size_t)positions->length, type, keys->items, type->size,
                         descending);
    return positions;
}

mochi_list *mochi_list_sort(mochi_list *list) {
    mochi_own(list);
    mochi_owned mochi_list *order = mochi_list_new(&mochi_type_list_int, list->length);
    int64_t *positions = order->items;
    for (; order->length < list->length; order->length++) positions[order->length] = order->length;
    order = mochi_list_order(order, list, false);
    mochi_list *sorted = mochi_list_new(list->object.type, list->length);
    for (; sorted->length < list->length; sorted->length++) {
        mochi_copy(mochi_element_type(list), mochi_item(sorted, sorted->length),
                   mochi_item(list, positions[sorted->length]));
    }
    return sorted;
}
