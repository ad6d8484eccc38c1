//! The limit on waiting tasks, against a stand-in for a kernel whose guards cost mappings.
#![cfg(all(feature = "stacks", target_os = "linux"))]

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mochi_runtime::prelude::*;
use mochi_runtime::{call, Channel, Future};

const GUARD: usize = 64 << 10;
static GUARDS: AtomicUsize = AtomicUsize::new(0);

#[no_mangle]
extern "C" fn madvise(_: usize, _: usize, _: i32) -> i32 {
    -1
}

#[no_mangle]
extern "C" fn mprotect(_: usize, size: usize, _: i32) -> i32 {
    -i32::from(size == GUARD && GUARDS.fetch_add(1, Relaxed) >= 100)
}

#[test]
#[should_panic(expected = "too many tasks: 100 have started and not ended, and the kernel allows")]
fn no_task_runs_without_a_guard() {
    call(|| {
        for _ in 0..200 {
            let never = Channel::<i64>::new(1, Site::UNKNOWN);
            Future::start(Fun::new(move |()| never.receive(Site::UNKNOWN)));
        }
    });
}
