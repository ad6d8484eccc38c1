// Maps and sets: entries in order of arrival, and an index by a hash with a secret key.
#ifndef MOCHI_TABLE_H
#define MOCHI_TABLE_H

#include "mochi_string.h"

typedef struct {
    mochi_object object;
    long long length;
    // Each is a key and then a value, both padded to words. `used` counts the gaps among them too.
    char *entries;
    uint32_t used, capacity, stride;
    // A small table has no index. A slot has a position plus one, and above it a part of the hash.
    uint32_t mask;
    uint32_t *slots;
    // Where the keys are small ints, each is its own hash, and this is the number of slots.
    uint32_t direct;
    // Only gaps are before this entry.
    uint32_t first;
    // The entry that was last found, since a program often asks about one key several times.
    char *recent;
    // For each entry, whether it has been removed. A gap keeps its key, and has a zeroed value.
    bool *gaps;
    // What listing it has learnt of the order of its keys.
    struct mochi_table_order *order;
} mochi_table;

#define MOCHI_PADDED(size) (((size) + 7) / 8 * 8)

mochi_table *mochi_table_new(const mochi_type *type);
mochi_table *mochi_table_unshare(mochi_table *table);
// The entry, or null. `put` adds one that is missing, with a copy of the key and a zeroed value.
char *mochi_table_search_int(mochi_table *table, int64_t key);
char *mochi_table_search_string(mochi_table *table, mochi_string key);
char *mochi_table_find_other(mochi_table *table, const void *key);
char *mochi_table_add_word(mochi_table *table, uint64_t key);
char *mochi_table_put_other(mochi_table *table, const void *key);
bool mochi_table_remove(mochi_table *table, const void *key);
// The keys or the values, in the table's order. There are at least `count`, or else all.
mochi_list *mochi_table_keys(const mochi_type *list_type, mochi_table *table, int64_t count);
mochi_list *mochi_table_values(const mochi_type *list_type, mochi_table *table, int64_t count);

MOCHI_INLINE char *mochi_table_find_int(mochi_table *table, int64_t key) {
    if ((uint64_t)key < table->direct) {
        size_t slot = table->slots[key];
        return slot ? table->entries + (slot - 1) * table->stride : NULL;
    }
    if (table->recent && *(int64_t *)(void *)table->recent == key) return table->recent;
    return mochi_table_search_int(table, key);
}

MOCHI_INLINE char *mochi_table_find_string(mochi_table *table, mochi_string key) {
    if (table->recent && ((mochi_string *)(void *)table->recent)->bits == key.bits) {
        return table->recent;
    }
    return mochi_table_search_string(table, key);
}

MOCHI_INLINE char *mochi_table_put_int(mochi_table *table, int64_t key) {
    char *entry = mochi_table_find_int(table, key);
    return entry ? entry : mochi_table_add_word(table, (uint64_t)key);
}

MOCHI_INLINE char *mochi_table_put_string(mochi_table *table, mochi_string key) {
    char *entry = mochi_table_find_string(table, key);
    return entry ? entry : mochi_table_add_word(table, mochi_share_string(key).bits);
}

#define MOCHI_KEY_int(key) key
#define MOCHI_KEY_string(key) key
#define MOCHI_KEY_other(key) &key

// `keyed` is int, string or other. Every function borrows its key.
#define MOCHI_SET(name, K, keyed)                                                                  \
    MOCHI_INLINE bool name##_contains(name *table, K key) {                                        \
        return mochi_table_find_##keyed(table, MOCHI_KEY_##keyed(key)) != NULL;                    \
    }                                                                                              \
    MOCHI_INLINE bool name##_remove(name *table, K key) {                                          \
        return mochi_table_remove(table, &key);                                                    \
    }                                                                                              \
    MOCHI_INLINE name *name##_add(name *set, K key) {                                              \
        if (!mochi_has_one_owner(set)) set = mochi_table_unshare(set);                             \
        mochi_table_put_##keyed(set, MOCHI_KEY_##keyed(key));                                      \
        return set;                                                                                \
    }

// `drop` and `is_cyclic` are as for `MOCHI_LIST`.
#define MOCHI_MAP(name, K, keyed, V, drop, is_cyclic)                                              \
    MOCHI_SET(name, K, keyed)                                                                      \
    MOCHI_INLINE V *name##_find(name *map, K key) {                                                \
        char *entry = mochi_table_find_##keyed(map, MOCHI_KEY_##keyed(key));                       \
        return entry ? (V *)(void *)(entry + MOCHI_PADDED(sizeof key)) : NULL;                     \
    }                                                                                              \
    MOCHI_INLINE V name##_get_or(name *map, K key, V fallback) {                                   \
        V *found = name##_find(map, key);                                                          \
        return found ? *found : fallback;                                                          \
    }                                                                                              \
    MOCHI_INLINE void name##_set(name *map, K key, V value) {                                      \
        if (is_cyclic) mochi_track(map);                                                           \
        char *entry = mochi_table_put_##keyed(map, MOCHI_KEY_##keyed(key));                        \
        V *place = (V *)(void *)(entry + MOCHI_PADDED(sizeof key));                                \
        V old = *place;                                                                            \
        *place = value;                                                                            \
        drop(&old);                                                                                \
    }

#endif
