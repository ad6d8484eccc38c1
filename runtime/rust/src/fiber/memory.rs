//! Stacks: address space that costs memory only as it is used, above a guard.
//!
//! corosensei's own take two mappings each, and Linux gives a process only 65,530. These are
//! guarded without a mapping where the kernel can do that, which it can from 6.13.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::LazyLock;
use std::{fs, ptr};

use corosensei::stack::StackPointer;
use libc::{MAP_ANON, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};

use crate::fault::{fault, Panic, Site};
use crate::stack::{sizes_from, DEEP, MARGIN, SHALLOW};

const MAX_SPARE_STACKS: usize = 64;
const GUARD: usize = 64 << 10;
const MADV_GUARD_INSTALL: libc::c_int = 102;

static MAPPED: AtomicUsize = AtomicUsize::new(0);
static MAPPED_BYTES: AtomicUsize = AtomicUsize::new(0);
/// The address space for all but shallow stacks: 4,096 deep ones, or less under `ulimit -v`.
static ROOM: LazyLock<usize> = LazyLock::new(|| {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: it writes only to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    (limit.rlim_cur as usize / 3).min(4096 * DEEP)
});
/// How many stacks of two mappings leave some for the heap.
static MOST_SPLIT: LazyLock<usize> = LazyLock::new(|| {
    let setting = fs::read_to_string("/proc/sys/vm/max_map_count").unwrap_or_default();
    setting.trim().parse().unwrap_or(usize::MAX) / 32 * 15
});

crate::host::state! {
    static SPARE: RefCell<Vec<Stack>> = const { RefCell::new(Vec::new()) };
}

pub struct Stack {
    lowest: *mut libc::c_void,
    size: usize,
}

impl Stack {
    pub fn obtain() -> Result<Self, Panic> {
        // Each takes a quarter of what is left, so that stacks get smaller before they run out.
        let share = ROOM.saturating_sub(MAPPED_BYTES.load(Relaxed)) / 4;
        let wanted = 1 << share.clamp(SHALLOW, DEEP).ilog2();
        if let Some(spare) = SPARE.with_borrow_mut(Vec::pop).filter(|it| it.size >= wanted) {
            return Ok(spare);
        }
        let count = MAPPED.load(Relaxed);
        let cause = match sizes_from(wanted).find_map(Self::map) {
            Some(stack) if stack.guard(count) => return Ok(stack),
            Some(_) => "the kernel allows no more mappings; raise vm.max_map_count",
            None => "there is no memory for another stack; raise any `ulimit -v`",
        };
        let advice = "or have fewer tasks wait at once";
        Err(fault!(
            OTHER,
            "too many tasks: {count} have started and not ended, and {cause}, {advice}"
        )
        .fatal_at(Site::UNKNOWN))
    }

    pub fn recycle(self) {
        SPARE.with_borrow_mut(|spare| {
            if spare.len() < MAX_SPARE_STACKS && self.size > SHALLOW {
                spare.push(self);
            }
        });
    }

    /// The lowest address that a Mochi function may start at.
    pub fn floor(&self) -> usize {
        self.lowest as usize + MARGIN
    }

    fn map(size: usize) -> Option<Self> {
        let flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE;
        // SAFETY: this asks for new memory.
        let lowest =
            unsafe { libc::mmap(ptr::null_mut(), size, PROT_READ | PROT_WRITE, flags, -1, 0) };
        (lowest != MAP_FAILED).then(|| {
            MAPPED.fetch_add(1, Relaxed);
            MAPPED_BYTES.fetch_add(size, Relaxed);
            Self { lowest, size }
        })
    }

    fn guard(&self, others: usize) -> bool {
        // SAFETY: both forbid the end of this stack, which is not yet in use.
        unsafe {
            (cfg!(target_os = "linux")
                && libc::madvise(self.lowest, GUARD, MADV_GUARD_INSTALL) == 0)
                || (others < *MOST_SPLIT && libc::mprotect(self.lowest, GUARD, PROT_NONE) == 0)
        }
    }
}

// SAFETY: `obtain` gives only stacks that have a guard, and far more than a page above it.
unsafe impl corosensei::stack::Stack for Stack {
    fn base(&self) -> StackPointer {
        self.limit().saturating_add(self.size)
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.lowest as usize).expect("nothing is mapped at zero")
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        MAPPED.fetch_sub(1, Relaxed);
        MAPPED_BYTES.fetch_sub(self.size, Relaxed);
        // SAFETY: this is the mapping, and nothing runs on it any more.
        unsafe { libc::munmap(self.lowest, self.size) };
    }
}
