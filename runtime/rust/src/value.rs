//! What every Mochi value can do, and how the scalars do it.

use core::cmp::Ordering;

use crate::any::{exact, Any, Description, Kind, Type, View};
use crate::cycles::Tracer;
use crate::fault::Site;
use crate::hash::mix;

/// A type that a Mochi variable can have.
///
/// # Safety
///
/// Lists and [`Slot`](crate::Slot)s clone their contents in place, with no lock, so `clone` must
/// not write to any list or slot. And `trace` must keep the promise of a
/// [`Referent`](crate::Referent). [`record!`](crate::record) and [`union!`](crate::union) implement
/// this trait safely.
pub unsafe trait Value: Clone + PartialEq + 'static {
    #[doc(hidden)]
    const TYPE: Description;

    /// Whether a value can lie on a cycle of references.
    const CYCLIC: bool = false;

    /// Whether a value, or anything inside it, can be assigned to.
    const CHANGES: bool = false;

    /// The total order that sorts lists and the keys of maps.
    fn compare(&self, other: &Self) -> Ordering;

    /// The same for equal values.
    fn hash_code(&self) -> u64;

    /// What a map or a set keeps of this key, and gives out: a copy that no change reaches.
    #[inline]
    fn snapshot(&self) -> Self {
        snapshot_by_rule(self)
    }

    /// The same value, not a copy, as an `any`.
    fn into_any(self) -> Any {
        Any::boxing(self)
    }

    /// The value inside, if it was made with this type.
    fn downcast(value: &Any) -> Option<Self> {
        value.object::<Self>().cloned()
    }

    #[doc(hidden)]
    fn type_of(&self) -> Type {
        Type::of::<Self>()
    }

    #[doc(hidden)]
    fn view(&self) -> View<'_> {
        View::Whole
    }

    /// Appends to a list.
    #[doc(hidden)]
    fn push_any(&mut self, _item: &Any) {}

    /// Shows the tracer each counted reference that the value is made of.
    #[doc(hidden)]
    #[inline]
    fn trace<'a>(&'a self, _: &mut Tracer<'a>) {}

    /// Stably sorts `positions` by `keys[position]`.
    #[doc(hidden)]
    fn order(positions: &mut [usize], keys: &[Self], descending: bool) {
        crate::list::sort::by(positions, descending, &|a, b| keys[a].compare(&keys[b]));
    }
}

#[inline]
pub(crate) fn snapshot_by_rule<T: Value>(value: &T) -> T {
    if T::CHANGES {
        exact(&crate::standard::rule_snapshot(&value.clone().into_any(), Site::CALLER))
    } else {
        value.clone()
    }
}

/// Clones a field for [`record!`](crate::record), which relies on the field being a [`Value`].
#[inline]
pub fn share<T: Value>(value: &T) -> T {
    value.clone()
}

// SAFETY: cloning copies bits.
unsafe impl Value for i64 {
    const TYPE: Description = Description::new::<Self>(Kind::Int, "int");

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        *self as u64
    }

    #[inline]
    fn into_any(self) -> Any {
        Any::Int(self)
    }

    #[inline]
    fn downcast(value: &Any) -> Option<Self> {
        match value {
            Any::Int(int) => Some(*int),
            _ => None,
        }
    }

    fn order(positions: &mut [usize], keys: &[Self], descending: bool) {
        crate::list::sort::by_rank(positions, descending, |position| keys[position]);
    }
}

/// An int that orders as the float does, with the two zeros equal and NaN last.
#[inline]
pub(crate) fn float_rank(float: f64) -> i64 {
    if float.is_nan() {
        return i64::MAX;
    }
    let magnitude = (float.to_bits() & (u64::MAX >> 1)) as i64;
    if float < 0.0 {
        -magnitude
    } else {
        magnitude
    }
}

// SAFETY: cloning copies bits.
unsafe impl Value for f64 {
    const TYPE: Description = Description::new::<Self>(Kind::Float, "float");

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        float_rank(*self).cmp(&float_rank(*other))
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        float_rank(*self) as u64
    }

    /// The two zeros are one key, and it has no sign.
    #[inline]
    fn snapshot(&self) -> Self {
        self + 0.0
    }

    #[inline]
    fn into_any(self) -> Any {
        Any::Float(self)
    }

    #[inline]
    fn downcast(value: &Any) -> Option<Self> {
        match value {
            Any::Float(float) => Some(*float),
            _ => None,
        }
    }

    fn order(positions: &mut [usize], keys: &[Self], descending: bool) {
        crate::list::sort::by_rank(positions, descending, |position| float_rank(keys[position]));
    }
}

// SAFETY: cloning copies bits.
unsafe impl Value for bool {
    const TYPE: Description = Description::new::<Self>(Kind::Bool, "bool");

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        u64::from(*self)
    }

    #[inline]
    fn into_any(self) -> Any {
        Any::Bool(self)
    }

    #[inline]
    fn downcast(value: &Any) -> Option<Self> {
        match value {
            Any::Bool(bool) => Some(*bool),
            _ => None,
        }
    }
}

// SAFETY: there is nothing to clone. This is the result of a function that has none.
unsafe impl Value for () {
    const TYPE: Description = Description::new::<Self>(Kind::None, "unit");

    fn compare(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }

    fn hash_code(&self) -> u64 {
        0
    }

    fn into_any(self) -> Any {
        Any::None
    }

    fn downcast(_: &Any) -> Option<Self> {
        Some(())
    }
}

// SAFETY: cloning only clones a `Value`.
unsafe impl<T: Value> Value for Option<T> {
    const TYPE: Description = Description::holding::<Self, T>(Kind::Optional, "optional");
    const CYCLIC: bool = T::CYCLIC;
    const CHANGES: bool = T::CHANGES;

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Some(left), Some(right)) => left.compare(right),
            _ => self.is_some().cmp(&other.is_some()),
        }
    }

    fn hash_code(&self) -> u64 {
        match self {
            Some(value) => mix(1, value.hash_code()),
            None => 0,
        }
    }

    fn into_any(self) -> Any {
        match self {
            Some(value) => value.into_any(),
            None => Any::None,
        }
    }

    fn downcast(value: &Any) -> Option<Self> {
        match value {
            Any::None => Some(None),
            _ => Some(Some(T::downcast(value)?)),
        }
    }

    #[inline]
    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>) {
        if let Some(value) = self {
            value.trace(tracer);
        }
    }
}

/// Implements [`Value`] for a type whose values are equal only to themselves.
///
/// The type is a tuple struct around a [`Ref`](crate::Ref).
#[cfg(feature = "std")]
macro_rules! handle {
    ($type:ident $(<$element:ident>)?, $name:literal) => {
        impl$(<$element: $crate::Value>)? Clone for $type$(<$element>)? {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        impl$(<$element: $crate::Value>)? core::fmt::Debug for $type$(<$element>)? {
            fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(out, "<{}>", $name)
            }
        }

        impl$(<$element: $crate::Value>)? PartialEq for $type$(<$element>)? {
            fn eq(&self, other: &Self) -> bool {
                self.0.address() == other.0.address()
            }
        }

        // SAFETY: cloning only counts a reference, and that is what is traced.
        unsafe impl$(<$element: $crate::Value>)? $crate::Value for $type$(<$element>)? {
            const TYPE: $crate::any::Description = $crate::any::Description {
                $(size: 1, part: |_| $crate::any::Type::of::<$element>(),)?
                ..$crate::any::Description::new::<Self>($crate::any::Kind::Handle, $name)
            };
            $(const CYCLIC: bool = $element::CYCLIC;)?

            fn compare(&self, _: &Self) -> core::cmp::Ordering {
                core::cmp::Ordering::Equal
            }

            fn hash_code(&self) -> u64 {
                self.0.address() as u64
            }

            fn view(&self) -> $crate::any::View<'_> {
                $crate::any::View::Handle(self.0.address())
            }

            fn trace<'a>(&'a self, tracer: &mut $crate::cycles::Tracer<'a>) {
                self.0.visit(&*self.0, tracer);
            }
        }
    };
}
#[cfg(feature = "std")]
pub(crate) use handle;
