//! The threads of an executable. A library starts none, and leaves signals to its caller.

use std::panic::{self, AssertUnwindSafe};
use std::thread;

use crate::{console, stack};

/// In WebAssembly, deeper than this the host may end the program at any call.
const SAFE_DEPTH: usize = 16 << 10;
/// As Rust's own.
const BUG_STATUS: i32 = 101;

/// Runs `program` on a deep stack, with its output buffered. It must end the process.
pub fn launch(program: &(dyn Fn() + Sync)) -> ! {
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
