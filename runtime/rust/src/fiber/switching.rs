//! Fibers that really have their own stacks.

mod memory;

use std::cell::Cell;
use std::ptr;

use corosensei::{Coroutine, CoroutineResult, Yielder};

use self::memory::Stack;
use crate::fault::Panic;
use crate::stack::LIMIT;
use crate::unwind::{self, HANDLERS};

/// What a fiber yields: nothing if it waits, or why it is abandoned.
type Stop = Option<Panic>;

crate::host::state! {
    /// That of the running fiber, or null.
    static YIELDER: Cell<*const Yielder<(), Stop>> = const { Cell::new(ptr::null()) };
    /// That of the fiber which the host's call started, or null while on the host's own stack.
    static OUTERMOST: Cell<*const Yielder<(), Stop>> = const { Cell::new(ptr::null()) };
}

/// What each stack has for itself. It is put back when this is dropped.
struct Context(*const Yielder<(), Stop>, usize, u32);

impl Context {
    fn save() -> Self {
        Self(YIELDER.get(), LIMIT.get(), HANDLERS.get())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        YIELDER.set(self.0);
        LIMIT.set(self.1);
        HANDLERS.set(self.2);
    }
}

type Started = Coroutine<(), Stop, (), Stack>;

/// It has a stack only from its start to its end.
pub struct Fiber {
    body: Option<Box<dyn FnOnce()>>,
    paused: Option<Started>,
}

impl Fiber {
    pub fn new(body: Box<dyn FnOnce()>) -> Self {
        Self { body: Some(body), paused: None }
    }

    /// Runs until the fiber suspends or ends.
    pub fn resume(&mut self) {
        let started = match (self.paused.take(), self.body.take()) {
            (Some(paused), _) => Ok(paused),
            (None, body) => Stack::obtain().map(|stack| {
                let entry = entry(&stack, body.expect("a fiber that has ended is not resumed"));
                Coroutine::with_stack(stack, entry)
            }),
        };
        self.paused = started.and_then(advance).unwrap_or_else(|panic| unwind::abandon(panic));
    }
}

impl Drop for Fiber {
    /// One that still waits when its thread ends is left as it is, and not unwound.
    fn drop(&mut self) {
        std::mem::forget(self.paused.take());
    }
}

/// Runs `body`, which does not suspend. The error is why it was abandoned.
pub fn on_deep_stack(body: &mut dyn FnMut()) -> Result<(), Panic> {
    let stack = Stack::obtain()?;
    let entry = entry(&stack, || {
        OUTERMOST.set(YIELDER.get());
        body();
    });
    let _outer = Outermost(OUTERMOST.get());
    // SAFETY: the coroutine is gone when this returns, so it does not outlive `body`.
    advance(unsafe { Coroutine::with_stack_unchecked(stack, entry) }).map(drop)
}

/// It is put back when this is dropped.
struct Outermost(*const Yielder<(), Stop>);

impl Drop for Outermost {
    fn drop(&mut self) {
        OUTERMOST.set(self.0);
    }
}

/// Runs `body` on the stack that the host called from, where there is no fiber to leave.
#[cfg(feature = "python")]
pub fn on_host_stack<T>(body: impl FnOnce() -> T) -> T {
    struct OnThisThread<F>(F);

    // SAFETY: a stack is not a thread, and `body` cannot reach a yielder.
    unsafe impl<F> Send for OnThisThread<F> {}

    let (_own, outer) = (Context::save(), Outermost(OUTERMOST.replace(ptr::null())));
    YIELDER.set(ptr::null());
    let body = OnThisThread(body);
    let run = move || { body }.0();
    // SAFETY: that fiber is running, since it runs all the others.
    match unsafe { outer.0.as_ref() } {
        Some(yielder) => yielder.on_parent_stack(run),
        None => run(),
    }
}

fn entry(stack: &Stack, body: impl FnOnce()) -> impl FnOnce(&Yielder<(), Stop>, ()) {
    let floor = stack.floor();
    move |yielder, ()| {
        YIELDER.set(yielder);
        LIMIT.set(floor);
        body();
    }
}

/// Gives the coroutine back if it has suspended.
fn advance(mut coroutine: Started) -> Result<Option<Started>, Panic> {
    let _resumer = Context::save();
    match coroutine.resume(()) {
        CoroutineResult::Yield(None) => return Ok(Some(coroutine)),
        CoroutineResult::Return(()) => coroutine.into_stack().recycle(),
        CoroutineResult::Yield(Some(panic)) => {
            // SAFETY: nothing outside the stack points into it. What its frames own is leaked,
            // since to unwind millions of them would take a minute.
            unsafe { coroutine.force_reset() };
            return Err(panic);
        }
    }
    Ok(None)
}

fn leave(stop: Stop) {
    let own = Context::save();
    // SAFETY: a yielder lasts as long as its fiber runs.
    if let Some(yielder) = unsafe { own.0.as_ref() } {
        yielder.suspend(stop);
    }
}

/// Returns from the running fiber's `resume`, until the next one.
pub fn suspend() {
    leave(None);
}

/// Leaves the running fiber for good. This returns only if none is running.
pub fn abandon(panic: &Panic) {
    leave(Some(panic.clone()));
}
