// Panics, `try`, and the limit on recursion.
//
// A panic runs the platform's unwinder, which drops each `mochi_owned` variable on its way to a
// `try`, whose own clean-up then jumps back into it. So code that does not panic pays nothing.
#ifndef MOCHI_PANIC_H
#define MOCHI_PANIC_H

#include "mochi_gc.h"

#ifndef __wasm__
#include <setjmp.h>
#endif

// A Mochi file and line, as in "shop/cart.mochi:12". It is null if no one line is at fault.
typedef const char *mochi_site;

MOCHI_FATAL void mochi_absent(mochi_site site);
MOCHI_FATAL void mochi_out_of_range(int64_t index, int64_t length, mochi_site site);
MOCHI_FATAL void mochi_division_by_zero(mochi_site site);
MOCHI_FATAL void mochi_overflow(mochi_site site);
MOCHI_FATAL void mochi_stack_overflow(mochi_site site);

typedef struct mochi_handler {
    struct mochi_handler *outer;
#ifndef __wasm__
    jmp_buf resume;
#endif
} mochi_handler;

extern MOCHI_LOCAL mochi_handler *mochi_innermost;
extern bool mochi_has_tasks;
extern MOCHI_LOCAL uintptr_t mochi_stack_limit;

void mochi_leave_try(mochi_handler *handler);
// Gives the code of the panic, unless it is one that `try` lets pass.
int64_t mochi_catch(void);

// { mochi_try(name) { ... } else { int64_t code = mochi_catch(); ... } }
#define mochi_try(name)                                                                            \
    mochi_handler name __attribute__((cleanup(mochi_leave_try)));                                  \
    name.outer = mochi_here(mochi_innermost);                                                      \
    mochi_here(mochi_innermost) = &name;                                                           \
    if (setjmp(name.resume) == 0)

// Whether a place may be empty for a moment: no handler or other task could find it so.
MOCHI_INLINE bool mochi_is_unobserved(void) {
    return !mochi_has_tasks && !mochi_here(mochi_innermost);
}

MOCHI_INLINE void *mochi_take_if_unobserved(void *place) {
    return mochi_is_unobserved() ? mochi_take(place) : mochi_share(mochi_object_at(place));
}

// Sharing, taking and assigning, for a struct whose first `word` is counted.
#define MOCHI_COUNTED(name, word)                                                                  \
    MOCHI_INLINE MOCHI_SAFE mochi_##name mochi_share_##name(mochi_##name value) {                  \
        mochi_share(mochi_object_in(value.word));                                                  \
        return value;                                                                              \
    }                                                                                              \
    MOCHI_INLINE MOCHI_SAFE mochi_##name mochi_take_##name(mochi_##name *place) {                  \
        mochi_##name value = *place;                                                               \
        place->word = 0;                                                                           \
        return value;                                                                              \
    }                                                                                              \
    MOCHI_INLINE mochi_##name mochi_take_if_unobserved_##name(mochi_##name *place) {               \
        return mochi_is_unobserved() ? mochi_take_##name(place) : mochi_share_##name(*place);      \
    }                                                                                              \
    MOCHI_INLINE void mochi_assign_##name(mochi_##name *place, mochi_##name value) {               \
        uint64_t old = place->word;                                                                \
        *place = value;                                                                            \
        mochi_release(mochi_object_in(old));                                                       \
    }

// Every cycle of calls has a function that does this.
#define mochi_check_stack(site)                                                                    \
    (mochi_unlikely((uintptr_t)__builtin_frame_address(0) < mochi_here(mochi_stack_limit))         \
         ? mochi_stack_overflow(site)                                                              \
         : (void)0)

// The site of an index that is proved to be in range. A build that is not optimised checks that.
#ifdef __OPTIMIZE__
#define MOCHI_PROVED ((mochi_site)1)
#else
#define MOCHI_PROVED "an index that was proved"
#endif

// A negative index counts from the end.
MOCHI_INLINE int64_t mochi_position(int64_t index, int64_t length, mochi_site site) {
    if (__builtin_constant_p((uintptr_t)site == 1) && (uintptr_t)site == 1) return index;
    if (mochi_likely((uint64_t)index < (uint64_t)length)) return index;
    if (index >= 0 || index < -length) mochi_out_of_range(index, length, site);
    return index + length;
}

MOCHI_INLINE int64_t mochi_clamp(int64_t bound, int64_t length) {
    if (mochi_unlikely(bound < 0)) return bound < -length ? 0 : bound + length;
    return bound < length ? bound : length;
}

#endif
