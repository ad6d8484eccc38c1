//! What crosses by reference: Mochi's functions, agents and channels, and Python's callables.

use std::cell::RefCell;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::classes::classes;
use super::inward::Inward;
use super::outward::Outward;
use super::turn::Turn;
use super::{failures, Key};
use crate::any::{Any, Kind, Type};

/// Its address tells this extension's capsules from another's.
static CAPSULE: &CStr = c"a Mochi value";

static HAS_CHORES: AtomicBool = AtomicBool::new(false);
/// The boxes that Python let go of during another thread's turn.
static ORPHANS: Mutex<Vec<usize>> = Mutex::new(Vec::new());
/// What Mochi has let go of. To free it runs Python code, which must wait for the call's end.
static RELEASED: Key<RefCell<Vec<Py<PyAny>>>> = Key(RefCell::new(Vec::new()));

#[inline(always)]
pub(super) fn has_chores() -> bool {
    HAS_CHORES.load(Relaxed)
}

pub(super) fn note_chore() {
    HAS_CHORES.store(true, Relaxed);
}

/// During a turn in which no Mochi code is running.
pub(super) fn do_chores() {
    while has_chores() {
        HAS_CHORES.store(false, Relaxed);
        let orphans = std::mem::take(&mut *ORPHANS.lock().unwrap_or_else(PoisonError::into_inner));
        // SAFETY: `wrap` made each box, and its capsule is gone.
        orphans.into_iter().for_each(|value| drop(unsafe { Box::from_raw(value as *mut Any) }));
        drop(RELEASED.take());
        failures::forget_raised();
    }
}

unsafe extern "C" fn release(capsule: *mut PyObject) {
    // SAFETY: `wrap` made it.
    let value = unsafe { ffi::PyCapsule_GetPointer(capsule, CAPSULE.as_ptr()) };
    ORPHANS.lock().unwrap_or_else(PoisonError::into_inner).push(value as usize);
    note_chore();
    // SAFETY: Python holds its lock as it frees an object.
    let turn = Turn::if_free(unsafe { Python::assume_attached() });
    if turn.as_ref().is_some_and(|turn| !turn.is_nested) {
        Python::attach(|_| do_chores());
    }
}

/// An instance of `class`, a `Handle`. Those of one `identity` are equal.
pub(super) fn wrap<'py>(
    class: &Bound<'py, PyAny>,
    value: Any,
    identity: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, value) = (class.py(), Box::into_raw(Box::new(value)));
    // SAFETY: the name lasts for ever, and `release` frees the box.
    let capsule = unsafe {
        let made = ffi::PyCapsule_New(value.cast(), CAPSULE.as_ptr(), Some(release));
        Bound::from_owned_ptr_or_err(py, made)?
    };
    classes().support.bind(py).call_method1("handle", (class, capsule, identity))
}

/// The value of one of this extension's handles.
pub(super) fn content(object: &Bound<'_, PyAny>) -> PyResult<Option<Any>> {
    if !object.is_instance(classes().handle.bind(object.py()))? {
        return Ok(None);
    }
    let held = object.getattr("_capsule")?;
    let (capsule, name) = (held.as_ptr(), CAPSULE.as_ptr());
    // SAFETY: only `wrap` makes a capsule with that very name.
    Ok(unsafe {
        let is_ours = ffi::PyCapsule_IsValid(capsule, name) != 0;
        (is_ours && ffi::PyCapsule_GetName(capsule) == name)
            .then(|| (*ffi::PyCapsule_GetPointer(capsule, name).cast::<Any>()).clone())
    })
}

struct Callable(Option<Py<PyAny>>);

impl Drop for Callable {
    fn drop(&mut self) {
        RELEASED.with_borrow_mut(|released| released.extend(self.0.take()));
        note_chore();
    }
}

/// A function value of the type `wanted` that calls `object`.
pub(super) fn callback(object: &Bound<'_, PyAny>, wanted: Type) -> Any {
    let callable = Callable(Some(object.clone().unbind()));
    let result = wanted.part(wanted.size() - 1);
    (wanted.0.from_host)(Box::new(move |arguments| {
        let callable = &callable;
        failures::or_panic(|py| {
            let function = callable.0.as_ref().expect("it is not being dropped").bind(py);
            let mut outward = Outward::new(py);
            let objects = arguments.into_iter().map(|value| outward.convert(value));
            let given =
                function.call1(PyTuple::new(py, objects.collect::<PyResult<Vec<_>>>()?)?)?;
            if matches!(result.0.kind, Kind::None) {
                return Ok(Any::None);
            }
            Inward::default()
                .convert(&given, result, false, &|| format!("the result of {function}"))
        })
    }))
}
