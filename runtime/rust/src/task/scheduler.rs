//! Takes turns among tasks, each of which runs until it has to wait.
//!
//! The program's own line of control is no task: when it waits, it is what runs the others.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use super::future::Scope;
use crate::fault::{fault, Panic, Site};
use crate::fiber::{self, Fiber};
use crate::program::{die, Role, ROLE};
use crate::{console, unwind};

const CANCELLED: &str = "the task was cancelled";

pub struct Task {
    fiber: RefCell<Fiber>,
    /// The ticket of the wait that it is in.
    waiting: Cell<Option<u64>>,
    cancelled: Cell<bool>,
    /// It is being woken because nothing can ever end its wait.
    stuck: Cell<bool>,
}

/// What is waited for, which decides who is told of a deadlock and how.
#[derive(Clone, Copy)]
pub enum Wait {
    /// A value or a space that any code could provide. The text describes its never coming.
    Exchange(&'static str),
    /// The end of other work. If that is stuck in an exchange, the blame goes there.
    Work,
    /// As `Work`, and cancellation does not cut it short.
    Cleanup,
}

/// When it is due, and a ticket.
type TimerKey = (Instant, u64);

#[derive(Default)]
struct Scheduler {
    ready: VecDeque<Rc<Task>>,
    /// By ticket, and with whether the wait is an exchange.
    waiting: BTreeMap<u64, (Rc<Task>, bool)>,
    timers: BTreeMap<TimerKey, Rc<Waiters>>,
    /// Other threads put timers here, to make them due at once.
    rung: Option<Arc<(Mutex<Vec<TimerKey>>, Condvar)>>,
    tickets: u64,
    current: Option<Rc<Task>>,
    scope: Option<Rc<Scope>>,
    /// The first panic that no caller waited for, in the running test or call of a library.
    stray: Option<Panic>,
}

crate::host::state! {
    static SCHEDULER: RefCell<Scheduler> = RefCell::default();
}

fn with<R>(action: impl FnOnce(&mut Scheduler) -> R) -> R {
    SCHEDULER.with(|scheduler| action(&mut scheduler.borrow_mut()))
}

impl Scheduler {
    fn wake(&mut self, ticket: u64) -> bool {
        let Some((task, _)) = self.waiting.remove(&ticket) else { return false };
        task.waiting.set(None);
        self.ready.push_back(task);
        true
    }
}

impl Task {
    pub fn new(body: impl FnOnce() + 'static) -> Rc<Self> {
        unwind::HAS_TASKS.set(true);
        Rc::new(Self {
            fiber: RefCell::new(Fiber::new(Box::new(body))),
            waiting: Cell::new(None),
            cancelled: Cell::new(false),
            stuck: Cell::new(false),
        })
    }

    /// It will run when the running code next waits.
    pub fn enqueue(self: Rc<Self>) {
        with(|scheduler| scheduler.ready.push_back(self));
    }

    /// Runs it until it waits or ends.
    pub fn run(self: Rc<Self>) {
        let outer = with(|it| (it.current.replace(self.clone()), it.scope.take()));
        self.fiber.borrow_mut().resume();
        with(|it| (it.current, it.scope) = outer);
    }

    /// Makes its present or next wait panic.
    pub fn cancel(&self) {
        self.cancelled.set(true);
        if let Some(ticket) = self.waiting.get() {
            with(|scheduler| scheduler.wake(ticket));
        }
    }
}

pub fn is_cancellation(panic: &Panic) -> bool {
    !panic.catchable && panic.message == CANCELLED
}

/// A number that is greater than any before it.
pub fn ticket() -> u64 {
    with(|it| {
        it.tickets += 1;
        it.tickets
    })
}

/// Tells the running task from every other.
pub fn current_id() -> usize {
    with(|it| it.current.as_ref().map_or(0, |task| Rc::as_ptr(task) as usize))
}

pub fn current_scope() -> Option<Rc<Scope>> {
    with(|it| it.scope.clone())
}

pub fn replace_scope(scope: Option<Rc<Scope>>) -> Option<Rc<Scope>> {
    with(|it| std::mem::replace(&mut it.scope, scope))
}

/// For a panic that no caller waits for. It ends a program. A test or a library's call fails with
/// it at its next wait, and the tasks are left whole for the next one.
pub fn fail_in_background(panic: Panic) {
    if ROLE.get() == Role::Program {
        die(&panic);
    }
    unwind::HAS_TASKS.set(true);
    with(|it| it.stray = it.stray.take().or(Some(panic)));
}

pub fn take_stray() -> Option<Panic> {
    unwind::HAS_TASKS.get().then(|| with(|it| it.stray.take()))?
}

fn obey_stray() {
    if let Some(panic) = with(|it| it.stray.clone().filter(|_| it.current.is_none())) {
        panic.throw();
    }
}

pub fn reset() {
    let fresh = Scheduler { tickets: ticket(), ..Scheduler::default() };
    drop(with(|it| std::mem::replace(it, fresh)));
}

/// While it lasts, the running code is no task and is in no scope.
#[cfg(feature = "python")]
pub struct SetAside(Option<Rc<Task>>, Option<Rc<Scope>>);

#[cfg(feature = "python")]
impl SetAside {
    pub fn new() -> Self {
        with(|it| Self(it.current.take(), it.scope.take()))
    }
}

#[cfg(feature = "python")]
impl Drop for SetAside {
    fn drop(&mut self) {
        with(|it| (it.current, it.scope) = (self.0.take(), self.1.take()));
    }
}

fn suspendable() -> Option<Rc<Task>> {
    with(|it| it.current.clone()).filter(|_| fiber::CAN_SUSPEND)
}

fn suspend() {
    let scope = replace_scope(None);
    fiber::suspend();
    replace_scope(scope);
}

/// The tasks that wait for one thing to change.
#[derive(Default)]
pub struct Waiters(RefCell<VecDeque<u64>>);

impl Waiters {
    pub fn wake_one(&self) {
        let mut tickets = self.0.borrow_mut();
        while tickets.pop_front().is_some_and(|ticket| !with(|it| it.wake(ticket))) {}
    }

    pub fn wake_all(&self) {
        for ticket in self.0.borrow_mut().drain(..) {
            with(|scheduler| scheduler.wake(ticket));
        }
    }

    /// Lets other tasks run until `is_over`, and panics if that can never be.
    pub fn wait(&self, wait: Wait, site: Site, is_over: &dyn Fn() -> bool) {
        if !self.try_wait(wait, site, is_over) {
            let cause = match wait {
                Wait::Exchange(cause) => cause,
                Wait::Work | Wait::Cleanup => "this waits for a task that can never finish",
            };
            fault!(OTHER, "deadlock: {cause}").raise(site);
        }
    }

    /// Tells whether the wait is over, and not hopeless.
    pub fn try_wait(&self, wait: Wait, site: Site, is_over: &dyn Fn() -> bool) -> bool {
        let is_exchange = matches!(wait, Wait::Exchange(_));
        while !is_over() {
            let Some(task) = suspendable() else {
                if !matches!(wait, Wait::Cleanup) {
                    obey_stray();
                }
                if run_next() || await_timer() || (!is_exchange && blame_an_exchange()) {
                    continue;
                }
                return false;
            };
            if task.cancelled.get() && !matches!(wait, Wait::Cleanup) {
                fault!(OTHER, "{CANCELLED}").fatal_at(site).throw();
            }
            if task.stuck.take() {
                return false;
            }
            let ticket = ticket();
            task.waiting.set(Some(ticket));
            self.0.borrow_mut().push_back(ticket);
            with(|it| it.waiting.insert(ticket, (task, is_exchange)));
            suspend();
        }
        true
    }
}

/// Gives each task that is ready a turn, so that a loop that polls sees progress.
pub fn pause() {
    match suspendable() {
        Some(task) if with(|it| !it.ready.is_empty() || !it.timers.is_empty()) => {
            task.enqueue();
            suspend();
        }
        Some(_) => {}
        None => {
            fire_timers();
            for _ in 0..with(|it| it.ready.len()) {
                run_next();
            }
            obey_stray();
        }
    }
}

/// Whether anything happened.
fn run_next() -> bool {
    let has_fired = fire_timers();
    with(|it| it.ready.pop_front()).map(Task::run).is_some() || has_fired
}

/// Whether there were any.
fn fire_timers() -> bool {
    let before = with(|it| it.timers.len());
    if before == 0 {
        return false;
    }
    let rung = with(|it| Some(std::mem::take(&mut *it.rung.as_ref()?.0.lock().ok()?)));
    for key in rung.into_iter().flatten() {
        with(|it| it.timers.remove(&key)).inspect(|sleeper| sleeper.wake_all());
    }
    while let Some(sleeper) = with(|it| {
        it.timers.first_entry().filter(|due| due.key().0 <= Instant::now()).map(|due| due.remove())
    }) {
        sleeper.wake_all();
    }
    with(|it| it.timers.len()) < before
}

fn await_timer() -> bool {
    let Some((deadline, _)) = with(|it| it.timers.keys().next().copied()) else { return false };
    console::flush();
    let left = deadline.saturating_duration_since(Instant::now());
    let rung = with(|it| it.rung.clone());
    // WASI can sleep but cannot wait for a condition, and has no thread to wake it.
    crate::host::blocking(|| match rung.as_deref() {
        Some((keys, bell)) => {
            let keys = keys.lock().expect("no holder panics");
            drop(bell.wait_timeout_while(keys, left, |keys| keys.is_empty()));
        }
        None => std::thread::sleep(left),
    });
    true
}

fn blame_an_exchange() -> bool {
    with(|it| {
        let Some((&ticket, (task, _))) = it.waiting.iter().find(|(_, wait)| wait.1) else {
            return false;
        };
        task.stuck.set(true);
        it.wake(ticket)
    })
}

/// It is taken back when dropped, so that a cancelled wait does not keep the program waiting.
struct Timer {
    key: TimerKey,
    sleeper: Rc<Waiters>,
}

impl Timer {
    fn after(span: Duration) -> Self {
        let timer = Self { key: (Instant::now() + span, ticket()), sleeper: Rc::default() };
        with(|it| it.timers.insert(timer.key, timer.sleeper.clone()));
        timer
    }

    fn wait(&self, site: Site) {
        self.sleeper.try_wait(Wait::Work, site, &|| !with(|it| it.timers.contains_key(&self.key)));
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        with(|it| it.timers.remove(&self.key));
    }
}

/// Mochi's `sleep`. Other tasks run meanwhile.
pub fn sleep(nanoseconds: i64, site: Site) {
    pause();
    Timer::after(Duration::from_nanos(nanoseconds.max(0) as u64)).wait(site);
}

/// Runs `work` on a thread of its own, and other tasks meanwhile.
#[cfg(any(feature = "fetch", feature = "server"))]
pub fn await_outside<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
    site: Site,
) -> T {
    use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

    let timer = Timer::after(Duration::from_secs(u32::MAX.into()));
    let key = timer.key;
    let rung = with(|it| it.rung.get_or_insert_default().clone());
    let worker = std::thread::spawn(move || {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        rung.0.lock().expect("no holder panics").push(key);
        rung.1.notify_all();
        outcome
    });
    timer.wait(site);
    worker.join().and_then(|outcome| outcome).unwrap_or_else(|panic| resume_unwind(panic))
}
