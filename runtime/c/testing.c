// Runs the `test` blocks of a library, each by itself, after its top level.
#include "private.h"

#include <time.h>

static const char USAGE[] = "arguments: [--list] [--filter TEXT]... [--file FILE] [--results FILE]";

static bool is_selected(const mochi_test *test, char **words) {
    bool has_filter = false, matches = false;
    for (; *words; words += strcmp(*words, "--list") ? 2 : 1) {
        if (!strcmp(*words, "--file") && strcmp(words[1], test->file)) return false;
        if (!strcmp(*words, "--filter")) {
            has_filter = true;
            matches |= strstr(test->title, words[1]) != NULL;
        }
    }
    return matches || !has_filter;
}

static void write_member(FILE *file, const char *name, const char *bytes, size_t size) {
    fprintf(file, "\"%s\":\"", name);
    for (size_t at = 0; at < size; at++) {
        unsigned char byte = (unsigned char)bytes[at];
        fprintf(file, byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
    }
    fputs("\",", file);
}

static void report(const mochi_test *test, mochi_failure failure, double seconds, FILE *results) {
    bool has_failed = mochi_has_failed(failure);
    mochi_owned mochi_string message = has_failed ? mochi_describe(failure) : mochi_short("");
    mochi_report(mochi_format("%s %s", has_failed ? "FAIL" : "PASS", test->title));
    for (size_t offset = 0; offset < mochi_string_size(message);) {
        mochi_owned mochi_string line = mochi_string_piece(message, mochi_short("\n"), &offset);
        mochi_report(mochi_append_bytes(mochi_short("  "), line));
    }
    if (!results) return;
    fputc('{', results);
    write_member(results, "name", test->title, strlen(test->title));
    write_member(results, "file", test->file, strlen(test->file));
    write_member(results, "message", BYTES(message));
    fprintf(results, "\"status\":\"%s\",\"line\":%d,\"seconds\":%f}\n",
            has_failed ? "failed" : "passed", test->line, seconds);
    fflush(results);
}

static double clock_seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void run_body(void *test) { ((const mochi_test *)test)->body(); }

static bool passes(const mochi_test *test, bool reports_success, FILE *results) {
    double start = clock_seconds();
    mochi_owned mochi_failure failure = mochi_run_deep(run_body, (void *)test);
    if (reports_success || mochi_has_failed(failure)) {
        report(test, failure, clock_seconds() - start, results);
    }
    return !mochi_has_failed(failure);
}

int mochi_test_main(int count, char **arguments, const mochi_test *tests) {
    char **words = arguments + (count > 0);
    const char *path = NULL;
    bool only_lists = false;
    for (char **word = words; *word; word++) {
        bool is_known = !strcmp(*word, "--filter") || !strcmp(*word, "--file");
        if (!strcmp(*word, "--list")) {
            only_lists = true;
        } else if (word[1] && (is_known || !strcmp(*word, "--results"))) {
            word++;
            if (!is_known) path = *word;
        } else {
            fprintf(stderr, "unexpected %s\n%s\n", *word, USAGE);
            return 2;
        }
    }
    if (only_lists) {
        for (const mochi_test *test = tests + 1; test->body; test++) {
            if (is_selected(test, words)) puts(test->title);
        }
        return 0;
    }
    FILE *results = path ? fopen(path, "w") : NULL;
    if (path && !results) {
        perror(path);
        return 1;
    }
    mochi_current_role = ROLE_TESTS;
    mochi_start_buffering();
    bool has_started = passes(tests, false, results);
    int passed = 0, failed = !has_started;
    for (const mochi_test *test = tests + 1; has_started && test->body; test++) {
        if (is_selected(test, words)) ++*(passes(test, true, results) ? &passed : &failed);
    }
    if (results) fclose(results);
    mochi_report(mochi_format("%d passed, %d failed", passed, failed));
    mochi_current_role = ROLE_PROGRAM;
    if (!failed) mochi_fiber_resume(mochi_fiber_new(mochi_close_tasks, NULL));
    return mochi_finish(failed > 0);
}
