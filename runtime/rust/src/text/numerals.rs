//! Reading and writing the digits of numbers.

use alloc::format;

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

    #[doc(hidden)]
    pub fn read_int(&self, base: i64) -> Option<i64> {
        i64::from_str_radix(self, base as u32).ok()
    }

    #[doc(hidden)]
    pub fn read_float(&self) -> f64 {
        self.parse().unwrap_or(f64::NAN)
    }

    #[doc(hidden)]
    pub fn fixed(float: f64, places: i64) -> Self {
        format!("{float:.*}", places as usize).into()
    }

    pub(crate) fn digits(float: f64) -> Self {
        let shortest = format!("{float:e}");
        // Of two that are equally near, this takes the greater, and other platforms the even one.
        let places = shortest.find('e').unwrap_or_default().saturating_sub(2);
        let even = (places >= 15).then(|| format!("{float:.places$e}"));
        even.filter(|it| it.parse() == Ok(float)).unwrap_or(shortest).into()
    }
}
