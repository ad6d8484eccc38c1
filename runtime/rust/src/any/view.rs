//! How the standard library looks into a value whose type it does not know.

use super::{exact, Any, Kind, Type};
use crate::fault::Site;
use crate::list::List;
use crate::record::Field;
use crate::text::Str;
use crate::value::Value;

#[derive(Clone, Copy)]
pub enum View<'a> {
    /// It has no parts.
    Whole,
    List(&'a dyn Sequence),
    Table(&'a dyn Entries),
    Record(&'a dyn Fields),
    Function(&'a dyn Callable),
    /// Its address.
    Handle(usize),
}

pub trait Sequence {
    fn size(&self) -> i64;

    fn value_at(&self, index: i64, site: Site) -> Any;

    fn store(&self, index: i64, item: &Any, site: Site);

    fn sublist(&self, start: i64, end: i64) -> Any;
    /// What its owners share, if it has storage.
    #[cfg(feature = "python")]
    fn address(&self) -> Option<usize>;
}

/// A map, or a set, which has no values.
pub trait Entries {
    fn size(&self) -> i64;

    fn key_at(&self, position: usize) -> Any;

    fn position(&self, key: &Any) -> Option<usize>;
    #[cfg(feature = "python")]
    fn address(&self) -> Option<usize>;

    fn value_at(&self, _position: usize) -> Any {
        Any::None
    }

    fn store(&self, _key: &Any, _item: &Any) {}
}

pub trait Callable {
    fn address(&self) -> usize;

    fn invoke(&self, arguments: &List<Any>) -> Any;
}

pub trait Fields {
    fn field(&self, position: usize) -> &dyn AnyField;
}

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

/// The compiler's `ir/intrinsics.py` says what each gives.
impl Any {
    pub(crate) fn view(&self) -> View<'_> {
        match self {
            Self::Boxed(boxed) => boxed.0.view(),
            _ => View::Whole,
        }
    }

    #[inline]
    pub(crate) fn kind(&self) -> i64 {
        match self {
            Self::None => Kind::None as i64,
            Self::Bool(_) => Kind::Bool as i64,
            Self::Int(_) => Kind::Int as i64,
            Self::Float(_) => Kind::Float as i64,
            Self::Str(_) => Kind::String as i64,
            Self::Boxed(boxed) => boxed.0.type_of().kind(),
        }
    }

    pub(crate) fn type_of(&self) -> Type {
        match self {
            Self::Boxed(boxed) => boxed.0.type_of(),
            _ => Type::of::<Self>(),
        }
    }

    pub(crate) fn has_type(&self, wanted: Type) -> bool {
        // The variants of a union share its test.
        (wanted.0.has)(self) && (wanted.rank() < 0 || wanted.rank() == self.type_of().rank())
    }

    pub(crate) fn size(&self) -> i64 {
        match self.view() {
            View::List(list) => list.size(),
            View::Table(table) => table.size(),
            _ => self.type_of().size(),
        }
    }

    pub(crate) fn key_at(&self, position: i64) -> Self {
        match self.view() {
            View::Table(table) => table.key_at(position as usize),
            _ => Self::Str(self.type_of().label(position)),
        }
    }

    pub(crate) fn value_at(&self, position: i64, site: Site) -> Self {
        match self.view() {
            View::List(list) => list.value_at(position, site),
            View::Table(table) => table.value_at(position as usize),
            View::Record(record) => record.field(position as usize).boxed(),
            _ => Self::None,
        }
    }

    pub(crate) fn position(&self, key: &Self) -> i64 {
        let found = match (self.view(), key) {
            (View::Table(table), _) => table.position(key),
            (_, Self::Str(label)) => self.type_of().0.labels.iter().position(|it| label == it),
            _ => None,
        };
        found.map_or(-1, |position| position as i64)
    }

    pub(crate) fn store(&self, key: &Self, item: &Self, site: Site) {
        match self.view() {
            View::List(list) => list.store(exact(key), item, site),
            View::Table(table) => table.store(key, item),
            View::Record(record) => record.field(exact::<i64>(key) as usize).assign(item, site),
            _ => {}
        }
    }

    pub(crate) fn sublist(&self, start: i64, end: i64) -> Self {
        match self.view() {
            View::List(list) => list.sublist(start, end),
            _ => Self::None,
        }
    }

    /// In place, if no other `any` holds the list.
    pub(crate) fn extended(mut self, item: &Self) -> Self {
        let Self::Boxed(boxed) = &mut self else { return self };
        match boxed.0.get_mut() {
            Some(list) => list.push(item),
            None => return self.sublist(0, i64::MAX).extended(item),
        }
        self
    }

    pub(crate) fn invoke(&self, arguments: &List<Self>) -> Self {
        match self.view() {
            View::Function(function) => function.invoke(arguments),
            _ => Self::None,
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.host_hash() == other.host_hash()
    }

    /// Functions and handles have no order.
    pub(crate) fn host_order(&self, _: &Self) -> i64 {
        0
    }

    pub(crate) fn host_hash(&self) -> i64 {
        match (self, self.view()) {
            (Self::Str(text), _) => text.hash_code() as i64,
            (Self::Float(float), _) => crate::hash::mix(0, float.hash_code()) as i64,
            (_, View::Function(function)) => function.address() as i64,
            (_, View::Handle(address)) => address as i64,
            _ => 0,
        }
    }

    pub(crate) fn host_text(&self) -> Str {
        alloc::format!("{}", exact::<crate::BigInt>(self)).into()
    }
}
