// Tasks take turns on one thread, each until it has to wait, and always in the same order.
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
// Nanoseconds that never go back.
int64_t mochi_clock(void);

#define HANDLE(identity, title)                                                                    \
    {.id = identity,                                                                               \
     .kind = MOCHI_HANDLE,                                                                         \
     .is_counted = true,                                                                           \
     .size = sizeof(void *),                                                                       \
     .name = title}

// A zeroed handle, which holds what is at the offsets.
static inline void *mochi_new_handle(const mochi_type *type, size_t size,
                                     const uint32_t *references) {
    mochi_holder *handle = mochi_new(type, size, MOCHI_HOLDER, 0);
    handle->references = references;
    memset(handle + 1, 0, size - sizeof *handle);
    return handle;
}

#endif
