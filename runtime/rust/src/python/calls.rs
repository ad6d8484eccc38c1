//! A call from Python: its arguments, its turn, its stack and its result.

use std::cell::Cell;
use std::ffi::CStr;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::slice;

use pyo3::exceptions::PyTypeError;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::inward::{self, Inward};
use super::outward::{self, Outward};
use super::turn::Turn;
use super::{failures, handles, Interface, Key};
use crate::any::{Any, Type};
use crate::fault::Panic;
use crate::function::Arguments;
use crate::list::List;
use crate::value::Value;
use crate::{fiber, program, stack, task, unwind};

/// What hashing or reading a value may use of the stack of Python's thread.
const HOST_STACK: usize = 128 << 10;

pub struct Signature {
    pub name: &'static CStr,
    /// Each name, and whether the function may change what it is given there.
    pub parameters: &'static [(&'static str, bool)],
}

/// A function that Python can call.
pub trait Export {
    type Arguments: Arguments;
    type Result: Value;
    const SIGNATURE: Signature;
    /// Whether it only computes, in a few frames, and so needs no stack of its own.
    const IS_SHALLOW: bool;

    fn call(arguments: Self::Arguments) -> Self::Result;
}

pub(super) unsafe extern "C" fn enter<E: Export>(
    _: *mut PyObject,
    given: *const *mut PyObject,
    count: ffi::Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python holds its lock, and passes `count` arguments and one more for each keyword.
    let (py, given) = unsafe {
        let named = if keywords.is_null() { 0 } else { ffi::PyTuple_Size(keywords) };
        let all = (count + named) as usize;
        (Python::assume_attached(), if all == 0 { &[] } else { slice::from_raw_parts(given, all) })
    };
    if keywords.is_null() && given.len() == E::Arguments::COUNT {
        match catch_unwind(AssertUnwindSafe(|| quickly::<E>(py, given))) {
            Ok(Some(result)) => return result,
            Ok(None) => {}
            Err(payload) => return failures::unwound_call(payload),
        }
    }
    let body = |values: &List<Any>| E::call(E::Arguments::taken_from(values, 0)).into_any();
    slowly(&E::SIGNATURE, E::Arguments::type_at, given, keywords, &body)
}

/// For numbers, bools and strings in their places. It makes nothing but the arguments.
#[inline(always)]
fn quickly<E: Export>(py: Python<'_>, given: &[*mut PyObject]) -> Option<*mut PyObject> {
    let turn = Turn::if_free(py)?;
    let mut objects = given.iter();
    // SAFETY: Python keeps the arguments alive.
    let mut next = |kind| unsafe { inward::plain(*objects.next()?, kind) };
    let (mut arguments, mut result) = (Some(E::Arguments::each_from(&mut next)?), None);
    let mut body = || result = arguments.take().map(E::call);
    let ended = if E::IS_SHALLOW { unwind::intercept(&mut body) } else { run(&turn, &mut body) };
    let value = result.map_or(Any::None, Value::into_any);
    if ended.is_ok() && !handles::has_chores() {
        if let Some(object) = outward::plain(&value) {
            return Some(object);
        }
    }
    Some(finish(turn, ended.map(|()| value)))
}

#[inline(never)]
fn finish(turn: Turn, outcome: Result<Any, Panic>) -> *mut PyObject {
    Python::attach(|py| {
        let result = guarded(py, &turn, || match outcome {
            Ok(value) => Outward::new(py).convert(value),
            Err(panic) => Err(failures::exception(py, panic)),
        });
        failures::returned(py, result)
    })
}

#[inline(never)]
fn slowly(
    signature: &Signature,
    type_at: fn(usize) -> Type,
    given: &[*mut PyObject],
    keywords: *mut PyObject,
    body: &dyn Fn(&List<Any>) -> Any,
) -> *mut PyObject {
    Python::attach(|py| {
        // SAFETY: Python keeps them alive, and the keywords are a tuple if there are any.
        let (given, keywords) = unsafe {
            let given = given.iter().map(|&each| Bound::from_borrowed_ptr(py, each));
            let keywords = Bound::from_borrowed_ptr_or_opt(py, keywords);
            (given.collect(), keywords.map(|it| it.cast_into_unchecked::<PyTuple>()))
        };
        let name = signature.name.to_string_lossy();
        let result = bind(&name, signature, given, keywords).and_then(|objects| {
            let parameter = |at: usize| {
                let (label, changes) = signature.parameters[at];
                (Parameter::Named(label), type_at(at), changes)
            };
            in_turn(py, |turn| call(py, turn, &name, &objects, &parameter, body))
        });
        failures::returned(py, result)
    })
}

/// Puts the arguments in the order of the parameters, with Python's own complaints.
fn bind<'py>(
    name: &str,
    signature: &Signature,
    mut given: Vec<Bound<'py, PyAny>>,
    keywords: Option<Bound<'py, PyTuple>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let refuse = |problem: String| PyTypeError::new_err(format!("{name}() {problem}"));
    let parameters = signature.parameters;
    if keywords.is_none() && given.len() == parameters.len() {
        return Ok(given);
    }
    let named = given.split_off(given.len() - keywords.as_ref().map_or(0, |it| it.len()));
    if given.len() > parameters.len() {
        return Err(refuse(miscounted(parameters.len(), given.len())));
    }
    let mut places: Vec<_> = given.into_iter().map(Some).collect();
    places.resize(parameters.len(), None);
    for (keyword, value) in keywords.into_iter().flatten().zip(named) {
        let keyword = keyword.to_string();
        let Some(at) = parameters.iter().position(|(label, _)| *label == keyword) else {
            return Err(refuse(format!("got an unexpected keyword argument '{keyword}'")));
        };
        if places[at].replace(value).is_some() {
            return Err(refuse(format!("got multiple values for argument '{keyword}'")));
        }
    }
    let missing = |label| refuse(format!("missing required argument '{label}'"));
    places
        .into_iter()
        .zip(parameters)
        .map(|(it, (label, _))| it.ok_or_else(|| missing(label)))
        .collect()
}

fn miscounted(wanted: usize, given: usize) -> String {
    format!("takes {wanted} argument{}, but got {given}", if wanted == 1 { "" } else { "s" })
}

enum Parameter {
    Named(&'static str),
    Numbered(usize),
}

fn call<'py>(
    py: Python<'py>,
    turn: &Turn,
    name: &str,
    objects: &[Bound<'py, PyAny>],
    parameter: &dyn Fn(usize) -> (Parameter, Type, bool),
    body: &dyn Fn(&List<Any>) -> Any,
) -> PyResult<Bound<'py, PyAny>> {
    let mut inward = Inward::default();
    let mut values = vec![Any::None; objects.len()];
    // Those that may change go first, so that a part which two arguments share is copied back.
    for changing in [true, false] {
        for (at, object) in objects.iter().enumerate() {
            let (label, wanted, changes) = parameter(at);
            if changes == changing {
                values[at] = inward.convert(object, wanted, changes, &|| match label {
                    Parameter::Named(label) => format!("{name}() argument '{label}'"),
                    Parameter::Numbered(number) => format!("argument {number} of {name}"),
                })?;
            }
        }
    }
    let (values, originals, mut result) = (List::from(values), inward.into_changing(), Any::None);
    run(turn, &mut || result = body(&values)).map_err(|panic| failures::exception(py, panic))?;
    let mut outward = Outward::new(py);
    outward.copy_back(originals)?;
    outward.convert(result)
}

/// `invoke(function, arguments)`, for a function value of Mochi's.
pub(super) fn invoke<'py>(
    _: &'static Interface,
    given: &Bound<'py, PyTuple>,
) -> PyResult<Bound<'py, PyAny>> {
    in_turn(given.py(), |turn| {
        let function = handles::content(&given.get_item(0)?)?.unwrap_or_default();
        let objects: Vec<_> = given.get_item(1)?.cast::<PyTuple>()?.iter().collect();
        let (of, name) = (function.type_of(), "a Mochi function");
        if objects.len() + 1 != of.0.size {
            let problem = miscounted(of.0.size.saturating_sub(1), objects.len());
            return Err(PyTypeError::new_err(format!("this Mochi function {problem}")));
        }
        let parameter = |at: usize| (Parameter::Numbered(at + 1), of.part(at as i64), true);
        call(given.py(), turn, name, &objects, &parameter, &|values| function.invoke(values))
    })
}

pub(super) fn in_turn<T>(py: Python<'_>, work: impl FnOnce(&Turn) -> PyResult<T>) -> PyResult<T> {
    let turn = Turn::take(py)?;
    guarded(py, &turn, || work(&turn))
}

/// For work with Mochi's values on the stack of Python's thread.
fn guarded<T>(py: Python<'_>, turn: &Turn, work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let limit = stack::LIMIT.get();
    stack::allow(HOST_STACK);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    stack::LIMIT.set(limit);
    let result = outcome.unwrap_or_else(|payload| Err(failures::unwound(py, payload)));
    if !turn.is_nested {
        handles::do_chores();
    }
    result
}

/// Runs Python code in the middle of Mochi's, on the thread's own stack: Python measures that.
pub(super) fn in_python<T>(work: impl FnOnce(Python<'_>) -> T) -> T {
    fiber::on_host_stack(|| {
        stack::allow(HOST_STACK);
        Python::attach(work)
    })
}

/// Runs Mochi code, and then lets agents handle their messages.
#[inline]
pub(super) fn run(turn: &Turn, body: &mut dyn FnMut()) -> Result<(), Panic> {
    static IS_DAMAGED: Key<Cell<bool>> = Key(Cell::new(false));
    let has_tasks = || unwind::HAS_TASKS.get();
    // To a task that is calling Python, this is a line of control of its own.
    let _caller = (turn.is_nested && has_tasks()).then(task::SetAside::new);
    let mut outcome = Ok(());
    let ended = fiber::on_deep_stack(&mut || {
        outcome = unwind::intercept(body);
        if has_tasks() && !turn.is_nested {
            let late = unwind::intercept(&mut task::settle);
            outcome = outcome.clone().and(late);
        }
    });
    IS_DAMAGED.set(IS_DAMAGED.get() || ended.is_err());
    if !turn.is_nested && IS_DAMAGED.take() {
        program::recover();
    }
    ended.and(outcome)
}
