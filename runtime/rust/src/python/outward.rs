//! Copies a Mochi value into Python objects, however deeply it nests. What it shares stays shared.

use std::collections::HashMap;

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyList, PySet, PyTuple};

use super::classes::{classes, Known};
use super::handles;
use super::inward::Original;
use crate::any::{exact, Any, Kind, View};
use crate::fault::Site;
use crate::text::forms::Text;
use crate::value::Value;
use crate::{BigInt, BigRat, Duration, Time};

type Object<'py> = Bound<'py, PyAny>;

/// A new reference, or null with Python's error set. None unless the value is held directly.
#[inline(always)]
pub(super) fn plain(value: &Any) -> Option<*mut PyObject> {
    // SAFETY: Mochi code runs only in a call from Python, which holds its lock.
    Some(unsafe {
        match value {
            Any::None => ffi::Py_NewRef(ffi::Py_None()),
            Any::Bool(bool) => ffi::PyBool_FromLong((*bool).into()),
            Any::Int(int) => ffi::PyLong_FromLongLong(*int),
            Any::Float(float) => ffi::PyFloat_FromDouble(*float),
            Any::Str(text) => {
                let text = text.as_str();
                ffi::PyUnicode_FromStringAndSize(text.as_ptr().cast(), text.len() as isize)
            }
            Any::Boxed(_) => return None,
        }
    })
}

/// The address of a container or a record, and which of the two it is.
type Identity = (usize, bool);

fn identity(value: &Any) -> Option<Identity> {
    match value.view() {
        View::List(list) => Some((list.address()?, false)),
        View::Table(table) => Some((table.address()?, false)),
        View::Record(record) => Some((std::ptr::from_ref(record).addr(), true)),
        _ => None,
    }
}

struct Copied<'py> {
    object: Object<'py>,
    /// It is an argument whose copy Mochi may have changed.
    is_stale: bool,
    /// Keeps the address from being used again.
    _value: Any,
}

/// A container or a record whose parts are being copied.
struct Frame<'py> {
    value: Any,
    known: Option<&'static Known>,
    /// None for a key, which must be hashable, and so is made only once its parts are.
    target: Option<Object<'py>>,
    /// A map's keys and values alternate.
    parts: std::vec::IntoIter<Any>,
    copies: Vec<Object<'py>>,
}

enum Opened<'py> {
    Object(Object<'py>),
    Parts(Frame<'py>),
}

pub(super) struct Outward<'py> {
    py: Python<'py>,
    copied: HashMap<Identity, Copied<'py>>,
}

impl<'py> Outward<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self { py, copied: HashMap::new() }
    }

    /// Shows the caller what a function did to the copies of its arguments.
    pub fn copy_back(&mut self, originals: Vec<Original<'py>>) -> PyResult<()> {
        let mut stale = Vec::new();
        for Original { object, copy, may_change } in originals {
            let kind = copy.type_of().0.kind;
            let is_stale = may_change && copy.type_of().changes() && !matches!(kind, Kind::Variant);
            if let Some(key) = identity(&copy) {
                stale.extend(is_stale.then(|| copy.clone()));
                self.copied.insert(key, Copied { object, is_stale, _value: copy });
            }
        }
        stale.into_iter().try_for_each(|copy| self.convert(copy).map(drop))
    }

    pub fn convert(&mut self, value: Any) -> PyResult<Object<'py>> {
        let mut frames: Vec<Frame<'py>> = Vec::new();
        let mut next = self.open(value, false)?;
        loop {
            match (next, frames.last_mut()) {
                (Opened::Object(object), None) => return Ok(object),
                (Opened::Object(object), Some(frame)) => frame.copies.push(object),
                (Opened::Parts(frame), _) => frames.push(frame),
            }
            let last = frames.len() - 1;
            next = match frames[last].parts.next() {
                Some(part) => self.open(part, frames[last].wants_key())?,
                None => Opened::Object(frames.remove(last).close(self.py)?),
            };
        }
    }

    fn open(&mut self, value: Any, is_key: bool) -> PyResult<Opened<'py>> {
        let py = self.py;
        if let Some(object) = plain(&value) {
            // SAFETY: as `plain` says.
            return unsafe { Bound::from_owned_ptr_or_err(py, object) }.map(Opened::Object);
        }
        let of = value.type_of();
        let known = classes().of(value.concrete_id()).get(of.rank().max(0) as usize);
        if let Some(object) = whole(py, &value, known)? {
            return Ok(Opened::Object(object));
        }
        let key = identity(&value).filter(|_| !is_key);
        let target = match key.and_then(|key| self.copied.get_mut(&key)) {
            Some(Copied { object, is_stale: false, .. }) => {
                return Ok(Opened::Object(object.clone()))
            }
            Some(copied) => {
                copied.is_stale = false;
                Some(copied.object.clone())
            }
            None => match (of.0.kind, known) {
                // SAFETY: it is a class of the package's, whose instances `close` fills.
                (_, Some(Known { class, .. })) => Some(unsafe {
                    Bound::from_owned_ptr_or_err(
                        py,
                        ffi::PyType_GenericAlloc(class.as_ptr().cast(), 0),
                    )?
                }),
                _ if is_key => None,
                (Kind::List, _) => Some(PyList::empty(py).into_any()),
                (Kind::Set, _) => Some(PySet::empty(py)?.into_any()),
                _ => Some(PyDict::new(py).into_any()),
            },
        };
        if let Some((key, object)) = key.zip(target.clone()) {
            self.copied.entry(key).or_insert(Copied {
                object,
                is_stale: false,
                _value: value.clone(),
            });
        }
        let parts = parts_of(&value, known.is_some());
        let copies = Vec::with_capacity(parts.len());
        Ok(Opened::Parts(Frame { value, known, target, parts: parts.into_iter(), copies }))
    }
}

fn parts_of(value: &Any, has_class: bool) -> Vec<Any> {
    let (of, positions) = (value.type_of(), 0..value.size());
    let value_at = |position| value.value_at(position, Site::UNKNOWN);
    match of.0.kind {
        Kind::Set => positions.map(|position| value.key_at(position)).collect(),
        kind if has_class || matches!(kind, Kind::List) => positions.map(value_at).collect(),
        kind => {
            let mut entries: Vec<_> =
                positions.map(|at| [value.key_at(at), value_at(at)]).collect();
            match kind {
                Kind::Map => entries.sort_by(|left, right| left[0].compare(&right[0])),
                // As `any` shows a variant whose type the library keeps to itself.
                Kind::Variant => {
                    entries.insert(0, [Any::Str("__name".into()), Any::Str(of.name())])
                }
                _ => {}
            }
            entries.into_flattened()
        }
    }
}

/// A value that has no parts to Python.
fn whole<'py>(
    py: Python<'py>,
    value: &Any,
    known: Option<&Known>,
) -> PyResult<Option<Object<'py>>> {
    let (support, of) = (classes().support.bind(py), value.type_of());
    let hex = |number: BigInt| format!("{:x}", number.as_ref());
    let wrap = |class: &Object<'py>, address| handles::wrap(class, value.clone(), address);
    match (of.0.kind, of.0.name) {
        (Kind::BigInt, _) => support.call_method1("to_int", (hex(exact(value)),)),
        (Kind::BigRat, _) => {
            let ratio: BigRat = exact(value);
            support.call_method1("to_fraction", (hex(ratio.numerator()), hex(ratio.denominator())))
        }
        (Kind::Time, _) => support.call_method1("to_datetime", (exact::<Time>(value).0,)),
        (Kind::Duration, _) => support.call_method1("to_timedelta", (exact::<Duration>(value).0,)),
        (_, "decimal.Decimal") => support.call_method1("Decimal", (value.to_str().as_str(),)),
        (_, "date.Date") => {
            let field = |position| exact::<i64>(&value.value_at(position, Site::UNKNOWN));
            support.call_method1("date", (field(0), field(1), field(2)))
        }
        (Kind::Function, _) => wrap(&support.getattr("Function")?, value.host_hash() as usize),
        (Kind::Handle, _) => wrap(classes().handle.bind(py), value.host_hash() as usize),
        _ => match known {
            Some(Known { class, fields: None, .. }) => {
                wrap(class.bind(py), identity(value).unwrap_or_default().0)
            }
            _ => return Ok(None),
        },
    }
    .map(Some)
}

impl<'py> Frame<'py> {
    /// Whether the next part must be hashable. A record's own hash passes over its containers.
    fn wants_key(&self) -> bool {
        match self.value.type_of().0.kind {
            _ if self.known.is_some() => false,
            Kind::Set => true,
            Kind::List => self.target.is_none(),
            _ => self.target.is_none() || self.copies.len() % 2 == 0,
        }
    }

    fn close(self, py: Python<'py>) -> PyResult<Object<'py>> {
        let Self { copies, known, .. } = self;
        let kind = self.value.type_of().0.kind;
        let entries = copies.chunks_exact(2).map(|pair| (&pair[0], &pair[1]));
        let Some(target) = self.target else {
            return Ok(match kind {
                Kind::List => PyTuple::new(py, copies)?.into_any(),
                Kind::Set => PyFrozenSet::new(py, copies)?.into_any(),
                _ => PyTuple::new(py, entries)?.into_any(),
            });
        };
        if let Some(Known { fields: Some(fields), .. }) = known {
            for (field, copy) in fields.iter().zip(&copies) {
                // SAFETY: all three are alive. Unlike `setattr`, this fills a frozen variant.
                if unsafe {
                    ffi::PyObject_GenericSetAttr(target.as_ptr(), field.as_ptr(), copy.as_ptr())
                } < 0
                {
                    return Err(PyErr::fetch(py));
                }
            }
        } else if let Ok(list) = target.cast::<PyList>() {
            list.set_slice(0, list.len(), PyList::new(py, copies)?.as_any())?;
        } else if let Ok(set) = target.cast::<PySet>() {
            set.clear();
            copies.iter().try_for_each(|member| set.add(member))?;
        } else {
            // An argument keeps the order of its keys.
            if !target.is_empty()? {
                let kept = PySet::new(py, entries.clone().map(|(key, _)| key))?;
                for key in target.cast::<PyDict>()?.keys() {
                    if matches!(kind, Kind::OrderedMap) || !kept.contains(&key)? {
                        target.del_item(key)?;
                    }
                }
            }
            entries.into_iter().try_for_each(|(key, copy)| target.set_item(key, copy))?;
        }
        Ok(target)
    }
}
