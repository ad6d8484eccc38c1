//! `any`, the one dynamic type. Its rules, and the methods that follow them, are in `standard`.

#[doc(hidden)]
mod types;
#[doc(hidden)]
mod view;

use alloc::boxed::Box;
use core::cmp::Ordering;
use core::fmt;

pub use self::types::{exact, Description, Kind, Type};
pub use self::view::{AnyField, Fields, View};
pub(crate) use self::view::{Callable, Entries, Sequence};
use crate::cycles::Tracer;
use crate::fault::Site;
use crate::list::List;
use crate::loan::{Lend, Pledge};
use crate::shared::{Ref, Referent};
use crate::standard;
use crate::text::Str;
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
// A narrower tag would be moved in overlapping parts, on which the processor stalls.
#[repr(u64)]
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
pub struct Boxed(Ref<dyn Object>);

/// A [`Value`] whose type is not known.
trait Object: Referent {
    fn concrete(&self) -> &dyn core::any::Any;

    fn as_referent(&self) -> &dyn Referent;

    fn type_of(&self) -> Type;

    fn view(&self) -> View<'_>;

    fn push(&mut self, item: &Any);
}

struct Held<T>(T);

impl<T: Value> Object for Held<T> {
    fn concrete(&self) -> &dyn core::any::Any {
        &self.0
    }

    fn as_referent(&self) -> &dyn Referent {
        self
    }

    fn type_of(&self) -> Type {
        self.0.type_of()
    }

    fn view(&self) -> View<'_> {
        self.0.view()
    }

    fn push(&mut self, item: &Any) {
        self.0.push_any(item);
    }
}

// SAFETY: it holds just the value.
unsafe impl<T: Value> Referent for Held<T> {
    fn is_recursive(&self) -> bool {
        true
    }

    fn is_tracked(&self) -> bool {
        T::CYCLIC
    }

    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.0.trace(tracer);
    }
}

impl Any {
    pub(crate) fn boxing<T: Value>(value: T) -> Self {
        Self::Boxed(Boxed(Ref::new(Held(value)).erased::<dyn Object>(|it| it)))
    }

    pub(crate) fn object<T: 'static>(&self) -> Option<&T> {
        match self {
            Self::Boxed(boxed) => boxed.0.concrete().downcast_ref(),
            _ => None,
        }
    }

    #[cfg(feature = "python")]
    pub(crate) fn concrete_id(&self) -> core::any::TypeId {
        match self {
            Self::Boxed(boxed) => boxed.0.concrete().type_id(),
            _ => core::any::TypeId::of::<Self>(),
        }
    }

    /// `value as T`: the value itself if it was made as a `T`, and otherwise a converted copy.
    #[inline]
    pub fn cast<T: Value>(&self, site: Site) -> T {
        match T::downcast(self) {
            Some(value) => value,
            None => exact(&standard::rule_convert(self, Type::of::<T>(), site)),
        }
    }

    /// For a conversion that has been tried, and has failed.
    #[cold]
    #[inline(never)]
    pub(crate) fn refuse<T: Value>(self, site: Site) -> ! {
        standard::rule_refuse(&self, Type::of::<T>(), site);
        unreachable!("a refusal panics")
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

/// What is lent is the list inside. Code for every type of list would slow every program's build.
impl Lend for Any {
    fn pledge(&self) -> Option<Box<dyn Pledge>> {
        fn list_of<T: Value>(value: &Any) -> Option<Box<dyn Pledge>> {
            Some(value.object::<List<T>>()?.pledge_as(|list| Box::new(list.into_any())))
        }
        let kinds =
            [list_of::<Self>, list_of::<i64>, list_of::<f64>, list_of::<bool>, list_of::<Str>];
        let is_alone = matches!(self, Self::Boxed(boxed) if boxed.0.owner_count() == 1);
        kinds.iter().find_map(|kind| kind(self)).filter(|_| is_alone)
    }
}

impl PartialEq for Any {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left == right,
            (Self::Str(left), Self::Str(right)) => left == right,
            _ => standard::rule_equal(self, other, Site::CALLER),
        }
    }
}

/// As [`Value::compare`], except that NaN is in no order with anything.
impl PartialOrd for Any {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let is_nan = |value: &Self| matches!(value, Self::Float(float) if float.is_nan());
        (!is_nan(self) && !is_nan(other)).then(|| self.compare(other))
    }
}

// SAFETY: cloning at most counts a reference, and that is what is traced.
unsafe impl Value for Any {
    const TYPE: Description = Description::new::<Self>(Kind::Any, "any");
    const CYCLIC: bool = true;
    const CHANGES: bool = true;

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Str(left), Self::Str(right)) => left.cmp(right),
            _ => standard::rule_compare(self, other, Site::CALLER).cmp(&0),
        }
    }

    fn hash_code(&self) -> u64 {
        standard::rule_hash(self, Site::CALLER) as u64
    }

    #[inline]
    fn into_any(self) -> Any {
        self
    }

    #[inline]
    fn downcast(value: &Any) -> Option<Self> {
        Some(value.clone())
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>) {
        match self {
            Self::Boxed(Boxed(held)) if held.is_tracked() => held.visit(held.as_referent(), tracer),
            _ => {}
        }
    }
}

impl fmt::Debug for Any {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&standard::show(self, Site::CALLER))
    }
}
