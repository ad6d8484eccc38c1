//! What goes wrong in a Mochi program, and where.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt::{self, Display};

/// The codes that `catch` binds.
pub mod code {
    /// Anything without a code of its own.
    pub const OTHER: i64 = 1;
    /// A value does not have the type that it is used as.
    pub const CAST: i64 = 3;
    /// An index is out of range.
    pub const INDEX: i64 = 4;
    /// A whole number is divided by zero.
    pub const DIVISION: i64 = 5;
    /// An int overflows under `strict_int`.
    pub const OVERFLOW: i64 = 6;
    /// JSON cannot be read or written.
    pub const JSON: i64 = 97;
    /// A `fetch` fails.
    pub const FETCH: i64 = 98;
    /// A `generate` fails.
    pub const LLM: i64 = 99;
}

/// A line of a Mochi file.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    // A thin reference, so that a site is passed in two registers.
    file: &'static &'static str,
    line: u32,
}

#[cfg(feature = "std")]
crate::host::state! {
    static CALLER: core::cell::Cell<Site> = const { core::cell::Cell::new(Site::UNKNOWN) };
}

impl Site {
    /// For a failure that no one line causes.
    pub const UNKNOWN: Self = Self::new(&"", 0);

    /// In the standard library: the line of the program that called it.
    #[doc(hidden)]
    pub const CALLER: Self = Self::new(&"", u32::MAX);

    /// Lines count from 1.
    #[inline(always)]
    pub const fn new(file: &'static &'static str, line: u32) -> Self {
        Self { file, line }
    }

    /// Says that this line is calling the standard library, unless that is calling itself.
    #[inline]
    pub(crate) fn calls(self) {
        #[cfg(feature = "std")]
        if self.line != Self::CALLER.line {
            CALLER.set(self);
        }
    }

    /// The file and the line, which is 0 if it is not known.
    #[cfg(feature = "std")]
    pub(crate) fn parts(self) -> (&'static str, u32) {
        (self.file, if self.is_known() { self.line } else { 0 })
    }

    pub(crate) fn is_known(self) -> bool {
        self.line != 0 && self.line != Self::CALLER.line
    }
}

impl Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

/// A failure that has yet to be given its [`Site`].
#[derive(Clone, Debug)]
pub struct Fault(Box<(i64, String)>);

impl Fault {
    /// A failure with one of the [`code`]s, or with a program's own.
    #[cold]
    pub fn new(code: i64, message: impl Into<String>) -> Self {
        Self(Box::new((code, message.into())))
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0 .1
    }

    /// A panic that `try` does not catch, and whose code is not shown.
    pub(crate) fn fatal_at(self, site: Site) -> Panic {
        Panic { catchable: false, ..self.at(site) }
    }

    pub(crate) fn at(self, site: Site) -> Panic {
        let (code, message) = *self.0;
        #[cfg(feature = "std")]
        let site = if site.line == Site::CALLER.line { CALLER.get() } else { site };
        Panic { code, message, site, catchable: true }
    }

    /// Starts a Mochi panic.
    #[cold]
    #[inline(never)]
    pub fn raise(self, site: Site) -> ! {
        self.at(site).throw()
    }
}

/// A [`Fault`] with a formatted message.
macro_rules! fault {
    ($code:ident, $($message:tt)*) => {
        $crate::Fault::new($crate::code::$code, alloc::format!($($message)*))
    };
}
pub(crate) use fault;

#[cfg(feature = "std")]
pub(crate) trait OrRaise<T> {
    fn or_raise(self, site: Site) -> T;
}

#[cfg(feature = "std")]
impl<T> OrRaise<T> for Result<T, Fault> {
    #[inline]
    fn or_raise(self, site: Site) -> T {
        match self {
            Ok(value) => value,
            Err(fault) => fault.raise(site),
        }
    }
}

/// A Mochi panic on its way to a handler.
#[derive(Clone, Debug)]
pub(crate) struct Panic {
    pub code: i64,
    pub message: String,
    pub site: Site,
    /// `try` lets a failed `expect` pass.
    pub catchable: bool,
}

impl Panic {
    #[cfg(not(feature = "std"))]
    pub fn throw(self) -> ! {
        panic!("{self}")
    }
}

impl Display for Panic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.site.is_known() {
            write!(out, "{}: ", self.site)?;
        }
        if self.catchable {
            write!(out, "panic: {} (code {})", self.message, self.code)
        } else {
            out.write_str(&self.message)
        }
    }
}

/// Mochi's `panic`.
#[cold]
pub fn panic(code: i64, message: &str, site: Site) -> ! {
    Fault::new(code, message).raise(site)
}

/// [`panic()`], where a `T` is needed.
pub fn panic_as<T>(code: i64, message: &str, site: Site) -> T {
    panic(code, message, site)
}

/// A failed `expect`.
#[cold]
pub fn fail(message: &str, site: Site) -> ! {
    Fault::new(code::OTHER, message).fatal_at(site).throw()
}

#[cold]
pub(crate) fn out_of_memory() -> ! {
    fail("out of memory", Site::UNKNOWN)
}

/// The content of an optional that the program takes to be present.
#[inline]
pub fn unwrap<T>(optional: Option<T>, site: Site) -> T {
    match optional {
        Some(value) => value,
        None => panic(code::CAST, "a value is needed here, but there is none", site),
    }
}

/// The value of a variable that starts out empty, and that the compiler knows to be assigned.
#[inline]
pub fn assigned<T>(variable: Option<T>) -> T {
    variable.expect("a variable is assigned before it is read")
}
