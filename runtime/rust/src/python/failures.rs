//! Panics become exceptions, and the exceptions of Python code that Mochi calls become panics.

use std::cell::RefCell;
use std::ptr;

use pyo3::exceptions::{PyException, PySystemError};
use pyo3::ffi::PyObject;
use pyo3::prelude::*;

use super::calls::{in_python, in_turn};
use super::classes::classes;
use super::{handles, Key};
use crate::fault::{Fault, Panic, Site};

/// As for an exception of Java's.
const FOREIGN: i64 = 7;

type Payload = Box<dyn std::any::Any + Send>;

/// The latest exception, with the message of the panic that stands for it.
static RAISED: Key<RefCell<Option<(String, PyErr)>>> = Key(RefCell::new(None));

/// What a function of C's gives Python.
pub(super) fn returned(py: Python<'_>, result: PyResult<Bound<'_, PyAny>>) -> *mut PyObject {
    result.map(Bound::into_ptr).unwrap_or_else(|error| {
        error.restore(py);
        ptr::null_mut()
    })
}

pub(super) fn exception(py: Python<'_>, panic: Panic) -> PyErr {
    if let Some((_, original)) = RAISED.take().filter(|(message, _)| *message == panic.message) {
        return original;
    }
    let (file, line) = panic.site.parts();
    let parts = (panic.to_string(), panic.message, panic.code, file, line, panic.catchable);
    let made = classes().support.bind(py).call_method1("failure", parts);
    made.map_or_else(|error| error, PyErr::from_value)
}

pub(super) fn unwound(py: Python<'_>, payload: Payload) -> PyErr {
    match payload.downcast::<Panic>() {
        Ok(panic) => exception(py, *panic),
        Err(other) => {
            crate::program::recover();
            let said = other.downcast_ref::<String>().map(String::as_str);
            let said = said.or_else(|| other.downcast_ref().copied()).unwrap_or("no message");
            PySystemError::new_err(format!("a fault in Mochi's runtime: {said}"))
        }
    }
}

#[cold]
pub(super) fn unwound_call(payload: Payload) -> *mut PyObject {
    Python::attach(|py| returned(py, in_turn(py, |_| Err(unwound(py, payload)))))
}

/// Runs Python code for Mochi. `try` catches its exception, unless that is one such as Ctrl-C's.
pub(super) fn or_panic<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    let outcome = in_python(|py| {
        work(py).map_err(|error| {
            let panic = Panic {
                catchable: error.is_instance_of::<PyException>(py),
                ..Fault::new(FOREIGN, error.to_string()).at(Site::UNKNOWN)
            };
            drop(RAISED.replace(Some((panic.message.clone(), error))));
            handles::note_chore();
            panic
        })
    });
    outcome.unwrap_or_else(|panic| panic.throw())
}

pub(super) fn forget_raised() {
    drop(RAISED.take());
}

/// Through `sys.stdout` or `sys.stderr`, to keep its place among what Python prints.
pub(crate) fn print(bytes: &[u8], is_error: bool) {
    or_panic(|py| {
        let stream = py.import("sys")?.getattr(if is_error { "stderr" } else { "stdout" })?;
        if stream.is_none() {
            return Ok(());
        }
        let written = stream.call_method1("write", (String::from_utf8_lossy(bytes),));
        // A report may come from a value's drop, which must not panic.
        written.map(drop).or_else(|error| if is_error { Ok(()) } else { Err(error) })
    });
}
