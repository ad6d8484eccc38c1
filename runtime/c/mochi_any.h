// `any`. Its rules are in the standard library, which asks here for the parts of a value.
#ifndef MOCHI_ANY_H
#define MOCHI_ANY_H

#include "mochi_table.h"

// The first word is zero for none, a string, an object, or the mark of a scalar in the second.
typedef struct {
    uint64_t reference;
    union {
        int64_t integer;
        double real;
    };
} mochi_any;

#define MOCHI_SCALAR(kind) (0x81 | (kind) << 1)
#define mochi_none ((mochi_any){.reference = 0})

MOCHI_COUNTED(any, reference)

MOCHI_INLINE int64_t mochi_any_kind(mochi_any value) {
    if (value.reference & 1)
        return value.reference & 0x80 ? value.reference >> 1 & 31 : MOCHI_STRING;
    return value.reference ? mochi_object_in(value.reference)->type->kind : MOCHI_NONE;
}

MOCHI_INLINE bool mochi_any_holds(mochi_any value) {
    return value.reference && (value.reference != MOCHI_SCALAR(MOCHI_BOOL) || value.integer);
}

// The `any` is owned if its content was. Null becomes none.
MOCHI_INLINE mochi_any mochi_box_object(void *object) {
    return (mochi_any){.reference = (uintptr_t)object};
}

MOCHI_INLINE mochi_any mochi_box_string(mochi_string text) {
    return (mochi_any){.reference = text.bits};
}

MOCHI_INLINE mochi_string mochi_known_string(mochi_any value) {
    return (mochi_string){value.reference};
}

MOCHI_INLINE void *mochi_known_object(mochi_any value) { return mochi_object_in(value.reference); }

// For any type. It takes the value over.
mochi_any mochi_box(const mochi_type *type, const void *value);
// Writes the value, which is then owned, to `result`.
void mochi_cast(const mochi_type *type, mochi_any value, void *result, mochi_site site);
// The same, as an `any` that is owned.
mochi_any mochi_cast_boxed(const mochi_type *type, mochi_any value, mochi_site site);
mochi_any mochi_rule_convert(mochi_any value, const mochi_type *type, mochi_site site);

#define MOCHI_BOXED(name, T, kind, member)                                                         \
    MOCHI_INLINE mochi_any mochi_box_##name(T value) {                                             \
        return (mochi_any){.reference = MOCHI_SCALAR(kind), .member = value};                      \
    }                                                                                              \
    MOCHI_INLINE T mochi_known_##name(mochi_any value) { return (T)value.member; }                 \
    MOCHI_INLINE T mochi_cast_##name(mochi_any value, mochi_site site) {                           \
        if (mochi_likely(value.reference == MOCHI_SCALAR(kind))) return (T)value.member;           \
        return (T)mochi_rule_convert(value, &mochi_type_##name, site).member;                      \
    }
MOCHI_BOXED(bool, bool, MOCHI_BOOL, integer)
MOCHI_BOXED(int, int64_t, MOCHI_INT, integer)
MOCHI_BOXED(float, double, MOCHI_FLOAT, real)
MOCHI_BOXED(time, int64_t, MOCHI_TIME, integer)
MOCHI_BOXED(duration, int64_t, MOCHI_DURATION, integer)

bool mochi_any_equal(mochi_any left, mochi_any right);
// As `<` and the others go by it: a NaN makes it NaN, which is in no order with zero.
double mochi_any_order(mochi_any left, mochi_any right);
mochi_string mochi_any_str(mochi_any value, mochi_site site);
void mochi_snapshot(const mochi_type *type, void *value);
mochi_string mochi_rule_printed(mochi_any value, mochi_site site);

#endif
