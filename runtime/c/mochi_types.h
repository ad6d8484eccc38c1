// Types at run time. Each file describes those that it uses, so two descriptions of one type have
// the same `id`, and may not have the same address.
#ifndef MOCHI_TYPES_H
#define MOCHI_TYPES_H

#include "mochi_panic.h"

// In the order of `KINDS` in the compiler's `ir/intrinsics.py`.
enum {
    MOCHI_NONE,
    MOCHI_BOOL,
    MOCHI_INT,
    MOCHI_BIGINT,
    MOCHI_BIGRAT,
    MOCHI_FLOAT,
    MOCHI_STRING,
    MOCHI_TIME,
    MOCHI_DURATION,
    MOCHI_LIST,
    MOCHI_SET,
    MOCHI_MAP,
    MOCHI_OMAP,
    MOCHI_RECORD,
    MOCHI_VARIANT,
    MOCHI_FUNCTION,
    MOCHI_HANDLE,
    MOCHI_FOREIGN,
    MOCHI_ANY,
    MOCHI_OPTIONAL,
    MOCHI_UNION,
};

// Its captures follow it. `code` takes the function itself and then its arguments, which it owns.
typedef void mochi_code(void);
typedef struct {
    mochi_object object;
    const uint32_t *references;
    mochi_code *code;
} mochi_function;

// The tag of a task's or a message's body that shares nothing that changes.
enum { MOCHI_INDEPENDENT = 1 };

// A function that stands for one of another type.
typedef struct mochi_adapter {
    mochi_function function;
    mochi_function *adapted;
    void (*call)(mochi_function *adapter, void **arguments, void *result);
} mochi_adapter;

typedef struct {
    const mochi_type *type;
    const char *label;
    uint32_t offset;
} mochi_part;

// Through these, only a program that has an `any` or a big number links their code.
typedef struct {
    // Zero if they are equal. With `orders`, it is negative if the left is less.
    int (*differ)(const void *left, const void *right, bool orders);
    uint64_t (*hash)(const void *value);
    void (*finish)(mochi_object *object);
} mochi_methods;

struct mochi_type {
    // A variant has its union's.
    uint64_t id;
    uint8_t kind;
    bool is_counted;
    bool changes;
    bool is_agent;
    // Of a value in a variable, and of the object that a record or a variant points to.
    uint32_t size;
    uint32_t object_size;
    uint32_t rank;
    const char *name;
    uint32_t count;
    const mochi_part *parts;
    const uint32_t *references;
    const mochi_methods *methods;
    // For a table whose keys can change.
    void (*snapshot)(const mochi_type *type, void *value);
    // For a function: calls one with the addresses of its arguments, and is an adapter's code.
    void (*invoke)(mochi_function *function, void **arguments, void *result);
    mochi_code *adapter;
};

extern const mochi_type mochi_type_unit, mochi_type_bool, mochi_type_int, mochi_type_float,
    mochi_type_string, mochi_type_time, mochi_type_duration, mochi_type_any, mochi_type_bigint,
    mochi_type_bigrat, mochi_type_mailbox, mochi_type_supervisor, mochi_type_list_int,
    mochi_type_list_string, mochi_type_list_any, mochi_type_map_string_string,
    mochi_type_map_string_any;

// The address of a value, for the functions that serve every type.
#define MOCHI_ADDRESS(T, ...) ((T[]){__VA_ARGS__})

bool mochi_equal(const mochi_type *type, const void *left, const void *right);
int mochi_compare(const mochi_type *type, const void *left, const void *right);

// An optional whose content is not counted. The others are null when they are none.
#define MOCHI_OPTIONAL(name, T)                                                                    \
    typedef struct {                                                                               \
        bool is_present;                                                                           \
        T value;                                                                                   \
    } name;                                                                                        \
    MOCHI_INLINE T name##_unwrap(name optional, mochi_site site) {                                 \
        if (mochi_unlikely(!optional.is_present)) mochi_absent(site);                              \
        return optional.value;                                                                     \
    }

MOCHI_OPTIONAL(mochi_optional_int, int64_t)
MOCHI_OPTIONAL(mochi_optional_float, double)

MOCHI_INLINE void *mochi_unwrap(void *optional, mochi_site site) {
    if (mochi_unlikely(!optional)) mochi_absent(site);
    return optional;
}

MOCHI_INLINE int64_t mochi_type_kind(const mochi_type *type) { return type->kind; }

MOCHI_INLINE int64_t mochi_type_size(const mochi_type *type) { return type->count; }

MOCHI_INLINE const mochi_type *mochi_type_part(const mochi_type *type, int64_t position) {
    return type->parts[position].type;
}

MOCHI_INLINE int64_t mochi_type_rank(const mochi_type *type) {
    return type->kind == MOCHI_VARIANT ? (int64_t)type->rank : -1;
}

MOCHI_INLINE bool mochi_type_changes(const mochi_type *type) { return type->changes; }

#endif
