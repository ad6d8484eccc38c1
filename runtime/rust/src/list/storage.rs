//! The allocation behind a list.

use alloc::alloc::{alloc, dealloc, realloc, Layout};
use core::cell::Cell;
use core::ptr::{self, NonNull};

use crate::fault::out_of_memory;

/// It sits just before the first element, and moves up when a slice drops elements at the front.
#[repr(C, align(8))]
struct Header {
    owners: Cell<u64>,
    /// How many elements fit after the header.
    capacity: u32,
    /// How many elements fit between the start of the allocation and the header.
    skipped: u32,
}

pub const ALIGNMENT: usize = align_of::<Header>();
const HEADER_SIZE: usize = size_of::<Header>();

/// The address of the first element. Each of these counts as an owner, and so keeps the header.
///
/// Methods take the size of one element as `stride`.
pub struct Storage(NonNull<u8>);

impl Storage {
    /// No allocation: an empty list has no element that sharing could expose.
    pub const NONE: Self = Self(NonNull::<Header>::dangling().cast());

    #[inline]
    pub fn allocate(capacity: usize, stride: usize) -> Self {
        if capacity == 0 {
            return Self::NONE;
        }
        // SAFETY: the layout has room for the header at least.
        unsafe { Self::start(alloc(layout(capacity, stride)), capacity) }
    }

    /// # Safety
    /// `allocation` is null or has the layout for `capacity`.
    #[inline]
    unsafe fn start(allocation: *mut u8, capacity: usize) -> Self {
        let Some(allocation) = NonNull::new(allocation) else { out_of_memory() };
        // SAFETY: the allocation starts with room for a header.
        unsafe {
            let owners = Cell::new(1);
            allocation.cast().write(Header { owners, capacity: capacity as u32, skipped: 0 });
            Self(allocation.add(HEADER_SIZE))
        }
    }

    #[inline(always)]
    pub fn elements(&self) -> *mut u8 {
        self.0.as_ptr()
    }

    #[inline(always)]
    fn header(&self) -> *mut Header {
        self.elements().wrapping_sub(HEADER_SIZE).cast()
    }

    /// Asks the header, unless there is no allocation.
    #[inline(always)]
    fn ask<'a, R: Default>(&'a self, question: impl FnOnce(&'a Header) -> R) -> R {
        if self.0 == Self::NONE.0 {
            return R::default();
        }
        // SAFETY: there is a header, which only its sole owner moves or frees.
        question(unsafe { &*self.header() })
    }

    pub fn owners(&self) -> Option<&Cell<u64>> {
        self.ask(|header| Some(&header.owners))
    }

    /// Another owner.
    #[inline]
    pub fn share(&self) -> Self {
        self.ask(|header| crate::shared::add_owner(&header.owners));
        Self(self.0)
    }

    /// Gives up this owner, and gives the storage if it is now to be freed.
    ///
    /// # Safety
    /// This is not used again.
    #[inline]
    pub unsafe fn relinquish(&self) -> Option<Self> {
        let is_last = self.ask(|header| header.owners.replace(header.owners.get() - 1) == 1);
        is_last.then_some(Self(self.0))
    }

    #[inline]
    pub fn is_unique(&self) -> bool {
        self.ask(|header| header.owners.get() == 1)
    }

    /// Whether this is the only owner, and `length` elements fit.
    #[inline]
    pub fn can_hold(&self, length: usize) -> bool {
        self.ask(|header| header.owners.get() == 1 && length <= header.capacity as usize)
    }

    /// Moves the `length` elements to where at least `needed` fit.
    ///
    /// # Safety
    /// As for the methods below, there is an allocation, and it has no other owner.
    pub unsafe fn grow(self, length: usize, needed: usize, stride: usize) -> Self {
        let capacity = needed.max(length.saturating_mul(2).min(u32::MAX as usize)).max(4);
        // SAFETY: the header describes the allocation, which nothing else uses.
        unsafe {
            let header = self.header().read();
            if header.skipped == 0 {
                let old = layout(header.capacity as usize, stride);
                let moved = realloc(self.header().cast(), old, layout(capacity, stride).size());
                return Self::start(moved, capacity);
            }
            // A queue that has crept to the end goes back to the start, if that leaves it room.
            let whole = (header.capacity + header.skipped) as usize;
            if needed <= whole - whole / 3 && whole / 2 <= capacity {
                let start = Self::start(self.allocation(stride), whole);
                ptr::copy(self.elements(), start.elements(), length * stride);
                return start;
            }
            let fresh = Self::allocate(capacity, stride);
            ptr::copy_nonoverlapping(self.elements(), fresh.elements(), length * stride);
            self.free(stride);
            fresh
        }
    }

    /// Forgets `count` elements at the front, after which `kept` remain.
    #[inline]
    pub unsafe fn skip(self, count: usize, kept: usize, stride: usize) -> Self {
        // SAFETY: the elements are within the allocation, which nothing else uses.
        unsafe {
            let rest = Self(self.0.add(count * stride));
            if stride % ALIGNMENT != 0 {
                ptr::copy(rest.elements(), self.elements(), kept * stride);
                return self;
            }
            let mut header = self.header().read();
            header.capacity -= count as u32;
            header.skipped += count as u32;
            rest.header().write(header);
            rest
        }
    }

    /// Frees storage whose elements are gone.
    #[inline]
    pub unsafe fn free(self, stride: usize) {
        // SAFETY: the header describes the allocation.
        unsafe {
            let Header { capacity, skipped, .. } = self.header().read();
            dealloc(self.allocation(stride), layout((capacity + skipped) as usize, stride));
        }
    }

    #[inline]
    fn allocation(&self, stride: usize) -> *mut u8 {
        let skipped = self.ask(|header| header.skipped as usize);
        self.header().cast::<u8>().wrapping_sub(skipped * stride)
    }
}

#[inline]
fn layout(capacity: usize, stride: usize) -> Layout {
    capacity
        .checked_mul(stride)
        .and_then(|bytes| bytes.checked_add(HEADER_SIZE))
        .filter(|_| u32::try_from(capacity).is_ok())
        .and_then(|bytes| Layout::from_size_align(bytes, ALIGNMENT).ok())
        .unwrap_or_else(|| out_of_memory())
}
