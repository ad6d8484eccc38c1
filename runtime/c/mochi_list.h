// Lists. `MOCHI_LIST` gives each type of element its own functions.
#ifndef MOCHI_LIST_H
#define MOCHI_LIST_H

#include "mochi_types.h"

typedef struct {
    mochi_object object;
    // Where this is not the type of `int64_t`, the optimiser knows that no store of one changes it.
    long long length, capacity;
    void *items;
    // A queue moves `items` on from here.
    void *block;
} mochi_list;

// It takes the items over.
mochi_list *mochi_list_of(const mochi_type *type, int64_t count, const void *items);
// The list with room for more, and for `mochi_list_unshare` a copy unless it has one owner.
mochi_list *mochi_list_reserve(mochi_list *list, int64_t more);
mochi_list *mochi_list_unshare(mochi_list *list, int64_t more);
void mochi_list_grow(mochi_list *list, int64_t more);
mochi_list *mochi_list_concat(mochi_list *start, mochi_list *end);
mochi_list *mochi_list_slice(mochi_list *list, int64_t start, int64_t end);
mochi_list *mochi_list_reverse(mochi_list *list);
mochi_list *mochi_list_sort(mochi_list *list);
mochi_list *mochi_list_order(mochi_list *positions, mochi_list *keys, bool descending);
int64_t mochi_list_find(mochi_list *list, const void *item);
void mochi_list_truncate(mochi_list *list, int64_t length);

// A list, set or map of many constants. A string is two of these: its size, and then its bytes.
typedef union {
    int64_t integer;
    double real;
    const char *bytes;
} mochi_constant;
void *mochi_from_constants(const mochi_type *type, int64_t count, const mochi_constant *constants);

// `drop` is `mochi_drop` or `mochi_forget`. With `is_cyclic`, an element could lead to its list.
#define MOCHI_LIST(name, T, drop, is_cyclic)                                                       \
    MOCHI_INLINE T *name##_at(name *list, int64_t index, mochi_site site) {                        \
        return (T *)list->items + mochi_position(index, list->length, site);                       \
    }                                                                                              \
    MOCHI_INLINE T name##_get(name *list, int64_t index, mochi_site site) {                        \
        return *name##_at(list, index, site);                                                      \
    }                                                                                              \
    MOCHI_INLINE void name##_set(name *list, int64_t index, T item, mochi_site site) {             \
        T held __attribute__((cleanup(drop))) = item;                                              \
        T *place = name##_at(list, index, site);                                                   \
        if (is_cyclic) mochi_track_store(list, &held);                                             \
        held = *place;                                                                             \
        *place = item;                                                                             \
    }                                                                                              \
    MOCHI_INLINE name *name##_append(name *list, T item) {                                         \
        if (mochi_unlikely(!mochi_has_one_owner(list) || list->length == list->capacity)) {        \
            list = mochi_list_unshare(list, 1);                                                    \
        }                                                                                          \
        ((T *)list->items)[list->length++] = item;                                                 \
        return list;                                                                               \
    }                                                                                              \
    MOCHI_INLINE void name##_push(name *list, T item) {                                            \
        if (is_cyclic) mochi_track_store(list, &item);                                             \
        if (mochi_unlikely(list->length == list->capacity)) mochi_list_grow(list, 1);              \
        ((T *)list->items)[list->length++] = item;                                                 \
    }                                                                                              \
    MOCHI_INLINE name *name##_slice(name *list, int64_t start, int64_t end) {                      \
        bool pops = start == 0 && end == list->length - 1,                                         \
             shifts = start == 1 && end >= list->length;                                           \
        if (mochi_unlikely(!mochi_has_one_owner(list) || !list->length || !(pops || shifts))) {    \
            return mochi_list_slice(list, start, end);                                             \
        }                                                                                          \
        T *left_out = (T *)list->items + (pops ? end : 0);                                         \
        list->length--;                                                                            \
        if (shifts) list->items = left_out + 1, list->capacity--;                                  \
        drop(left_out);                                                                            \
        return list;                                                                               \
    }

// It borrows the item.
mochi_list *mochi_list_fill(mochi_list *list, const void *item, int64_t count);

#endif
