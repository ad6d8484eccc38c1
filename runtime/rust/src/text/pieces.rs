//! Splits a string a piece at a time, so that a loop over the pieces needs no list of them.

use super::{Str, SHORT_CAPACITY};
use crate::list::List;

/// See [`Str::pieces`].
pub struct Pieces {
    text: Str,
    separator: Str,
    /// Where the next piece starts. It is past the end once the last has been given.
    offset: usize,
}

impl Str {
    /// The pieces between separators. An empty separator splits between code points.
    #[inline]
    pub fn pieces(&self, separator: &Self) -> Pieces {
        Pieces { text: self.clone(), separator: separator.clone(), offset: 0 }
    }

    /// The list of its [`pieces`](Self::pieces).
    pub fn split_by(&self, separator: &Self) -> List<Self> {
        let &[byte] = separator.as_bytes() else { return self.pieces(separator).collect() };
        let mut rest = self.as_str();
        let mut found = List::with_capacity(count_byte(rest.as_bytes(), byte) + 1);
        while let Some(length) = find_byte(rest.as_bytes(), byte) {
            found = found.append(self.piece(&rest[..length]));
            rest = &rest[length + 1..];
        }
        found.append(self.piece(rest))
    }

    #[inline(always)]
    fn piece(&self, piece: &str) -> Self {
        match piece.as_bytes() {
            bytes if bytes.len() <= SHORT_CAPACITY => Self::short_copy(bytes),
            bytes if !self.is_wide() => Self::copy(bytes, 0),
            _ => piece.into(),
        }
    }
}

/// In runs short enough to be counted in a byte, which lets the processor compare many at once.
pub(crate) fn count_byte(bytes: &[u8], wanted: u8) -> usize {
    let in_run = |run: &[u8]| run.iter().fold(0, |count, &it| count + u8::from(it == wanted));
    bytes.chunks(192).map(|run| usize::from(in_run(run))).sum()
}

/// Eight at a time. Most pieces end before the library's own search would have begun.
#[inline]
pub(super) fn find_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut passed = 0;
    while let Some(&word) = bytes[passed..].first_chunk() {
        let others = u64::from_le_bytes(word) ^ (ONES * u64::from(wanted));
        // The lowest bit of this is in the first byte that is zero.
        let zeros = others.wrapping_sub(ONES) & !others & (ONES << 7);
        if zeros != 0 {
            return Some(passed + zeros.trailing_zeros() as usize / 8);
        }
        passed += 8;
    }
    Some(passed + bytes[passed..].iter().position(|&it| it == wanted)?)
}

impl Iterator for Pieces {
    type Item = Str;

    #[inline]
    fn next(&mut self) -> Option<Str> {
        let rest = self.text.as_str().get(self.offset..)?;
        let found = match self.separator.as_bytes() {
            [] => Some(rest.chars().next()?.len_utf8()),
            [byte] => find_byte(rest.as_bytes(), *byte),
            _ => rest.find(self.separator.as_str()),
        };
        let length = found.unwrap_or(rest.len());
        self.offset += length + self.separator.len();
        Some(self.text.piece(&rest[..length]))
    }
}
