//! Futures, and the scopes that wait for them.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

use super::scheduler::{self, Task, Wait, Waiters};
use crate::cycles::Tracer;
use crate::fault::{Panic, Site};
use crate::function::Fun;
use crate::shared::{Ref, Referent};
use crate::unwind::intercept;
use crate::value::{handle, Value};
use crate::{console, fiber, program};

crate::host::state! {
    /// The panics of tasks that nothing has awaited yet, in their order.
    static UNAWAITED: ManuallyDrop<RefCell<BTreeMap<u64, Panic>>> = ManuallyDrop::default();
}

/// For the end of the program. Tells whether there were any.
pub(crate) fn report_unawaited() -> bool {
    let panics = UNAWAITED.with(|panics| panics.take());
    panics.values().for_each(|panic| console::report(panic));
    !panics.is_empty()
}

/// Whether some work is over, and how it went.
#[derive(Default)]
pub(super) struct Completion {
    outcome: OnceCell<Result<(), Panic>>,
    waiters: Waiters,
    /// Its key among the unawaited panics.
    ticket: Cell<Option<u64>>,
}

impl Completion {
    pub fn complete(&self, outcome: Result<(), Panic>) {
        self.outcome.get_or_init(|| outcome);
        self.waiters.wake_all();
    }

    /// Waits for it.
    pub fn outcome(&self, site: Site) -> Result<(), Panic> {
        self.waiters.wait(Wait::Work, site, &|| self.outcome.get().is_some());
        self.claim();
        self.outcome.get().cloned().expect("the wait ends with an outcome")
    }

    fn keep_until_awaited(&self, panic: &Panic) {
        let ticket = scheduler::ticket();
        self.ticket.set(Some(ticket));
        UNAWAITED.with(|panics| panics.borrow_mut().insert(ticket, panic.clone()));
    }

    fn claim(&self) -> Option<Panic> {
        let ticket = self.ticket.take()?;
        UNAWAITED.with(|panics| panics.borrow_mut().remove(&ticket))
    }
}

impl Drop for Completion {
    /// A library does not see the end of the program, so it tells once nothing can await the task.
    fn drop(&mut self) {
        if program::is_guest() {
            self.claim().inspect(|panic| console::report(panic));
        }
    }
}

struct State<T> {
    completion: Rc<Completion>,
    result: OnceCell<T>,
}

// SAFETY: it owns the result.
unsafe impl<T: Value> Referent for State<T> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.result.get().inspect(|&result| result.trace(tracer));
    }
}

/// A Mochi `future<T>`.
pub struct Future<T: Value>(Ref<State<T>>);
handle!(Future<T>, "future");

impl<T: Value> Future<T> {
    /// Runs `body` until it first has to wait. It carries on whenever its starter waits.
    pub fn start(body: Fun<(), T>) -> Self {
        let future = Self(Ref::new(State { completion: Rc::default(), result: OnceCell::new() }));
        let shared = future.0.clone();
        let work = move || drop(shared.result.set(body.call(())));
        launch(future.0.completion.clone(), Box::new(work));
        future
    }

    /// Mochi's `await`. If the task panicked, so does this.
    pub fn join(&self, site: Site) -> T {
        let State { completion, result } = &*self.0;
        if let Err(panic) = completion.outcome(site) {
            panic.throw();
        }
        result.get().expect("a task that did not panic has a result").clone()
    }
}

fn launch(completion: Rc<Completion>, mut work: Box<dyn FnMut()>) {
    let scope = scheduler::current_scope();
    let inherited = scope.clone();
    let task = Task::new(move || {
        scheduler::replace_scope(inherited.clone());
        let outcome = intercept(&mut work);
        match (inherited, &outcome) {
            (Some(scope), _) => scope.leave(&outcome),
            (None, Err(panic)) if !scheduler::is_cancellation(panic) => {
                completion.keep_until_awaited(panic);
            }
            _ => {}
        }
        completion.complete(outcome);
    });
    if let Some(scope) = scope {
        scope.admit(&task);
    }
    // A task that cannot be set aside starts late, when what it will wait for is likelier there.
    if fiber::CAN_SUSPEND {
        task.run();
    } else {
        task.enqueue();
    }
}

#[derive(Default)]
pub(super) struct Scope {
    running: Cell<usize>,
    tasks: RefCell<Vec<Weak<Task>>>,
    failure: OnceCell<Panic>,
    owner: Waiters,
}

impl Scope {
    fn admit(&self, task: &Rc<Task>) {
        self.running.set(self.running.get() + 1);
        self.tasks.borrow_mut().push(Rc::downgrade(task));
        if self.failure.get().is_some() {
            task.cancel();
        }
    }

    fn leave(&self, outcome: &Result<(), Panic>) {
        self.note(outcome);
        self.running.set(self.running.get() - 1);
        if self.running.get() == 0 {
            self.tasks.borrow_mut().clear();
            self.owner.wake_all();
        }
    }

    fn note(&self, outcome: &Result<(), Panic>) {
        if outcome.as_ref().is_err_and(|panic| self.failure.set(panic.clone()).is_ok()) {
            self.tasks.take().iter().filter_map(Weak::upgrade).for_each(|task| task.cancel());
        }
    }
}

/// Mochi's `scope`: runs `body` and waits for the futures that it starts. The first panic among
/// them cancels the rest, and becomes the scope's.
pub fn scope(body: Fun<()>, site: Site) {
    let scope = Rc::<Scope>::default();
    let is_idle = || scope.running.get() == 0;
    let outer = scheduler::replace_scope(Some(scope.clone()));
    scope.note(&intercept(&mut || {
        body.call(());
        scope.owner.wait(Wait::Work, site, &is_idle);
    }));
    scheduler::replace_scope(outer);
    scope.owner.wait(Wait::Cleanup, site, &is_idle);
    if let Some(panic) = scope.failure.get() {
        panic.clone().throw();
    }
}
