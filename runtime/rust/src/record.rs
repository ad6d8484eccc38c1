//! Makes Mochi values of a program's structs and enums.

use alloc::string::String;
use core::cmp::Ordering;

use crate::any::{self, Any, Fields, Object, Shape, View};
use crate::fault::{Fault, Site};
use crate::place::{Place, Slot};
use crate::shared::{Ref, Referent};
use crate::stack::check_stack;
use crate::value::Value;

/// The struct of a record or of a variant. [`record!`](crate::record) implements it.
pub trait Record: Fields + Referent + PartialEq + Sized {
    /// Its names in Mochi.
    const SHAPE: Shape;

    /// Field by field.
    fn compare_fields(&self, other: &Self) -> Ordering;

    /// Of all the fields.
    fn hash_fields(&self) -> u64;

    /// Casts each field from a map or from another record.
    fn from_entries(source: &Any) -> Result<Self, Fault>;
}

/// A field's type: a [`Value`], in a [`Slot`] if it is ever assigned.
#[doc(hidden)]
pub trait Field: Sized {
    type Value: Value;

    fn hold(value: Self::Value) -> Self;

    fn load(&self) -> Self::Value;

    fn store(&self, value: &Any, site: Site);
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
        any::cast::read_only(site)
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

    fn store(&self, value: &Any, site: Site) {
        self.write(value.cast(site));
    }
}

/// A value that contains itself is walked until the stack ends.
#[inline]
fn descend<T: Record>() {
    if T::RECURSIVE {
        check_stack(Site::UNKNOWN);
    }
}

impl<T: Record> PartialEq for Ref<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        descend::<T>();
        **self == **other
    }
}

// SAFETY: cloning only counts a reference.
unsafe impl<T: Record> Value for Ref<T> {
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        descend::<T>();
        self.compare_fields(other)
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        descend::<T>();
        self.hash_fields()
    }

    fn into_any(self) -> Any {
        Any::boxing(self)
    }

    fn convert(value: &Any) -> Result<Self, Fault> {
        descend::<T>();
        Ok(Self::new(T::from_entries(value)?))
    }

    fn type_name() -> String {
        T::SHAPE.type_name()
    }
}

impl<T: Record> Object for Ref<T> {
    fn view(&self) -> View<'_> {
        View::Record(&**self, None)
    }
}

/// Makes a struct a [`Record`], given the name of each field in Mochi.
///
/// A `plain` record is itself a [`Value`], which is copied; the others are used through a [`Ref`].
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
    (plain $type:ident $name:literal { $($field:ident $label:literal),* $(,)? }) => {
        $crate::record!(@common false $type $name { $($field $label),* });

        impl ::core::clone::Clone for $type {
            #[inline]
            fn clone(&self) -> Self {
                Self { $($field: $crate::support::share(&self.$field)),* }
            }
        }

        // SAFETY: cloning only clones fields that are `Value`s.
        unsafe impl $crate::Value for $type {
            #[inline]
            fn compare(&self, __other: &Self) -> ::core::cmp::Ordering {
                $crate::Record::compare_fields(self, __other)
            }

            #[inline]
            fn hash_code(&self) -> u64 {
                $crate::Record::hash_fields(self)
            }

            #[inline]
            fn into_any(self) -> $crate::Any {
                $crate::Any::boxing(self)
            }

            #[inline]
            fn convert(__value: &$crate::Any) -> $crate::support::Cast<Self> {
                $crate::Record::from_entries(__value)
            }

            #[inline]
            fn type_name() -> $crate::support::String {
                <Self as $crate::Record>::SHAPE.type_name()
            }
        }

        impl $crate::support::Object for $type {
            #[inline]
            fn view(&self) -> $crate::support::View<'_> {
                $crate::support::View::Record(self, None)
            }
        }
    };
    (shared $($rest:tt)*) => { $crate::record!(@common false $($rest)*); };
    (recursive $($rest:tt)*) => { $crate::record!(@common true $($rest)*); };
    (@common $recursive:literal $type:ident $name:literal {
        $($field:ident $label:literal),* $(,)?
    }) => {
        impl $crate::Referent for $type {
            const RECURSIVE: bool = $recursive;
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

        impl ::core::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::support::debug_record(self, __out)
            }
        }

        impl $crate::Record for $type {
            const SHAPE: $crate::support::Shape =
                $crate::support::Shape { name: $name, labels: &[$($label),*] };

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
            fn from_entries(__source: &$crate::Any) -> $crate::support::Cast<Self> {
                $crate::support::expect_entries(__source, Self::SHAPE)?;
                Ok(Self { $($field: $crate::support::field(__source, Self::SHAPE, $label)?),* })
            }
        }

        impl $crate::support::Fields for $type {
            #[inline]
            fn shape(&self) -> $crate::support::Shape {
                <Self as $crate::Record>::SHAPE
            }

            #[inline]
            fn field(&self, __label: &str) -> ::core::option::Option<&dyn $crate::support::AnyField> {
                match __label {
                    $($label => Some(&self.$field),)*
                    _ => None,
                }
            }
        }
    };
}

/// Makes an enum a [`Value`]. Each variant holds nothing, or a [`Record`], perhaps in a [`Ref`].
///
/// ```
/// use mochi_runtime::prelude::*;
///
/// enum Shape {
///     Dot,
///     Square(Square),
/// }
/// mochi_runtime::union!(Shape "Shape" { 0 Dot "Dot" } { 1 Square });
///
/// struct Square {
///     side: f64,
/// }
/// mochi_runtime::record!(plain Square "Square" { side "side" });
///
/// assert!(Shape::Dot.compare(&Shape::Square(Square { side: 1.0 })).is_lt());
/// ```
#[macro_export]
macro_rules! union {
    ($type:ident $name:literal
        { $($empty_rank:literal $empty:ident $label:literal),* $(,)? }
        { $($rank:literal $variant:ident),* $(,)? }
    ) => {
        impl ::core::clone::Clone for $type {
            #[inline]
            fn clone(&self) -> Self {
                if !::core::mem::needs_drop::<Self>() {
                    // SAFETY: it counts no reference, so its bits are all that there is to it.
                    return unsafe { ::core::ptr::read(self) };
                }
                match self {
                    $(Self::$empty => Self::$empty,)*
                    $(Self::$variant(__it) => Self::$variant($crate::support::share(__it)),)*
                }
            }
        }

        impl ::core::cmp::PartialEq for $type {
            #[inline]
            fn eq(&self, __other: &Self) -> bool {
                match self {
                    $(Self::$empty => matches!(__other, Self::$empty),)*
                    $(Self::$variant(__it) => matches!(__other, Self::$variant(__its) if __it == __its),)*
                }
            }
        }

        impl ::core::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&$crate::Value::into_any(self.clone()), __out)
            }
        }

        impl $crate::support::Object for $type {
            #[inline]
            fn view(&self) -> $crate::support::View<'_> {
                match self {
                    $(Self::$empty => $crate::support::View::Record(&$label, Some($empty_rank)),)*
                    $(Self::$variant(__it) => $crate::support::variant(__it, $rank),)*
                }
            }
        }

        // SAFETY: cloning only clones a `Value`.
        unsafe impl $crate::Value for $type {
            #[inline]
            fn compare(&self, __other: &Self) -> ::core::cmp::Ordering {
                $(if let (Self::$variant(__it), Self::$variant(__its)) = (self, __other) {
                    return $crate::Value::compare(__it, __its);
                })*
                let __rank = |__it: &Self| match __it {
                    $(Self::$empty => $empty_rank,)*
                    $(Self::$variant(_) => $rank,)*
                };
                u32::cmp(&__rank(self), &__rank(__other))
            }

            #[inline]
            fn hash_code(&self) -> u64 {
                match self {
                    $(Self::$empty => $empty_rank,)*
                    $(Self::$variant(__it) => $crate::support::mix($rank, $crate::Value::hash_code(__it)),)*
                }
            }

            #[inline]
            fn into_any(self) -> $crate::Any {
                $crate::Any::boxing(self)
            }

            #[inline]
            fn type_name() -> $crate::support::String {
                $name.into()
            }
        }
    };
}
