//! Lets one thread at a time into Mochi.
//!
//! Python's own lock is not enough, since a callback or a wait gives that up in the middle of a
//! call. But a turn starts and ends under it, so the usual case needs no atomic exchange.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use pyo3::{ffi, PyResult, Python};

/// How long a waiting thread may leave Ctrl-C unanswered.
const PATIENCE: Duration = Duration::from_millis(50);

static HOLDER: AtomicUsize = AtomicUsize::new(0);
static IS_WANTED: AtomicBool = AtomicBool::new(false);
static QUEUE: Mutex<VecDeque<(usize, Thread)>> = Mutex::new(VecDeque::new());

/// The allocator asks for it each time, and a shared library finds its thread-locals by a call.
#[inline(always)]
fn this_thread() -> usize {
    let thread: usize;
    // SAFETY: on Linux that word holds the thread's own address, which never changes.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    unsafe {
        std::arch::asm!("mov {}, fs:0", out(reg) thread, options(pure, nomem, nostack, preserves_flags));
    }
    // SAFETY: it has no condition.
    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    unsafe {
        thread = libc::pthread_self() as usize;
    }
    thread
}

#[inline(always)]
pub fn is_ours() -> bool {
    HOLDER.load(Relaxed) == this_thread()
}

fn queue() -> MutexGuard<'static, VecDeque<(usize, Thread)>> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Turn {
    /// This thread had the turn already: Python code that Mochi called is calling back.
    pub is_nested: bool,
}

impl Turn {
    #[inline(always)]
    pub fn if_free(_: Python<'_>) -> Option<Self> {
        let holder = HOLDER.load(Relaxed);
        if holder == 0 {
            HOLDER.store(this_thread(), Relaxed);
        }
        (holder == 0 || holder == this_thread()).then(|| Self { is_nested: holder != 0 })
    }

    pub fn take(py: Python<'_>) -> PyResult<Self> {
        if let Some(turn) = Self::if_free(py) {
            return Ok(turn);
        }
        queue().push_back((this_thread(), thread::current()));
        IS_WANTED.store(true, Relaxed);
        // A signal's handler may itself call Mochi, and so use up this thread's place.
        let is_queued = || queue().iter().any(|(waiter, _)| *waiter == this_thread());
        while is_queued() {
            py.detach(|| thread::park_timeout(PATIENCE));
            if let Some(error) = is_queued().then(|| py.check_signals().err()).flatten() {
                queue().retain(|(waiter, _)| *waiter != this_thread());
                drop(is_ours().then(|| Self { is_nested: false }));
                return Err(error);
            }
        }
        if is_ours() {
            Ok(Self { is_nested: false })
        } else {
            Self::take(py)
        }
    }
}

impl Drop for Turn {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.is_nested {
            HOLDER.store(if IS_WANTED.load(Relaxed) { successor() } else { 0 }, Relaxed);
        }
    }
}

/// The turn is handed over, or a thread that calls in a loop would keep it for ever.
#[cold]
fn successor() -> usize {
    let mut queue = queue();
    queue.retain(|(waiter, _)| *waiter != this_thread());
    let next = queue.pop_front().inspect(|(_, thread)| thread.unpark());
    IS_WANTED.store(!queue.is_empty(), Relaxed);
    next.map_or(0, |(waiter, _)| waiter)
}

/// Runs `wait`, which touches no Mochi value, and lets other threads run Python meanwhile.
pub fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    struct Detached(*mut ffi::PyThreadState);

    impl Drop for Detached {
        fn drop(&mut self) {
            // SAFETY: this thread saved it.
            unsafe { ffi::PyEval_RestoreThread(self.0) }
        }
    }

    // SAFETY: Mochi code runs only in a call from Python, which holds its lock.
    let _detached = Detached(unsafe { ffi::PyEval_SaveThread() });
    wait()
}
