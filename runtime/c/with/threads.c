// Lends the fibers of independent tasks to workers, so that they compute side by side.
//
// The compiler calls a task independent if it shares nothing that changes. Only its computing goes
// to a worker. For a channel, a file or anything else that others could notice, the fiber comes
// home to the program's own thread. So the scheduler, and all that it guards, needs no lock.
#include "../scheduler.h"

#ifdef MOCHI_THREADS

#include <pthread.h>
#include <sched.h>
#include <signal.h>

// A stretch is what a task computes from one place where it may leave until it comes home.
enum {
    MOST_WORKERS = 256,
    WORKER_STACK = 256 << 10,
    PLACE_BITS = 10,
    // Until a place is known for long stretches, the others wait this long for one to end. So tasks
    // that compute little keep their order.
    TRIAL_NANOSECONDS = 1000000,
    // A stretch that is shorter is not worth the trip.
    LONG_NANOSECONDS = 100000,
    // A page fault can make one that long, so it takes this many in a row to end the trials.
    STREAK = 16,
    // After a short one, its place is left alone for this many times as long as the trial took.
    PATIENCE = 100,
};

typedef struct mochi_place {
    int64_t next_trial;
    // How many stretches in a row have been long, up to `STREAK`.
    int streak;
} mochi_place;

typedef struct {
    pthread_cond_t has_task;
    clockid_t clock;
    // Null while it is idle.
    mochi_task *task;
    bool is_done;
    int64_t spent;
    void *free_blocks[COUNT(mochi_free_blocks)];
} worker;

bool mochi_is_parallel;
MOCHI_LOCAL_DEFINITION bool mochi_is_worker;
size_t mochi_absent_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_returned;
static worker workers[MOST_WORKERS];
static int allowed = -1, started, busy;
static bool has_news;
static mochi_link returned;
static mochi_place places[1 << PLACE_BITS];

void mochi_lock(uint16_t *flag) {
    while (mochi_is_parallel && __atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE)) sched_yield();
}

static void *work(void *context) {
    worker *self = context;
    mochi_is_worker = true;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!self->task || self->is_done) pthread_cond_wait(&self->has_task, &lock);
        pthread_mutex_unlock(&lock);
        int64_t start = mochi_read_clock(CLOCK_THREAD_CPUTIME_ID);
        memcpy(mochi_free_blocks, self->free_blocks, sizeof self->free_blocks);
        mochi_fiber_resume(self->task->fiber);
        memcpy(self->free_blocks, mochi_free_blocks, sizeof self->free_blocks);
        self->spent = mochi_read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
        pthread_mutex_lock(&lock);
        self->is_done = true;
        mochi_store(has_news, true);
        pthread_cond_signal(&has_returned);
    }
    return NULL;
}

static void prepare(void) {
    const char *mode = getenv("MOCHI_SCHED"), *asked = getenv("MOCHI_WORKERS");
    cpu_set_t processors;
    allowed = sched_getaffinity(0, sizeof processors, &processors) ? 1 : CPU_COUNT(&processors);
    if (allowed == 1) allowed = 0;
    if (asked && atoi(asked) > 0) allowed = atoi(asked);
    if (allowed > MOST_WORKERS) allowed = MOST_WORKERS;
    if (mode && !strcmp(mode, "det")) allowed = 0;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&has_returned, &attributes);
    mochi_choose_hash_key();
}

static bool start_worker(worker *fresh) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_cond_init(&fresh->has_task, NULL);
    // The handlers of signals use the console, which is at home.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = pthread_create(&thread, &attributes, work, fresh) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (has_started) pthread_getcpuclockid(thread, &fresh->clock);
    return has_started;
}

void mochi_await_workers(int64_t deadline) {
    if (!busy || (!deadline && !mochi_load(has_news))) return;
    struct timespec until = {deadline / 1000000000, deadline % 1000000000};
    pthread_mutex_lock(&lock);
    while (!has_news && pthread_cond_timedwait(&has_returned, &lock, &until) == 0) {
    }
    has_news = false;
    for (worker *each = workers; each < workers + started; each++) {
        if (!each->is_done) continue;
        int *streak = &each->task->place->streak;
        *streak = each->spent < LONG_NANOSECONDS    ? 0
                  : each->spent < TRIAL_NANOSECONDS ? *streak + (*streak < STREAK)
                                                    : STREAK;
        mochi_insert(&each->task->queue, &returned);
        each->task = NULL;
        each->is_done = false;
        busy--;
    }
    if (!busy) mochi_is_parallel = false;
    pthread_mutex_unlock(&lock);
}

// Null if the system gives no thread.
static worker *idle_worker(void) {
    if (busy == started && started < allowed) {
        allowed = start_worker(&workers[started]) ? (started++, allowed) : started;
    }
    while (started && busy == started) mochi_await_workers(INT64_MAX);
    for (worker *each = workers; each < workers + started; each++) {
        if (!each->task) return each;
    }
    return NULL;
}

bool mochi_lend(mochi_task *task) {
    worker *chosen = idle_worker();
    if (!chosen) return false;
    // One thread may free what another allocates, so the free lists go round.
    for (size_t at = 0; at < COUNT(chosen->free_blocks); at++) {
        void *own = mochi_free_blocks[at];
        mochi_free_blocks[at] = chosen->free_blocks[at];
        chosen->free_blocks[at] = own;
    }
    mochi_place *place = task->place;
    int64_t start = mochi_clock(), used = mochi_read_clock(chosen->clock);
    if (!busy++) mochi_is_parallel = true;
    pthread_mutex_lock(&lock);
    chosen->task = task;
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&chosen->has_task);
    // By the worker's own clock, which the machine's load does not move.
    while (place->streak < STREAK && chosen->task) {
        mochi_await_workers(mochi_clock() + TRIAL_NANOSECONDS / 2);
        if (chosen->task && mochi_read_clock(chosen->clock) - used >= TRIAL_NANOSECONDS) break;
    }
    if (chosen->task) {
        place->streak = STREAK;
        mochi_absent_count++;
        return true;
    }
    int64_t now = mochi_clock();
    place->next_trial = place->streak ? 0 : now + (now - start) * PATIENCE;
    mochi_unlink(&task->queue);
    return false;
}

bool mochi_run_returned(void) {
    mochi_await_workers(0);
    bool has_any = !mochi_is_empty(&returned);
    // One that leaves and is back again meanwhile does not keep this going.
    for (size_t left = mochi_absent_count; left-- && !mochi_is_empty(&returned);) {
        mochi_task *task = OWNER_OF(returned.next, mochi_task, queue);
        mochi_unlink(&task->queue);
        mochi_absent_count--;
        mochi_task_run(task);
    }
    return has_any;
}

void mochi_catch_up(void) {
    while (mochi_absent_count) {
        if (!mochi_run_returned()) mochi_await_workers(INT64_MAX);
    }
}

void mochi_come_home(void) {
    if (mochi_here(mochi_is_worker)) mochi_fiber_suspend();
}

void mochi_leave_if_worthwhile(uintptr_t key) {
    mochi_task *task = mochi_current_task;
    if (!task->is_independent || !allowed) return;
    mochi_place *place = &places[(uint64_t)key * 0x9e3779b97f4a7c15 >> (64 - PLACE_BITS)];
    if (!place->streak && mochi_read_clock(CLOCK_MONOTONIC_COARSE) < place->next_trial) return;
    if (allowed < 0) prepare();
    task->place = place;
    task->is_leaving = true;
    mochi_fiber_suspend();
}

void mochi_run_alone(void (*body)(void)) {
    bool was_away = mochi_here(mochi_is_worker);
    mochi_come_home();
    while (busy) mochi_await_workers(INT64_MAX);
    body();
    if (!was_away) return;
    mochi_current_task->is_leaving = true;
    mochi_fiber_suspend();
}

mochi_visit mochi_begin_visit(void *caller) {
    mochi_come_home();
    mochi_visit visit = {caller, mochi_current_task->is_independent};
    mochi_current_task->is_independent = false;
    return visit;
}

void mochi_end_visit(const mochi_visit *visit) {
    mochi_current_task->is_independent = visit->is_independent;
    if (!mochi_here(mochi_is_unwinding)) mochi_leave_if_worthwhile((uintptr_t)visit->caller);
}

#endif
