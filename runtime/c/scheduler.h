// Tasks take turns on the program's thread, each until it has to wait, and always in the same
// order. The exception is one that computes for long on a worker, and comes back when it is done.
#ifndef MOCHI_SCHEDULER_H
#define MOCHI_SCHEDULER_H

#include "private.h"

// A ring. A head that is all zeros is empty.
typedef struct mochi_link {
    struct mochi_link *next, *previous;
} mochi_link;

#define OWNER_OF(link, T, member) ((T *)(void *)((char *)(link) - offsetof(T, member)))

static inline bool mochi_is_empty(const mochi_link *head) {
    return !head->next || head->next == head;
}

// Before a link, and so at the end if that is a head.
static inline void mochi_insert(mochi_link *link, mochi_link *before) {
    if (!before->next) before->next = before->previous = before;
    *link = (mochi_link){before, before->previous};
    before->previous = link->previous->next = link;
}

static inline void mochi_unlink(mochi_link *link) {
    if (!link->next) return;
    link->next->previous = link->previous;
    link->previous->next = link->next;
    *link = (mochi_link){0};
}

typedef struct mochi_task {
    // Among those that are ready, or that wait for one thing.
    mochi_link queue;
    // Among all that are in an exchange, and among those of its scope.
    mochi_link exchanging, sibling;
    // Null for the program's own line of control, which runs the others when it waits.
    mochi_fiber *fiber;
    void (*body)(void *);
    void *context;
    // The scope that the futures which it starts now belong to.
    struct mochi_scope *scope;
    int64_t deadline;
    int file;
    short events;
    unsigned era;
    bool is_waiting, is_cancelled;
    // It is being woken because nothing can ever end its wait.
    bool is_stuck;
    // Whether the code that it runs now may go to a worker, whether it asks to, and from where.
    bool is_independent, is_leaving;
    struct mochi_place *place;
} mochi_task;

extern mochi_task *mochi_current_task;

// It is freed when its body ends.
mochi_task *mochi_task_new(void (*body)(void *), void *context);
// Now, until it waits or ends, or else when the running code next waits.
void mochi_task_run(mochi_task *task);
void mochi_task_enqueue(mochi_task *task);
// Ends its wait, if it is in one.
bool mochi_task_wake(mochi_task *task);
void mochi_wake_one(mochi_link *waiters);
void mochi_wake_all(mochi_link *waiters);

// Each waits to be woken once, and panics if that can never be. An exchange is of a value that any
// code could provide, and `never` describes its not coming. It takes the blame for a deadlock.
void mochi_await_exchange(mochi_link *waiters, const char *never, mochi_site site);
void mochi_await_work(mochi_link *waiters, mochi_site site);
// Cancellation does not cut this one short.
void mochi_await_cleanup(mochi_link *waiters, mochi_site site);
// Until `poll` would give one of the events, the deadline, or a wake. A file below 0 never is
// ready.
void mochi_await_file(int file, short events, int64_t deadline, mochi_site site);

// Gives each task that is ready a turn, so that a loop that polls sees progress.
void mochi_pause(void);
bool mochi_is_cancellation(mochi_failure failure);

// For a panic that no caller waits for. It ends a program. A test or a library's call fails with it
// at its next wait, and the tasks are left whole for the next one.
void mochi_fail_in_background(mochi_failure failure);
extern mochi_failure mochi_stray;

// Calls the body of a future or of a message, on a worker if it `may_leave` and that pays. Like any
// Mochi code, it may return or panic there.
void mochi_invoke(mochi_function *body, void *result, bool may_leave);
// As `mochi_intercept`, and it ends at home.
mochi_failure mochi_intercept_at_home(void (*body)(void *), void *context);

#ifdef MOCHI_THREADS
// The tasks that are on workers, or are back and have not gone on yet.
extern size_t mochi_absent_count;
// For a task that `is_leaving`. Tells whether it is away, or else is to go on at once.
bool mochi_lend(mochi_task *task);
// Until one is back, or the deadline.
void mochi_await_workers(int64_t deadline);
// Lets those that are back go on, and tells whether there were any.
bool mochi_run_returned(void);
// Until no task is absent.
void mochi_catch_up(void);
// `key` stands for the code that comes next.
void mochi_leave_if_worthwhile(uintptr_t key);

typedef struct {
    void *caller;
    bool is_independent;
} mochi_visit;

mochi_visit mochi_begin_visit(void *caller);
void mochi_end_visit(const mochi_visit *visit);
// Starts an operation that may wait. Its task may leave again as it returns.
#define AT_HOME                                                                                    \
    const mochi_visit visit CLEANUP(mochi_end_visit) =                                             \
        mochi_begin_visit(__builtin_return_address(0))
#else
enum { mochi_absent_count };
#define mochi_lend(task) false
#define mochi_await_workers(deadline) (void)(deadline)
#define mochi_run_returned() false
#define mochi_catch_up NULL
#define mochi_leave_if_worthwhile(key) (void)0
#define AT_HOME (void)0
#endif

#define HANDLE(identity, title) {COUNTED(identity, MOCHI_HANDLE, title)}

// A zeroed handle, which holds what is at the offsets.
static inline void *mochi_new_handle(const mochi_type *type, size_t size,
                                     const uint32_t *references) {
    mochi_holder *handle = mochi_new(type, size, MOCHI_HOLDER, 0);
    handle->references = references;
    memset(handle + 1, 0, size - sizeof *handle);
    return handle;
}

#endif
