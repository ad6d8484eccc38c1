//! `any`, the one dynamic type.

mod access;
pub(crate) mod cast;
mod comparison;
pub(crate) mod number;
mod object;

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use core::cmp::Ordering;
use core::fmt;

use self::object::Typed;
pub use self::object::{variant, AnyField, Fields, Object, Shape, View};
pub(crate) use self::object::{Callable, Mapping, Members, Sequence};
use crate::fault::{fault, Fault, OrRaise, Site};
use crate::release::Nested;
use crate::text::{forms, Str};
use crate::value::Value;

/// A Mochi `any`. It holds a value itself, not a copy: a change through it is seen by all.
///
/// ```
/// use mochi_runtime::prelude::*;
///
/// let numbers = List::from([1, 2]);
/// numbers.clone().into_any().set(&Any::Int(0), &Any::Float(7.0), Site::UNKNOWN);
/// assert_eq!(numbers.to_vec(), [7, 2]);
/// ```
#[derive(Clone, Default)]
pub enum Any {
    /// Absence.
    #[default]
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f64),
    /// A `string`.
    Str(Str),
    /// A value of any other type.
    Boxed(Boxed),
}

/// See [`Any::cast`] for a way to its content.
#[derive(Clone)]
pub struct Boxed(Nested<dyn Typed>);

impl Any {
    #[doc(hidden)]
    pub fn boxing<T: Object + Value>(value: T) -> Self {
        Self::Boxed(Boxed(Nested::new(Rc::new(value))))
    }

    pub(crate) fn object<T: 'static>(&self) -> Option<&T> {
        match self {
            Self::Boxed(boxed) => boxed.0.concrete().downcast_ref(),
            _ => None,
        }
    }

    pub(crate) fn view(&self) -> View<'_> {
        match self {
            Self::Boxed(boxed) => boxed.0.view(),
            _ => View::Scalar,
        }
    }

    /// `value as T`: the value itself if it was made as a `T`, and otherwise a converted copy.
    #[inline]
    pub fn cast<T: Value>(&self, site: Site) -> T {
        match T::downcast(self) {
            Some(value) => value,
            None => T::convert(self).or_raise(site),
        }
    }

    pub(crate) fn try_cast<T: Value>(&self) -> Result<T, Fault> {
        match T::downcast(self) {
            Some(value) => Ok(value),
            None => T::convert(self),
        }
    }

    /// Whether it is none.
    #[inline]
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// As a condition: all but none and false hold.
    #[inline]
    pub fn holds(&self) -> bool {
        !matches!(self, Self::None | Self::Bool(false))
    }
}

// SAFETY: cloning at most counts a reference.
unsafe impl Value for Any {
    fn compare(&self, other: &Self) -> Ordering {
        comparison::compare(self, other)
    }

    fn hash_code(&self) -> u64 {
        comparison::hash(self)
    }

    #[inline]
    fn into_any(self) -> Any {
        self
    }

    #[inline]
    fn downcast(value: &Any) -> Option<Self> {
        Some(value.clone())
    }

    fn type_name() -> String {
        "any".into()
    }
}

impl fmt::Debug for Any {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&forms::show(self))
    }
}

pub(crate) fn generic_name(name: &str, arguments: &[String]) -> String {
    format!("{name}<{}>", arguments.join(", "))
}

/// For a message: a short value itself, and otherwise its type.
pub(crate) fn describe(value: &Any) -> String {
    const LONGEST: i64 = 60;
    match (value, value.view()) {
        (Any::None, _) => "none".into(),
        (Any::Str(text), _) if text.length() > LONGEST => {
            format!("{:?}...", Any::Str(text.slice(0, LONGEST)))
        }
        (_, View::Record(record, _)) => format!("a {}", record.shape().type_name()),
        (
            Any::Boxed(boxed),
            View::List(_) | View::Set(_) | View::Map(_) | View::Function(_) | View::Handle(..),
        ) => format!("a {}", boxed.0.name_of_type()),
        #[cfg(feature = "bigint")]
        (_, View::BigInt(number)) if number.bits() > 200 => {
            format!("a bigint of {} bits", number.bits())
        }
        _ => format!("{value:?}"),
    }
}

#[cold]
pub(crate) fn mismatch(value: &Any, wanted: &str) -> Fault {
    fault!(CAST, "cannot convert {} to {wanted}", describe(value))
}

#[cold]
fn cannot(action: &str, value: &Any, site: Site) -> ! {
    fault!(CAST, "cannot {action} {}", describe(value)).raise(site)
}
