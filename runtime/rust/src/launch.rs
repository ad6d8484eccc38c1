//! The threads of an executable. A library starts none, and leaves signals to its caller.

use std::panic::{self, AssertUnwindSafe};
use std::thread;

use crate::{console, stack};

/// In WebAssembly, deeper than this the host may end the program at any call.
const SAFE_DEPTH: usize = 16 << 10;
/// As Rust's own.
const BUG_STATUS: i32 = 101;

/// By default, a loop that makes and drops large lists takes their pages from the kernel each time.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_freed_pages() {
    use core::ffi::c_int;

    const M_TRIM_THRESHOLD: c_int = -1;
    const M_MMAP_THRESHOLD: c_int = -3;
    const LARGEST_IN_HEAP: c_int = 8 << 20;
    unsafe extern "C" {
        safe fn mallopt(setting: c_int, value: c_int) -> c_int;
    }
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_IN_HEAP);
}

/// Runs `program` on a deep stack, with its output buffered. It must end the process.
pub fn launch(program: &(dyn Fn() + Sync)) -> ! {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    keep_freed_pages();
    let work = move |room: usize| {
        stack::allow(room);
        console::start_buffering();
        drop(panic::catch_unwind(AssertUnwindSafe(program)));
        console::flush();
        console::leave(BUG_STATUS)
    };
    if cfg!(target_family = "wasm") {
        work(SAFE_DEPTH);
    }
    thread::scope(|scope| {
        let start = |size| {
            let deep = thread::Builder::new().name("mochi".into()).stack_size(size);
            deep.spawn_scoped(scope, move || work(size - stack::MARGIN)).is_ok()
        };
        #[cfg(unix)]
        let attend = crate::signals::catch();
        if stack::sizes_from(stack::DEEP).any(start) {
            #[cfg(unix)]
            let _ = attend.map(|attend| attend());
        }
    });
    console::report(&"cannot start a thread: raise the limit on processes, or on memory");
    console::leave(1)
}
