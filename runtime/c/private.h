// What the parts of libmochi share, and no program sees. It comes before any other header.
#ifndef MOCHI_PRIVATE_H
#define MOCHI_PRIVATE_H

#undef _GNU_SOURCE
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "mochi.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if !defined(_WIN32) && !defined(__wasm__)
#define MOCHI_POSIX
#endif

#if defined(__SANITIZE_ADDRESS__)
#define MOCHI_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MOCHI_SANITIZED
#endif
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CLEANUP(function) __attribute__((cleanup(function)))
#define PARTS(...)                                                                                 \
    .count = COUNT(((mochi_part[]){__VA_ARGS__})), .parts = (const mochi_part[]) { __VA_ARGS__ }
#define PART(of) {.type = &mochi_type_##of}
#define COUNTED(identity, KIND, title)                                                             \
    .id = identity, .kind = KIND, .is_counted = true, .size = sizeof(void *), .name = title
#define CONTAINER(identity, KIND, title) COUNTED(identity, KIND, title), .changes = true
// For "%.*s".
#define SHOWN(text) (int)mochi_string_size(text), mochi_string_bytes(&(text))
#define BYTES(text) mochi_string_bytes(&(text)), mochi_string_size(text)

// The `id`s of the types that libmochi describes. Those of generated code are digests.
enum {
    ID_BIGINT = 1,
    ID_BIGRAT,
    ID_MAILBOX,
    ID_SUPERVISOR,
    ID_LIST_INT,
    ID_LIST_STRING,
    ID_LIST_ANY,
    ID_MAP_STRING_STRING,
    ID_MAP_STRING_ANY
};

// Enough for a value of any type. The largest is an optional of a plain record.
typedef struct {
    _Alignas(8) char bytes[40];
} mochi_room;

// In nanoseconds.
static inline int64_t mochi_read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
#define mochi_clock() mochi_read_clock(CLOCK_MONOTONIC)

// gc.c. A block's owner remembers its size. One of no size is `mochi_nothing`, and never null.
extern int64_t mochi_nothing[1];
void *mochi_resize(void *block, size_t old_size, size_t size);
void *mochi_reallocate(void *memory, size_t size);
// Only for a program: a library leaves `malloc` as its caller has set it.
void mochi_tune_allocator(void);
#ifdef MOCHI_SANITIZED
// Set when frames have been left where they were, with what they own.
extern bool mochi_has_left_frames;
#endif

static inline void mochi_free_pointer(void *place) { free(mochi_take(place)); }
#define FREED CLEANUP(mochi_free_pointer)

// Of a function without parameters.
static inline void mochi_call(mochi_function *function, void *result) {
    function->object.type->invoke(function, NULL, result);
}

// panic.c
enum { CODE_OTHER = 1, CODE_CAST = 3, CODE_INDEX, CODE_DIVISION, CODE_OVERFLOW };

// There is none while `message` is null. It starts as a counted value does.
typedef struct {
    mochi_string message;
    int64_t code;
    mochi_site site;
    bool is_catchable;
} mochi_failure;

#define FORMATS(at) __attribute__((format(MOCHI_PRINTF, at, at + 1)))
#ifdef __MINGW_PRINTF_FORMAT
#define MOCHI_PRINTF __MINGW_PRINTF_FORMAT
#else
#define MOCHI_PRINTF printf
#endif
MOCHI_FATAL FORMATS(3) void mochi_raise(int64_t code, mochi_site site, const char *format, ...);
MOCHI_FATAL void mochi_throw(mochi_failure failure);
MOCHI_FATAL void mochi_out_of_memory(void);
// Runs `body`, and gives any panic.
mochi_failure mochi_intercept(void (*body)(void *), void *context);
mochi_string mochi_describe(mochi_failure failure);

static inline bool mochi_has_failed(mochi_failure failure) { return failure.message.bits != 0; }

static inline mochi_failure mochi_share_failure(mochi_failure failure) {
    mochi_share_string(failure.message);
    return failure;
}

extern MOCHI_LOCAL bool mochi_is_unwinding;

// with/threads.c
#ifdef MOCHI_THREADS
// Before anything that only the program's own thread may do. The task stays until it next may wait.
void mochi_come_home(void);
// At home, while no task is on a worker.
void mochi_run_alone(void (*body)(void));
// Only for a moment. Storing 0 unlocks it.
void mochi_lock(uint16_t *flag);
#define mochi_exchange(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_ACQ_REL)
#else
#define mochi_come_home() (void)0
#define mochi_run_alone(body) body()
#define mochi_lock(flag) (void)(flag)
static inline void *mochi_replace(void *place, void *value) {
    void *old = mochi_take(place);
    memcpy(place, &value, sizeof value);
    return old;
}
#define mochi_exchange(place, value) mochi_replace(&(place), value)
#endif

// program.c
typedef enum { ROLE_LIBRARY, ROLE_PROGRAM, ROLE_TESTS } mochi_role;
extern mochi_role mochi_current_role;
extern char **mochi_arguments;

// Null until the program has tasks or agents, so that others do not link their code.
typedef struct {
    void (*settle)(void), (*close_agents)(void), (*forget_agents)(void), (*forget_tasks)(void);
    void (*pause)(void), (*catch_up)(void);
    bool (*report_unawaited)(bool only_unreachable);
} mochi_hooks;
extern mochi_hooks mochi_task_hooks;

// The end of a panic that no Mochi code may catch: of the program, the test or the library's call.
MOCHI_FATAL void mochi_abandon(mochi_failure failure);
// As `mochi_intercept`, on a deep stack, also when it is abandoned, and with its messages after it.
mochi_failure mochi_run_deep(void (*body)(void *), void *context);
void mochi_start(int count, char **arguments);
void mochi_close_tasks(void *unused);
int mochi_finish(int status);

// fiber.c
typedef struct mochi_fiber mochi_fiber;
mochi_fiber *mochi_fiber_new(void (*body)(void *), void *context);
// Tells whether it has ended, and so is gone.
bool mochi_fiber_resume(mochi_fiber *fiber);
void mochi_fiber_suspend(void);
// Leaves every fiber up to and including this one, which has then ended.
MOCHI_FATAL void mochi_fiber_abandon(mochi_fiber *outermost);

// string.c
typedef struct {
    char *bytes;
    size_t size, capacity;
} mochi_buffer;

// An empty one, which is freed with its block.
#define BUFFER(name) mochi_buffer name FREED = {0}
char *mochi_buffer_room(mochi_buffer *buffer, size_t more);
void mochi_buffer_add(mochi_buffer *buffer, const char *bytes, size_t size);
void mochi_buffer_add_code_point(mochi_buffer *buffer, uint32_t point);
// The bytes are UTF-8.
mochi_string mochi_string_of(const char *bytes, size_t size);
// The part between two offsets of bytes.
mochi_string mochi_string_part(mochi_string text, size_t start, size_t end);
FORMATS(1) mochi_string mochi_format(const char *format, ...);
// How many bytes from the start are UTF-8.
size_t mochi_valid_prefix(const char *bytes, size_t size);
size_t mochi_count_starts(const char *bytes, size_t size);
uint32_t mochi_code_point_of(mochi_string single);
bool mochi_string_is(mochi_string text, const char *literal);

// list.c
static inline const mochi_type *mochi_element_type(const void *container) {
    return ((const mochi_object *)container)->type->parts[0].type;
}

static inline void *mochi_item(const mochi_list *list, int64_t index) {
    return (char *)list->items + (size_t)index * mochi_element_type(list)->size;
}

// Most values are a word, for which a call of `memcpy` would be most of the cost.
static inline void mochi_move(void *place, const void *value, size_t size) {
    if (size == 8) {
        memcpy(place, value, 8);
    } else {
        memcpy(place, value, size);
    }
}

static inline void mochi_copy(const mochi_type *type, void *place, const void *value) {
    mochi_move(place, value, type->size);
    if (type->is_counted) mochi_share(mochi_object_at(value));
}

mochi_list *mochi_list_new(const mochi_type *type, int64_t capacity);
// In place. It takes the item over.
void mochi_list_add(mochi_list *list, const void *item);
void mochi_list_add_string(mochi_list *list, mochi_string text);
// Moves the first item to `result`.
void mochi_list_shift(mochi_list *list, void *result);
mochi_list *mochi_list_of_bytes(const void *bytes, size_t size);
void mochi_buffer_add_list(mochi_buffer *buffer, const mochi_list *bytes);

// sort.c. Stably, by the values of the type that lie `stride` apart from `keys` on.
void mochi_sort_positions(int64_t *positions, size_t count, const mochi_type *type,
                          const char *keys, size_t stride, bool descending);

// values.c
extern uint64_t mochi_hash_key[2];
void mochi_choose_hash_key(void);
uint64_t mochi_hash(const mochi_type *type, const void *value);

static inline uint64_t mochi_fold(uint64_t left, uint64_t right) {
    __extension__ unsigned __int128 product = (unsigned __int128)left * right;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t mochi_hash_word(uint64_t word) {
    return mochi_fold(mochi_fold(word ^ mochi_hash_key[0], mochi_hash_key[1]), 0x9e3779b97f4a7c15);
}

static inline uint64_t mochi_hash_bytes(const void *bytes, size_t size) {
    const char *at = bytes;
    uint64_t hash = mochi_hash_key[1] + size, first = 0, second = 0;
    for (; size > 16; size -= 16, at += 16) {
        memcpy(&first, at, 8), memcpy(&second, at + 8, 8);
        hash = mochi_fold(first ^ mochi_hash_key[0], second ^ hash) + mochi_hash_key[1];
    }
    if (size >= 8) {
        memcpy(&first, at, 8), memcpy(&second, at + size - 8, 8);
    } else {
        memcpy(&first, at, size);
    }
    return mochi_fold(mochi_fold(first ^ mochi_hash_key[0], second ^ hash), 0x9e3779b97f4a7c15);
}

static inline uint64_t mochi_hash_string(mochi_string text) {
    if (mochi_is_short(text)) return mochi_hash_word(text.bits);
    return mochi_hash_bytes(mochi_text_of(text)->bytes, mochi_text_of(text)->size);
}

static inline void *mochi_pointer_at(const void *place) {
    void *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

// An int that orders as the float does, with the two zeros equal and NaN last.
static inline int64_t mochi_float_rank(double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return number != number ? INT64_MAX : number < 0 ? -(bits & INT64_MAX) : bits & INT64_MAX;
}

// table.c
typedef struct mochi_table_order {
    // The positions of the first `sorted_count` entries, by key.
    int64_t *sorted;
    uint32_t sorted_count;
    // A heap of positions, which has been given the first `ranked`.
    uint32_t *heap;
    uint32_t heap_size, ranked;
} mochi_table_order;

static inline void mochi_free_order(mochi_table_order *order) {
    if (!order) return;
    free(order->sorted);
    free(order->heap);
    free(order);
}

// Closes the gaps, after which positions count entries. No two threads share a table that has any.
void mochi_table_compact(mochi_table *table);

static inline char *mochi_entry(const mochi_table *table, size_t position) {
    return table->entries + position * table->stride;
}

static inline size_t mochi_value_offset(const mochi_table *table) {
    return MOCHI_PADDED(mochi_element_type(table)->size);
}

static inline bool mochi_is_gap(const mochi_table *table, size_t position) {
    return table->gaps && table->gaps[position];
}

// any.c. The value has the type, and is shared.
void mochi_unbox(const mochi_type *type, mochi_any value, void *result);
mochi_any mochi_box_copy(const mochi_type *type, const void *value);

// console.c
void mochi_start_buffering(void);
void mochi_write(const char *bytes, size_t size);
// A line on standard error. It owns the text.
void mochi_report(mochi_string text);
bool mochi_write_all(int file, const char *bytes, size_t size);

// input.c
typedef struct {
    mochi_buffer buffer;
    size_t start;
    int file;
} mochi_reader;

extern mochi_reader mochi_standard_input;
// With its line break. Gives its size, 0 at the end, or -1 with `errno`.
ptrdiff_t mochi_next_line(mochi_reader *reader, const char **line);
bool mochi_read_rest(mochi_reader *reader);
// The size of a byte-order mark at the start, or 0.
size_t mochi_mark_size(const char *bytes, size_t size);

// files.c
MOCHI_FATAL void mochi_cannot(const char *action, mochi_string path, mochi_site site);
// For `free`. One with a NUL in it names nothing.
char *mochi_path(mochi_string path);

// encodings.c. Each tells whether all went well, and marks what did not with U+FFFD.
bool mochi_decode(const char *encoding, const char *bytes, size_t size, mochi_buffer *text);
bool mochi_encode(const char *encoding, mochi_string text, mochi_buffer *bytes);

// random.c
bool mochi_fill_random(void *bytes, size_t size);

// events.c. The standard library refuses less depth than this, whatever follows.
enum { MOCHI_TOO_DEEP = 520 };

typedef struct {
    mochi_list *kinds, *texts, *lines;
    int depth;
} mochi_events;

mochi_events mochi_events_new(void);
// It owns the text. It tells whether to go on, which is not so once they nest too deeply.
bool mochi_events_add(mochi_events *events, char kind, mochi_string text, size_t line);
mochi_list *mochi_events_end(mochi_events *events);

#endif
