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

MOCHI_INLINE MOCHI_SAFE mochi_any mochi_share_any(mochi_any value) {
    mochi_share(mochi_object_in(value.reference));
    return value;
}

MOCHI_INLINE MOCHI_SAFE mochi_any mochi_take_any(mochi_any *place) {
    mochi_any value = *place;
    place->reference = 0;
    return value;
}

MOCHI_INLINE mochi_any mochi_take_if_unobserved_any(mochi_any *place) {
    return mochi_is_unobserved() ? mochi_take_any(place) : mochi_share_any(*place);
}

MOCHI_INLINE void mochi_assign_any(mochi_any *place, mochi_any value) {
    uint64_t old = place->reference;
    *place = value;
    mochi_release(mochi_object_in(old));
}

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
mochi_any mochi_rule_convert(mochi_any value, const mochi_type *type, mochi_site site);
void *mochi_cast_object(const mochi_type *type, mochi_any value, mochi_site site);
mochi_string mochi_cast_string(mochi_any value, mochi_site site);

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

const mochi_type *mochi_any_type(mochi_any value);
int64_t mochi_any_size(mochi_any value);
mochi_any mochi_any_key_at(mochi_any value, int64_t position);
mochi_any mochi_any_value_at(mochi_any value, int64_t position, mochi_site site);
int64_t mochi_any_position(mochi_any value, mochi_any key);
void mochi_any_store(mochi_any value, mochi_any key, mochi_any item, mochi_site site);
mochi_any mochi_any_sublist(mochi_any list, int64_t start, int64_t end);
mochi_any mochi_any_extended(mochi_any list, mochi_any item);
mochi_any mochi_any_invoke(mochi_any function, mochi_list *arguments, mochi_site site);
bool mochi_host_equal(mochi_any left, mochi_any right);
int64_t mochi_host_order(mochi_any left, mochi_any right);
int64_t mochi_host_hash(mochi_any value);
mochi_string mochi_host_text(mochi_any number);
mochi_string mochi_type_name(const mochi_type *type);
mochi_string mochi_type_label(const mochi_type *type, int64_t position);
bool mochi_type_has(mochi_any value, const mochi_type *type);
mochi_any mochi_type_make(const mochi_type *type, mochi_list *parts);

// Those of the standard library's operations that libmochi calls too.
mochi_any mochi_any_call(mochi_any function, mochi_list *arguments, mochi_site site);
void mochi_rule_refuse(mochi_any value, const mochi_type *type, mochi_site site);
bool mochi_rule_equal(mochi_any left, mochi_any right, mochi_site site);
int64_t mochi_rule_compare(mochi_any left, mochi_any right, mochi_site site);
int64_t mochi_rule_hash(mochi_any value, mochi_site site);
mochi_any mochi_rule_snapshot(mochi_any value, mochi_site site);
mochi_string mochi_rule_str(mochi_any value, mochi_site site);
mochi_string mochi_rule_printed(mochi_any value, mochi_site site);
int64_t mochi_rule_upper(int64_t point, mochi_site site);
int64_t mochi_rule_lower(int64_t point, mochi_site site);
mochi_list *mochi_rule_tests_chosen(mochi_list *, mochi_list *, mochi_list *, mochi_site);
void mochi_rule_test_report(mochi_list *, mochi_string, mochi_string, int64_t, mochi_string, int64_t,
                            mochi_site);

#endif
