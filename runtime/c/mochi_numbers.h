// Arithmetic. An int wraps, which C defines only for unsigned numbers.
#ifndef MOCHI_NUMBERS_H
#define MOCHI_NUMBERS_H

#include "mochi_string.h"

#define mochi_add(left, right) ((int64_t)((uint64_t)(left) + (uint64_t)(right)))
#define mochi_subtract(left, right) ((int64_t)((uint64_t)(left) - (uint64_t)(right)))
#define mochi_multiply(left, right) ((int64_t)((uint64_t)(left) * (uint64_t)(right)))
#define mochi_negate(number) mochi_subtract(0, number)

MOCHI_INLINE int64_t mochi_abs(int64_t number) {
    return number < 0 ? mochi_negate(number) : number;
}

// Without a branch, which the processor would often guess wrong.
MOCHI_INLINE int64_t mochi_select(bool holds, int64_t then, int64_t otherwise) {
#if defined(__x86_64__) && !defined(__clang__)
    __asm__("" : "+r"(then), "+r"(otherwise));
#endif
    return __builtin_expect_with_probability(holds, true, 0.5) ? then : otherwise;
}

// gcc would make a choice that has this in it without a branch, too.
#define mochi_keep_branch() __asm__ volatile("")

MOCHI_INLINE int64_t mochi_successor(int64_t number) { return number + (number < INT64_MAX); }

// Many processors divide 32 bits much faster than 64.
MOCHI_INLINE bool mochi_are_narrow(int64_t left, int64_t right) {
    return ((uint64_t)left | (uint64_t)right) >> 32 == 0;
}

MOCHI_INLINE int64_t mochi_divide(int64_t left, int64_t right, mochi_site site) {
    if (mochi_unlikely(right == 0)) mochi_division_by_zero(site);
    if (mochi_are_narrow(left, right)) return (uint32_t)left / (uint32_t)right;
    return right == -1 ? mochi_negate(left) : left / right;
}

MOCHI_INLINE int64_t mochi_remainder(int64_t left, int64_t right, mochi_site site) {
    // An index that wraps around needs no division.
    uint64_t less = (uint64_t)left - (uint64_t)right;
    uint64_t wrapped = less < (uint64_t)left ? less : (uint64_t)left;
    if (mochi_likely((left | right) >= 0 && wrapped < (uint64_t)right)) return (int64_t)wrapped;
    if (mochi_unlikely(right == 0)) mochi_division_by_zero(site);
    if (mochi_are_narrow(left, right)) return (uint32_t)left % (uint32_t)right;
    return right == -1 ? 0 : left % right;
}

#define MOCHI_CHECKED(name, overflows)                                                             \
    MOCHI_INLINE int64_t name(int64_t left, int64_t right, mochi_site site) {                      \
        int64_t result;                                                                            \
        if (overflows(left, right, &result)) mochi_overflow(site);                                 \
        return result;                                                                             \
    }
MOCHI_CHECKED(mochi_checked_add, __builtin_add_overflow)
MOCHI_CHECKED(mochi_checked_subtract, __builtin_sub_overflow)
MOCHI_CHECKED(mochi_checked_multiply, __builtin_mul_overflow)

MOCHI_INLINE int64_t mochi_checked_negate(int64_t number, mochi_site site) {
    return mochi_checked_subtract(0, number, site);
}

MOCHI_INLINE int64_t mochi_checked_abs(int64_t number, mochi_site site) {
    return number < 0 ? mochi_checked_negate(number, site) : number;
}

MOCHI_INLINE int64_t mochi_checked_divide(int64_t left, int64_t right, mochi_site site) {
    return right == -1 ? mochi_checked_negate(left, site) : mochi_divide(left, right, site);
}

MOCHI_FATAL void mochi_refuse_float(double number, mochi_site site);

MOCHI_INLINE int64_t mochi_truncate(double number, mochi_site site) {
    if (mochi_unlikely(!(number >= -0x1p63 && number < 0x1p63))) mochi_refuse_float(number, site);
    return (int64_t)number;
}

#define mochi_bits_and(left, right) ((int64_t)(left) & (int64_t)(right))
#define mochi_bits_or(left, right) ((int64_t)(left) | (int64_t)(right))
#define mochi_bits_xor(left, right) ((int64_t)(left) ^ (int64_t)(right))
#define mochi_bits_shift_left(bits, by) ((int64_t)((uint64_t)(bits) << ((by) & 63)))
#define mochi_bits_shift_right(bits, by) ((int64_t)(bits) >> ((by) & 63))
#define mochi_bits_shift_right_unsigned(bits, by) ((int64_t)((uint64_t)(bits) >> ((by) & 63)))
#define mochi_bits_count_ones(bits) ((int64_t)__builtin_popcountll((uint64_t)(bits)))

MOCHI_INLINE int64_t mochi_bits_rotate_left(int64_t bits, int64_t by) {
    return (int64_t)((uint64_t)bits << (by & 63) | (uint64_t)bits >> (-(uint64_t)by & 63));
}

MOCHI_INLINE int64_t mochi_bits_leading_zeros(int64_t bits) {
    return bits ? __builtin_clzll((uint64_t)bits) : 64;
}

MOCHI_INLINE int64_t mochi_bits_trailing_zeros(int64_t bits) {
    return bits ? __builtin_ctzll((uint64_t)bits) : 64;
}

typedef struct mochi_bigint mochi_bigint;
typedef struct mochi_bigrat mochi_bigrat;

mochi_bigint *mochi_bigint_of(int64_t number);
mochi_bigint *mochi_bigint_from_hex(const char *digits);
mochi_string mochi_bigint_text(mochi_bigint *number);

#endif
