//! Throwing and catching Mochi panics.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::fault::Panic;
use crate::program::{self, Role, ROLE};
use crate::{fiber, stack};

crate::host::state! {
    /// How many `try` blocks, tests and tasks surround the running code.
    pub(crate) static HANDLERS: Cell<u32> = const { Cell::new(0) };
    pub(crate) static HAS_TASKS: Cell<bool> = const { Cell::new(false) };
}

impl Panic {
    pub fn throw(self) -> ! {
        if HANDLERS.get() > 0 && cfg!(panic = "unwind") {
            // Unlike `panic!`, this prints nothing.
            panic::resume_unwind(Box::new(self));
        }
        program::die(&self)
    }
}

/// It passes every `try`, scope and supervisor.
struct Abandoned(Panic);

/// Gives up the program, the test or the library's call, with all its tasks.
pub(crate) fn abandon(panic: Panic) -> ! {
    if ROLE.get() != Role::Program {
        fiber::abandon(&panic);
    }
    if ROLE.get() == Role::Tests && cfg!(panic = "unwind") {
        // What is dropped on the way must not overflow again.
        stack::LIMIT.set(0);
        panic::resume_unwind(Box::new(Abandoned(panic)));
    }
    program::die(&panic)
}

/// Runs a test and then its messages, and catches any Mochi panic and its being abandoned.
pub(crate) fn attempt(test: fn()) -> Result<(), Panic> {
    let limit = stack::LIMIT.get();
    let settled = move || intercept(&mut || test()).and(intercept(&mut crate::task::settle));
    panic::catch_unwind(settled).unwrap_or_else(|payload| {
        let abandoned =
            payload.downcast::<Abandoned>().unwrap_or_else(|it| panic::resume_unwind(it));
        stack::LIMIT.set(limit);
        program::recover();
        Err(abandoned.0)
    })
}

/// Runs `body`, and catches any Mochi panic.
pub(crate) fn intercept(body: &mut dyn FnMut()) -> Result<(), Panic> {
    let handlers = HANDLERS.replace(HANDLERS.get() + 1);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    HANDLERS.set(handlers);
    outcome.map_err(|payload| match payload.downcast() {
        Ok(panic) => *panic,
        Err(foreign) => panic::resume_unwind(foreign),
    })
}

/// Passes a function that runs once and has a result to code that is not generic.
#[inline]
pub(crate) fn through<T, E>(
    runner: impl FnOnce(&mut dyn FnMut()) -> Result<(), E>,
    body: impl FnOnce() -> T,
) -> Result<T, E> {
    let (mut body, mut result) = (Some(body), None);
    runner(&mut || result = body.take().map(|body| body()))?;
    Ok(result.expect("the body has run"))
}

/// Mochi's `try`. The error is the code of the panic.
///
/// ```
/// use mochi_runtime::{catch, divide, Site};
///
/// assert_eq!(catch(|| divide(1, 0, Site::UNKNOWN)), Err(5));
/// ```
#[inline]
pub fn catch<T>(body: impl FnOnce() -> T) -> Result<T, i64> {
    through(catch_code, body)
}

fn catch_code(body: &mut dyn FnMut()) -> Result<(), i64> {
    intercept(body).map_err(|panic| if panic.catchable { panic.code } else { panic.throw() })
}

/// How the body of a `try` ended.
pub enum Flow<R> {
    /// It ran to its end.
    Next,
    /// It returns from the function.
    Return(R),
    /// It takes the `break` or `continue` with this number.
    Jump(u32),
}

/// Whether anything would run after a panic here.
#[inline]
pub(crate) fn can_be_caught() -> bool {
    HANDLERS.get() > 0 || program::is_guest()
}

/// Whether a place may be left empty for a moment: no handler or other task could find it so.
#[inline]
pub fn is_unobserved() -> bool {
    !can_be_caught() && !HAS_TASKS.get()
}
