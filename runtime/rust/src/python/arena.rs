//! The allocator of an extension: as [`Pool`](crate::Pool), for the thread whose turn it is.
//!
//! Lists for each thread would be lost with it, and Python programs may start one for each request.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::{turn, Key};
use crate::cycles::note_large_block;
use crate::pool::{class, gap_before, CLASSES, GRAIN};

/// Of address space, which costs memory only as it is used. Past it, the system allocates.
const SIZE: usize = 16 << 30;
/// No address is within `SIZE` after it.
const NOWHERE: usize = SIZE.wrapping_neg();

static START: AtomicUsize = AtomicUsize::new(NOWHERE);
static USED: Key<Cell<usize>> = Key(Cell::new(SIZE));
/// For each size, a chain of free blocks through their first words.
static FREE: Key<[Cell<*mut u8>; CLASSES]> = Key([const { Cell::new(ptr::null_mut()) }; CLASSES]);
/// The chains of those that other threads have freed.
static RETURNED: Mutex<[usize; CLASSES]> = Mutex::new([0; CLASSES]);
static RETURNED_CLASSES: AtomicUsize = AtomicUsize::new(0);

/// Once, during a turn. Under a limit on address space, that is left for Python.
pub(super) fn reserve() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
    // SAFETY: one writes only to `limit`, and the other asks for new memory.
    let start = unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut limit);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            return;
        }
        libc::mmap(ptr::null_mut(), SIZE, access, flags, -1, 0)
    };
    if start != libc::MAP_FAILED {
        START.store(start as usize, Relaxed);
        USED.set(0);
    }
}

#[inline(never)]
fn carve(class: usize, layout: Layout) -> *mut u8 {
    if RETURNED_CLASSES.load(Relaxed) >> class & 1 == 1 {
        let mut returned = RETURNED.lock().unwrap_or_else(PoisonError::into_inner);
        RETURNED_CLASSES.fetch_and(!(1 << class), Relaxed);
        FREE[class].set(std::mem::take(&mut returned[class]) as *mut u8);
    }
    let size = (class + 1) * GRAIN;
    let used = USED.get() + gap_before(USED.get(), size);
    if used + size > SIZE {
        // SAFETY: a small layout is not empty.
        return unsafe { System.alloc(layout) };
    }
    USED.set(used + size);
    (START.load(Relaxed) + used) as *mut u8
}

#[cold]
unsafe fn give_back(block: *mut u8, class: usize) {
    let mut returned = RETURNED.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the block is free, and has room for an address.
    unsafe { block.cast::<usize>().write(std::mem::replace(&mut returned[class], block as usize)) };
    RETURNED_CLASSES.fetch_or(1 << class, Relaxed);
}

/// [`python_module!`](crate::python_module) installs it.
pub struct Arena;

// SAFETY: a block is handed out once until it is freed, and its address says whose it is.
unsafe impl GlobalAlloc for Arena {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if turn::is_ours() {
            if let Some(class) = class(layout) {
                let block = FREE[class].get();
                if block.is_null() {
                    return carve(class, layout);
                }
                // SAFETY: a free block starts with the address of the next.
                FREE[class].set(unsafe { block.cast::<*mut u8>().read() });
                return block;
            }
            note_large_block(layout.size());
        }
        // SAFETY: as for the caller.
        unsafe { System.alloc(layout) }
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let is_inside = |_: &_| (block as usize).wrapping_sub(START.load(Relaxed)) < SIZE;
        // SAFETY: `alloc` chose by the same layout, and a block has room for an address.
        unsafe {
            match class(layout).filter(is_inside) {
                Some(class) if turn::is_ours() => {
                    block.cast::<*mut u8>().write(FREE[class].replace(block));
                }
                Some(class) => give_back(block, class),
                None => System.dealloc(block, layout),
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for the caller.
        unsafe {
            crate::pool::reallocate(self, block, old, size, |grown| {
                if turn::is_ours() {
                    note_large_block(grown);
                }
            })
        }
    }
}
