//! How an `any` looks into a value whose type it does not know.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Any;
use crate::fault::Site;
use crate::record::Field;
use crate::text::Str;
use crate::value::Value;

/// A value that an `any` holds behind a pointer.
#[doc(hidden)]
pub trait Object {
    fn view(&self) -> View<'_>;

    /// Appends to a list whose element type the value has, and tells whether it did.
    fn push(&mut self, _: &Any) -> bool {
        false
    }
}

pub(super) trait Typed: Object {
    fn concrete(&self) -> &dyn core::any::Any;

    fn name_of_type(&self) -> String;
}

impl<T: Object + Value> Typed for T {
    fn concrete(&self) -> &dyn core::any::Any {
        self
    }

    fn name_of_type(&self) -> String {
        T::type_name()
    }
}

#[doc(hidden)]
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum View<'a> {
    /// What an `any` holds directly.
    Scalar,
    List(&'a dyn Sequence),
    Set(&'a dyn Members),
    Map(&'a dyn Mapping),
    /// With its position, if it is a variant.
    Record(&'a dyn Fields, Option<u32>),
    Function(&'a dyn Callable),
    /// Its kind and its address.
    Handle(&'static str, usize),
    Time(crate::Time),
    Duration(crate::Duration),
    #[cfg(feature = "bigint")]
    BigInt(&'a crate::BigInt),
    #[cfg(feature = "bigint")]
    BigRat(&'a crate::BigRat),
}

impl View<'_> {
    /// The elements of a list or a set.
    pub(crate) fn elements(self) -> Option<Vec<Any>> {
        match self {
            Self::List(list) => Some((0..list.count()).map(|at| list.any_at(at)).collect()),
            Self::Set(set) => Some((0..set.count()).map(|at| set.any_at(at)).collect()),
            _ => None,
        }
    }

    /// The entries of a map or the fields of a record, as they are stored.
    pub(crate) fn entries(self) -> Option<Vec<(Any, Any)>> {
        match self {
            Self::Map(map) => Some((0..map.count()).map(|at| map.entry(at)).collect()),
            Self::Record(record, _) => {
                let entry =
                    |label| Some((Str::from(label).into_any(), record.field(label)?.boxed()));
                record.shape().labels.iter().copied().map(entry).collect()
            }
            _ => None,
        }
    }

    /// The entries in the order in which a loop meets them.
    pub(crate) fn ordered_entries(self) -> Option<Vec<(Any, Any)>> {
        let mut entries = self.entries()?;
        if !self.keeps_order() {
            entries.sort_by(|left, right| left.0.compare(&right.0));
        }
        Some(entries)
    }

    pub(crate) fn keeps_order(self) -> bool {
        matches!(self, Self::Map(map) if map.keeps_order())
    }

    /// The value under a key or a field name.
    pub(crate) fn find(self, key: &Any) -> Option<Any> {
        match (self, key) {
            (Self::Map(map), _) => map.find(key),
            (Self::Record(record, _), Any::Str(label)) => Some(record.field(label)?.boxed()),
            _ => None,
        }
    }

    /// The name of a declared record or a variant, and otherwise the empty string.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Record(record, _) => record.shape().name,
            _ => "",
        }
    }
}

pub trait Sequence {
    fn count(&self) -> usize;

    fn any_at(&self, position: usize) -> Any;

    fn assign(&self, index: i64, value: &Any, site: Site);

    fn part(&self, start: i64, end: i64) -> Any;
}

pub trait Members {
    fn count(&self) -> usize;

    fn any_at(&self, position: usize) -> Any;

    fn has(&self, value: &Any) -> bool;
}

pub trait Mapping {
    fn count(&self) -> usize;

    fn entry(&self, position: usize) -> (Any, Any);

    fn keeps_order(&self) -> bool;

    fn find(&self, key: &Any) -> Option<Any>;

    fn assign(&self, key: &Any, value: &Any, site: Site);
}

pub trait Callable {
    fn arity(&self) -> usize;

    fn address(&self) -> usize;

    fn apply(&self, arguments: &[Any], site: Site) -> Any;
}

/// The Mochi names of a record and of its fields. An anonymous record's own is empty.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    pub labels: &'static [&'static str],
}

impl Shape {
    pub(crate) fn field_name(self, label: &str) -> String {
        format!("field \"{label}\" of {}", self.type_name())
    }

    pub fn type_name(self) -> String {
        if self.name.is_empty() {
            format!("{{{}}}", self.labels.join(", "))
        } else {
            self.name.into()
        }
    }
}

#[doc(hidden)]
pub trait Fields {
    fn shape(&self) -> Shape;

    fn field(&self, label: &str) -> Option<&dyn AnyField>;
}

/// A variant without fields is just its name.
impl Fields for &'static str {
    fn shape(&self) -> Shape {
        Shape { name: self, labels: &[] }
    }

    fn field(&self, _: &str) -> Option<&dyn AnyField> {
        None
    }
}

#[doc(hidden)]
pub trait AnyField {
    fn boxed(&self) -> Any;

    fn assign(&self, value: &Any, site: Site);
}

impl<F: Field> AnyField for F {
    fn boxed(&self) -> Any {
        self.load().into_any()
    }

    fn assign(&self, value: &Any, site: Site) {
        self.store(value, site);
    }
}

#[doc(hidden)]
pub fn variant(payload: &dyn Object, position: u32) -> View<'_> {
    match payload.view() {
        View::Record(fields, _) => View::Record(fields, Some(position)),
        other => other,
    }
}
