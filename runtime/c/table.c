// Finding, adding and removing the entries of maps and sets.
#include "private.h"

// A table of up to this many entries is searched from its start.
enum { MOST_UNINDEXED = 8 };
// Ints are their own hashes while that takes no more slots than this for each entry of room.
enum { MOST_SPARSE = 16 };

mochi_table *mochi_table_new(const mochi_type *type) {
    mochi_table *table = mochi_new(type, sizeof *table, MOCHI_ENTRIES, 0);
    uint32_t stride = MOCHI_PADDED(type->parts[0].type->size);
    if (type->count > 1) stride += MOCHI_PADDED(type->parts[1].type->size);
    *table =
        (mochi_table){.object = table->object, .entries = (char *)mochi_nothing, .stride = stride};
    return table;
}

// Other threads may be reading the table too.
static inline char *found(mochi_table *table, char *entry) {
    if (!mochi_is_parallel) table->recent = entry;
    return entry;
}

static inline uint32_t hash_of(const mochi_table *table, const void *key) {
    const mochi_type *type = mochi_element_type(table);
    if (type->kind != MOCHI_INT) return (uint32_t)mochi_hash(type, key);
    uint64_t word = *(const uint64_t *)key;
    return (uint32_t)(table->direct ? word : mochi_hash_word(word));
}

// Returns the entry for which `is_it` holds, or null. A table with gaps has an index.
#define SEARCH(hashed, is_it)                                                                      \
    if (!table->slots) {                                                                           \
        char *entry = table->entries;                                                              \
        for (uint32_t left = table->used; left--; entry += table->stride) {                        \
            if (is_it) return found(table, entry);                                                 \
        }                                                                                          \
        return NULL;                                                                               \
    }                                                                                              \
    uint32_t hash = (uint32_t)(hashed), mask = table->mask;                                        \
    for (uint32_t at = hash & mask, slot; (slot = table->slots[at]); at = (at + 1) & mask) {       \
        if ((slot ^ hash) > mask) continue;                                                        \
        char *entry = mochi_entry(table, (slot & mask) - 1);                                       \
        if (is_it) return found(table, entry);                                                     \
    }                                                                                              \
    return NULL

char *mochi_table_search_int(mochi_table *table, int64_t key) {
    if (table->direct) return NULL;
    SEARCH(mochi_hash_word((uint64_t)key), *(int64_t *)(void *)entry == key);
}

// Most keys are words, and two reads that overlap cover one without a call.
static inline bool has_long_key(const char *entry, const mochi_text *key) {
    mochi_string own = *(const mochi_string *)(const void *)entry;
    if (mochi_is_short(own)) return false;
    // Its bytes most often follow it, and need not wait for their address to come from memory.
    __builtin_prefetch((const void *)(uintptr_t)(own.bits + sizeof *key + 7));
    if (mochi_text_of(own)->size != key->size) return false;
    const char *left = mochi_text_of(own)->bytes, *right = key->bytes;
    if (key->size > 16) return !memcmp(left, right, key->size);
    size_t last = key->size - 8;
    return !memcmp(left, right, 8) && !memcmp(left + last, right + last, 8);
}

static char *search_long(mochi_table *table, mochi_string key) {
    // The caller has compared only addresses, and an equal string is seldom the same one.
    if (table->recent && has_long_key(table->recent, mochi_text_of(key))) return table->recent;
    SEARCH(mochi_hash_string(key), has_long_key(entry, mochi_text_of(key)));
}

char *mochi_table_search_string(mochi_table *table, mochi_string key) {
    if (!mochi_is_short(key)) return search_long(table, key);
    SEARCH(mochi_hash_string(key), ((mochi_string *)(void *)entry)->bits == key.bits);
}

char *mochi_table_find_other(mochi_table *table, const void *key) {
    const mochi_type *type = mochi_element_type(table);
    if (type->kind == MOCHI_INT) return mochi_table_find_int(table, *(const int64_t *)key);
    SEARCH(mochi_hash(type, key), mochi_equal(type, entry, key));
}

static inline void index_entry(mochi_table *table, uint32_t position) {
    uint32_t hash = hash_of(table, mochi_entry(table, position)), at = hash & table->mask;
    while (table->slots[at]) at = (at + 1) & table->mask;
    table->slots[at] = (hash & ~table->mask) | (position + 1);
}

// The slots that the keys need in order to be their own hashes, or 0 if that is too many.
static size_t direct_slots(const mochi_table *table, size_t least) {
    if (mochi_element_type(table)->kind != MOCHI_INT) return 0;
    uint64_t bits = 0;
    for (uint32_t at = 0; at < table->used; at++)
        bits |= *(uint64_t *)(void *)mochi_entry(table, at);
    if (bits >= (uint64_t)MOST_SPARSE * table->capacity || bits >> 28) return 0;
    while (least <= bits) least *= 2;
    return least;
}

// It has at least twice as many slots as there is room for entries.
static void rebuild_index(mochi_table *table) {
    mochi_choose_hash_key();
    if (table->slots) mochi_resize(table->slots, ((size_t)table->mask + 1) * sizeof(uint32_t), 0);
    table->slots = NULL;
    size_t count = 2 * (size_t)table->capacity;
    table->direct = (uint32_t)direct_slots(table, count);
    if (table->direct) count = table->direct;
    size_t size = count * sizeof(uint32_t);
    table->slots = memset(mochi_resize(NULL, 0, size), 0, size);
    table->mask = (uint32_t)(count - 1);
    for (uint32_t at = 0; at < table->used; at++) {
        if (!mochi_is_gap(table, at)) index_entry(table, at);
    }
}

static void set_capacity(mochi_table *table, uint32_t capacity) {
    size_t old_size = (size_t)table->capacity * table->stride;
    if (capacity > SIZE_MAX / 8 / table->stride || capacity > 1u << 30) mochi_out_of_memory();
    table->entries = mochi_resize(table->entries, old_size, (size_t)capacity * table->stride);
    table->capacity = capacity;
    table->recent = NULL;
    if (table->slots || capacity > MOST_UNINDEXED) rebuild_index(table);
}

void mochi_table_compact(mochi_table *table) {
    if (!table->gaps) return;
    uint32_t kept = 0, capacity = 4;
    for (uint32_t at = 0; at < table->used; at++) {
        if (!table->gaps[at]) {
            memmove(mochi_entry(table, kept++), mochi_entry(table, at), table->stride);
        } else if (mochi_element_type(table)->is_counted) {
            mochi_drop(mochi_entry(table, at));
        }
    }
    table->used = kept;
    free(mochi_take(&table->gaps));
    mochi_free_order(mochi_take(&table->order));
    table->first = 0;
    while (capacity <= kept + kept / 2) capacity *= 2;
    set_capacity(table, capacity);
}

// It takes over the key, which is not there.
static inline char *add(mochi_table *table, const void *key, size_t size) {
    if (table->used == table->capacity) {
        mochi_table_compact(table);
        if (table->used == table->capacity) set_capacity(table, table->used ? 2 * table->used : 4);
    }
    char *entry = mochi_entry(table, table->used);
    if (table->stride == 16) {
        memset(entry, 0, 16);
    } else {
        memset(entry, 0, table->stride);
    }
    mochi_move(entry, key, size);
    table->used++;
    if (table->direct && *(const uint64_t *)key >= table->direct) {
        rebuild_index(table);
    } else if (table->slots) {
        index_entry(table, table->used - 1);
    }
    table->length++;
    return table->recent = entry;
}

char *mochi_table_add_word(mochi_table *table, uint64_t key) {
    return add(table, &key, sizeof key);
}

char *mochi_table_put_other(mochi_table *table, const void *key) {
    char *entry = mochi_table_find_other(table, key);
    if (entry) return entry;
    const mochi_type *type = mochi_element_type(table);
    mochi_room copy;
    mochi_copy(type, &copy, key);
    if (table->object.type->snapshot) table->object.type->snapshot(type, &copy);
    // The two zeros are one key, and it has no sign.
    if (type->kind == MOCHI_FLOAT && *(const double *)key == 0) memset(&copy, 0, sizeof(double));
    return add(table, &copy, type->size);
}

bool mochi_table_remove(mochi_table *table, const void *key) {
    char *entry = mochi_table_find_other(table, key);
    if (!entry) return false;
    if (!table->slots) rebuild_index(table);
    uint32_t position = (uint32_t)((size_t)(entry - table->entries) / table->stride);
    uint32_t mask = table->mask, hole = hash_of(table, entry) & mask;
    while ((table->slots[hole] & mask) != position + 1) hole = (hole + 1) & mask;
    // Those that had to pass the hole move back into it.
    for (uint32_t at = (hole + 1) & mask, slot; !table->direct && (slot = table->slots[at]);
         at = (at + 1) & mask) {
        uint32_t home = hash_of(table, mochi_entry(table, (slot & mask) - 1));
        if (((at - home) & mask) < ((at - hole) & mask)) continue;
        table->slots[hole] = slot;
        hole = at;
    }
    table->slots[hole] = 0;
    if (!table->gaps)
        table->gaps = memset(mochi_reallocate(NULL, table->capacity), 0, table->capacity);
    table->gaps[position] = true;
    table->recent = NULL;
    table->length--;
    const mochi_type *type = table->object.type;
    if (type->count > 1 && type->parts[1].type->is_counted)
        mochi_clear(entry + mochi_value_offset(table));
    if (table->length < table->used / 2) mochi_table_compact(table);
    return true;
}

// For a set.
mochi_table *mochi_table_unshare(mochi_table *table) {
    mochi_table *copy = mochi_table_new(table->object.type);
    const mochi_type *type = mochi_element_type(table);
    uint32_t capacity = 4;
    while (capacity <= table->length) capacity *= 2;
    set_capacity(copy, capacity);
    for (uint32_t at = 0; at < table->used; at++) {
        if (mochi_is_gap(table, at)) continue;
        if (type->is_counted) mochi_share(mochi_object_at(mochi_entry(table, at)));
        add(copy, mochi_entry(table, at), type->size);
    }
    mochi_release(table);
    return copy;
}
