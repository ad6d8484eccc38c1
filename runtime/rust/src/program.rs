//! The start and the end of a program, and what it can ask of its process.

use std::cell::Cell;
use std::env;
use std::time::SystemTime;

use crate::fault::{fail, Panic, Site};
use crate::launch::launch;
use crate::list::List;
use crate::text::Str;
use crate::{console, fiber, loan, task, unwind};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// Rust code calls into a Mochi library, and is not inside such a call.
    Idle,
    Library,
    Program,
    Tests,
}

crate::host::state! {
    pub(crate) static ROLE: Cell<Role> = const { Cell::new(Role::Idle) };
    static NOW_SEED: Cell<Option<i64>> =
        Cell::new(env::var("MOCHI_NOW_SEED").ok().and_then(|seed| seed.trim().parse().ok()));
}

/// Whether the process is a Rust program's, which goes on after Mochi code has panicked.
#[inline]
pub(crate) fn is_guest() -> bool {
    matches!(ROLE.get(), Role::Idle | Role::Library)
}

/// Runs a program's top level on a deep stack, and then whatever its tasks have left to do.
pub fn run(top_level: fn()) {
    launch(&|| {
        ROLE.set(Role::Program);
        top_level();
        finish()
    })
}

pub(crate) fn finish() -> ! {
    ROLE.set(Role::Program);
    task::close_all();
    end(0)
}

/// Runs a library's function for a caller in Rust. With the feature `stacks`, its stack is deep.
///
/// # Panics
/// If the Mochi code does, with its file, line and message as a `String`.
pub fn call<T>(function: impl FnOnce() -> T) -> T {
    unwind::through(enter_library, function).unwrap_or_else(|panic| die(&panic))
}

fn enter_library(function: &mut dyn FnMut()) -> Result<(), Panic> {
    struct Restore(Role);

    impl Drop for Restore {
        fn drop(&mut self) {
            ROLE.set(self.0);
            task::take_stray();
        }
    }

    if ROLE.get() != Role::Idle {
        function();
        return Ok(());
    }
    let _restore = Restore(ROLE.replace(Role::Library));
    let ended = fiber::on_deep_stack(&mut || {
        function();
        task::settle();
    });
    ended.inspect_err(|_| recover())
}

/// Forgets what was going on in code that has been abandoned.
pub(crate) fn recover() {
    task::reset();
    loan::reset();
}

/// The version that the build stamps. As a macro, it is read when the program's crate is compiled.
#[doc(hidden)]
#[macro_export]
macro_rules! build_version {
    () => {
        $crate::Str::from(option_env!("MOCHI_BUILD_VERSION").unwrap_or(""))
    };
}

/// The end of a panic that no Mochi code catches.
pub(crate) fn die(panic: &Panic) -> ! {
    if cfg!(feature = "python") {
        fiber::abandon(panic);
        std::panic::resume_unwind(Box::new(panic.clone()));
    }
    if is_guest() {
        panic!("{panic}");
    }
    task::report_unawaited();
    console::report(panic);
    console::leave(1)
}

/// Mochi's `exit`. In a test it is a failure, since it would pass for the tests' success.
/// In a library it is one too, since the process is its caller's.
pub fn exit(status: i64, site: Site) -> ! {
    if ROLE.get() == Role::Tests {
        fail(&format!("exit({status}) was called during the tests"), site);
    }
    if is_guest() {
        fail(&format!("exit({status}) was called in a library"), site);
    }
    end(status)
}

pub(crate) fn end(status: i64) -> ! {
    console::flush();
    let has_failed = task::report_unawaited();
    console::leave(if has_failed && status == 0 { 1 } else { status as i32 })
}

/// Mochi's `args`: the command line after the program's name.
pub fn args() -> List<Str> {
    let wanted = |_: &_| ROLE.get() != Role::Tests;
    env::args_os().skip(1).filter(wanted).map(|word| Str::from(&*word.to_string_lossy())).collect()
}

/// Mochi's `env`.
pub fn env(name: &str) -> Option<Str> {
    env::var_os(name).map(|value| Str::from(&*value.to_string_lossy()))
}

/// Mochi's `now`: nanoseconds since 1970 or, with `MOCHI_NOW_SEED`, a fixed sequence.
pub fn now() -> i64 {
    let Some(seed) = NOW_SEED.get() else {
        return SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_nanos() as i64);
    };
    let next = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223) % 2_147_483_647;
    NOW_SEED.set(Some(next));
    next
}

/// Declares the C function that an `extern fun` names, and a safe Rust function that calls it.
///
/// As in C, the author of the declaration answers for its being true.
///
/// ```
/// mochi_runtime::c_function!(fn absolute(number: i64) -> i64 = "llabs");
/// assert_eq!(absolute(-3), 3);
/// ```
#[macro_export]
macro_rules! c_function {
    ($visibility:vis fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? = $symbol:literal) => {
        #[inline]
        $visibility fn $name($($parameter: $type),*) $(-> $result)? {
            #[allow(clashing_extern_declarations)]
            extern "C" {
                #[link_name = $symbol]
                fn __foreign($($parameter: $type),*) $(-> $result)?;
            }
            $crate::support::before_foreign_call();
            // SAFETY: see above. Only numbers and bools pass.
            unsafe { __foreign($($parameter),*) }
        }
    };
}
