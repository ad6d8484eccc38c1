//! Stands in for `big.rs` in a runtime without big numbers. The standard library has code for
//! them, which no value can then reach.

use core::cmp::Ordering;
use core::convert::Infallible;
use core::fmt::{self, Display};

use crate::any::{Description, Kind};
use crate::fault::Site;
use crate::value::Value;

macro_rules! number {
    ($type:ident $name:literal $(, $method:ident($($parameter:ty),*) -> $result:ty)*) => {
        #[doc(hidden)]
        #[derive(Clone, PartialEq, PartialOrd)]
        pub struct $type(Infallible);

        impl $type {
            $(pub fn $method(&self, $(_: $parameter),*) -> $result {
                match self.0 {}
            })*
        }

        // SAFETY: there are no values.
        unsafe impl Value for $type {
            const TYPE: Description = Description::new::<Self>(Kind::$type, $name);

            fn compare(&self, _: &Self) -> Ordering {
                match self.0 {}
            }

            fn hash_code(&self) -> u64 {
                match self.0 {}
            }
        }
    };
}

number!(BigInt "bigint", plus(&Self) -> Self, minus(&Self) -> Self, times(&Self) -> Self,
    divide(&Self, Site) -> Self, remainder(&Self, Site) -> Self, to_int() -> Option<i64>);
number!(BigRat "bigrat", plus(&Self) -> Self, minus(&Self) -> Self, times(&Self) -> Self,
    divide(&Self, Site) -> Self, numerator() -> BigInt, denominator() -> BigInt, to_float() -> f64);

impl BigInt {
    pub(crate) fn read(_: &str) -> Option<Self> {
        None
    }
}

impl From<i64> for BigInt {
    fn from(_: i64) -> Self {
        absent()
    }
}

impl Display for BigInt {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {}
    }
}

impl BigRat {
    pub(crate) fn from_float(_: f64) -> Self {
        absent()
    }

    pub(crate) fn from_whole(whole: &BigInt) -> Self {
        match whole.0 {}
    }
}

fn absent() -> ! {
    crate::fail("the runtime was built without the feature `bigint`", Site::UNKNOWN)
}
