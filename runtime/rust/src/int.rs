//! The operations on `int` that can panic.

use crate::any::Any;
use crate::fault::{fault, Site};

#[cold]
#[inline(never)]
pub(crate) fn division_by_zero(site: Site) -> ! {
    fault!(DIVISION, "division by zero").raise(site)
}

/// `left / right`, truncated toward zero.
#[inline]
pub fn divide(left: i64, right: i64, site: Site) -> i64 {
    if right == 0 {
        division_by_zero(site);
    }
    left.wrapping_div(right)
}

/// `left % right`, with the sign of `left`.
#[inline]
pub fn remainder(left: i64, right: i64, site: Site) -> i64 {
    if right == 0 {
        division_by_zero(site);
    }
    left.wrapping_rem(right)
}

/// The end of a range whose last number is `last`.
#[inline]
pub fn successor(last: i64) -> i64 {
    last.saturating_add(1)
}

/// The result of a `checked_` method, for `strict_int`.
#[inline]
pub fn strict(result: Option<i64>, site: Site) -> i64 {
    #[cold]
    #[inline(never)]
    fn overflow(site: Site) -> ! {
        fault!(OVERFLOW, "integer overflow").raise(site)
    }
    result.unwrap_or_else(|| overflow(site))
}

/// [`divide`], for `strict_int`.
#[inline]
pub fn strict_divide(left: i64, right: i64, site: Site) -> i64 {
    if right == 0 {
        division_by_zero(site);
    }
    strict(left.checked_div(right), site)
}

/// `float as int`: toward zero, and a panic if it does not fit.
#[inline]
pub fn truncate(float: f64, site: Site) -> i64 {
    const LIMIT: f64 = -(i64::MIN as f64);
    if !(-LIMIT..LIMIT).contains(&float) {
        Any::Float(float).refuse::<i64>(site);
    }
    float as i64
}
