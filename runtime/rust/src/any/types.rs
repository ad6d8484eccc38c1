//! Types at run time, as the standard library asks about them.

use super::Any;
use crate::list::List;
use crate::text::Str;
use crate::value::Value;

/// In the order of the compiler's `ir/intrinsics.py`.
#[derive(Clone, Copy)]
pub enum Kind {
    None,
    Bool,
    Int,
    BigInt,
    BigRat,
    Float,
    String,
    Time,
    Duration,
    List,
    Set,
    Map,
    OrderedMap,
    Record,
    Variant,
    Function,
    Handle,
    Foreign,
    Any,
    Optional,
    Union,
}

pub struct Description {
    pub kind: Kind,
    pub name: &'static str,
    pub labels: &'static [&'static str],
    pub rank: i64,
    pub size: usize,
    pub changes: bool,
    pub part: fn(usize) -> Type,
    pub has: fn(&Any) -> bool,
    pub make: fn(&List<Any>) -> Any,
    #[cfg(feature = "python")]
    pub id: fn() -> core::any::TypeId,
    /// For a function type: a value of it that calls the host's function.
    #[cfg(feature = "python")]
    pub from_host: fn(HostFunction) -> Any,
}

#[cfg(feature = "python")]
pub type HostFunction = Box<dyn Fn(Vec<Any>) -> Any>;

impl Description {
    /// Of a type without parts.
    pub const fn new<T: Value>(kind: Kind, name: &'static str) -> Self {
        Self {
            kind,
            name,
            changes: T::CHANGES,
            has: has::<T>,
            #[cfg(feature = "python")]
            id: core::any::TypeId::of::<T>,
            ..BLANK
        }
    }

    /// Of a type that holds values of the type `E`.
    pub const fn holding<T: Value, E: Value>(kind: Kind, name: &'static str) -> Self {
        Self { size: 1, part: |_| Type::of::<E>(), ..Self::new::<T>(kind, name) }
    }

    /// Of a variant without fields.
    pub const fn variant(rank: i64, name: &'static str, make: fn(&List<Any>) -> Any) -> Self {
        Self { kind: Kind::Variant, name, rank, make, ..BLANK }
    }

    /// Of the variant that `_wrap` makes.
    pub const fn variant_of<P: Value, U: Value>(
        rank: i64,
        _wrap: fn(P) -> U,
        make: fn(&List<Any>) -> Any,
    ) -> Self {
        Self { kind: Kind::Variant, rank, make, has: has::<U>, ..P::TYPE }
    }
}

const BLANK: Description = Description {
    kind: Kind::None,
    name: "",
    labels: &[],
    rank: -1,
    size: 0,
    changes: false,
    part: |_| Type::of::<()>(),
    has: |_| false,
    make: |_| Any::None,
    #[cfg(feature = "python")]
    id: core::any::TypeId::of::<()>,
    #[cfg(feature = "python")]
    from_host: |_| Any::None,
};

fn has<T: Value>(value: &Any) -> bool {
    T::downcast(value).is_some()
}

/// The value inside an `any` that is known to have the type.
#[inline]
pub fn exact<T: Value>(value: &Any) -> T {
    T::downcast(value).expect("the standard library has checked the type")
}

/// The compiler's `ir/intrinsics.py` says what each method gives.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Type(pub &'static Description);

impl Type {
    #[inline]
    pub fn of<T: Value>() -> Self {
        Self(const { &T::TYPE })
    }

    #[inline]
    pub fn kind(self) -> i64 {
        self.0.kind as i64
    }

    pub fn name(self) -> Str {
        self.0.name.into()
    }

    pub fn size(self) -> i64 {
        self.0.size as i64
    }

    pub fn part(self, position: i64) -> Self {
        (self.0.part)(position as usize)
    }

    pub fn label(self, position: i64) -> Str {
        self.0.labels[position as usize].into()
    }

    pub fn rank(self) -> i64 {
        self.0.rank
    }

    pub fn changes(self) -> bool {
        self.0.changes
    }

    pub fn make(self, parts: &List<Any>) -> Any {
        (self.0.make)(parts)
    }
}
