#include "scheduler.h"

#ifdef MOCHI_POSIX
#include <poll.h>
#endif

// While tasks are ready, files are looked at after so many turns.
enum { TURNS_BETWEEN_POLLS = 64 };
// And this often while all are on workers.
enum { NANOSECONDS_BETWEEN_POLLS = 500000 };

static mochi_text CANCELLED = MOCHI_TEXT("the task was cancelled", 22);
static const char NEVER_DONE[] = "this waits for a task that can never finish";

static mochi_task own_line;
mochi_task *mochi_current_task = &own_line;
// Sleepers are in the order of their deadlines.
static mochi_link ready, exchanging, sleepers, watchers;
static size_t ready_count, task_count;
// Tasks of an earlier one were given up with a test or a library's call, and never run again.
static unsigned era;
mochi_failure mochi_stray;

static mochi_task *task_at(mochi_link *link) { return OWNER_OF(link, mochi_task, queue); }

static void forget_tasks(void) {
#ifdef MOCHI_SANITIZED
    mochi_has_left_frames |= task_count > 0;
#endif
    mochi_unlink(&own_line.queue);
    mochi_unlink(&own_line.exchanging);
    // The rings that they are in stay whole without their heads.
    mochi_link *heads[] = {&ready, &exchanging, &sleepers, &watchers};
    for (size_t at = 0; at < COUNT(heads); at++) mochi_unlink(heads[at]);
    own_line = (mochi_task){.era = ++era};
    mochi_current_task = &own_line;
    ready_count = 0;
    mochi_clear(&mochi_stray);
}

static void hook(void) {
    mochi_task_hooks.forget_tasks = forget_tasks;
    mochi_task_hooks.pause = mochi_pause;
    mochi_task_hooks.catch_up = mochi_catch_up;
}

mochi_task *mochi_task_new(void (*body)(void *), void *context) {
    hook();
    if (!mochi_has_tasks) mochi_has_tasks = true;
    mochi_task *task = mochi_resize(NULL, 0, sizeof *task);
    *task = (mochi_task){.body = body, .context = context, .era = era};
    task_count++;
    return task;
}

void mochi_task_enqueue(mochi_task *task) {
    mochi_insert(&task->queue, &ready);
    ready_count++;
}

void mochi_task_run(mochi_task *task) {
    if (!task->fiber) task->fiber = mochi_fiber_new(task->body, task->context);
    mochi_task *outer = mochi_current_task;
    mochi_current_task = task;
    bool has_ended = mochi_fiber_resume(task->fiber);
    while (task->is_leaving) {
        task->is_leaving = false;
        if (mochi_lend(task)) break;
        has_ended = mochi_fiber_resume(task->fiber);
    }
    mochi_current_task = outer;
    if (!has_ended) return;
    task_count--;
    mochi_resize(task, sizeof *task, 0);
}

void mochi_invoke(mochi_function *body, void *result, bool may_leave) {
    mochi_task *task = mochi_current_task;
    task->is_independent = may_leave && task->fiber && body->object.tag == MOCHI_INDEPENDENT;
    mochi_leave_if_worthwhile((uintptr_t)body->code);
    mochi_call(body, result);
}

mochi_failure mochi_intercept_at_home(void (*body)(void *), void *context) {
    mochi_failure failure = mochi_intercept(body, context);
    mochi_come_home();
    mochi_current_task->is_independent = false;
    return failure;
}

bool mochi_task_wake(mochi_task *task) {
    if (!task->is_waiting) return false;
    task->is_waiting = false;
    mochi_unlink(&task->queue);
    mochi_unlink(&task->exchanging);
    if (task->era != era) return false;
    if (task->fiber) mochi_task_enqueue(task);
    return true;
}

void mochi_wake_one(mochi_link *waiters) {
    while (!mochi_is_empty(waiters) && !mochi_task_wake(task_at(waiters->next))) {
    }
}

void mochi_wake_all(mochi_link *waiters) {
    while (!mochi_is_empty(waiters)) mochi_task_wake(task_at(waiters->next));
}

static void wake_sleepers(void) {
    if (mochi_is_empty(&sleepers)) return;
    for (int64_t now = mochi_clock();
         !mochi_is_empty(&sleepers) && task_at(sleepers.next)->deadline <= now;) {
        mochi_task_wake(task_at(sleepers.next));
    }
}

// Waits for a file until the deadline, or that of a watcher if it is sooner.
static void wake_watchers(int64_t deadline) {
#ifdef MOCHI_POSIX
    mochi_buffer all FREED = {0};
    for (mochi_link *link = watchers.next; link != &watchers; link = link->next) {
        mochi_task *task = task_at(link);
        mochi_buffer_add(&all, (char *)&(struct pollfd){task->file, task->events, 0},
                         sizeof(struct pollfd));
        if (task->deadline < deadline) deadline = task->deadline;
    }
    struct pollfd *files = (void *)all.bytes;
    int64_t left = (deadline - mochi_clock()) / 1000000 + 1;
    poll(files, all.size / sizeof *files, left < 0 ? 0 : left < 60000 ? (int)left : 60000);
    int64_t now = mochi_clock();
    for (mochi_link *link = watchers.next, *next; link != &watchers; link = next, files++) {
        next = link->next;
        if (files->revents || task_at(link)->deadline <= now) mochi_task_wake(task_at(link));
    }
#else
    (void)deadline;
#endif
}

static bool run_ready(void) {
    static unsigned turns;
    wake_sleepers();
    if (++turns % TURNS_BETWEEN_POLLS == 0 && !mochi_is_empty(&watchers)) wake_watchers(0);
    if (mochi_is_empty(&ready)) return false;
    mochi_task *task = task_at(ready.next);
    mochi_unlink(&task->queue);
    ready_count--;
    mochi_task_run(task);
    return true;
}

// Tells whether there was anything outside the program to wait for.
static bool idle(void) {
    if (mochi_is_empty(&sleepers) && mochi_is_empty(&watchers) && !mochi_absent_count) return false;
    mochi_console_flush();
    int64_t deadline = mochi_is_empty(&sleepers) ? INT64_MAX : task_at(sleepers.next)->deadline;
    int64_t left = deadline - mochi_clock();
    if (mochi_absent_count) {
        bool watches = !mochi_is_empty(&watchers);
        mochi_await_workers(watches ? mochi_clock() + NANOSECONDS_BETWEEN_POLLS : deadline);
        if (watches) wake_watchers(0);
    } else if (!mochi_is_empty(&watchers)) {
        wake_watchers(deadline);
    } else if (left > 0) {
        nanosleep(&(struct timespec){.tv_sec = left / 1000000000, .tv_nsec = left % 1000000000},
                  NULL);
    }
    return true;
}

static void run_others(void) {
    while (own_line.is_waiting) {
        bool has_run = mochi_run_returned();
        if ((own_line.is_waiting && run_ready()) || has_run || !own_line.is_waiting || idle())
            continue;
        bool is_to_blame = own_line.exchanging.next || mochi_is_empty(&exchanging);
        mochi_task *blamed =
            is_to_blame ? &own_line : OWNER_OF(exchanging.next, mochi_task, exchanging);
        blamed->is_stuck = true;
        mochi_task_wake(blamed);
    }
}

void mochi_fail_in_background(mochi_failure failure) {
    if (mochi_current_role == ROLE_PROGRAM) mochi_abandon(failure);
    if (!mochi_has_failed(mochi_stray)) mochi_stray = mochi_share_failure(failure);
    mochi_drop(&failure);
    mochi_task_wake(&own_line);
}

static void obey_cancellation(mochi_site site) {
    if (!mochi_current_task->fiber && mochi_has_failed(mochi_stray))
        mochi_throw(mochi_share_failure(mochi_stray));
    if (!mochi_current_task->is_cancelled) return;
    mochi_throw(
        (mochi_failure){mochi_share_string(mochi_long(&CANCELLED)), CODE_OTHER, site, false});
}

bool mochi_is_cancellation(mochi_failure failure) {
    return mochi_text_of(failure.message) == &CANCELLED;
}

static void await(mochi_link *before, const char *never, mochi_site site) {
    mochi_task *task = mochi_current_task;
    hook();
    mochi_insert(&task->queue, before);
    task->is_waiting = true;
    if (task->fiber) {
        mochi_fiber_suspend();
    } else {
        run_others();
    }
    if (!task->is_stuck) return;
    task->is_stuck = false;
    mochi_raise(CODE_OTHER, site, "deadlock: %s", never);
}

void mochi_await_exchange(mochi_link *waiters, const char *never, mochi_site site) {
    obey_cancellation(site);
    mochi_insert(&mochi_current_task->exchanging, &exchanging);
    await(waiters, never, site);
}

void mochi_await_work(mochi_link *waiters, mochi_site site) {
    obey_cancellation(site);
    await(waiters, NEVER_DONE, site);
}

void mochi_await_cleanup(mochi_link *waiters, mochi_site site) { await(waiters, NEVER_DONE, site); }

void mochi_await_file(int file, short events, int64_t deadline, mochi_site site) {
    mochi_task *task = mochi_current_task;
    task->file = file, task->events = events, task->deadline = deadline;
    mochi_await_work(&watchers, site);
}

void mochi_pause(void) {
    if (!mochi_current_task->fiber) {
        wake_sleepers();
        (void)mochi_run_returned();
        for (size_t count = ready_count; count--;) run_ready();
        obey_cancellation(NULL);
    } else if (ready_count || mochi_absent_count || !own_line.is_waiting ||
               !mochi_is_empty(&sleepers) || !mochi_is_empty(&watchers)) {
        mochi_task_enqueue(mochi_current_task);
        mochi_fiber_suspend();
    }
}

void mochi_sleep(int64_t nanoseconds, mochi_site site) {
    AT_HOME;
    mochi_pause();
    int64_t now = mochi_clock();
    int64_t deadline =
        nanoseconds < INT64_MAX - now ? now + (nanoseconds > 0 ? nanoseconds : 0) : INT64_MAX;
    while (mochi_clock() < deadline) {
        mochi_link *before = &sleepers;
        while (before->previous && before->previous != &sleepers &&
               task_at(before->previous)->deadline > deadline) {
            before = before->previous;
        }
        mochi_current_task->deadline = deadline;
        mochi_await_work(before, site);
    }
}
