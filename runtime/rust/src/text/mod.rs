//! Strings: two words, which hold a short text itself and point to a long one.

mod buffer;
mod code_points;
pub(crate) mod forms;
mod numerals;
mod operations;
mod pieces;
mod slices;

use alloc::string::String;
use core::cmp::Ordering;
use core::fmt;
use core::mem::ManuallyDrop;
use core::num::NonZeroU64;
use core::ops::Deref;
use core::{ptr, slice, str};

use self::buffer::Buffer;
#[cfg(feature = "std")]
pub(crate) use self::pieces::count_byte;
pub use self::pieces::Pieces;
use crate::any::{Any, Description, Kind};
use crate::fault::Site;
use crate::value::Value;
use crate::{hash, index};

#[cfg(target_endian = "big")]
compile_error!("the layout of short strings is written for little-endian machines");

const SHORT_CAPACITY: usize = 15;
/// The top three bits of `tail` give the form.
const LITERAL: u64 = 0b001 << 61;
const BUFFER: u64 = 0b010 << 61;
const SHORT: u64 = 0b100 << 61;
/// Beside `BUFFER` or `SHORT`: a code point may take more than one byte. In a `LITERAL` none does.
const WIDE: u64 = 0b001 << 61;
const SHORT_LENGTH_SHIFT: u32 = 56;
/// A long string has its length in the low half of `tail`, and then its start in its buffer.
const START_SHIFT: u32 = 32;
const MAX_START: usize = (1 << 29) - 1;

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
    /// The bytes of a short text that a narrow pointer has no room for.
    #[cfg(target_pointer_width = "32")]
    middle: u32,
    tail: NonZeroU64,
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
            return Self::assemble(text.as_ptr(), 0, LITERAL | bytes.len() as u64);
        }
        let (mut packed, mut position) = (0, 0);
        while position < bytes.len() {
            packed |= (bytes[position] as u128) << (8 * position);
            position += 1;
        }
        Self::short(packed, bytes.len(), if text.is_ascii() { 0 } else { WIDE })
    }

    #[inline(always)]
    const fn assemble(head: *const u8, _middle: u32, tail: u64) -> Self {
        Self {
            head,
            #[cfg(target_pointer_width = "32")]
            middle: _middle,
            tail: NonZeroU64::new(tail).expect("every form sets a bit"),
        }
    }

    #[inline(always)]
    const fn short(packed: u128, length: usize, wide: u64) -> Self {
        let tail = (packed >> 64) as u64 | (length as u64) << SHORT_LENGTH_SHIFT | SHORT | wide;
        Self::assemble(ptr::without_provenance(packed as usize), (packed >> 32) as u32, tail)
    }

    /// It takes over one of the buffer's counts.
    #[inline(always)]
    fn long(buffer: Buffer<'_>, start: usize, length: usize, wide: u64) -> Self {
        let place = (start as u64) << START_SHIFT | length as u64;
        Self::assemble(buffer.address().wrapping_add(start), 0, BUFFER | wide | place)
    }

    #[inline(always)]
    fn of_byte(byte: u8) -> Self {
        Self::short(u128::from(byte), 1, 0)
    }

    /// From the UTF-8 of a code point, the first byte lowest. A rare path gives that, and not a
    /// string, so that the optimiser sees that the result is short and needs no drop.
    #[inline(always)]
    fn of_encoded(bytes: u32) -> Self {
        match (bytes as u8).leading_ones() {
            0 => Self::of_byte(bytes as u8),
            length => Self::short(bytes.into(), length as usize, WIDE),
        }
    }

    /// Its byte, if it is one ASCII character.
    #[inline(always)]
    fn sole_byte(&self) -> Option<u8> {
        (self.tail == Self::of_byte(0).tail).then_some(self.head.addr() as u8)
    }

    /// `bytes` are UTF-8, and fit.
    #[inline(always)]
    fn short_copy(bytes: &[u8]) -> Self {
        let packed = pack(bytes);
        let is_ascii = packed & u128::from_le_bytes([0x80; 16]) == 0;
        Self::short(packed, bytes.len(), if is_ascii { 0 } else { WIDE })
    }

    /// `bytes` are UTF-8, and `wide` says whether they are more than ASCII.
    #[inline]
    fn copy(bytes: &[u8], wide: u64) -> Self {
        if bytes.len() <= SHORT_CAPACITY {
            return Self::short(pack(bytes), bytes.len(), wide);
        }
        Self::long(Buffer::new(bytes, &[], 0), 0, bytes.len(), wide)
    }

    #[inline(always)]
    fn is_short(&self) -> bool {
        self.tail.get() & SHORT != 0
    }

    #[inline(always)]
    fn buffer(&self) -> Option<Buffer<'_>> {
        // SAFETY: a string of this form owns the buffer.
        (self.tail.get() & BUFFER != 0)
            .then(|| unsafe { Buffer::at(self.head.wrapping_sub(self.start())) })
    }

    #[inline(always)]
    fn is_wide(&self) -> bool {
        self.tail.get() & WIDE != 0 && self.tail.get() & (SHORT | BUFFER) != 0
    }

    #[inline(always)]
    fn byte_length(&self) -> usize {
        if self.is_short() {
            (self.tail.get() >> SHORT_LENGTH_SHIFT) as usize & 0xF
        } else {
            self.tail.get() as u32 as usize
        }
    }

    /// Where a long string starts in its buffer.
    #[inline(always)]
    fn start(&self) -> usize {
        (self.tail.get() >> START_SHIFT) as usize & MAX_START
    }

    /// Where a long string ends in its buffer.
    #[inline(always)]
    fn end(&self) -> usize {
        self.start() + self.tail.get() as u32 as usize
    }

    /// The first eight bytes of a short string.
    #[inline(always)]
    fn first_word(&self) -> u64 {
        let word = self.head.addr() as u64;
        #[cfg(target_pointer_width = "32")]
        let word = word | u64::from(self.middle) << 32;
        word
    }

    /// The bytes of a short string, the first lowest.
    #[inline(always)]
    fn packed(&self) -> u128 {
        u128::from(self.first_word()) | u128::from(self.tail.get() & (u64::MAX >> 8)) << 64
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
        Self::of_encoded(self.encoded_at(index, site))
    }

    /// The code point at an index that is in range.
    #[inline]
    pub fn code_at(&self, index: i64) -> i64 {
        match self.ascii_at(index) {
            Some(byte) => byte.into(),
            None => self.get(index, Site::UNKNOWN).chars().next().map_or(0, |it| it as i64),
        }
    }

    /// `string[index:index + 1]`.
    #[inline]
    #[must_use]
    pub fn character(&self, index: i64) -> Self {
        if let Some(byte) = self.ascii_at(index) {
            return Self::of_byte(byte);
        }
        self.encoded_if_any(index).map_or(Self::new(), Self::of_encoded)
    }

    #[cold]
    fn encoded_if_any(&self, index: i64) -> Option<u32> {
        self.wide_at(index).or_else(|| {
            (index < -1 && index >= -self.length())
                .then(|| self.encoded_from_end(index, Site::UNKNOWN))
        })
    }

    /// `self + other`. Building a string from its end costs only the length of what is added.
    #[inline(always)]
    #[must_use]
    pub fn concat(self, other: &Self) -> Self {
        // The commonest case is short enough to be in line: one byte, and a start of zero.
        let is_plain = self.tail.get() & (BUFFER | (MAX_START as u64) << START_SHIFT) == BUFFER;
        let end = self.tail.get() as u32 as usize;
        // SAFETY: this string owns the buffer, and starts where it does.
        let extend = |byte| unsafe { Buffer::at(self.head) }.extend(end, &[byte]);
        if is_plain && other.sole_byte().is_some_and(extend) {
            return self.lengthened(1, 0);
        }
        self.concat_any(&other.lent())
    }

    /// A copy for a function that is out of line, so that the original can stay in registers.
    #[inline(always)]
    fn lent(&self) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self { ..*self })
    }

    #[inline]
    fn concat_any(self, other: &Self) -> Self {
        let (length, added) = (self.byte_length(), other.byte_length());
        let wide = if self.is_wide() || other.is_wide() { WIDE } else { 0 };
        if length + added <= SHORT_CAPACITY {
            let packed = self.packed() | other.packed() << (8 * length);
            return Self::short(packed, length + added, wide);
        }
        let extend = |buffer: Buffer<'_>| {
            other.is_short()
                && buffer.extend_by_start_of(self.end(), &other.packed().to_le_bytes(), added)
                || buffer.extend(self.end(), other.as_bytes())
        };
        if self.buffer().is_some_and(extend) {
            return self.lengthened(added, wide);
        }
        self.concat_elsewhere(other.as_bytes(), wide)
    }

    /// `self + more`, with room for a text that is expected to reach `size` bytes.
    #[cfg(feature = "std")]
    pub(crate) fn on_the_way_to(self, size: usize, more: &str) -> Self {
        let wide = if self.is_wide() || !more.is_ascii() { WIDE } else { 0 };
        if self.is_empty() && more.len() > SHORT_CAPACITY {
            let spare = size.min(buffer::MAX_LENGTH).saturating_sub(more.len());
            return Self::long(Buffer::new(more.as_bytes(), &[], spare), 0, more.len(), wide);
        }
        if self.buffer().is_some_and(|buffer| buffer.extend(self.end(), more.as_bytes())) {
            return self.lengthened(more.len(), wide);
        }
        self.concat(&more.into())
    }

    /// With the bytes that have just been added to its buffer.
    #[inline(always)]
    fn lengthened(self, added: usize, wide: u64) -> Self {
        let this = ManuallyDrop::new(self);
        Self::assemble(this.head, 0, (this.tail.get() + added as u64) | BUFFER | wide)
    }

    #[inline(never)]
    fn concat_elsewhere(self, tail: &[u8], wide: u64) -> Self {
        let (start, length) = (self.start(), self.byte_length());
        let spare = match self.buffer() {
            _ if tail.is_empty() => return self,
            // Unless it has crept so far along that it should go back to a start.
            Some(buffer) if buffer.is_unique() && start <= length => {
                // SAFETY: this is the only owner, and the result takes its place.
                let buffer = unsafe { buffer.grow(self.end(), tail) };
                core::mem::forget(self);
                return Self::long(buffer, start, length + tail.len(), wide);
            }
            Some(buffer) if buffer.text().len() == self.end() => length / 2,
            _ => 0,
        };
        Self::long(Buffer::new(self.as_bytes(), tail, spare), 0, length + tail.len(), wide)
    }

    fn count_code_points(&self) -> usize {
        self.count_before(self.byte_length())
    }

    /// The number of code points before a byte of a wide string.
    fn count_before(&self, offset: usize) -> usize {
        let Some(buffer) = self.buffer() else { return self[..offset].chars().count() };
        buffer.consult(self.end(), |index, text| {
            index.count(text, self.start() + offset) - index.count(text, self.start())
        })
    }

    /// The byte at which a code point of a wide string starts.
    #[inline(always)]
    fn offset(&self, position: usize) -> usize {
        let Some(buffer) = self.buffer() else { return code_points::scan(self, position) };
        buffer.consult(self.end(), |index, text| {
            index.offset(text, index.count(text, self.start()) + position) - self.start()
        })
    }

    /// The UTF-8 of a code point, the first byte lowest.
    #[cold]
    fn encoded_at(&self, index: i64, site: Site) -> u32 {
        match self.wide_at(index) {
            Some(bytes) => bytes,
            None => self.encoded_from_end(index, site),
        }
    }

    #[inline(never)]
    fn encoded_from_end(&self, index: i64, site: Site) -> u32 {
        let position = index::position(index, self.length(), site);
        self.wide_at(position as i64).unwrap_or_else(|| self.as_bytes()[position].into())
    }

    /// As `encoded_at`, if the string is wide and the index is inside it. It counts no length.
    #[inline(always)]
    fn wide_at(&self, index: i64) -> Option<u32> {
        let position =
            usize::try_from(index).ok().filter(|&it| self.is_wide() && it < self.len())?;
        let rest = &self.as_bytes()[self.offset(position)..];
        match *rest.first()? {
            ascii @ ..0x80 => Some(ascii.into()),
            first => Some(pack(&rest[..first.leading_ones() as usize]) as u32),
        }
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
            buffer.retain();
        }
        Self { ..*self }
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
        if text.len() <= SHORT_CAPACITY {
            return Self::short_copy(text.as_bytes());
        }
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
            return self.first_word() == other.first_word() && self.tail == other.tail;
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
        if let (Some(byte), Some(other)) = (self.sole_byte(), other.sole_byte()) {
            return byte.cmp(&other);
        }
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
            return hash::mix(0, self.first_word()) ^ self.tail.get();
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
