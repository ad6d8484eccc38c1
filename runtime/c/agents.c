// The mailboxes of agents, and their supervisors.
#include "scheduler.h"

// How many messages one mailbox takes or handles before the others get a turn.
enum { TURN = 256 };

// What became of a message that something waits for.
typedef struct {
    mochi_holder holder;
    mochi_failure failure;
    mochi_room result;
    mochi_link waiters;
    bool is_done;
} reply;

typedef struct {
    mochi_function *body;
    reply *caller;
} message;

struct mochi_supervisor {
    mochi_holder holder;
    mochi_string strategy;
    // For each child.
    mochi_list *needs_reset;
    int64_t limit, restarts;
};

struct mochi_mailbox {
    mochi_holder holder;
    // The collector does not look at messages, since each is going to be handled.
    mochi_list *queue;
    mochi_supervisor *supervisor;
    mochi_function *reset;
    // Among the supervisor's children.
    int64_t position;
    // The task inside one of its messages.
    mochi_task *handler;
    // The present `era` while something is handling its messages, or is about to.
    uint64_t active_in;
    bool is_spawned, is_sharing;
};

typedef struct {
    mochi_mailbox *mailbox;
    mochi_function *body;
    void *result;
} delivery;

const mochi_type mochi_type_mailbox = HANDLE(ID_MAILBOX, "mailbox");
const mochi_type mochi_type_supervisor = HANDLE(ID_SUPERVISOR, "supervisor");
static const mochi_type MESSAGE = {.size = sizeof(message)}, MESSAGES = {PARTS({.type = &MESSAGE})};
static const mochi_type CLOSER = {.size = sizeof(delivery)}, CLOSERS = {PARTS({.type = &CLOSER})};
static const mochi_type FLAGS = {PARTS(PART(bool))};

static size_t active;
// Those that were active when their tasks were abandoned are idle in the next.
static uint64_t era = 1;
static mochi_link awaiting_idleness;
static mochi_list *closers;

static void settle(void) {
    while (active) mochi_await_cleanup(&awaiting_idleness, NULL);
    mochi_failure stray = mochi_stray;
    mochi_stray = (mochi_failure){0};
    if (mochi_has_failed(stray)) mochi_throw(stray);
}

static void close_agents(void) {
    for (settle(); closers && closers->length; settle()) {
        delivery closer;
        mochi_list_shift(closers, &closer);
        mochi_mailbox_send(closer.mailbox, closer.body, NULL);
        mochi_release(closer.mailbox);
    }
}

static void forget_agents(void) { active = 0, era++; }

mochi_mailbox *mochi_mailbox_new(bool is_spawned) {
    mochi_come_home();
    static const uint32_t references[] = {offsetof(mochi_mailbox, queue),
                                          offsetof(mochi_mailbox, supervisor),
                                          offsetof(mochi_mailbox, reset), 0};
    mochi_task_hooks.settle = settle;
    mochi_task_hooks.close_agents = close_agents;
    mochi_task_hooks.forget_agents = forget_agents;
    mochi_mailbox *mailbox = mochi_new_handle(&mochi_type_mailbox, sizeof *mailbox, references);
    mailbox->queue = mochi_list_new(&MESSAGES, 0);
    mailbox->is_spawned = is_spawned;
    return mailbox;
}

mochi_mailbox *mochi_mailbox_sharing(mochi_mailbox *mailbox) {
    mailbox->is_sharing = true;
    return mailbox;
}

static void restart(mochi_supervisor *supervisor, int64_t failed, mochi_failure failure) {
    if (supervisor->restarts++ >= supervisor->limit) {
        failure.message =
            mochi_format("%.*s; the supervisor's limit of %" PRId64 " restarts is used up",
                         SHOWN(failure.message), supervisor->limit);
        mochi_fail_in_background(failure);
        return;
    }
    bool is_for_all = mochi_string_is(supervisor->strategy, "one_for_all");
    bool is_for_rest = mochi_string_is(supervisor->strategy, "rest_for_one");
    for (int64_t at = 0; at < supervisor->needs_reset->length; at++) {
        ((bool *)supervisor->needs_reset->items)[at] |=
            is_for_all || at == failed || (is_for_rest && at > failed);
    }
}

static void reset_and_call(void *context) {
    delivery *it = context;
    mochi_mailbox *mailbox = it->mailbox;
    bool *flag = mailbox->supervisor
                     ? mochi_item(mailbox->supervisor->needs_reset, mailbox->position)
                     : NULL;
    if (flag && *flag) {
        *flag = false;
        mochi_call(mailbox->reset, NULL);
    }
    mochi_invoke(it->body, it->result, mailbox->is_spawned && !mailbox->is_sharing);
}

// What `try` lets pass, such as a failed `expect`, so does a supervisor.
static bool is_supervised(const mochi_mailbox *mailbox, mochi_failure failure) {
    return mochi_has_failed(failure) && failure.is_catchable && mailbox->supervisor;
}

static mochi_failure handle(mochi_mailbox *mailbox, mochi_function *body, void *result) {
    mochi_task *task = mailbox->handler = mochi_current_task;
    // The futures that a message starts do not belong to a scope of its sender's.
    struct mochi_scope *scope = mochi_take(&task->scope);
    mochi_failure failure =
        mochi_intercept_at_home(reset_and_call, &(delivery){mailbox, body, result});
    task->scope = scope;
    mailbox->handler = NULL;
    if (is_supervised(mailbox, failure)) restart(mailbox->supervisor, mailbox->position, failure);
    return failure;
}

static void take_turn(void *context);

// Leaves the rest of the queue to a task, or goes idle.
static void carry_on(mochi_mailbox *mailbox) {
    if (mailbox->queue->length) {
        mochi_task_enqueue(mochi_task_new(take_turn, mochi_share(mailbox)));
        return;
    }
    mailbox->active_in = 0;
    if (--active == 0) mochi_wake_all(&awaiting_idleness);
}

static void take_turn(void *context) {
    mochi_mailbox *mailbox = context;
    for (int count = 0; count < TURN && mailbox->queue->length; count++) {
        message next;
        mochi_room result = {0};
        mochi_list_shift(mailbox->queue, &next);
        mochi_failure failure = handle(mailbox, next.body, &result);
        mochi_release(next.body);
        if (next.caller) {
            next.caller->failure = failure, next.caller->result = result,
            next.caller->is_done = true;
            mochi_wake_all(&next.caller->waiters);
            mochi_release(next.caller);
        } else if (mochi_has_failed(failure) && !is_supervised(mailbox, failure)) {
            mochi_fail_in_background(failure);
        } else {
            mochi_drop(&failure);
        }
    }
    carry_on(mailbox);
    mochi_release(mailbox);
}

// Tells whether it was idle.
static bool activate(mochi_mailbox *mailbox) {
    if (mailbox->active_in == era) return false;
    active++;
    mailbox->active_in = era, mailbox->handler = NULL;
    return true;
}

static void post(mochi_mailbox *mailbox, message letter) {
    mochi_list_add(mailbox->queue, &letter);
    if (activate(mailbox)) carry_on(mailbox);
}

static mochi_failure deliver(mochi_mailbox *mailbox, mochi_function *body, void *result,
                             mochi_site site) {
    mochi_own(body);
    if (mailbox->active_in == era && mailbox->handler == mochi_current_task) {
        mochi_call(body, result);
        return (mochi_failure){0};
    }
    if (mailbox->is_spawned) mochi_pause();
    if (!mailbox->queue->length && activate(mailbox)) {
        mochi_failure failure = handle(mailbox, body, result);
        carry_on(mailbox);
        return failure;
    }
    static const uint32_t references[] = {offsetof(reply, result), offsetof(reply, failure), 0};
    const mochi_type *type = mochi_element_type(body);
    mochi_owned reply *caller =
        mochi_new_handle(NULL, sizeof *caller, references + !type->is_counted);
    post(mailbox, (message){mochi_take(&body), mochi_share(caller)});
    while (!caller->is_done) mochi_await_work(&caller->waiters, site);
    if (result) mochi_copy(type, result, &caller->result);
    return mochi_share_failure(caller->failure);
}

void mochi_mailbox_send(mochi_mailbox *mailbox, mochi_function *body, mochi_site site) {
    AT_HOME;
    if (!mailbox->is_spawned) {
        mochi_failure failure = deliver(mailbox, body, NULL, site);
        if (mochi_has_failed(failure)) mochi_throw(failure);
        return;
    }
    post(mailbox, (message){body, NULL});
    if (mailbox->queue->length % TURN == 0) mochi_pause();
}

void mochi_mailbox_call(mochi_mailbox *mailbox, mochi_function *body, void *result,
                        mochi_site site) {
    AT_HOME;
    mochi_failure failure = deliver(mailbox, body, result, site);
    if (mochi_has_failed(failure)) mochi_throw(failure);
}

void mochi_mailbox_on_close(mochi_mailbox *mailbox, mochi_function *body) {
    mochi_come_home();
    if (!closers) closers = mochi_list_new(&CLOSERS, 0);
    mochi_list_add(closers, &(delivery){mochi_share(mailbox), body, NULL});
}

mochi_supervisor *mochi_supervisor_new(mochi_string strategy, int64_t limit) {
    static const uint32_t references[] = {offsetof(mochi_supervisor, strategy),
                                          offsetof(mochi_supervisor, needs_reset), 0};
    mochi_supervisor *supervisor =
        mochi_new_handle(&mochi_type_supervisor, sizeof *supervisor, references);
    supervisor->strategy = mochi_share_string(strategy);
    supervisor->needs_reset = mochi_list_new(&FLAGS, 0);
    supervisor->limit = limit;
    return supervisor;
}

void mochi_supervisor_watch(mochi_supervisor *supervisor, mochi_mailbox *child,
                            mochi_function *reset) {
    mochi_come_home();
    mochi_own(child);
    mochi_track(child);
    child->supervisor = mochi_share(supervisor);
    child->reset = reset;
    child->position = supervisor->needs_reset->length;
    mochi_list_add(supervisor->needs_reset, &(bool){false});
}
