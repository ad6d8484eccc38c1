// Futures, and the scopes that wait for them.
#include "scheduler.h"

struct mochi_future {
    mochi_holder holder;
    mochi_function *body;
    mochi_failure failure;
    mochi_room result;
    struct mochi_scope *scope;
    mochi_link waiters;
    // Among those whose panic nothing has awaited yet. That list is an owner.
    mochi_link unawaited;
    bool is_done;
};

typedef struct mochi_scope {
    mochi_failure failure;
    mochi_function *body;
    mochi_site site;
    mochi_link tasks, owner;
} mochi_scope;

static mochi_link unawaited;

static void claim(mochi_future *future) {
    if (!future->unawaited.next) return;
    mochi_unlink(&future->unawaited);
    mochi_release(future);
}

// Tells whether there were any. A library never sees the end, so it tells once none can be awaited.
static bool report_unawaited(bool only_unreachable) {
    bool has_any = !mochi_is_empty(&unawaited);
    for (mochi_link *link = unawaited.next, *next; has_any && link != &unawaited; link = next) {
        mochi_future *future = OWNER_OF(link, mochi_future, unawaited);
        next = link->next;
        if (only_unreachable && !mochi_has_one_owner(future)) continue;
        mochi_report(mochi_describe(future->failure));
        claim(future);
    }
    return has_any;
}

static void note(mochi_scope *scope, mochi_failure failure) {
    if (!mochi_has_failed(failure) || mochi_has_failed(scope->failure)) return;
    scope->failure = mochi_share_failure(failure);
    for (mochi_link *link = scope->tasks.next; link && link != &scope->tasks; link = link->next) {
        mochi_task *task = OWNER_OF(link, mochi_task, sibling);
        task->is_cancelled = true;
        mochi_task_wake(task);
    }
}

typedef struct {
    mochi_function *body;
    mochi_room result;
} job;

static void run_job(void *context) {
    job *it = context;
    mochi_invoke(it->body, &it->result, true);
}

static void work(void *context) {
    mochi_future *future = context;
    job own = {.body = future->body};
    future->failure = mochi_intercept_at_home(run_job, &own);
    future->result = own.result;
    future->is_done = true;
    mochi_clear(&future->body);
    if (mochi_element_type(future)->is_counted) mochi_track_store(future, &own.result);
    mochi_unlink(&mochi_current_task->sibling);
    if (future->scope) {
        note(future->scope, future->failure);
        if (mochi_is_empty(&future->scope->tasks)) mochi_wake_all(&future->scope->owner);
    } else if (mochi_has_failed(future->failure) && !mochi_is_cancellation(future->failure)) {
        mochi_task_hooks.report_unawaited = report_unawaited;
        mochi_insert(&future->unawaited, &unawaited);
        mochi_share(future);
    }
    mochi_wake_all(&future->waiters);
    mochi_release(future);
}

mochi_future *mochi_future_start(const mochi_type *type, mochi_function *body, mochi_site site) {
    AT_HOME;
    (void)site;
    static const uint32_t references[] = {offsetof(mochi_future, result),
                                          offsetof(mochi_future, body),
                                          offsetof(mochi_future, failure), 0};
    mochi_future *future =
        mochi_new_handle(type, sizeof *future, references + !type->parts->type->is_counted);
    future->body = body;
    mochi_task *task = mochi_task_new(work, mochi_share(future));
    mochi_scope *scope = future->scope = task->scope = mochi_current_task->scope;
    if (scope) {
        mochi_insert(&task->sibling, &scope->tasks);
        task->is_cancelled = mochi_has_failed(scope->failure);
    }
    mochi_task_run(task);
    // Otherwise a loop that starts many would hold a stack for each.
    (void)mochi_run_returned();
    return future;
}

void mochi_future_await(mochi_future *future, void *result, mochi_site site) {
    AT_HOME;
    while (!future->is_done) mochi_await_work(&future->waiters, site);
    claim(future);
    if (mochi_has_failed(future->failure)) mochi_throw(mochi_share_failure(future->failure));
    if (result) mochi_copy(mochi_element_type(future), result, &future->result);
}

static void run_and_wait(void *context) {
    mochi_scope *scope = context;
    mochi_call(scope->body, NULL);
    while (!mochi_is_empty(&scope->tasks)) mochi_await_work(&scope->owner, scope->site);
}

void mochi_scope_run(mochi_function *body, mochi_site site) {
    AT_HOME;
    mochi_own(body);
    // Not on the stack, which its tasks outlast if it is abandoned or can never end.
    mochi_scope *scope = mochi_reallocate(NULL, sizeof *scope), *outer = mochi_current_task->scope;
    *scope = (mochi_scope){.body = body, .site = site};
    mochi_current_task->scope = scope;
    mochi_owned mochi_failure own = mochi_intercept(run_and_wait, scope);
    mochi_current_task->scope = outer;
    note(scope, own);
    while (!mochi_is_empty(&scope->tasks)) mochi_await_cleanup(&scope->owner, site);
    mochi_failure failure = scope->failure;
    free(scope);
    if (mochi_has_failed(failure)) mochi_throw(failure);
}
