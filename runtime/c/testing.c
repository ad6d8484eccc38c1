// Runs the `test` blocks of a library, each by itself, after its top level.
#include "private.h"

static void run_body(void *test) { ((const mochi_test *)test)->body(); }

static bool passes(const mochi_test *test, bool reports_success, mochi_list *words) {
    int64_t start = mochi_clock();
    mochi_owned mochi_failure failure = mochi_run_deep(run_body, (void *)test);
    bool has_failed = mochi_has_failed(failure);
    if (!has_failed && !reports_success) return true;
    mochi_owned mochi_string title = mochi_string_from_c(test->title);
    mochi_owned mochi_string file = mochi_string_from_c(test->file);
    mochi_owned mochi_string why = has_failed ? mochi_describe(failure) : (mochi_string){0};
    mochi_rule_test_report(words, title, file, test->line, why, mochi_clock() - start, NULL);
    return !has_failed;
}

// Tells whether all that are chosen pass.
static bool run_chosen(const mochi_test *tests, mochi_list *words) {
    mochi_owned mochi_list *titles = mochi_list_new(&mochi_type_list_string, 0);
    mochi_owned mochi_list *files = mochi_list_new(&mochi_type_list_string, 0);
    for (const mochi_test *test = tests + 1; test->body; test++) {
        mochi_list_add_string(titles, mochi_string_from_c(test->title));
        mochi_list_add_string(files, mochi_string_from_c(test->file));
    }
    mochi_owned mochi_list *chosen = mochi_rule_tests_chosen(words, titles, files, NULL);
    mochi_current_role = ROLE_TESTS;
    bool has_started = passes(tests, false, words);
    int passed = 0, failed = !has_started;
    for (int64_t at = 0; has_started && at < chosen->length; at++)
        ++*(passes(tests + 1 + ((int64_t *)chosen->items)[at], true, words) ? &passed : &failed);
    mochi_report(mochi_format("%d passed, %d failed", passed, failed));
    mochi_current_role = ROLE_PROGRAM;
    return !failed;
}

int mochi_test_main(int count, char **arguments, const mochi_test *tests) {
    mochi_start(count, arguments);
    mochi_list *words = mochi_args();
    // They are not the tests' to see.
    mochi_arguments = NULL;
    bool have_passed = run_chosen(tests, words);
    mochi_release(words);
    if (have_passed) mochi_fiber_resume(mochi_fiber_new(mochi_close_tasks, NULL));
    return mochi_finish(!have_passed);
}
