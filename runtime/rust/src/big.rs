//! `bigint` and `bigrat`.

use alloc::rc::Rc;
use core::cmp::Ordering;
use core::fmt::{self, Debug, Display};

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::any::{Description, Kind};
use crate::fault::Site;
use crate::hash::mix;
use crate::int::division_by_zero;
use crate::value::Value;

/// A Mochi `bigint`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BigInt(Rc<num_bigint::BigInt>);

/// A Mochi `bigrat`: a fraction in its lowest terms.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct BigRat(Rc<BigRational>);

macro_rules! number {
    ($type:ident, $inner:ty, $name:literal) => {
        impl $type {
            /// `+`.
            #[must_use]
            pub fn plus(&self, other: &Self) -> Self {
                (&*self.0 + &*other.0).into()
            }

            /// `-`.
            #[must_use]
            pub fn minus(&self, other: &Self) -> Self {
                (&*self.0 - &*other.0).into()
            }

            /// `*`.
            #[must_use]
            pub fn times(&self, other: &Self) -> Self {
                (&*self.0 * &*other.0).into()
            }

            /// `/`, which for a `bigint` truncates toward zero.
            #[must_use]
            pub fn divide(&self, other: &Self, site: Site) -> Self {
                (&*self.0 / other.as_divisor(site)).into()
            }

            /// Unary `-`.
            #[must_use]
            pub fn negate(&self) -> Self {
                (-&*self.0).into()
            }

            /// Mochi's `abs`.
            #[must_use]
            pub fn abs(&self) -> Self {
                self.0.abs().into()
            }

            fn as_divisor(&self, site: Site) -> &$inner {
                if self.0.is_zero() {
                    division_by_zero(site);
                }
                &self.0
            }
        }

        impl From<$inner> for $type {
            fn from(number: $inner) -> Self {
                Self(Rc::new(number))
            }
        }

        impl AsRef<$inner> for $type {
            fn as_ref(&self) -> &$inner {
                &self.0
            }
        }

        impl Debug for $type {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                Display::fmt(self, out)
            }
        }

        // SAFETY: cloning only counts a reference.
        unsafe impl Value for $type {
            const TYPE: Description = Description::new::<Self>(Kind::$type, $name);

            fn compare(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }

            fn hash_code(&self) -> u64 {
                self.hash_digits()
            }
        }
    };
}

number!(BigInt, num_bigint::BigInt, "bigint");
number!(BigRat, BigRational, "bigrat");

impl BigInt {
    /// A literal too large for an `int`.
    ///
    /// # Panics
    /// If it is not hexadecimal digits after an optional sign.
    pub fn from_hex(digits: &str) -> Self {
        num_bigint::BigInt::parse_bytes(digits.as_bytes(), 16).expect("hexadecimal digits").into()
    }

    /// `%`, with the sign of `self`.
    #[must_use]
    pub fn remainder(&self, other: &Self, site: Site) -> Self {
        (&*self.0 % other.as_divisor(site)).into()
    }

    pub(crate) fn read(digits: &str) -> Option<Self> {
        digits.parse::<num_bigint::BigInt>().ok().map(Self::from)
    }

    pub(crate) fn to_int(&self) -> Option<i64> {
        self.0.to_i64()
    }

    fn hash_digits(&self) -> u64 {
        hash(&self.0)
    }
}

impl From<i64> for BigInt {
    fn from(int: i64) -> Self {
        num_bigint::BigInt::from(int).into()
    }
}

impl Display for BigInt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, out)
    }
}

impl BigRat {
    /// Mochi's `num`.
    pub fn numerator(&self) -> BigInt {
        self.0.numer().clone().into()
    }

    /// Mochi's `denom`, which is positive.
    pub fn denominator(&self) -> BigInt {
        self.0.denom().clone().into()
    }

    pub(crate) fn to_float(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }

    pub(crate) fn from_float(finite: f64) -> Self {
        BigRational::from_float(finite).unwrap_or_default().into()
    }

    pub(crate) fn from_whole(whole: &BigInt) -> Self {
        BigRational::from_integer((*whole.0).clone()).into()
    }

    fn hash_digits(&self) -> u64 {
        mix(hash(self.0.numer()), hash(self.0.denom()))
    }
}

impl Display for BigRat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.0.numer(), self.0.denom())
    }
}

fn hash(number: &num_bigint::BigInt) -> u64 {
    number.iter_u64_digits().fold(number.is_negative().into(), mix)
}
