//! The mailboxes of agents, and their supervisors.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::future::Completion;
use super::scheduler::{self, Task, Wait, Waiters};
use crate::cycles::Tracer;
use crate::fault::{Panic, Site};
use crate::function::Fun;
use crate::shared::{Ref, Referent};
use crate::unwind::intercept;
use crate::value::{handle, Value};

/// How many messages one mailbox takes or handles before the others get a turn.
const TURN: usize = 256;

struct Message {
    body: Fun<()>,
    /// Whoever waits for it.
    caller: Option<Rc<Completion>>,
}

#[derive(Default)]
struct State {
    is_spawned: bool,
    queue: RefCell<VecDeque<Message>>,
    /// The present era while something is handling its messages, or is about to.
    active_in: Cell<Option<u64>>,
    /// The task inside one of its messages.
    handler: Cell<Option<usize>>,
    supervised: OnceCell<Child>,
}

struct Child {
    supervisor: Supervisor,
    /// Among the supervisor's children.
    position: usize,
    reset: Fun<()>,
}

// SAFETY: it owns that function. Messages are not traced, since each is going to be handled.
unsafe impl Referent for State {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.supervised.get().inspect(|&child| child.reset.trace(tracer));
    }
}

#[derive(Default)]
struct Agents {
    active: Cell<usize>,
    /// Those that were active when their tasks were abandoned are idle in the next.
    era: Cell<u64>,
    idle: Waiters,
    closers: RefCell<VecDeque<(Mailbox, Fun<()>)>>,
}

crate::host::state! {
    static AGENTS: ManuallyDrop<Agents> = ManuallyDrop::default();
}

/// Runs an agent's messages one at a time, in order.
pub struct Mailbox(Ref<State>);
handle!(Mailbox, "mailbox");

impl Mailbox {
    /// Unless it is spawned, each message has run when `send` returns.
    pub fn new(is_spawned: bool) -> Self {
        Self(Ref::new(State { is_spawned, ..State::default() }))
    }

    /// Without a supervisor, a panic in a queued message ends the program.
    pub fn send(&self, body: Fun<()>, site: Site) {
        if !self.0.is_spawned {
            return self.deliver(body, site).unwrap_or_else(|panic| panic.throw());
        }
        self.post(Message { body, caller: None });
        if self.0.queue.borrow().len() % TURN == 0 {
            scheduler::pause();
        }
    }

    /// Sends a message and waits for its result. If it panics, so does this.
    pub fn call<T: Value>(&self, body: Fun<(), T>, site: Site) -> T {
        let result = Rc::new(Cell::new(None));
        let reply = result.clone();
        if let Err(panic) = self.deliver(Fun::new(move |()| reply.set(Some(body.call(())))), site) {
            panic.throw();
        }
        result.take().expect("a message that did not panic has a result")
    }

    /// `body` runs when the program ends, after all messages.
    pub fn on_close(&self, body: Fun<()>) {
        AGENTS.with(|agents| agents.closers.borrow_mut().push_back((self.clone(), body)));
    }

    fn deliver(&self, body: Fun<()>, site: Site) -> Result<(), Panic> {
        if self.is_active() && self.0.handler.get() == Some(scheduler::current_id()) {
            body.call(());
            return Ok(());
        }
        if self.0.is_spawned {
            scheduler::pause();
        }
        if self.is_active() || !self.0.queue.borrow().is_empty() {
            let caller = Rc::<Completion>::default();
            self.post(Message { body, caller: Some(caller.clone()) });
            return caller.outcome(site);
        }
        self.activate();
        let outcome = self.handle(&body);
        self.carry_on();
        outcome
    }

    fn post(&self, message: Message) {
        self.0.queue.borrow_mut().push_back(message);
        if !self.is_active() {
            self.activate();
            self.carry_on();
        }
    }

    fn is_active(&self) -> bool {
        self.0.active_in.get() == Some(AGENTS.with(|agents| agents.era.get()))
    }

    fn activate(&self) {
        self.0.active_in.set(Some(AGENTS.with(|agents| agents.era.get())));
        self.0.handler.set(None);
        AGENTS.with(|agents| agents.active.set(agents.active.get() + 1));
    }

    /// Leaves the rest of the queue to a task, or goes idle.
    fn carry_on(&self) {
        if self.0.queue.borrow().is_empty() {
            self.0.active_in.set(None);
            return AGENTS.with(|agents| agents.active.set(agents.active.get() - 1));
        }
        let mailbox = self.clone();
        Task::new(move || mailbox.take_turn()).enqueue();
    }

    fn take_turn(&self) {
        for Message { body, caller } in
            (0..TURN).map_while(|_| self.0.queue.borrow_mut().pop_front())
        {
            match (self.handle(&body), caller) {
                (outcome, Some(caller)) => caller.complete(outcome),
                (Err(panic), None) if self.0.supervised.get().is_none() || !panic.catchable => {
                    scheduler::fail_in_background(panic);
                }
                _ => {}
            }
        }
        self.carry_on();
    }

    fn handle(&self, body: &Fun<()>) -> Result<(), Panic> {
        let supervised = self.0.supervised.get();
        // The futures that a message starts do not belong to a scope of its sender's.
        let scope = scheduler::replace_scope(None);
        self.0.handler.set(Some(scheduler::current_id()));
        let outcome = intercept(&mut || {
            if let Some(child) = supervised.filter(|it| it.supervisor.take_reset(it.position)) {
                child.reset.call(());
            }
            body.call(());
        });
        self.0.handler.set(None);
        scheduler::replace_scope(scope);
        // What `try` lets pass, such as a failed `expect`, so does a supervisor.
        if let (Err(panic @ Panic { catchable: true, .. }), Some(child)) = (&outcome, supervised) {
            child.supervisor.restart(child.position, panic);
        }
        outcome
    }
}

/// Waits until every mailbox is empty, and panics if a message did.
pub(crate) fn settle() {
    AGENTS.with(|it| it.idle.wait(Wait::Cleanup, Site::UNKNOWN, &|| it.active.get() == 0));
    if let Some(panic) = scheduler::take_stray() {
        panic.throw();
    }
}

pub(super) fn reset() {
    AGENTS.with(|agents| {
        agents.active.set(0);
        agents.era.set(agents.era.get() + 1);
    });
}

/// Lets tasks run until they next wait, handles all messages, and runs the `on close` blocks.
pub(crate) fn close_all() {
    settle();
    scheduler::pause();
    settle();
    while let Some((mailbox, body)) = AGENTS.with(|agents| agents.closers.borrow_mut().pop_front())
    {
        mailbox.send(body, Site::UNKNOWN);
        settle();
    }
}

enum Strategy {
    OneForOne,
    OneForAll,
    RestForOne,
}

struct Supervision {
    strategy: Strategy,
    limit: i64,
    restarts: Cell<i64>,
    /// For each child.
    needs_reset: RefCell<Vec<bool>>,
}

// SAFETY: it holds no value.
unsafe impl Referent for Supervision {
    fn trace_inside<'a>(&'a self, _: &mut Tracer<'a>) {}
}

/// Resets agents whose messages panic.
pub struct Supervisor(Ref<Supervision>);
handle!(Supervisor, "supervisor");

impl Supervisor {
    /// `strategy` is `one_for_one`, `one_for_all` or `rest_for_one`. A panic past `limit`
    /// restarts ends the program.
    pub fn new(strategy: &str, limit: i64) -> Self {
        let strategy = match strategy {
            "one_for_all" => Strategy::OneForAll,
            "rest_for_one" => Strategy::RestForOne,
            _ => Strategy::OneForOne,
        };
        let (restarts, needs_reset) = Default::default();
        Self(Ref::new(Supervision { strategy, limit, restarts, needs_reset }))
    }

    /// `reset` runs before the child's next message, when the strategy says that it restarts.
    pub fn watch(&self, child: Mailbox, reset: Fun<()>) {
        let position = self.0.needs_reset.borrow().len();
        self.0.needs_reset.borrow_mut().push(false);
        child.0.supervised.get_or_init(|| Child { supervisor: self.clone(), position, reset });
    }

    fn take_reset(&self, position: usize) -> bool {
        std::mem::take(&mut self.0.needs_reset.borrow_mut()[position])
    }

    fn restart(&self, failed: usize, panic: &Panic) {
        let Supervision { strategy, limit, restarts, needs_reset } = &*self.0;
        if restarts.replace(restarts.get() + 1) >= *limit {
            let message =
                format!("{}; the supervisor's limit of {limit} restarts is used up", panic.message);
            return scheduler::fail_in_background(Panic { message, ..panic.clone() });
        }
        let mut children = needs_reset.borrow_mut();
        match strategy {
            Strategy::OneForOne => children[failed] = true,
            Strategy::OneForAll => children.fill(true),
            Strategy::RestForOne => children[failed..].fill(true),
        }
    }
}
