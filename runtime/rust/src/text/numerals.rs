//! Reading and writing the digits of numbers.

use super::Str;
use crate::any::Any;
use crate::fault::{fault, Site};

impl Str {
    /// The int that this spells in a base from 2 to 36, with any sign and white space.
    pub fn parse_int(&self, base: i64, site: Site) -> i64 {
        if !(2..=36).contains(&base) {
            fault!(CAST, "the base must be from 2 to 36, not {base}").raise(site);
        }
        let number = i64::from_str_radix(self.trim(), base as u32);
        number.unwrap_or_else(|_| Any::Str(self.clone()).refuse::<i64>(site))
    }

    pub(crate) fn read_int(&self, base: i64) -> Option<i64> {
        i64::from_str_radix(self, base as u32).ok()
    }

    pub(crate) fn read_float(&self) -> f64 {
        self.parse().unwrap_or(f64::NAN)
    }

    pub(crate) fn digits(float: f64) -> Self {
        alloc::format!("{float:e}").into()
    }
}
