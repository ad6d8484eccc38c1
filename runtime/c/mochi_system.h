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

void mochi_console_write(mochi_string text);
void mochi_console_flush(void);
mochi_string mochi_console_read_line(mochi_site site);
mochi_string mochi_input(void);
// Keeps what C prints in order with what Mochi prints.
void mochi_before_foreign_call(void);

MOCHI_FATAL void mochi_exit(int64_t status, mochi_site site);
int64_t mochi_now(void);
mochi_list *mochi_args(void);
mochi_string mochi_env(mochi_string name);
mochi_string mochi_build_version(void);
mochi_list *mochi_panic_attempt(mochi_function *body, mochi_site site);
mochi_list *mochi_random_bytes(int64_t count, mochi_site site);
mochi_list *mochi_process_run(mochi_list *command, mochi_string input, mochi_site site);

mochi_string mochi_file_read(mochi_string path, mochi_site site);
mochi_list *mochi_file_lines(mochi_string path, mochi_site site);
void mochi_file_write(mochi_string path, mochi_string text, mochi_site site);
void mochi_file_append(mochi_string path, mochi_string text, mochi_site site);
mochi_list *mochi_file_read_text(mochi_string path, mochi_string encoding, mochi_site site);
void mochi_file_write_text(mochi_string path, mochi_string text, mochi_string encoding,
                           mochi_site site);
mochi_list *mochi_file_read_bytes(mochi_string path, mochi_site site);
void mochi_file_write_bytes(mochi_string path, mochi_list *bytes, mochi_site site);
void mochi_file_each_line(mochi_string path, bool keeps_return, mochi_function *visit,
                          mochi_site site);
mochi_string mochi_file_kind(mochi_string path, bool follows_links);
int64_t mochi_file_size(mochi_string path, mochi_site site);
mochi_list *mochi_file_list(mochi_string path, mochi_site site);
void mochi_file_make_directories(mochi_string path, mochi_site site);
void mochi_file_remove(mochi_string path, mochi_site site);
void mochi_file_rename(mochi_string from, mochi_string to, mochi_site site);

mochi_list *mochi_json_events(mochi_string text);
mochi_list *mochi_yaml_events(mochi_string text);
mochi_table *mochi_http_exchange(mochi_string method, mochi_string url, mochi_table *headers,
                                 mochi_string body, double seconds, mochi_site site);
mochi_table *mochi_http_exchange_waiting(mochi_string method, mochi_string url,
                                         mochi_table *headers, mochi_string body, double seconds,
                                         mochi_site site);
mochi_list *mochi_server_listen(mochi_string host, int64_t port, int64_t most_bytes,
                                mochi_site site);
mochi_list *mochi_server_accept(int64_t number, mochi_site site);
void mochi_server_reply(int64_t ticket, int64_t status, mochi_list *headers, mochi_string body);
void mochi_server_close(int64_t number);

#endif
