// What differs in a program whose tasks may run on several threads. No other program pays for it.
#ifndef MOCHI_THREADS_H
#define MOCHI_THREADS_H

#include <stdbool.h>

#if !defined(__linux__) || !(defined(__x86_64__) || defined(__aarch64__))
#undef MOCHI_THREADS
#endif

#ifdef MOCHI_THREADS

// Whether any task is on a worker. It changes only while none is.
extern bool mochi_is_parallel;

// A call may return on another thread, and a compiler would keep the first one's address for a
// variable that is `MOCHI_LOCAL`. `mochi_here` finds it afresh.
#define MOCHI_LOCAL _Thread_local
#define MOCHI_LOCAL_DEFINITION __attribute__((used)) _Thread_local
#ifdef __x86_64__
#define MOCHI_FIND_LOCAL(name) "mov %%fs:0, %0\n lea " #name "@tpoff(%0), %0"
#else
#define MOCHI_FIND_LOCAL(name)                                                                     \
    "mrs %0, tpidr_el0\n add %0, %0, #:tprel_hi12:" #name ", lsl #12\n"                            \
    "add %0, %0, #:tprel_lo12_nc:" #name
#endif
#define mochi_here(name)                                                                           \
    (*__extension__({                                                                              \
        __typeof__(name) *mochi_address;                                                           \
        __asm__ volatile(MOCHI_FIND_LOCAL(name) : "=r"(mochi_address));                            \
        mochi_address;                                                                             \
    }))

// For what another thread may write meanwhile.
#define mochi_load(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define mochi_store(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

#else

#define mochi_is_parallel false
#define MOCHI_LOCAL
#define MOCHI_LOCAL_DEFINITION
#define mochi_here(name) name
#define mochi_load(place) (place)
#define mochi_store(place, value) ((place) = (value))

#endif
#endif
