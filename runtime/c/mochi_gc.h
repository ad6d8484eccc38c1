// Memory: counted references, with a collector for cycles. Nothing else knows how it is managed.
//
// A value that is counted starts with one word: zero, something odd that owns nothing, or the
// address of a `mochi_object`. So one function drops a list, a string, an `any` or a record.
#ifndef MOCHI_GC_H
#define MOCHI_GC_H

#include "mochi_threads.h"

#include <stddef.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "libmochi needs a little-endian processor"
#endif

// gcc takes what `main` calls once for cold, and would optimise its loops for size.
#define MOCHI_HOT __attribute__((hot))
#define MOCHI_TOP_LEVEL __attribute__((hot, noinline))
// Its last call may be a jump, which the build forbids wherever a recursion could be endless.
#ifdef __clang__
#define MOCHI_ENDS
#else
#define MOCHI_ENDS __attribute__((optimize("optimize-sibling-calls")))
#endif
#define MOCHI_PRAGMA(words) _Pragma(#words)
#define MOCHI_UNROLL(rounds) MOCHI_PRAGMA(GCC unroll rounds)

// A variable whose address went to a function that was not inlined would have to live in memory.
#ifdef __OPTIMIZE__
#define MOCHI_INLINE static inline __attribute__((always_inline, unused))
#else
#define MOCHI_INLINE static inline __attribute__((unused))
#endif
#define MOCHI_FATAL __attribute__((noreturn, cold))
// What is in registers outlasts a call of it.
#define MOCHI_PURE __attribute__((pure))
// It never panics. Left to find that out, gcc at -O0 can crash on a function that has a `try`.
#define MOCHI_SAFE __attribute__((nothrow))
#define mochi_likely(condition) __builtin_expect(!!(condition), 1)
#define mochi_unlikely(condition) __builtin_expect(!!(condition), 0)

typedef struct mochi_type mochi_type;

// Where an object has its references.
enum {
    MOCHI_LEAF,
    MOCHI_TEXT,
    MOCHI_FINISHED, // None, but its type's `finish` frees something.
    MOCHI_FIELDS,   // At its type's `references`.
    MOCHI_HOLDER,   // At its own.
    MOCHI_ITEMS,
    MOCHI_ENTRIES,
    MOCHI_LAYOUTS = 7,
    MOCHI_TRACKED = 8,
    MOCHI_MARKED = 16,
    MOCHI_CONSTANT = 32,
};

typedef struct mochi_object {
    _Alignas(8) uint32_t owners;
    uint16_t tag;
    uint8_t layout;
    // Its size, if it came from the free lists.
    uint8_t words;
    const mochi_type *type;
} mochi_object;

// A list of offsets ends with zero.
typedef struct {
    mochi_object object;
    const uint32_t *references;
} mochi_holder;

// A constant has owners that never let go.
enum { MOCHI_CONSTANT_OWNERS = 3 << 29 };
#define MOCHI_STATIC(type, layout, tag)                                                            \
    {MOCHI_CONSTANT_OWNERS, tag, layout | MOCHI_CONSTANT, 0, type}

enum { MOCHI_SMALL = 256 };
extern MOCHI_LOCAL void *mochi_free_blocks[MOCHI_SMALL / 8 + 1];
void *mochi_allocate(size_t size);
void mochi_destroy(mochi_object *object);
void mochi_start_tracking(mochi_object *object);

// The caller fills in all but the header.
MOCHI_INLINE void *mochi_new(const mochi_type *type, size_t size, uint8_t layout, uint16_t tag) {
    uint8_t words = size <= MOCHI_SMALL ? (uint8_t)((size + 7) / 8) : 0;
    void **list = &mochi_here(mochi_free_blocks)[words];
    mochi_object *object = *list;
    if (mochi_likely(object)) {
        __builtin_memcpy(list, object, sizeof(void *));
    } else {
        object = mochi_allocate(size);
    }
    *object = (mochi_object){1, tag, layout, words, type};
    return object;
}

// If so, it may be changed in place.
#define mochi_has_one_owner(value) (mochi_load(((mochi_object *)(value))->owners) == 1)

// The processors' caches would pass a constant's count to and fro, so threads leave it as it is.
// It may drift that way, but not out of the range that it starts in.
MOCHI_INLINE bool mochi_is_uncounted(const mochi_object *object) {
    return mochi_load(object->owners) >> 30 == MOCHI_CONSTANT_OWNERS >> 30 &&
           mochi_load(object->layout) & MOCHI_CONSTANT;
}

// Takes an owner away.
MOCHI_INLINE bool mochi_was_last(mochi_object *object) {
    if (!mochi_is_parallel || mochi_has_one_owner(object)) return !--object->owners;
    return !mochi_is_uncounted(object) && !__atomic_sub_fetch(&object->owners, 1, __ATOMIC_ACQ_REL);
}

// One more owner for a list, a table, a record, a function or a handle. It may be null.
MOCHI_INLINE MOCHI_SAFE void *mochi_share(void *object) {
    if (object && mochi_is_parallel) {
        if (!mochi_is_uncounted(object))
            __atomic_fetch_add(&((mochi_object *)object)->owners, 1, __ATOMIC_RELAXED);
    } else if (object) {
        ((mochi_object *)object)->owners++;
    }
    return object;
}

// For a variant without fields. A compiler that knew its size would warn of the others' fields.
MOCHI_INLINE void *mochi_share_static(mochi_object *object) {
    __asm__("" : "+r"(object));
    if (!object) __builtin_unreachable();
    return mochi_share(object);
}

static inline void mochi_release(void *object) {
    if (object && mochi_was_last(object)) mochi_destroy(object);
}

MOCHI_INLINE mochi_object *mochi_object_in(uint64_t word) {
    return word & 1 ? NULL : (mochi_object *)(uintptr_t)word;
}

MOCHI_INLINE mochi_object *mochi_object_at(const void *place) {
    uintptr_t word;
    __builtin_memcpy(&word, place, sizeof word);
    return mochi_object_in(word);
}

// Releases the counted value that a place holds, whatever its type.
MOCHI_INLINE MOCHI_SAFE void mochi_drop(void *place) { mochi_release(mochi_object_at(place)); }

// Stands for `mochi_drop` where a type is not counted.
MOCHI_INLINE void mochi_forget(void *place) { (void)place; }

MOCHI_INLINE MOCHI_SAFE void mochi_clear(void *place) {
    mochi_drop(place);
    __builtin_memset(place, 0, sizeof(uintptr_t));
}

MOCHI_INLINE MOCHI_SAFE void *mochi_take(void *place) {
    void *object;
    __builtin_memcpy(&object, place, sizeof object);
    __builtin_memset(place, 0, sizeof object);
    return object;
}

MOCHI_INLINE void mochi_assign(void *place, void *object) {
    void *old = mochi_take(place);
    __builtin_memcpy(place, &object, sizeof object);
    mochi_release(old);
}

// The object has grown or shrunk, and has seldom moved. Not storing spares the next load a wait.
#define mochi_update(place, object)                                                                \
    do {                                                                                           \
        void *mochi_updated = (object);                                                            \
        if (mochi_unlikely(mochi_updated != (place))) (place) = mochi_updated;                     \
    } while (0)

MOCHI_INLINE MOCHI_SAFE void mochi_drop_through(void **place) { mochi_drop(*place); }

// A variable that is dropped when its block is left, by a panic too. `mochi_own` does the same for
// a parameter, which cannot have the attribute.
#define mochi_owned __attribute__((cleanup(mochi_drop)))
#define mochi_own(name) void *mochi_own_##name __attribute__((cleanup(mochi_drop_through))) = &name

// Only a store into an object that exists can close a cycle, so the collector starts from those.
MOCHI_INLINE void mochi_track(void *holder) {
    if (!(mochi_load(((mochi_object *)holder)->layout) & MOCHI_TRACKED))
        mochi_start_tracking(holder);
}

MOCHI_INLINE void mochi_track_store(void *holder, const void *counted_value) {
    mochi_object *stored = mochi_object_at(counted_value);
    if (stored && (mochi_load(stored->layout) & MOCHI_LAYOUTS) >= MOCHI_FIELDS) mochi_track(holder);
}

// A variable that closures share, or that a `try` assigns.
extern const mochi_type mochi_type_cell;
#define MOCHI_CELL(name, T, layout)                                                                \
    typedef struct {                                                                               \
        mochi_object object;                                                                       \
        T value;                                                                                   \
    } name;                                                                                        \
    MOCHI_INLINE name *name##_new(T value) {                                                       \
        name *cell = mochi_new(&mochi_type_cell, sizeof *cell, layout, 0);                         \
        cell->value = value;                                                                       \
        return cell;                                                                               \
    }

#endif
