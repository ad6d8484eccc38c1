// The process, its streams and files, and the ways into a program, its tests or a library.
#ifndef MOCHI_SYSTEM_H
#define MOCHI_SYSTEM_H

#include "mochi_any.h"

int mochi_main(int count, char **arguments, void (*top_level)(void));

typedef struct {
    const char *title, *file;
    int line;
    void (*body)(void);
} mochi_test;

// The first of the tests is the top level, and the last has no body.
int mochi_test_main(int count, char **arguments, const mochi_test *tests);

// Why a call of a library has failed. `site` is a Mochi file and line, or empty.
typedef struct {
    int64_t code;
    const char *site;
    char message[256];
} mochi_error;

// Runs `body` on a deep stack, and tells whether it ended without a panic. `error` may be null.
bool mochi_enter(void (*body)(void *), void *context, mochi_error *error);

// `print` is given the rule for text forms only if it needs one, so that others do not link it.
typedef mochi_string mochi_form(mochi_any value, mochi_site site);
void mochi_write_line(bool is_error, mochi_form *form, size_t count, const mochi_any *values);
#define MOCHI_ALL(...)                                                                             \
    sizeof MOCHI_ADDRESS(mochi_any, __VA_ARGS__) / sizeof(mochi_any),                              \
        MOCHI_ADDRESS(mochi_any, __VA_ARGS__)
#define mochi_print(...) mochi_write_line(false, NULL, MOCHI_ALL(__VA_ARGS__))
#define mochi_eprint(...) mochi_write_line(true, NULL, MOCHI_ALL(__VA_ARGS__))
#define mochi_print_any(...) mochi_write_line(false, mochi_rule_printed, MOCHI_ALL(__VA_ARGS__))
#define mochi_eprint_any(...) mochi_write_line(true, mochi_rule_printed, MOCHI_ALL(__VA_ARGS__))

// Keeps what C prints in order with what Mochi prints.
void mochi_before_foreign_call(void);

MOCHI_FATAL void mochi_exit(int64_t status, mochi_site site);

#endif
