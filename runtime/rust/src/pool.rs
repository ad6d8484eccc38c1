//! The allocator of generated executables, which make and drop small values at a great rate.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

use crate::cycles::note_large_block;

/// The alignment of a block, and the step from one size to the next.
pub(crate) const GRAIN: usize = 8;
const LARGEST: usize = 256;
pub(crate) const CLASSES: usize = LARGEST / GRAIN;
const CHUNK: Layout = Layout::new::<[u64; 8 << 10]>();

struct Blocks {
    /// For each size, a chain of free blocks through their first words.
    free: [Cell<*mut u8>; CLASSES],
    /// The part of the latest chunk that has never been handed out.
    fresh: Cell<*mut u8>,
    left: Cell<usize>,
}

thread_local! {
    static BLOCKS: Blocks = const {
        Blocks {
            free: [const { Cell::new(ptr::null_mut()) }; CLASSES],
            fresh: Cell::new(ptr::null_mut()),
            left: Cell::new(0),
        }
    };
}

/// Keeps small blocks on a free list for each size, with no header and no lock, and leaves larger
/// ones to the system. A small block's memory is only ever used again for its own size.
pub struct Pool;

/// The free list for a layout, if it is small.
#[inline(always)]
pub(crate) fn class(layout: Layout) -> Option<usize> {
    let class = layout.size().wrapping_sub(1) / GRAIN;
    (class < CLASSES && layout.align() <= GRAIN).then_some(class)
}

/// The bytes to skip, so that a block which may hold a panic's exception is aligned to 16.
///
/// Rust asks for 8 there. Unwinders are compiled to expect what `malloc` gives, and LLVM's crashes.
pub(crate) fn gap_before(address: usize, size: usize) -> usize {
    const SMALLEST_EXCEPTION: usize = 56;
    if size >= SMALLEST_EXCEPTION {
        address % 16
    } else {
        0
    }
}

impl Blocks {
    #[inline(always)]
    fn take(&self, class: usize) -> *mut u8 {
        let block = self.free[class].get();
        if block.is_null() {
            return self.carve((class + 1) * GRAIN);
        }
        // SAFETY: a free block starts with the address of the next.
        self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
        block
    }

    #[inline(never)]
    fn carve(&self, size: usize) -> *mut u8 {
        if self.left.get() < size + GRAIN {
            // SAFETY: the layout is not empty.
            let chunk = unsafe { System.alloc(CHUNK) };
            if chunk.is_null() {
                return chunk;
            }
            self.fresh.set(chunk);
            self.left.set(CHUNK.size());
        }
        let gap = gap_before(self.fresh.get().addr(), size);
        self.left.set(self.left.get() - gap - size);
        self.fresh.replace(self.fresh.get().wrapping_add(gap + size)).wrapping_add(gap)
    }
}

// SAFETY: a block is handed out once until it is freed. Chunks are never returned, so a block that
// another thread frees may join that thread's lists.
unsafe impl GlobalAlloc for Pool {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match class(layout) {
            Some(class) => BLOCKS.with(|blocks| blocks.take(class)),
            None => {
                note_large_block(layout.size());
                // SAFETY: as for the caller.
                unsafe { System.alloc(layout) }
            }
        }
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `alloc` chose by the same layout, and a block has room for an address.
        unsafe {
            match class(layout) {
                Some(class) => {
                    let next = BLOCKS.with(|blocks| blocks.free[class].replace(block));
                    block.cast::<*mut u8>().write(next);
                }
                None => System.dealloc(block, layout),
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for the caller.
        unsafe { reallocate(self, block, old, size, note_large_block) }
    }
}

/// `GlobalAlloc::realloc`, for an allocator that leaves large blocks to the system.
#[inline]
pub(crate) unsafe fn reallocate(
    allocator: &impl GlobalAlloc,
    block: *mut u8,
    old: Layout,
    size: usize,
    note_growth: impl FnOnce(usize),
) -> *mut u8 {
    // SAFETY: as for the caller.
    unsafe {
        let new = Layout::from_size_align_unchecked(size, old.align());
        if class(old).is_none() && class(new).is_none() {
            note_growth(size.saturating_sub(old.size()));
            return System.realloc(block, old, size);
        }
        let moved = allocator.alloc(new);
        if !moved.is_null() {
            ptr::copy_nonoverlapping(block, moved, size.min(old.size()));
            allocator.dealloc(block, old);
        }
        moved
    }
}
