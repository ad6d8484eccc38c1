//! The standard streams.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin, Write};
use std::process;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::fault::{fault, Fault, OrRaise, Site};
use crate::host::{self, blocking};
use crate::text::forms::Text;
use crate::text::Str;

const BUFFER_SIZE: usize = 64 << 10;
/// As if by SIGPIPE.
const CLOSED_PIPE_STATUS: i32 = 141;
pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

struct Input {
    reader: BufReader<Stdin>,
    line: Vec<u8>,
    is_at_start: bool,
}

/// Another thread flushes it while the program is busy.
static OUTPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

crate::host::state! {
    static LINE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    /// How much output may wait. A library shares the stream with its caller, so keeps none.
    static BACKLOG: Cell<usize> = const { Cell::new(0) };
    /// Whether C has run since the last `print`, and so may have output in a buffer of its own.
    static HAS_C_RUN: Cell<bool> = const { Cell::new(false) };
    static INPUT: RefCell<Input> = RefCell::new(Input {
        reader: BufReader::with_capacity(BUFFER_SIZE, io::stdin()),
        line: Vec::new(),
        is_at_start: true,
    });
}

fn output() -> MutexGuard<'static, Vec<u8>> {
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn start_buffering() {
    BACKLOG.set(if io::stdout().is_terminal() { 0 } else { BUFFER_SIZE });
}

#[cfg(target_family = "wasm")]
pub(crate) fn stop_buffering() {
    BACKLOG.set(0);
    flush();
}

fn write_line(values: &[&dyn Text], out: &mut Vec<u8>) {
    for (position, value) in values.iter().enumerate() {
        if position > 0 {
            out.push(b' ');
        }
        out.extend_from_slice(value.printed().as_bytes());
    }
    out.push(b'\n');
}

/// Mochi's `print`.
pub fn print(values: &[&dyn Text]) {
    // Making the text of a value can panic, so the line is added only once it is whole.
    let mut line = LINE.take();
    write_line(values, &mut line);
    write(&line);
    line.clear();
    LINE.set(line);
}

/// Mochi's `eprint`.
pub fn eprint(values: &[&dyn Text]) {
    let mut line = Vec::new();
    write_line(values, &mut line);
    if host::prints(&line, true) {
        return;
    }
    flush();
    if io::stderr().write_all(&line).is_err() {
        leave(1);
    }
}

pub(crate) fn report(message: &dyn std::fmt::Display) {
    eprint(&[&Str::from(message.to_string())]);
}

/// Without a line break.
pub fn write_part(text: &str) {
    write(text.as_bytes());
}

pub(crate) fn write(bytes: &[u8]) {
    if HAS_C_RUN.take() {
        flush_foreign();
    }
    if host::prints(bytes, false) {
        return;
    }
    let mut waiting = output();
    if waiting.len() + bytes.len() > BACKLOG.get() {
        return drain_with(waiting, bytes);
    }
    waiting.extend_from_slice(bytes);
}

/// Sends what has been printed.
pub fn flush() {
    drain(output());
}

fn drain(waiting: MutexGuard<'_, Vec<u8>>) {
    if !waiting.is_empty() {
        drain_with(waiting, &[]);
    }
}

/// A long text is not first copied to the end of what waits.
fn drain_with(mut waiting: MutexGuard<'_, Vec<u8>>, more: &[u8]) {
    let (near, far) = more.split_at(more.len().min(1 << 16));
    waiting.extend_from_slice(near);
    let mut stdout = io::stdout().lock();
    let written = [&waiting, far].into_iter().try_for_each(|part| stdout.write_all(part));
    let written = written.and_then(|()| stdout.flush());
    waiting.clear();
    drop((waiting, stdout));
    match written {
        Ok(()) => {}
        // A reader such as `head` that has seen enough is no error to report.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => leave(CLOSED_PIPE_STATUS),
        Err(error) => {
            report(&format_args!("cannot write to standard output: {error}"));
            leave(1);
        }
    }
}

/// Runs `action` at a moment when no line is half written.
#[cfg(unix)]
pub(crate) fn while_silent(action: fn()) {
    let _held = output();
    action();
}

/// Ends the process as it is.
pub(crate) fn leave(status: i32) -> ! {
    #[cfg(unix)]
    crate::signals::obey();
    process::exit(status)
}

pub(crate) fn flush_foreign() {
    extern "C" {
        fn fflush(stream: *mut std::ffi::c_void) -> std::ffi::c_int;
    }
    // SAFETY: null stands for every open stream.
    unsafe { fflush(std::ptr::null_mut()) };
}

/// Keeps what C prints in order with what Mochi prints.
#[doc(hidden)]
#[inline]
pub fn before_foreign_call() {
    if !HAS_C_RUN.replace(true) {
        flush();
    }
}

fn unreadable(error: io::Error) -> Fault {
    fault!(OTHER, "cannot read standard input: {error}")
}

/// Mochi's `input`: the next line without its ending, or the empty string after the last.
pub fn input() -> Str {
    read_line(Site::UNKNOWN).unwrap_or_default()
}

/// As [`input`], but `None` after the last.
pub fn read_line(site: Site) -> Option<Str> {
    INPUT.with_borrow_mut(|input| {
        // Whoever is on the other end may be waiting to see a prompt.
        if !input.reader.buffer().contains(&b'\n') {
            flush();
        }
        input.line.clear();
        let read = blocking(|| input.reader.read_until(b'\n', &mut input.line));
        if read.map_err(unreadable).or_raise(site) == 0 {
            return None;
        }
        let line = input.line.strip_suffix(b"\n").unwrap_or(&input.line);
        let line = String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(line));
        let is_first = std::mem::take(&mut input.is_at_start);
        Some(line.strip_prefix(BYTE_ORDER_MARK).filter(|_| is_first).unwrap_or(&line).into())
    })
}

pub(crate) fn rest_of_input() -> Result<Vec<u8>, Fault> {
    flush();
    let mut bytes = Vec::new();
    INPUT
        .with_borrow_mut(|input| blocking(|| input.reader.read_to_end(&mut bytes)))
        .map_err(unreadable)?;
    Ok(bytes)
}
