//! `time` and `duration`. Both hold what 64 bits of nanoseconds can.

use core::cmp::Ordering;
use core::fmt::{self, Display};

use crate::any::{Description, Kind};
use crate::text::forms::Text;
use crate::value::Value;

/// A Mochi `time`: nanoseconds since 1970. It is written as RFC 3339, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i64);

/// A Mochi `duration`, in nanoseconds. It is written as `1h30m0.5s` or `250ms`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(pub i64);

macro_rules! nanoseconds {
    ($type:ident, $name:literal) => {
        // SAFETY: cloning copies bits.
        unsafe impl Value for $type {
            const TYPE: Description = Description::new::<Self>(Kind::$type, $name);

            fn compare(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }

            fn hash_code(&self) -> u64 {
                self.0 as u64
            }
        }

        impl Display for $type {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(&self.into_any().to_str())
            }
        }
    };
}

nanoseconds!(Time, "time");
nanoseconds!(Duration, "duration");
