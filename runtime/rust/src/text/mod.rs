//! Strings: two words, which hold a short text itself and point to a long one.

mod buffer;
mod code_points;
pub(crate) mod forms;
mod numerals;
mod operations;
mod pieces;

use alloc::string::String;
use core::cmp::Ordering;
use core::fmt;
use core::num::NonZeroUsize;
use core::ops::Deref;
use core::{ptr, slice, str};

use self::buffer::Buffer;
pub use self::operations::CodePoints;
pub use self::pieces::Pieces;
use crate::any::{Any, Description, Kind};
use crate::fault::Site;
use crate::value::Value;
use crate::{hash, index};

#[cfg(target_endian = "big")]
compile_error!("the layout of short strings is written for little-endian machines");

const WORD: u32 = usize::BITS;
const SHORT_CAPACITY: usize = size_of::<Str>() - 1;
/// The top three bits of `tail` give the form.
const FORM_SHIFT: u32 = WORD - 3;
const LITERAL: usize = 0b001 << FORM_SHIFT;
const BUFFER: usize = 0b010 << FORM_SHIFT;
const SHORT: usize = 0b100 << FORM_SHIFT;
/// Beside `BUFFER` or `SHORT`: some code point takes more than one byte. A `LITERAL` has none.
const WIDE: usize = 0b001 << FORM_SHIFT;
const SHORT_LENGTH_SHIFT: u32 = WORD - 8;

/// A Mochi `string`: immutable, cheap to clone, and indexed by code point in constant time.
///
/// ```
/// use mochi_runtime::{text, Site, Str};
///
/// let word = text!("na").concat(&Str::from("ïve"));
/// assert_eq!((word.length(), word.len()), (5, 6));
/// assert_eq!(word.get(2, Site::UNKNOWN), "ï");
/// ```
#[repr(C)]
pub struct Str {
    // A text that fits is always short, and padded with zeros, so equal ones have equal words.
    head: *const u8,
    tail: NonZeroUsize,
}

/// A [`Str`] made at compile time, from a literal that is ASCII or has at most seven bytes.
///
/// `text!(&"...")` is a `&'static Str`, which spares the caller a drop.
#[macro_export]
macro_rules! text {
    (&$text:literal) => {
        const { &$crate::Str::literal($text) }
    };
    ($text:literal) => {
        const { $crate::Str::literal($text) }
    };
}

impl Str {
    /// The empty string.
    #[inline]
    pub const fn new() -> Self {
        Self::short(0, 0, 0)
    }

    /// See [`text!`](crate::text!).
    pub const fn literal(text: &'static str) -> Self {
        let bytes = text.as_bytes();
        if bytes.len() > SHORT_CAPACITY {
            assert!(text.is_ascii(), "a long literal must be ASCII");
            return Self::assemble(text.as_ptr(), LITERAL | bytes.len());
        }
        let (mut packed, mut position) = (0, 0);
        while position < bytes.len() {
            packed |= (bytes[position] as u128) << (8 * position);
            position += 1;
        }
        Self::short(packed, bytes.len(), if text.is_ascii() { 0 } else { WIDE })
    }

    #[inline(always)]
    const fn assemble(head: *const u8, tail: usize) -> Self {
        // SAFETY: every form sets a bit.
        Self { head, tail: unsafe { NonZeroUsize::new_unchecked(tail) } }
    }

    #[inline(always)]
    const fn short(packed: u128, length: usize, wide: usize) -> Self {
        let tail = (packed >> WORD) as usize | length << SHORT_LENGTH_SHIFT | SHORT | wide;
        Self::assemble(ptr::without_provenance(packed as usize), tail)
    }

    #[inline(always)]
    fn of_byte(byte: u8) -> Self {
        Self::short(u128::from(byte), 1, 0)
    }

    /// `bytes` are UTF-8, and `wide` says whether they are more than ASCII.
    #[inline]
    fn copy(bytes: &[u8], wide: usize) -> Self {
        if bytes.len() <= SHORT_CAPACITY {
            return Self::short(pack(bytes), bytes.len(), wide);
        }
        Self::assemble(Buffer::new(bytes, &[], 0).0, BUFFER | wide | bytes.len())
    }

    #[inline(always)]
    fn is_short(&self) -> bool {
        self.tail.get() & SHORT != 0
    }

    #[inline(always)]
    fn buffer(&self) -> Option<Buffer> {
        if self.tail.get() & BUFFER != 0 {
            Some(Buffer(self.head.cast_mut()))
        } else {
            None
        }
    }

    #[inline(always)]
    fn is_wide(&self) -> bool {
        self.tail.get() & WIDE != 0 && self.tail.get() & (SHORT | BUFFER) != 0
    }

    #[inline(always)]
    fn byte_length(&self) -> usize {
        if self.is_short() {
            self.tail.get() >> SHORT_LENGTH_SHIFT & 0xF
        } else {
            self.tail.get() & (usize::MAX >> 3)
        }
    }

    /// The bytes of a short string, the first lowest.
    #[inline(always)]
    fn packed(&self) -> u128 {
        self.head.addr() as u128 | ((self.tail.get() & (usize::MAX >> 8)) as u128) << WORD
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        let start = if self.is_short() { ptr::from_ref(self).cast() } else { self.head };
        // SAFETY: every form holds this many bytes of UTF-8, which never change.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(start, self.byte_length())) }
    }

    /// Mochi's `len`: the number of code points.
    #[inline]
    pub fn length(&self) -> i64 {
        (if self.is_wide() { self.count_code_points() } else { self.byte_length() }) as i64
    }

    /// One comparison, with a bound that a loop need work out only once.
    #[inline(always)]
    fn ascii_at(&self, index: i64) -> Option<u8> {
        let ascii = &self.as_bytes()[..if self.is_wide() { 0 } else { self.byte_length() }];
        ((index as u64) < ascii.len() as u64).then(|| ascii[index as usize])
    }

    /// `string[index]`. A negative index counts from the end, and one out of range panics.
    #[inline]
    pub fn get(&self, index: i64, site: Site) -> Self {
        if let Some(byte) = self.ascii_at(index) {
            return Self::of_byte(byte);
        }
        // Put together here, where the optimiser sees that it is short and needs no drop.
        let bytes = self.encoded_at(index, site);
        match (bytes as u8).leading_ones() {
            0 => Self::of_byte(bytes as u8),
            length => Self::short(bytes.into(), length as usize, WIDE),
        }
    }

    /// `string[index:index + 1]`.
    #[inline]
    #[must_use]
    pub fn character(&self, index: i64) -> Self {
        if let Some(byte) = self.ascii_at(index) {
            return Self::of_byte(byte);
        }
        crate::unusual();
        let length = self.length();
        if (0..length).contains(&index) || (-length..-1).contains(&index) {
            self.get(index, Site::UNKNOWN)
        } else {
            Self::new()
        }
    }

    /// `string[start:end]`. Negative bounds count from the end, and both are clamped.
    #[inline]
    #[must_use]
    pub fn slice(&self, start: i64, end: i64) -> Self {
        if self.is_wide() {
            return self.slice_wide(start, end);
        }
        let (start, end) = index::range(start, end, self.byte_length() as i64);
        match self.as_str().as_bytes()[start..end] {
            [byte] => Self::of_byte(byte),
            ref bytes => Self::copy(bytes, 0),
        }
    }

    /// `self + other`. Building a string from its end costs only the length of what is added.
    #[inline]
    #[must_use]
    pub fn concat(self, other: &Self) -> Self {
        if let (Some(buffer), true) = (self.buffer(), other.tail == Self::of_byte(0).tail) {
            let length = self.tail.get() & (usize::MAX >> 3);
            // SAFETY: this string owns the buffer, and passes that on to the result.
            if unsafe { buffer.extend(length, &[other.head.addr() as u8]) } {
                let this = core::mem::ManuallyDrop::new(self);
                return Self::assemble(this.head, this.tail.get() + 1);
            }
        }
        self.concat_any(other)
    }

    #[inline]
    fn concat_any(self, other: &Self) -> Self {
        let (length, added) = (self.byte_length(), other.byte_length());
        let wide = if self.is_wide() || other.is_wide() { WIDE } else { 0 };
        if length + added <= SHORT_CAPACITY {
            let packed = self.packed() | other.packed() << (8 * length);
            return Self::short(packed, length + added, wide);
        }
        // SAFETY: this string owns the buffer, and passes that on to the result.
        if self.buffer().is_some_and(|buffer| unsafe { buffer.extend(length, other.as_bytes()) }) {
            let head = core::mem::ManuallyDrop::new(self).head;
            return Self::assemble(head, BUFFER | wide | (length + added));
        }
        self.concat_elsewhere(other.as_bytes(), wide)
    }

    #[inline(never)]
    fn concat_elsewhere(self, tail: &[u8], wide: usize) -> Self {
        let this = core::mem::ManuallyDrop::new(self);
        let buffer = match this.buffer() {
            // SAFETY: this string owns the buffer, and is not dropped.
            Some(buffer) => unsafe { buffer.grow(this.byte_length(), tail) },
            None => Buffer::new(this.as_bytes(), tail, 0),
        };
        Self::assemble(buffer.0, BUFFER | wide | (this.byte_length() + tail.len()))
    }

    fn count_code_points(&self) -> usize {
        self.count_before(self.byte_length())
    }

    /// The number of code points before a byte of a wide string.
    fn count_before(&self, offset: usize) -> usize {
        match self.buffer() {
            // SAFETY: this string owns the buffer.
            Some(buffer) => unsafe { buffer.consult(self, |all| all.count(&self[..offset])) },
            None => self[..offset].chars().count(),
        }
    }

    /// The byte at which a code point of a wide string starts.
    fn offset(&self, position: usize) -> usize {
        match self.buffer() {
            // SAFETY: this string owns the buffer.
            Some(buffer) => unsafe { buffer.consult(self, |all| all.offset(self, position)) },
            None => code_points::scan(self, position),
        }
    }

    /// The UTF-8 of a code point, the first byte lowest.
    #[cold]
    fn encoded_at(&self, index: i64, site: Site) -> u32 {
        let position = index::position(index, self.length(), site);
        let rest = &self[if self.is_wide() { self.offset(position) } else { position }..];
        pack(&rest.as_bytes()[..code_points::scan(rest, 1)]) as u32
    }

    fn slice_wide(&self, start: i64, end: i64) -> Self {
        let (start, end) = index::range(start, end, self.length());
        Self::from(&self[self.offset(start)..self.offset(end)])
    }
}

/// Up to sixteen bytes as a number, by two overlapping loads.
#[inline]
fn pack(bytes: &[u8]) -> u128 {
    fn ends<const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> u64) -> Option<u128> {
        let (first, last) = (read(*bytes.first_chunk()?), read(*bytes.last_chunk()?));
        Some(u128::from(first) | u128::from(last) << (8 * (bytes.len() - N)))
    }
    ends(bytes, u64::from_le_bytes)
        .or_else(|| ends(bytes, |chunk| u32::from_le_bytes(chunk).into()))
        .or_else(|| ends(bytes, |chunk| u16::from_le_bytes(chunk).into()))
        .unwrap_or_else(|| bytes.first().map_or(0, |&byte| byte.into()))
}

impl Clone for Str {
    #[inline]
    fn clone(&self) -> Self {
        if let Some(buffer) = self.buffer() {
            // SAFETY: this string owns the buffer.
            unsafe { buffer.retain() };
        }
        Self { head: self.head, tail: self.tail }
    }
}

impl Drop for Str {
    #[inline]
    fn drop(&mut self) {
        if let Some(buffer) = self.buffer() {
            // SAFETY: this string owns the buffer, and is not used again.
            unsafe { buffer.release() };
        }
    }
}

impl Default for Str {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Str {
    fn from(text: &str) -> Self {
        Self::copy(text.as_bytes(), if text.is_ascii() { 0 } else { WIDE })
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl From<Str> for String {
    fn from(text: Str) -> Self {
        text.as_str().into()
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if self.is_short() || other.is_short() {
            return self.head.addr() == other.head.addr() && self.tail == other.tail;
        }
        self.as_str() == other.as_str()
    }
}

impl PartialEq<&str> for Str {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Eq for Str {}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_short() && other.is_short() {
            let rank = |text: &Self| text.packed().swap_bytes() | text.byte_length() as u128;
            return rank(self).cmp(&rank(other));
        }
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Str {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

// SAFETY: cloning at most counts a reference.
unsafe impl Value for Str {
    const TYPE: Description = Description::new::<Self>(Kind::String, "string");

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        if self.is_short() {
            return hash::mix(0, self.head.addr() as u64) ^ self.tail.get() as u64;
        }
        hash::of_bytes(self.as_bytes())
    }

    #[inline]
    fn into_any(self) -> Any {
        Any::Str(self)
    }

    #[inline]
    fn downcast(value: &Any) -> Option<Self> {
        match value {
            Any::Str(text) => Some(text.clone()),
            _ => None,
        }
    }

    fn order(positions: &mut [usize], keys: &[Self], descending: bool) {
        crate::list::sort::by(positions, descending, &|a, b| keys[a].cmp(&keys[b]));
    }
}
