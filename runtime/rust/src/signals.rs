//! Gets buffered output out while a program runs, and before a signal ends it.

use std::ffi::c_int;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::OnceLock;
use std::time::Duration;
use std::{process, thread};

use crate::console;

/// SIGHUP, SIGINT and SIGTERM.
const ENDING: [c_int; 3] = [1, 2, 15];
const SIG_DFL: usize = 0;
const SIG_IGN: usize = 1;
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);
/// How long a reader that takes nothing can put off the end.
const PATIENCE: Duration = Duration::from_secs(2);

unsafe extern "C" {
    fn signal(number: c_int, handler: usize) -> usize;
    safe fn raise(number: c_int) -> c_int;
}

static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// A handler may take no lock, so it wakes the first thread through a socket.
static BELL: OnceLock<UnixStream> = OnceLock::new();

extern "C" fn ring(number: c_int) {
    if let (Ok(_), Some(mut bell)) =
        (RECEIVED.compare_exchange(0, number, SeqCst, SeqCst), BELL.get())
    {
        drop(bell.write(&[0]));
    }
}

/// `action` is `SIG_DFL`, `SIG_IGN` or `ring`. Gives the one before it.
fn on_signal(number: c_int, action: usize) -> usize {
    // SAFETY: `ring` uses only atomics and one system call.
    unsafe { signal(number, action) }
}

/// Catches the signals, and gives the work of a thread that has nothing else to do.
pub fn catch() -> io::Result<impl FnOnce()> {
    let (bell, mut ear) = UnixStream::pair()?;
    BELL.get_or_init(|| bell);
    let flusher = thread::Builder::new().stack_size(128 << 10).spawn(|| loop {
        thread::park_timeout(FLUSH_INTERVAL);
        let is_last = RECEIVED.load(SeqCst) != 0;
        console::flush();
        if is_last {
            console::flush_foreign();
            console::while_silent(obey);
        }
    })?;
    for number in ENDING {
        // As under `nohup`.
        if on_signal(number, ring as extern "C" fn(c_int) as usize) == SIG_IGN {
            on_signal(number, SIG_IGN);
        }
    }
    Ok(move || {
        if ear.read_exact(&mut [0]).is_ok() {
            flusher.thread().unpark();
            thread::sleep(PATIENCE);
            obey();
        }
    })
}

/// If a signal has come, it ends the process, so that the status says so.
pub fn obey() {
    let number = RECEIVED.load(SeqCst);
    if number != 0 {
        on_signal(number, SIG_DFL);
        raise(number);
        // The first process of a container outlives that.
        process::exit(128 + number);
    }
}
