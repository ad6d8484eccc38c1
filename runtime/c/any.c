// Into `any` and out of it, and the cases of its rules that can be told at a glance.
#include "private.h"

#define AS_ANY(value) (*(const mochi_any *)(value))

static bool are_ints(mochi_any left, mochi_any right) {
    return left.reference == MOCHI_SCALAR(MOCHI_INT) && right.reference == left.reference;
}

static bool are_strings(mochi_any left, mochi_any right) {
    return mochi_any_kind(left) == MOCHI_STRING && mochi_any_kind(right) == MOCHI_STRING;
}

bool mochi_any_equal(mochi_any left, mochi_any right) {
    if (are_ints(left, right)) return left.integer == right.integer;
    if (are_strings(left, right))
        return mochi_string_equal(mochi_known_string(left), mochi_known_string(right));
    mochi_check_stack(NULL);
    return mochi_rule_equal(left, right, NULL);
}

static int differ(const void *first, const void *second, bool orders) {
    mochi_any left = AS_ANY(first), right = AS_ANY(second);
    if (!orders) return !mochi_any_equal(left, right);
    if (are_ints(left, right))
        return left.integer < right.integer ? -1 : left.integer > right.integer;
    if (are_strings(left, right))
        return mochi_string_compare(mochi_known_string(left), mochi_known_string(right));
    mochi_check_stack(NULL);
    int64_t order = mochi_rule_compare(left, right, NULL);
    return order < 0 ? -1 : order > 0;
}

static uint64_t hash(const void *value) { return (uint64_t)mochi_rule_hash(AS_ANY(value), NULL); }

static bool is_nan(mochi_any value) {
    return value.reference == MOCHI_SCALAR(MOCHI_FLOAT) && value.real != value.real;
}

double mochi_any_order(mochi_any left, mochi_any right) {
    return is_nan(left) || is_nan(right) ? __builtin_nan("") : differ(&left, &right, true);
}

const mochi_type mochi_type_any = {
    .kind = MOCHI_ANY,
    .is_counted = true,
    .changes = true,
    .size = sizeof(mochi_any),
    .name = "any",
    .methods = &(const mochi_methods){differ, hash, NULL},
};
const mochi_type mochi_type_list_any = {CONTAINER(ID_LIST_ANY, MOCHI_LIST, "list"),
                                        PARTS(PART(any))};
const mochi_type mochi_type_map_string_any = {CONTAINER(ID_MAP_STRING_ANY, MOCHI_MAP, "map"),
                                              PARTS(PART(string), PART(any))};

mochi_any mochi_box(const mochi_type *type, const void *value) {
    mochi_any boxed = mochi_none;
    if (type->kind == MOCHI_ANY) return AS_ANY(value);
    if (type->is_counted) {
        memcpy(&boxed.reference, value, type->size);
    } else if (type->kind == MOCHI_OPTIONAL) {
        if (*(const bool *)value)
            return mochi_box(type->parts->type, (const char *)value + type->parts->offset);
    } else if (type->kind == MOCHI_RECORD) {
        mochi_object *object = mochi_new(type, sizeof *object + type->size, MOCHI_LEAF, 0);
        memcpy(object + 1, value, type->size);
        return mochi_box_object(object);
    } else if (type->kind != MOCHI_NONE) {
        boxed.reference = MOCHI_SCALAR(type->kind);
        mochi_move(&boxed.integer, value, type->size);
    }
    return boxed;
}

mochi_any mochi_box_copy(const mochi_type *type, const void *value) {
    return type->is_counted ? mochi_share_any(mochi_box(type, value)) : mochi_box(type, value);
}

void mochi_unbox(const mochi_type *type, mochi_any value, void *result) {
    if (type->is_counted) {
        mochi_copy(type, result, &value);
    } else if (type->kind == MOCHI_OPTIONAL) {
        memset(result, 0, type->size);
        *(bool *)result = value.reference != 0;
        if (value.reference)
            mochi_unbox(type->parts->type, value, (char *)result + type->parts->offset);
    } else if (type->kind == MOCHI_RECORD) {
        memcpy(result, mochi_object_in(value.reference) + 1, type->size);
    } else if (type->kind != MOCHI_NONE) {
        mochi_move(result, &value.integer, type->size);
    }
}

bool mochi_type_has(mochi_any value, const mochi_type *type) {
    if (type->kind == MOCHI_ANY || type->kind == MOCHI_NONE) return true;
    if (type->kind == MOCHI_OPTIONAL)
        return !value.reference || mochi_type_has(value, type->parts->type);
    if (type->kind < MOCHI_LIST) return mochi_any_kind(value) == type->kind;
    const mochi_object *object = mochi_object_in(value.reference);
    return object && object->type->id == type->id &&
           (type->kind != MOCHI_VARIANT || object->tag == type->rank);
}

mochi_string mochi_any_str(mochi_any value, mochi_site site) {
    if (mochi_any_kind(value) != MOCHI_STRING) return mochi_rule_str(value, site);
    return mochi_share_string(mochi_known_string(value));
}

void mochi_snapshot(const mochi_type *type, void *value) {
    mochi_owned mochi_any boxed = mochi_box(type, value);
    mochi_owned mochi_any copy = mochi_rule_snapshot(boxed, NULL);
    mochi_unbox(type, copy, value);
}

mochi_any mochi_cast_boxed(const mochi_type *type, mochi_any value, mochi_site site) {
    if (mochi_type_has(value, type)) return mochi_share_any(value);
    return mochi_rule_convert(value, type, site);
}

void mochi_cast(const mochi_type *type, mochi_any value, void *result, mochi_site site) {
    mochi_owned mochi_any converted = mochi_cast_boxed(type, value, site);
    mochi_unbox(type, converted, result);
}
