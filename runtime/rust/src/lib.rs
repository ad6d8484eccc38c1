#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(not(any(feature = "std", feature = "embedded")))]
compile_error!("enable the feature `std`, or `embedded` for a target that has only `alloc`");

extern crate alloc;

mod any;
#[cfg(feature = "bigint")]
mod big;
mod fault;
mod function;
mod hash;
mod index;
mod int;
mod list;
mod map;
mod place;
mod plain;
mod record;
mod release;
mod set;
mod sha256;
mod shared;
mod stack;
mod table;
mod text;
mod time;
mod value;

pub use self::any::{Any, Boxed};
#[cfg(feature = "bigint")]
pub use self::big::{BigInt, BigRat};
pub use self::fault::{assigned, code, fail, panic, panic_as, unwrap, Fault, Site};
pub use self::function::{Arguments, Fun, More};
pub use self::int::{divide, remainder, strict, strict_divide, successor, truncate};
pub use self::list::{Item, Iter, List};
pub use self::map::{Map, OrderedMap};
pub use self::place::{Element, ListPlace, Place, Slot, StrPlace};
pub use self::plain::{copy_back, FromMochi, ToMochi};
pub use self::record::Record;
pub use self::set::Set;
pub use self::sha256::sha256;
pub use self::shared::{Captured, Ref, Referent};
pub use self::stack::check_stack;
pub use self::text::forms::{show, Text};
pub use self::text::{CodePoints, Pieces, Str};
pub use self::time::{Duration, Time};
pub use self::value::Value;

#[cfg(feature = "std")]
mod console;
#[cfg(feature = "std")]
mod data;
#[cfg(feature = "std")]
mod fiber;
#[cfg(feature = "std")]
mod files;
#[cfg(feature = "fetch")]
mod http;
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod platform;
#[cfg(feature = "std")]
mod pool;
#[cfg(feature = "std")]
mod program;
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

/// What generated code names without a prefix.
pub mod prelude {
    pub use crate::{text, Any, Captured, Fun, List, Map, OrderedMap, Ref, Set, Site, Slot, Str};
    pub use crate::{ListPlace as _, Place as _, StrPlace as _, Text as _, Value as _};
}

/// For this crate's macros.
#[doc(hidden)]
pub mod support {
    pub use alloc::string::String;

    pub use crate::any::cast::{expect_entries, field};
    pub use crate::any::{variant, AnyField, Fields, Object, Shape, View};
    #[cfg(feature = "std")]
    pub use crate::console::before_foreign_call;
    pub use crate::hash::mix;
    pub use crate::record::Field;
    pub use crate::text::forms::debug_record;
    pub use crate::value::share;

    pub type Cast<T> = Result<T, crate::Fault>;
}

/// Marks its caller's branch as unlikely, and leaves that branch in sight of the optimiser.
#[cold]
#[inline]
fn unusual() {}
