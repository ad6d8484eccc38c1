// The start and the end of a program, and of a call into a library.
#include "private.h"

mochi_role mochi_current_role;
mochi_hooks mochi_task_hooks;
char **mochi_arguments;

typedef struct {
    void (*body)(void *);
    void *context;
    mochi_fiber *fiber;
    mochi_failure failure;
} deep_call;

// The test or the library's call that is running.
static deep_call *running;

static bool report_unawaited(bool only_unreachable) {
    return mochi_task_hooks.report_unawaited && mochi_task_hooks.report_unawaited(only_unreachable);
}

MOCHI_FATAL static void leave(int status) {
    mochi_console_flush();
#ifdef MOCHI_SANITIZED
    // The frames that are left own what the sanitizer would call leaks.
    fflush(NULL);
    _Exit(status);
#else
    exit(status);
#endif
}

void mochi_abandon(mochi_failure failure) {
    static bool is_ending;
    mochi_come_home();
    if (running) {
        mochi_drop(&running->failure);
        running->failure = failure;
        mochi_fiber_abandon(running->fiber);
    }
    // The report may itself find no memory.
    if (!is_ending) {
        is_ending = true;
        report_unawaited(false);
        mochi_report(mochi_describe(failure));
    } else {
        mochi_console_flush();
        fputs("out of memory\n", stderr);
    }
    leave(1);
}

static void settle(void *unused) {
    (void)unused;
    if (mochi_task_hooks.settle) mochi_task_hooks.settle();
}

static void run_intercepted(void *context) {
    deep_call *call = context;
    call->failure = mochi_intercept(call->body, call->context);
    mochi_owned mochi_failure late = mochi_intercept(settle, NULL);
    if (!mochi_has_failed(call->failure)) call->failure = mochi_share_failure(late);
    call->body = NULL;
}

mochi_failure mochi_run_deep(void (*body)(void *), void *context) {
    deep_call call = {.body = body, .context = context}, *outer = running;
    call.fiber = mochi_fiber_new(run_intercepted, &call);
    running = &call;
    mochi_fiber_resume(call.fiber);
    running = outer;
    if (call.body && mochi_task_hooks.forget_tasks) mochi_task_hooks.forget_tasks();
    if (call.body && mochi_task_hooks.forget_agents) mochi_task_hooks.forget_agents();
    return call.failure;
}

// Handles all messages, lets tasks run until they next wait, and runs the `on close` blocks.
void mochi_close_tasks(void *unused) {
    (void)unused;
    const mochi_hooks *hooks = &mochi_task_hooks;
    void (*const *steps[])(void) = {&hooks->settle, &hooks->pause, &hooks->close_agents};
    for (size_t at = 0; at <= COUNT(steps); at++) {
        if (hooks->catch_up) hooks->catch_up();
        if (at < COUNT(steps) && *steps[at]) (*steps[at])();
    }
}

int mochi_finish(int status) {
    mochi_console_flush();
    if (report_unawaited(false) && status == 0) status = 1;
#ifdef MOCHI_SANITIZED
    if (mochi_task_hooks.forget_tasks) mochi_task_hooks.forget_tasks();
    if (mochi_has_left_frames) leave(status);
#endif
    return status;
}

void mochi_exit(int64_t status, mochi_site site) {
    mochi_come_home();
    if (mochi_current_role == ROLE_PROGRAM) leave(mochi_finish((int)(status & 255)));
    const char *when = mochi_current_role == ROLE_TESTS ? "during the tests" : "in a library";
    mochi_string message = mochi_format("exit(%" PRId64 ") was called %s", status, when);
    mochi_throw((mochi_failure){message, CODE_OTHER, site, false});
}

static void run_program(void *top_level) {
    (*(void (**)(void))top_level)();
    mochi_close_tasks(NULL);
}

void mochi_start(int count, char **arguments) {
    mochi_current_role = ROLE_PROGRAM;
    mochi_arguments = arguments + (count > 0);
    mochi_start_buffering();
    mochi_tune_allocator();
}

int mochi_main(int count, char **arguments, void (*top_level)(void)) {
    mochi_start(count, arguments);
    mochi_fiber_resume(mochi_fiber_new(run_program, &top_level));
    return mochi_finish(0);
}

bool mochi_enter(void (*body)(void *), void *context, mochi_error *error) {
    // C that Mochi has called may call back, and is then on a deep stack already.
    mochi_owned mochi_failure failure = (running ? mochi_intercept : mochi_run_deep)(body, context);
    report_unawaited(true);
    if (!mochi_has_failed(failure)) return true;
    if (error) {
        *error = (mochi_error){.code = failure.code, .site = failure.site ? failure.site : ""};
        size_t size = mochi_string_size(failure.message);
        const char *bytes = mochi_string_bytes(&failure.message);
        if (size >= sizeof error->message)
            size = mochi_valid_prefix(bytes, sizeof error->message - 1);
        memcpy(error->message, bytes, size);
    }
    return false;
}
