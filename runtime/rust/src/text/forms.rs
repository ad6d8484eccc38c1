//! The two text forms of a value: that of `print` and that of `str`.

use super::Str;
use crate::any::Any;
use crate::fault::Site;
use crate::standard;

/// A value that `print` and `str` take. Any other is boxed first.
pub trait Text {
    /// Mochi's `str`.
    fn to_str(&self) -> Str;

    /// What `print` writes.
    fn printed(&self) -> Str {
        self.to_str()
    }
}

impl Text for Str {
    #[inline]
    fn to_str(&self) -> Str {
        self.clone()
    }
}

impl Text for bool {
    fn to_str(&self) -> Str {
        Str::from(if *self { "true" } else { "false" })
    }
}

impl Text for i64 {
    fn to_str(&self) -> Str {
        // In a register: bytes that were stored one by one are slow to load as a word.
        if let Ok(mut rest @ ..100_000_000) = u32::try_from(*self) {
            let (mut packed, mut length) = (0, 0);
            loop {
                packed = packed << 8 | u64::from(b'0' + (rest % 10) as u8);
                (rest, length) = (rest / 10, length + 1);
                if rest == 0 {
                    return Str::short(packed.into(), length, 0);
                }
            }
        }
        let mut digits = [b'-'; 20];
        let (mut rest, mut start) = (self.unsigned_abs(), digits.len());
        loop {
            start -= 1;
            digits[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
            if rest == 0 {
                return Str::copy(&digits[start - usize::from(*self < 0)..], 0);
            }
        }
    }
}

impl Text for f64 {
    fn to_str(&self) -> Str {
        standard::rule_float_str(*self, Site::CALLER)
    }
}

impl Text for Any {
    fn to_str(&self) -> Str {
        match self {
            Self::Str(text) => text.clone(),
            _ => standard::rule_str(self, Site::CALLER),
        }
    }

    fn printed(&self) -> Str {
        standard::rule_printed(self, Site::CALLER)
    }
}
