//! The standard streams.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin, Write};
use std::process;

use crate::fault::{fault, Fault, OrRaise, Site};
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

thread_local! {
    static OUTPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static LINE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    /// How much output may wait. A library shares the stream with its caller, so keeps none.
    static BACKLOG: Cell<usize> = const { Cell::new(0) };
    /// Flushes C's own buffer, if C has run since the last `print`.
    static FOREIGN_FLUSH: Cell<Option<fn()>> = const { Cell::new(None) };
    static INPUT: RefCell<Input> = RefCell::new(Input {
        reader: BufReader::with_capacity(BUFFER_SIZE, io::stdin()),
        line: Vec::new(),
        is_at_start: true,
    });
}

pub(crate) fn start_buffering() {
    BACKLOG.set(if io::stdout().is_terminal() { 0 } else { BUFFER_SIZE });
}

#[allow(dead_code, reason = "only platforms that cannot switch stacks need it")]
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
    if let Some(flush_foreign) = FOREIGN_FLUSH.take() {
        flush_foreign();
    }
    // Making the text of a value can overflow the stack, which must not leave the output borrowed.
    let mut line = LINE.take();
    write_line(values, &mut line);
    let waiting = OUTPUT.with_borrow_mut(|output| {
        output.append(&mut line);
        output.len()
    });
    LINE.set(line);
    if waiting > BACKLOG.get() {
        flush();
    }
}

/// Mochi's `eprint`.
pub fn eprint(values: &[&dyn Text]) {
    let mut line = Vec::new();
    write_line(values, &mut line);
    flush();
    if io::stderr().write_all(&line).is_err() {
        process::exit(1);
    }
}

pub(crate) fn report(message: &dyn std::fmt::Display) {
    eprint(&[&Str::from(message.to_string())]);
}

pub(crate) fn write(bytes: &[u8]) {
    OUTPUT.with_borrow_mut(|output| output.extend_from_slice(bytes));
    flush();
}

pub(crate) fn flush() {
    let written = OUTPUT.with_borrow_mut(|output| {
        if output.is_empty() {
            return Ok(());
        }
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(output).and_then(|()| stdout.flush());
        output.clear();
        written
    });
    match written {
        Ok(()) => {}
        // A reader such as `head` that has seen enough is no error to report.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            process::exit(CLOSED_PIPE_STATUS)
        }
        Err(error) => {
            report(&format_args!("cannot write to standard output: {error}"));
            process::exit(1);
        }
    }
}

/// Keeps what C prints in order with what Mochi prints.
#[doc(hidden)]
#[inline]
pub fn before_foreign_call() {
    fn flush_c() {
        extern "C" {
            fn fflush(stream: *mut std::ffi::c_void) -> std::ffi::c_int;
        }
        // SAFETY: null stands for every open stream.
        unsafe { fflush(std::ptr::null_mut()) };
    }
    if FOREIGN_FLUSH.replace(Some(flush_c)).is_none() {
        flush();
    }
}

fn unreadable(error: io::Error) -> Fault {
    fault!(OTHER, "cannot read standard input: {error}")
}

/// Mochi's `input`: the next line without its ending, or the empty string after the last.
pub fn input() -> Str {
    INPUT.with_borrow_mut(|input| {
        // Whoever is on the other end may be waiting to see a prompt.
        if !input.reader.buffer().contains(&b'\n') {
            flush();
        }
        input.line.clear();
        input.reader.read_until(b'\n', &mut input.line).map_err(unreadable).or_raise(Site::UNKNOWN);
        let line = input.line.strip_suffix(b"\n").unwrap_or(&input.line);
        let line = String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(line));
        let is_first = std::mem::take(&mut input.is_at_start);
        line.strip_prefix(BYTE_ORDER_MARK).filter(|_| is_first).unwrap_or(&line).into()
    })
}

pub(crate) fn rest_of_input() -> Result<Vec<u8>, Fault> {
    flush();
    let mut bytes = Vec::new();
    INPUT.with_borrow_mut(|input| input.reader.read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}
