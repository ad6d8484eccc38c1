//! The built-in functions on strings.

use alloc::string::String;
use alloc::vec::Vec;

use super::pieces::find_byte;
use super::{buffer, pack, Str, SHORT_CAPACITY, WIDE};
use crate::fault::{out_of_memory, Site};
use crate::list::List;
use crate::standard;

impl Str {
    /// The position at which `part` first occurs, or -1.
    #[inline]
    pub fn index_of(&self, part: &Self) -> i64 {
        match part.sole_byte() {
            Some(byte) if !self.is_wide() && self.len() < 64 => {
                find_byte(self.as_bytes(), byte).map_or(-1, |at| at as i64)
            }
            _ => self.index_of_any(&part.lent()),
        }
    }

    /// For [`index_by`](Self::index_by): where each byte first is in an ASCII text of under 128.
    pub const fn positions(text: &str) -> [i8; 128] {
        let (mut positions, mut position) = ([-1; 128], text.len());
        while position > 0 {
            position -= 1;
            positions[text.as_bytes()[position] as usize] = position as i8;
        }
        positions
    }

    /// As [`index_of`](Self::index_of), in a literal whose [`positions`](Self::positions) are known.
    #[inline(always)]
    pub fn index_by(&self, positions: &[i8; 128], part: &Self) -> i64 {
        match part.sole_byte() {
            Some(byte) => positions[usize::from(byte & 0x7f)].into(),
            None => self.index_of_any(&part.lent()),
        }
    }

    fn index_of_any(&self, part: &Self) -> i64 {
        let found = match part.as_bytes() {
            [byte] if self.len() < 64 => find_byte(self.as_bytes(), *byte),
            [byte] => self.as_str().find(char::from(*byte)),
            _ => self.as_str().find(part.as_str()),
        };
        match found {
            None => -1,
            Some(offset) if self.is_wide() => self.count_before(offset) as i64,
            Some(offset) => offset as i64,
        }
    }

    /// In upper case, code point by code point.
    #[must_use]
    pub fn upper(&self) -> Self {
        self.map_case(u8::to_ascii_uppercase, standard::rule_upper)
    }

    /// In lower case, code point by code point.
    #[must_use]
    pub fn lower(&self) -> Self {
        self.map_case(u8::to_ascii_lowercase, standard::rule_lower)
    }

    fn map_case(&self, ascii: impl Fn(&u8) -> u8, wide: fn(i64, Site) -> i64) -> Self {
        let mapped = |it: char| match u8::try_from(it) {
            Ok(byte @ ..0x80) => char::from(ascii(&byte)),
            _ => char::from_u32(wide(i64::from(u32::from(it)), Site::CALLER) as u32).unwrap_or(it),
        };
        match self.as_bytes() {
            [byte] => Self::of_byte(ascii(byte)),
            bytes if !self.is_wide() => Self::copy(&Vec::from_iter(bytes.iter().map(ascii)), 0),
            _ => self.chars().map(mapped).collect::<String>().into(),
        }
    }

    /// Without white space at either end.
    #[must_use]
    pub fn trimmed(&self) -> Self {
        let is_solid = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        if is_solid(self.as_bytes().first()) && is_solid(self.as_bytes().last()) {
            return self.clone();
        }
        let rest = self.trim_start();
        let start = self.len() - rest.len();
        self.part(start, start + rest.trim_end().len())
    }

    /// `count` times over.
    #[must_use]
    pub fn repeated(&self, count: i64) -> Self {
        let count = usize::try_from(count.max(0)).unwrap_or(usize::MAX);
        if self.len().saturating_mul(count) > buffer::MAX_LENGTH {
            out_of_memory();
        }
        match self.as_bytes() {
            [byte] if count <= SHORT_CAPACITY => Self::copy(&[*byte; SHORT_CAPACITY][..count], 0),
            _ => self.repeat(count).into(),
        }
    }

    /// The code points, last first.
    #[must_use]
    pub fn reverse(&self) -> Self {
        self.chars().rev().collect::<String>().into()
    }

    /// The bytes of the text.
    pub fn utf8(&self) -> List<i64> {
        self.bytes().map(i64::from).collect()
    }

    /// What is not UTF-8 becomes U+FFFD.
    pub fn from_utf8(bytes: &List<i64>) -> Self {
        let narrow: Vec<u8> = bytes.iter().map(|byte| byte as u8).collect();
        Self::from(&*String::from_utf8_lossy(&narrow))
    }

    /// What is no character is left out.
    pub fn from_code_points(points: &List<i64>) -> Self {
        points.iter().filter_map(|point| char::from_u32(point as u32)).collect::<String>().into()
    }

    /// Each code point as a string.
    #[inline]
    pub fn code_points(&self) -> impl Iterator<Item = Self> + '_ {
        let mut rest = self.as_bytes();
        core::iter::from_fn(move || {
            let (&first, others) = rest.split_first()?;
            if first.is_ascii() {
                rest = others;
                return Some(Self::of_byte(first));
            }
            let point;
            (point, rest) = rest.split_at(first.leading_ones() as usize);
            Some(Self::short(u128::from(pack(point) as u32), point.len(), WIDE))
        })
    }
}

impl List<Str> {
    /// The strings, with `separator` between them.
    pub fn join(&self, separator: &Str) -> Str {
        let lengths = self.iter().map(|part| part.len() + separator.len());
        let total = lengths.fold(0, usize::saturating_add).saturating_sub(separator.len());
        let mut parts = self.iter();
        let first = parts.next().unwrap_or_default();
        if total > buffer::MAX_LENGTH {
            out_of_memory();
        }
        if total > first.len().max(SHORT_CAPACITY) {
            let buffer = buffer::Buffer::new(first.as_bytes(), &[], total - first.len());
            let (mut end, mut is_wide) = (first.len(), first.is_wide() || separator.is_wide());
            for part in parts {
                for piece in [separator, &part] {
                    buffer.extend(end, piece.as_bytes());
                    end += piece.len();
                }
                is_wide |= part.is_wide();
            }
            return Str::long(buffer, 0, end, if is_wide { WIDE } else { 0 });
        }
        parts.fold(first, |joined, part| joined.concat(separator).concat(&part))
    }
}
