//! Makes Mochi values of a program's structs.

use core::cmp::Ordering;
use core::fmt::{self, Debug};

use crate::any::{exact, Any, Description, Fields, Kind, Type, View};
use crate::cycles::Tracer;
use crate::fault::{fault, Site};
use crate::list::List;
use crate::place::{Place, Slot};
use crate::shared::{Ref, Referent};
use crate::stack::check_stack;
use crate::value::Value;

/// The struct of a record or of a variant. [`record!`](crate::record) implements it.
pub trait Record: Fields + Referent + PartialEq + Sized {
    /// Its name in Mochi, which for an anonymous record is empty.
    const NAME: &'static str;

    /// Those of its fields.
    const LABELS: &'static [&'static str];

    /// As for a [`Value`].
    const CYCLIC: bool = false;

    /// As for a [`Value`].
    const CHANGES: bool = false;

    /// An agent is equal only to itself.
    const IS_AGENT: bool = false;

    /// Field by field.
    fn compare_fields(&self, other: &Self) -> Ordering;

    /// Of all the fields.
    fn hash_fields(&self) -> u64;

    #[doc(hidden)]
    fn field_type(position: usize) -> Type;

    #[doc(hidden)]
    fn from_fields(fields: &List<Any>) -> Self;
}

/// The value of a record or of a variant: its struct, or a reference to that.
#[doc(hidden)]
pub trait RecordValue: Value {
    fn from_fields(fields: &List<Any>) -> Self;
}

#[doc(hidden)]
pub const fn describe<R: Record, V: RecordValue>() -> Description {
    Description {
        labels: R::LABELS,
        size: R::LABELS.len(),
        part: R::field_type,
        make: |fields| V::from_fields(fields).into_any(),
        ..Description::new::<V>(Kind::Record, R::NAME)
    }
}

/// A field's type: a [`Value`], in a [`Slot`] if it is ever assigned.
#[doc(hidden)]
pub trait Field: Sized {
    type Value: Value;

    fn hold(value: Self::Value) -> Self;

    fn load(&self) -> Self::Value;

    fn store(&self, value: &Any, site: Site);

    fn trace_field<'a>(&'a self, tracer: &mut Tracer<'a>);
}

#[doc(hidden)]
pub fn field_type<R, F: Field>(_: impl Fn(&R) -> &F) -> Type {
    Type::of::<F::Value>()
}

#[doc(hidden)]
pub fn next_field<F: Field>(fields: &List<Any>, position: &mut usize) -> F {
    *position += 1;
    F::hold(exact(&fields.item(*position - 1)))
}

impl<T: Value> Field for T {
    type Value = T;

    #[inline]
    fn hold(value: T) -> T {
        value
    }

    #[inline]
    fn load(&self) -> T {
        self.clone()
    }

    fn store(&self, _: &Any, site: Site) {
        fault!(CAST, "cannot assign to a field that is fixed").raise(site)
    }

    #[inline]
    fn trace_field<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.trace(tracer);
    }
}

impl<T: Value> Field for Slot<T> {
    type Value = T;

    #[inline]
    fn hold(value: T) -> Self {
        Self::new(value)
    }

    #[inline]
    fn load(&self) -> T {
        self.read()
    }

    fn store(&self, value: &Any, _: Site) {
        self.write(exact(value));
    }

    #[inline]
    fn trace_field<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.trace_inside(tracer);
    }
}

/// A value that contains itself is walked until the stack ends.
#[inline]
fn descend<T: Record>(record: &T) -> &T {
    if record.is_recursive() {
        check_stack(Site::UNKNOWN);
    }
    record
}

impl<T: Record> PartialEq for Ref<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if T::IS_AGENT {
            return self.address() == other.address();
        }
        *descend::<T>(self) == **other
    }
}

impl<T: Record> Debug for Ref<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clone().into_any().fmt(out)
    }
}

impl<T: Record> RecordValue for Ref<T> {
    fn from_fields(fields: &List<Any>) -> Self {
        Self::new(T::from_fields(fields))
    }
}

// SAFETY: cloning only counts a reference, and that is what is traced.
unsafe impl<T: Record> Value for Ref<T> {
    const TYPE: Description = describe::<T, Self>();
    const CYCLIC: bool = T::CYCLIC;
    const CHANGES: bool = T::CHANGES;

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        if T::IS_AGENT {
            return Ordering::Equal;
        }
        descend::<T>(self).compare_fields(other)
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        if T::IS_AGENT {
            return self.address() as u64;
        }
        descend::<T>(self).hash_fields()
    }

    fn view(&self) -> View<'_> {
        View::Record(&**self)
    }

    #[inline]
    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>) {
        if T::CYCLIC {
            self.visit(&**self, tracer);
        }
    }
}

/// Makes a struct a [`Record`], given the name of each field in Mochi.
///
/// A `plain` record is itself a [`Value`], which is copied; the others are used through a [`Ref`].
/// After its name come those of the flags of [`Record`] that hold.
///
/// ```
/// use mochi_runtime::prelude::*;
///
/// struct Point {
///     x: i64,
///     type_: Str,
/// }
/// mochi_runtime::record!(plain Point "Point" { x "x", type_ "type" });
///
/// let point = Point { x: 1, type_: text!("dot") };
/// assert_eq!(format!("{point:?}"), r#"{"__name": "Point", "type": "dot", "x": 1}"#);
/// ```
#[macro_export]
macro_rules! record {
    (plain $type:ident $name:literal $($flag:ident)* { $($field:ident $label:literal),* $(,)? }) => {
        $crate::record!(@common false $type $name $($flag)* { $($field $label),* });

        impl ::core::clone::Clone for $type {
            #[inline]
            fn clone(&self) -> Self {
                Self { $($field: $crate::support::share(&self.$field)),* }
            }
        }

        impl ::core::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&$crate::Value::into_any(self.clone()), __out)
            }
        }

        impl $crate::support::RecordValue for $type {
            #[inline]
            fn from_fields(__fields: &$crate::List<$crate::Any>) -> Self {
                <Self as $crate::Record>::from_fields(__fields)
            }
        }

        // SAFETY: cloning only clones fields that are `Value`s, and they are what is traced.
        unsafe impl $crate::Value for $type {
            const TYPE: $crate::support::Description = $crate::support::describe::<Self, Self>();
            $(const $flag: bool = true;)*

            #[inline]
            fn compare(&self, __other: &Self) -> ::core::cmp::Ordering {
                $crate::Record::compare_fields(self, __other)
            }

            #[inline]
            fn hash_code(&self) -> u64 {
                $crate::Record::hash_fields(self)
            }

            #[inline]
            fn view(&self) -> $crate::support::View<'_> {
                $crate::support::View::Record(self)
            }

            #[inline]
            fn trace<'a>(&'a self, __tracer: &mut $crate::support::Tracer<'a>) {
                $crate::Referent::trace_inside(self, __tracer);
            }
        }
    };
    (shared $($rest:tt)*) => { $crate::record!(@common false $($rest)*); };
    (recursive $($rest:tt)*) => { $crate::record!(@common true $($rest)*); };
    (@common $recursive:literal $type:ident $name:literal $($flag:ident)* {
        $($field:ident $label:literal),* $(,)?
    }) => {
        // SAFETY: each field is traced once.
        unsafe impl $crate::Referent for $type {
            #[inline]
            fn is_recursive(&self) -> bool {
                $recursive
            }

            #[inline]
            fn is_tracked(&self) -> bool {
                $recursive & <Self as $crate::Record>::CYCLIC
            }

            #[inline]
            fn trace_inside<'a>(&'a self, __tracer: &mut $crate::support::Tracer<'a>) {
                if <Self as $crate::Record>::CYCLIC {
                    $($crate::support::Field::trace_field(&self.$field, __tracer);)*
                }
            }
        }

        impl ::core::cmp::PartialEq for $type {
            #[inline]
            fn eq(&self, __other: &Self) -> bool {
                $(if $crate::support::Field::load(&self.$field)
                    != $crate::support::Field::load(&__other.$field)
                {
                    return false;
                })*
                true
            }
        }

        impl $crate::Record for $type {
            const NAME: &'static str = $name;
            const LABELS: &'static [&'static str] = &[$($label),*];
            $(const $flag: bool = true;)*

            #[inline]
            fn compare_fields(&self, __other: &Self) -> ::core::cmp::Ordering {
                $(match $crate::Value::compare(
                    &$crate::support::Field::load(&self.$field),
                    &$crate::support::Field::load(&__other.$field),
                ) {
                    ::core::cmp::Ordering::Equal => {}
                    __order => return __order,
                })*
                ::core::cmp::Ordering::Equal
            }

            #[inline]
            fn hash_fields(&self) -> u64 {
                let mut __hash = 0;
                $(__hash = $crate::support::mix(
                    __hash,
                    $crate::Value::hash_code(&$crate::support::Field::load(&self.$field)),
                );)*
                __hash
            }

            #[inline]
            fn field_type(__position: usize) -> $crate::Type {
                let __all: &[$crate::Type] =
                    &[$($crate::support::field_type(|__it: &Self| &__it.$field)),*];
                __all[__position]
            }

            #[inline]
            fn from_fields(__fields: &$crate::List<$crate::Any>) -> Self {
                let __position = &mut 0;
                Self { $($field: $crate::support::next_field(__fields, __position)),* }
            }
        }

        impl $crate::support::Fields for $type {
            #[inline]
            fn field(&self, __position: usize) -> &dyn $crate::support::AnyField {
                let __all: &[&dyn $crate::support::AnyField] = &[$(&self.$field),*];
                __all[__position]
            }
        }
    };
}
