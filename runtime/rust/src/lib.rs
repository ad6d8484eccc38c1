#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(not(any(feature = "std", feature = "embedded")))]
compile_error!("enable the feature `std`, or `embedded` for a target that has only `alloc`");

extern crate alloc;
// Generated code names the runtime as any other crate would.
extern crate self as mochi_runtime;

mod any;
#[cfg_attr(not(feature = "bigint"), path = "big_absent.rs")]
mod big;
#[doc(hidden)]
pub mod bits;
mod cycles;
mod fault;
mod function;
mod hash;
mod index;
mod int;
mod list;
mod loan;
mod map;
mod place;
mod plain;
mod ranking;
mod record;
mod release;
mod set;
mod shared;
mod stack;
/// The compiler writes this module, from `runtime/std`.
#[doc(hidden)]
#[rustfmt::skip]
pub mod standard;
mod table;
mod text;
mod time;
mod union;
mod value;

pub use self::any::{Any, Boxed, Type};
pub use self::big::{BigInt, BigRat};
pub use self::fault::{assigned, code, fail, panic, panic_as, unwrap, Fault, Site};
pub use self::function::{Arguments, Fun, More};
pub use self::int::{divide, remainder, strict, strict_divide, successor, truncate};
pub use self::list::{Item, Iter, List};
pub use self::loan::{Lend, Loan};
pub use self::map::{Map, OrderedMap};
pub use self::place::{Element, ListPlace, Place, Slot, StrPlace};
pub use self::plain::{copy_back, require_unchanged, FromMochi, ToMochi};
pub use self::record::Record;
pub use self::set::Set;
pub use self::shared::{Captured, Ref, Referent};
pub use self::stack::{check_stack, check_stack_in_test};
pub use self::text::forms::Text;
pub use self::text::{Pieces, Str};
pub use self::time::{Duration, Time};
pub use self::value::Value;

#[cfg(feature = "std")]
mod attempts;
#[cfg(feature = "std")]
mod console;
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod crates;
#[cfg(feature = "std")]
mod data;
#[cfg(feature = "std")]
mod disk;
#[cfg(feature = "std")]
mod entropy;
#[cfg(feature = "std")]
mod fiber;
#[cfg(feature = "std")]
mod files;
#[cfg(feature = "std")]
mod host;
#[cfg(feature = "fetch")]
mod http;
#[cfg(feature = "std")]
mod launch;
#[cfg(feature = "std")]
mod pool;
#[cfg(feature = "std")]
mod processes;
#[cfg(feature = "std")]
mod program;
#[cfg(feature = "python")]
#[doc(hidden)]
pub mod python;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod server;
#[cfg(all(feature = "std", unix))]
mod signals;
#[cfg(feature = "std")]
mod task;
#[cfg(feature = "std")]
mod testing;
#[cfg(feature = "std")]
mod unwind;

#[cfg(feature = "std")]
pub use self::{
    console::{eprint, input, print},
    files::{append_file, read_file, read_lines, write_file},
    place::{Global, GlobalKey},
    pool::Pool,
    program::{args, call, env, exit, now, run},
    task::{scope, sleep, Channel, Future, Mailbox, Stream, Subscription, Supervisor},
    testing::{run_tests, Test},
    unwind::{catch, is_unobserved, Flow},
};

/// Whether a place may be left empty for a moment. Without `std`, nothing could find it so.
#[cfg(not(feature = "std"))]
pub fn is_unobserved() -> bool {
    true
}

/// What only the standard library calls. The compiler's `ir/intrinsics.py` says what each gives.
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod platform {
    pub use crate::attempts::attempt_call;
    pub use crate::console::{flush, read_line, write_part};
    pub use crate::data::{json_events, yaml_events};
    pub use crate::disk::*;
    pub use crate::entropy::random_bytes;
    pub use crate::files::{read_text, write_text};
    #[cfg(feature = "fetch")]
    pub use crate::http::{exchange, exchange_waiting};
    pub use crate::processes::run_process;
    #[cfg(not(feature = "fetch"))]
    use crate::{Any, Map, Site, Str};

    #[cfg(not(feature = "fetch"))]
    pub fn exchange(_: &str, _: &str, _: &Map<Str, Str>, _: &Option<Str>, _: f64) -> Map<Str, Any> {
        let problem = Any::Str("the runtime was built without the feature `fetch`".into());
        Map::from([(Str::from("problem"), problem)])
    }

    #[cfg(not(feature = "fetch"))]
    pub fn exchange_waiting(
        method: &str,
        url: &str,
        headers: &Map<Str, Str>,
        body: &Option<Str>,
        seconds: f64,
        _: Site,
    ) -> Map<Str, Any> {
        exchange(method, url, headers, body, seconds)
    }
}

/// What generated code names without a prefix.
pub mod prelude {
    pub use crate::{text, Any, Captured, Fun, List, Map, OrderedMap, Ref, Set, Site, Slot, Str};
    pub use crate::{ListPlace as _, Place as _, StrPlace as _, Text as _, Value as _};
}

/// For this crate's macros.
#[doc(hidden)]
pub mod support {
    pub use crate::any::{AnyField, Description, Fields, Kind, View};
    #[cfg(feature = "std")]
    pub use crate::console::before_foreign_call;
    pub use crate::cycles::Tracer;
    pub use crate::hash::mix;
    #[cfg(feature = "std")]
    pub use crate::host::state;
    pub use crate::record::{describe, field_type, next_field, Field, RecordValue};
    pub use crate::value::share;
}

/// Marks its caller's branch as unlikely, and leaves that branch in sight of the optimiser.
#[cold]
#[inline]
fn unusual() {}

/// Mochi's `sha256`, of the low eight bits of each element.
pub fn sha256(bytes: &List<i64>) -> List<i64> {
    standard::rule_sha256(bytes, Site::CALLER)
}
