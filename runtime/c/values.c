// Equality, order and hashing of typed values, by their descriptions.
#include "private.h"

#define SCALAR(of, KIND, T)                                                                        \
    const mochi_type mochi_type_##of = {.kind = KIND, .size = sizeof(T), .name = #of}
const mochi_type mochi_type_unit = {.kind = MOCHI_NONE, .name = "unit"};
SCALAR(bool, MOCHI_BOOL, bool);
SCALAR(int, MOCHI_INT, int64_t);
SCALAR(float, MOCHI_FLOAT, double);
SCALAR(time, MOCHI_TIME, int64_t);
SCALAR(duration, MOCHI_DURATION, int64_t);
const mochi_type mochi_type_list_int = {CONTAINER(ID_LIST_INT, MOCHI_LIST, "list"),
                                        PARTS(PART(int))};
const mochi_type mochi_type_list_string = {CONTAINER(ID_LIST_STRING, MOCHI_LIST, "list"),
                                           PARTS(PART(string))};
const mochi_type mochi_type_map_string_string = {CONTAINER(ID_MAP_STRING_STRING, MOCHI_MAP, "map"),
                                                 PARTS(PART(string), PART(string))};

#define AS(T, value) (*(const T *)(value))
#define ORDER(left, right) ((left) < (right) ? -1 : (left) > (right))

uint64_t mochi_hash_key[2];

void mochi_choose_hash_key(void) {
    if (mochi_hash_key[1]) return;
    if (!mochi_fill_random(mochi_hash_key, sizeof mochi_hash_key)) {
        mochi_hash_key[0] = (uint64_t)time(NULL);
        mochi_hash_key[1] = mochi_fold((uintptr_t)__builtin_frame_address(0), 0x9e3779b97f4a7c15);
    }
    mochi_hash_key[1] |= 1;
}

// The content of an optional, or null.
static const void *content(const mochi_type *type, const void *optional) {
    if (!type->is_counted)
        return AS(bool, optional) ? (const char *)optional + type->parts->offset : NULL;
    uintptr_t word;
    memcpy(&word, optional, sizeof word);
    return word ? optional : NULL;
}

// Where a record's or a variant's fields are counted from. `type` becomes that of a variant.
static const char *fields_of(const mochi_type **type, const void *value) {
    if (!(*type)->is_counted) return value;
    // A value that contains itself is walked until the stack ends.
    mochi_check_stack(NULL);
    const mochi_object *object = mochi_object_at(value);
    *type = object->type;
    return (const char *)object;
}

static bool tables_equal(const mochi_type *type, mochi_table *left, mochi_table *right) {
    if (left->length != right->length) return false;
    size_t offset = mochi_value_offset(left);
    for (uint32_t at = 0; at < left->used; at++) {
        if (mochi_is_gap(left, at)) continue;
        const char *entry = mochi_entry(left, at), *other = mochi_table_find_other(right, entry);
        if (!other) return false;
        if (type->count > 1 && !mochi_equal(type->parts[1].type, entry + offset, other + offset))
            return false;
    }
    return true;
}

static int64_t *by_key(mochi_table *table) {
    mochi_table_compact(table);
    int64_t *positions = mochi_reallocate(NULL, table->used * sizeof *positions);
    for (uint32_t at = 0; at < table->used; at++) positions[at] = at;
    mochi_sort_positions(positions, table->used, mochi_element_type(table), table->entries,
                         table->stride, false);
    return positions;
}

static int compare_tables(const mochi_type *type, mochi_table *left, mochi_table *right) {
    int64_t *first FREED = by_key(left), *second FREED = by_key(right);
    for (uint32_t at = 0; at < left->used && at < right->used; at++) {
        for (uint32_t side = 0; side < type->count; side++) {
            size_t offset = side * mochi_value_offset(left);
            int order =
                mochi_compare(type->parts[side].type, mochi_entry(left, (size_t)first[at]) + offset,
                              mochi_entry(right, (size_t)second[at]) + offset);
            if (order) return order;
        }
    }
    return ORDER(left->used, right->used);
}

// Zero if they are equal. Only with `orders` does the sign tell more, and is NaN equal to itself.
static int differ(const mochi_type *type, const void *left, const void *right, bool orders) {
    int order = 0;
    switch (type->kind) {
    case MOCHI_BOOL: return AS(bool, left) - AS(bool, right);
    case MOCHI_INT:
    case MOCHI_TIME:
    case MOCHI_DURATION: return ORDER(AS(int64_t, left), AS(int64_t, right));
    case MOCHI_FLOAT:
        if (!orders) return AS(double, left) != AS(double, right);
        return ORDER(mochi_float_rank(AS(double, left)), mochi_float_rank(AS(double, right)));
    case MOCHI_STRING:
        if (!orders) return !mochi_string_equal(AS(mochi_string, left), AS(mochi_string, right));
        return mochi_string_compare(AS(mochi_string, left), AS(mochi_string, right));
    case MOCHI_OPTIONAL:
        left = content(type, left), right = content(type, right);
        return left && right ? differ(type->parts->type, left, right, orders) : !right - !left;
    case MOCHI_LIST: {
        const mochi_list *first = mochi_pointer_at(left), *second = mochi_pointer_at(right);
        if (!orders && first->length != second->length) return 1;
        type = type->parts->type;
        for (int64_t at = 0; !order && at < first->length && at < second->length; at++)
            order = differ(type, mochi_item(first, at), mochi_item(second, at), orders);
        return order ? order : ORDER(first->length, second->length);
    }
    case MOCHI_SET:
    case MOCHI_MAP:
    case MOCHI_OMAP:
        if (!orders) return !tables_equal(type, mochi_pointer_at(left), mochi_pointer_at(right));
        return compare_tables(type, mochi_pointer_at(left), mochi_pointer_at(right));
    case MOCHI_RECORD:
    case MOCHI_UNION: {
        if (type->is_agent) break;
        const mochi_type *other = type;
        const char *first = fields_of(&type, left), *second = fields_of(&other, right);
        order = ORDER(type->rank, other->rank);
        for (uint32_t at = 0; !order && at < type->count; at++) {
            const mochi_part *field = &type->parts[at];
            order = differ(field->type, first + field->offset, second + field->offset, orders);
        }
        return order;
    }
    }
    if (type->methods) return type->methods->differ(left, right, orders);
    return !orders && mochi_pointer_at(left) != mochi_pointer_at(right);
}

bool mochi_equal(const mochi_type *type, const void *left, const void *right) {
    return !differ(type, left, right, false);
}

int mochi_compare(const mochi_type *type, const void *left, const void *right) {
    return differ(type, left, right, true);
}

uint64_t mochi_hash(const mochi_type *type, const void *value) {
    uint64_t hash = 0;
    switch (type->kind) {
    case MOCHI_BOOL: return mochi_hash_word(AS(bool, value));
    case MOCHI_INT:
    case MOCHI_TIME:
    case MOCHI_DURATION: return mochi_hash_word((uint64_t)AS(int64_t, value));
    case MOCHI_FLOAT: return mochi_hash_word((uint64_t)mochi_float_rank(AS(double, value)));
    case MOCHI_STRING: return mochi_hash_string(AS(mochi_string, value));
    case MOCHI_OPTIONAL:
        value = content(type, value);
        return value ? mochi_hash(type->parts->type, value) : 0;
    case MOCHI_LIST: {
        const mochi_list *list = mochi_pointer_at(value);
        for (int64_t at = 0; at < list->length; at++) {
            hash = mochi_hash_word(hash) + mochi_hash(type->parts->type, mochi_item(list, at));
        }
        return hash;
    }
    case MOCHI_SET:
    case MOCHI_MAP:
    case MOCHI_OMAP: {
        // The order of the entries must not count.
        const mochi_table *table = mochi_pointer_at(value);
        for (uint32_t at = 0; at < table->used; at++) {
            if (mochi_is_gap(table, at)) continue;
            const char *entry = mochi_entry(table, at);
            uint64_t held = type->count > 1
                                ? mochi_hash(type->parts[1].type, entry + mochi_value_offset(table))
                                : 0;
            hash += mochi_hash_word(mochi_hash_word(mochi_hash(type->parts->type, entry)) + held);
        }
        return hash;
    }
    case MOCHI_RECORD:
    case MOCHI_UNION: {
        if (type->is_agent) break;
        const char *fields = fields_of(&type, value);
        hash = mochi_hash_word(type->rank);
        for (uint32_t at = 0; at < type->count; at++) {
            hash = mochi_hash_word(hash) +
                   mochi_hash(type->parts[at].type, fields + type->parts[at].offset);
        }
        return hash;
    }
    }
    return mochi_hash_word(type->methods ? type->methods->hash(value)
                                         : (uintptr_t)mochi_pointer_at(value));
}
