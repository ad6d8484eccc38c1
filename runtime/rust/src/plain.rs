//! Copies between Mochi's values and the ordinary Rust types of a library crate's API.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use crate::fault::{fault, Site};
use crate::record::Record;
use crate::{Any, Duration, Fun, List, Map, Ref, Set, Str, Time, Value};

/// A Rust value that stands for the Mochi value `M`.
///
/// ```
/// use mochi_runtime::{FromMochi, List, Str, ToMochi};
///
/// let words: List<Str> = ["to", "fro"][..].to_mochi();
/// assert_eq!(Vec::<String>::from_mochi(&words.reverse()), ["fro", "to"]);
/// ```
pub trait ToMochi<M> {
    /// A copy, for Mochi code to use.
    fn to_mochi(&self) -> M;
}

/// The way back from [`ToMochi`].
pub trait FromMochi<M> {
    /// A copy, for Rust code to keep.
    fn from_mochi(value: &M) -> Self;
}

macro_rules! unchanged {
    ($([$($parameter:tt)*] $type:ty),*) => {$(
        impl<$($parameter)*> ToMochi<Self> for $type {
            #[inline]
            fn to_mochi(&self) -> Self {
                self.clone()
            }
        }

        impl<$($parameter)*> FromMochi<Self> for $type {
            #[inline]
            fn from_mochi(value: &Self) -> Self {
                value.clone()
            }
        }
    )*};
}

unchanged!([] i64, [] f64, [] bool, [] Time, [] Duration, [] Any);
unchanged!([A, R] Fun<A, R>, [T: Record] Ref<T>);
#[cfg(feature = "bigint")]
unchanged!([] crate::BigInt, [] crate::BigRat);
#[cfg(feature = "std")]
unchanged!(
    [T: Value] crate::Channel<T>, [T: Value] crate::Stream<T>, [T: Value] crate::Subscription<T>,
    [T: Value] crate::Future<T>, [] crate::Mailbox, [] crate::Supervisor
);

impl<M, T: ToMochi<M> + ?Sized> ToMochi<M> for &T {
    fn to_mochi(&self) -> M {
        T::to_mochi(self)
    }
}

impl<M, T: ToMochi<M>> ToMochi<M> for Box<T> {
    fn to_mochi(&self) -> M {
        T::to_mochi(self)
    }
}

impl<M, T: FromMochi<M>> FromMochi<M> for Box<T> {
    fn from_mochi(value: &M) -> Self {
        Self::new(T::from_mochi(value))
    }
}

impl ToMochi<Str> for str {
    fn to_mochi(&self) -> Str {
        self.into()
    }
}

impl ToMochi<Str> for String {
    fn to_mochi(&self) -> Str {
        self.as_str().into()
    }
}

impl FromMochi<Str> for String {
    fn from_mochi(text: &Str) -> Self {
        text.as_str().into()
    }
}

impl<M, T: ToMochi<M>> ToMochi<Option<M>> for Option<T> {
    fn to_mochi(&self) -> Option<M> {
        self.as_ref().map(T::to_mochi)
    }
}

impl<M, T: FromMochi<M>> FromMochi<Option<M>> for Option<T> {
    fn from_mochi(optional: &Option<M>) -> Self {
        optional.as_ref().map(T::from_mochi)
    }
}

impl<M, T> ToMochi<M> for Vec<T>
where
    [T]: ToMochi<M>,
{
    fn to_mochi(&self) -> M {
        self.as_slice().to_mochi()
    }
}

impl<M: Value, T: ToMochi<M>> ToMochi<List<M>> for [T] {
    fn to_mochi(&self) -> List<M> {
        self.iter().map(T::to_mochi).collect()
    }
}

impl<M: Value, T: FromMochi<M>> FromMochi<List<M>> for Vec<T> {
    fn from_mochi(list: &List<M>) -> Self {
        list.iter().map(|item| T::from_mochi(&item)).collect()
    }
}

impl<M: Value, T: ToMochi<M>> ToMochi<Set<M>> for [T] {
    fn to_mochi(&self) -> Set<M> {
        self.iter().map(T::to_mochi).collect()
    }
}

impl<M: Value, T: FromMochi<M>> FromMochi<Set<M>> for Vec<T> {
    fn from_mochi(set: &Set<M>) -> Self {
        Self::from_mochi(&set.items())
    }
}

/// A map is a `BTreeMap`, or else its entries in order.
macro_rules! entries {
    ($given:ty, $kept:ty $(, $order:path)?) => {
        impl<A: Value, B: Value, K: ToMochi<A>, V: ToMochi<B>, const O: bool> ToMochi<Map<A, B, O>>
            for $given
        {
            fn to_mochi(&self) -> Map<A, B, O> {
                self.iter().map(|(key, value)| (K::to_mochi(key), V::to_mochi(value))).collect()
            }
        }

        impl<A: Value, B: Value, K: FromMochi<A> $(+ $order)?, V: FromMochi<B>, const O: bool>
            FromMochi<Map<A, B, O>> for $kept
        {
            fn from_mochi(map: &Map<A, B, O>) -> Self {
                map.entries().map(|(key, value)| (K::from_mochi(&key), V::from_mochi(&value))).collect()
            }
        }
    };
}

entries!(BTreeMap<K, V>, BTreeMap<K, V>, Ord);
entries!([(K, V)], Vec<(K, V)>);

/// For an argument that the caller did not lend as `&mut`, and a part of which its own function
/// value was given. A write to that copy would be lost.
pub fn require_unchanged<M: Value>(copy: &M, original: &M, name: &str) {
    if copy.compare(original).is_ne() {
        let advice = "return the new value from the function instead";
        fault!(OTHER, "a Rust function changed `{name}`, which is not `&mut`; {advice}")
            .raise(Site::UNKNOWN);
    }
}

/// Shows the caller what a function did to the copy of its slice. A list keeps its length.
pub fn copy_back<M: Value, T: FromMochi<M>>(slice: &mut [T], list: &List<M>) {
    for (target, item) in slice.iter_mut().zip(list) {
        *target = T::from_mochi(&item);
    }
}
