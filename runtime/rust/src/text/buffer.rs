//! The allocation behind long strings.
//!
//! Each string is a part of its buffer. Bytes that any string covers never change, so a string that
//! ends where the buffer's used part does can be extended in place, however many share it.

use alloc::alloc::{alloc, dealloc, realloc, Layout};
use alloc::boxed::Box;
use core::cell::{Cell, OnceCell, RefCell, RefMut};
use core::marker::PhantomData;
use core::{ptr, slice, str};

use super::code_points::CodePoints;
use super::slices::Excerpt;
use crate::fault::out_of_memory;

/// A length is stored as a `u32`, and the sum of a few must fit in a `usize`.
pub const MAX_LENGTH: usize = if usize::BITS > 32 { u32::MAX as usize } else { usize::MAX >> 3 };

struct Header {
    owners: Cell<u64>,
    capacity: u32,
    used: Cell<u32>,
    notes: OnceCell<Box<RefCell<Notes>>>,
}

/// What has been worked out about the text.
#[derive(Default)]
pub struct Notes {
    code_points: CodePoints,
    pub excerpts: [Excerpt; 2],
}

/// The address of the first byte, which follows the header. It is borrowed from an owner.
#[derive(Clone, Copy)]
pub struct Buffer<'owner>(*mut u8, PhantomData<&'owner Header>);

impl<'owner> Buffer<'owner> {
    /// A buffer of two texts in turn, with room for `spare` more bytes. The caller is its owner.
    pub fn new(first: &[u8], second: &[u8], spare: usize) -> Self {
        let capacity = capacity_for(first.len() + second.len(), spare);
        let (owners, used) = (Cell::new(1), Cell::new(0));
        let header = Header { owners, capacity: capacity as u32, used, notes: OnceCell::new() };
        // SAFETY: the allocation has room for a header.
        let buffer = unsafe {
            let buffer = Self::after(alloc(layout(capacity)));
            buffer.allocation().write(header);
            buffer
        };
        buffer.extend(0, first);
        buffer.extend(first.len(), second);
        buffer
    }

    /// # Safety
    /// It is the `address` of a buffer that has an owner throughout `'owner`.
    #[inline(always)]
    pub unsafe fn at(address: *const u8) -> Self {
        Self(address.cast_mut(), PhantomData)
    }

    fn after(allocation: *mut u8) -> Self {
        if allocation.is_null() {
            out_of_memory();
        }
        Self(allocation.wrapping_add(size_of::<Header>()), PhantomData)
    }

    #[inline(always)]
    pub fn address(self) -> *const u8 {
        self.0
    }

    #[inline(always)]
    fn allocation(self) -> *mut Header {
        self.0.wrapping_sub(size_of::<Header>()).cast()
    }

    #[inline(always)]
    fn header(self) -> &'owner Header {
        // SAFETY: it has an owner.
        unsafe { &*self.allocation() }
    }

    pub fn capacity(self) -> usize {
        self.header().capacity as usize
    }

    pub fn is_unique(self) -> bool {
        self.header().owners.get() == 1
    }

    /// All that is used.
    #[inline]
    pub fn text(self) -> &'owner str {
        let used = self.header().used.get() as usize;
        // SAFETY: these bytes are UTF-8, and only `grow` changes them.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(self.0, used)) }
    }

    #[inline]
    pub fn notes(self) -> RefMut<'owner, Notes> {
        self.header().notes.get_or_init(Box::default).borrow_mut()
    }

    /// Counts another owner.
    #[inline]
    pub fn retain(self) {
        crate::shared::add_owner(&self.header().owners);
    }

    /// # Safety
    /// The caller is an owner, and does not use the buffer again.
    #[inline]
    pub unsafe fn release(self) {
        let owners = &self.header().owners;
        if owners.replace(owners.get() - 1) == 1 {
            crate::unusual();
            self.free();
        }
    }

    #[inline(never)]
    fn free(self) {
        // SAFETY: `release` calls this when there are no owners left.
        unsafe {
            dealloc(self.allocation().cast(), layout(self.allocation().read().capacity as usize))
        }
    }

    /// Adds the UTF-8 of `tail` in place, if the used part stops at `end` and there is room.
    #[inline]
    pub fn extend(self, end: usize, tail: &[u8]) -> bool {
        self.extend_by_start_of(end, tail, tail.len())
    }

    /// As `extend`, with the first `length` bytes. To copy a fixed number takes no call.
    #[inline(always)]
    pub fn extend_by_start_of(self, end: usize, tail: &[u8], length: usize) -> bool {
        let header = self.header();
        if header.used.get() as usize != end || tail.len() > header.capacity as usize - end {
            return false;
        }
        // SAFETY: there is room, and no string covers the bytes past `used`.
        unsafe {
            match *tail {
                [byte] => self.0.add(end).write(byte),
                _ => ptr::copy_nonoverlapping(tail.as_ptr(), self.0.add(end), tail.len()),
            }
        }
        header.used.set((end + length.min(tail.len())) as u32);
        true
    }

    /// Replaces what comes after `end` by `tail`, and moves if it needs more room.
    ///
    /// # Safety
    /// The caller is the only owner, and uses the result in place of this.
    pub unsafe fn grow<'next>(self, end: usize, tail: &[u8]) -> Buffer<'next> {
        if let Some(notes) = self.header().notes.get().filter(|_| end < self.text().len()) {
            let mut notes = notes.borrow_mut();
            notes.code_points.truncate(&self.text()[..end]);
            notes.excerpts = Default::default();
        }
        self.header().used.set(end as u32);
        let mut grown = Buffer(self.0, PhantomData);
        if end + tail.len() > self.capacity() {
            let (old, capacity) = (layout(self.capacity()), capacity_for(end + tail.len(), end));
            // SAFETY: nothing else uses the allocation, so `tail` is not in it.
            unsafe {
                grown =
                    Buffer::after(realloc(self.allocation().cast(), old, layout(capacity).size()));
                (*grown.allocation()).capacity = capacity as u32;
            }
        }
        grown.extend(end, tail);
        grown
    }

    /// Answers a question about the text up to `end`, from the index of its code points.
    #[inline(always)]
    pub fn consult(self, end: usize, question: impl FnOnce(&CodePoints, &str) -> usize) -> usize {
        let (text, index) = (&self.text()[..end], &mut self.notes().code_points);
        index.cover(text);
        question(index, text)
    }
}

fn capacity_for(length: usize, spare: usize) -> usize {
    if length > MAX_LENGTH {
        out_of_memory();
    }
    (length + spare).next_multiple_of(8).min(MAX_LENGTH)
}

fn layout(capacity: usize) -> Layout {
    Layout::from_size_align(size_of::<Header>() + capacity, align_of::<Header>())
        .unwrap_or_else(|_| out_of_memory())
}
