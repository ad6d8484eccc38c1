//! Parts of strings, in amortised constant time.
//!
//! A part shares its string's buffer only if it covers a quarter of it, so that it cannot keep much
//! more than itself alive. A smaller one is copied. The buffer remembers its latest long copies, so
//! that a loop that takes nearly the same part again and again copies it only now and then.

use super::buffer::Buffer;
use super::{pack, Str, LITERAL, MAX_START, SHORT_CAPACITY, WIDE};
use crate::index;

/// To copy fewer bytes than this costs little more than to remember them.
const LEAST_EXCERPT: usize = 256;

/// A copy of a part of a buffer, and where that part starts.
#[derive(Default)]
pub struct Excerpt {
    start: usize,
    text: Str,
}

impl Str {
    /// `string[start:end]`. Negative bounds count from the end, and both are clamped.
    #[inline]
    #[must_use]
    pub fn slice(&self, start: i64, end: i64) -> Self {
        if self.is_wide() {
            return self.slice_wide(start, end);
        }
        let (start, end) = index::range(start, end, self.byte_length() as i64);
        match self.as_bytes()[start..end] {
            [byte] => Self::of_byte(byte),
            ref bytes if bytes.len() <= SHORT_CAPACITY => Self::short(pack(bytes), bytes.len(), 0),
            ref bytes => self.long_part(start, bytes.len(), 0),
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn unit_at(&self, offset: i64) -> i64 {
        let offset = usize::try_from(offset).unwrap_or(usize::MAX);
        self.as_bytes().get(offset).map_or(-1, |&byte| byte.into())
    }

    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn units(&self, start: i64, end: i64) -> Self {
        match &self.as_bytes()[start as usize..end as usize] {
            bytes if bytes.len() <= SHORT_CAPACITY => Self::short_copy(bytes),
            _ => self.part(start as usize, end as usize),
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn after(&self, start: i64, part: &Self) -> i64 {
        let offset = usize::try_from(start).unwrap_or(usize::MAX);
        let rest = self.as_bytes().get(offset..).unwrap_or_default();
        let is_there = match rest.first_chunk() {
            Some(&ahead) if part.is_short() => {
                let differences = u128::from_le_bytes(ahead) ^ part.packed();
                differences.trailing_zeros() as usize >= 8 * part.len()
            }
            _ => rest.starts_with(part.as_bytes()),
        };
        if is_there {
            start + part.len() as i64
        } else {
            -1
        }
    }

    fn slice_wide(&self, start: i64, end: i64) -> Self {
        // An offset stops at the end by itself, so only a negative bound needs the length.
        let length = if start < 0 || end < 0 { self.length() } else { self.len() as i64 };
        let (start, end) = index::range(start, end, length);
        self.part(self.offset(start), self.offset(end))
    }

    /// Between two bytes at which code points start.
    pub(super) fn part(&self, start: usize, end: usize) -> Self {
        if end - start <= SHORT_CAPACITY {
            return Self::from(&self[start..end]);
        }
        self.long_part(start, end - start, if self.is_wide() { WIDE } else { 0 })
    }

    fn long_part(&self, offset: usize, length: usize, wide: u64) -> Self {
        let Some(buffer) = self.buffer() else {
            return Self::assemble(self.head.wrapping_add(offset), 0, LITERAL | length as u64);
        };
        let start = self.start() + offset;
        share(buffer, start, length, wide).unwrap_or_else(|| match length {
            ..LEAST_EXCERPT => Self::from(&self[offset..offset + length]),
            _ => from_excerpt(buffer, start, length, wide),
        })
    }
}

fn share(buffer: Buffer<'_>, start: usize, length: usize, wide: u64) -> Option<Str> {
    (length >= buffer.capacity() / 4 && start <= MAX_START).then(|| {
        buffer.retain();
        Str::long(buffer, start, length, wide)
    })
}

fn from_excerpt(buffer: Buffer<'_>, start: usize, length: usize, wide: u64) -> Str {
    let (whole, end) = (buffer.text(), start + length);
    // One for each half, since a loop may look at both ends.
    let excerpt = &mut buffer.notes().excerpts[usize::from(start > whole.len() - end)];
    let take = |excerpt: &Excerpt| {
        let offset = start.checked_sub(excerpt.start)?;
        share(
            excerpt.text.buffer().filter(|_| offset + length <= excerpt.text.len())?,
            offset,
            length,
            wide,
        )
    };
    if let Some(part) = take(excerpt) {
        return part;
    }
    // Where this part overlaps the last, the next is likely to be near it too.
    let is_sliding = start < excerpt.start + excerpt.text.len() && excerpt.start < end;
    let margin = if is_sliding { length.min(MAX_START / 2) } else { 0 };
    let is_boundary = |&offset: &usize| whole.is_char_boundary(offset);
    let from = (start.saturating_sub(margin)..start).find(is_boundary).unwrap_or(start);
    let to = (end..whole.len().min(end + margin) + 1).rfind(is_boundary).unwrap_or(end);
    *excerpt = Excerpt { start: from, text: whole[from..to].into() };
    take(excerpt).expect("the part is a third of its excerpt")
}
