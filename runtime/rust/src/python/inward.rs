//! Copies a Python object into a Mochi value of a wanted type, however deeply it nests.

use std::any::TypeId;
use std::collections::HashMap;
use std::slice;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString,
    PyTuple,
};

use super::classes::{classes, Known};
use super::handles;
use crate::any::{Any, Kind, Type};
use crate::fault::Site;
use crate::value::Value;
use crate::{standard, BigInt, BigRat, Duration, List, Map, Set, Time};

type Object<'py> = Bound<'py, PyAny>;

/// A number, a bool or a string of the very class that is wanted. No Python code runs.
///
/// # Safety
///
/// The object is alive, and this thread holds Python's lock.
#[inline(always)]
pub(super) unsafe fn plain(object: *mut PyObject, kind: Kind) -> Option<Any> {
    // SAFETY: each function is given an object of the class that it takes.
    unsafe {
        match kind {
            Kind::Int if ffi::PyLong_CheckExact(object) != 0 => {
                let mut overflow = 0;
                let int = ffi::PyLong_AsLongLongAndOverflow(object, &mut overflow);
                (overflow == 0).then_some(Any::Int(int))
            }
            Kind::Float if ffi::PyFloat_CheckExact(object) != 0 => {
                Some(Any::Float(ffi::PyFloat_AsDouble(object)))
            }
            Kind::Bool if ffi::PyBool_Check(object) != 0 => {
                Some(Any::Bool(object == ffi::Py_True()))
            }
            Kind::String if ffi::PyUnicode_CheckExact(object) != 0 => {
                let mut length = 0;
                let bytes = ffi::PyUnicode_AsUTF8AndSize(object, &mut length);
                if bytes.is_null() {
                    ffi::PyErr_Clear();
                    return None;
                }
                let bytes = slice::from_raw_parts(bytes.cast(), length as usize);
                Some(Any::Str(std::str::from_utf8_unchecked(bytes).into()))
            }
            _ => None,
        }
    }
}

/// An object that Mochi was given a copy of.
pub(super) struct Original<'py> {
    pub object: Object<'py>,
    pub copy: Any,
    pub may_change: bool,
}

/// A container or a record whose parts are being copied.
struct Frame<'py> {
    object: Object<'py>,
    made: Type,
    /// A mapping's keys and values alternate.
    parts: Vec<Object<'py>>,
    copies: List<Any>,
    /// Its key among those seen, if it can change. Only such an object can contain itself.
    key: Option<(usize, TypeId)>,
}

enum Opened<'py> {
    Value(Any),
    Parts(Frame<'py>),
}

/// An object that occurs twice among the arguments of a call is one value to Mochi too.
#[derive(Default)]
pub(super) struct Inward<'py> {
    /// The position of each among the originals, once it is whole.
    seen: HashMap<(usize, TypeId), Option<usize>>,
    originals: Vec<Original<'py>>,
}

impl<'py> Inward<'py> {
    /// `place` describes the object, for an error.
    pub fn convert(
        &mut self,
        object: &Object<'py>,
        wanted: Type,
        may_change: bool,
        place: &dyn Fn() -> String,
    ) -> PyResult<Any> {
        let mut frames: Vec<Frame<'py>> = Vec::new();
        let mut next = self.open(object, wanted);
        loop {
            match (next, frames.last_mut()) {
                (Err(error), _) => return Err(located(object.py(), error, place(), &frames)),
                (Ok(Opened::Value(value)), None) => return Ok(value),
                (Ok(Opened::Value(value)), Some(frame)) => {
                    frame.copies = std::mem::take(&mut frame.copies).append(value);
                }
                (Ok(Opened::Parts(frame)), _) => frames.push(frame),
            }
            let frame = &frames[frames.len() - 1];
            next = match frame.parts.get(frame.copies.len()) {
                Some(part) => self.open(part, frame.next_type()),
                None => Ok(Opened::Value(self.close(frames.remove(frames.len() - 1), may_change))),
            };
        }
    }

    /// None if nothing may change, since a second owner would make Mochi copy its lists.
    pub fn into_changing(self) -> Vec<Original<'py>> {
        Some(self.originals).filter(|all| all.iter().any(|it| it.may_change)).unwrap_or_default()
    }

    fn close(&mut self, frame: Frame<'py>, may_change: bool) -> Any {
        let copy = frame.made.make(&frame.copies);
        if let Some(key) = frame.key {
            self.seen.insert(key, Some(self.originals.len()));
            self.originals.push(Original { object: frame.object, copy: copy.clone(), may_change });
        }
        copy
    }

    fn open(&mut self, object: &Object<'py>, given: Type) -> PyResult<Opened<'py>> {
        let is_optional = matches!(given.0.kind, Kind::Optional | Kind::Any);
        if is_optional && object.is_none() {
            return Ok(Opened::Value(Any::None));
        }
        let wanted = match given.0.kind {
            Kind::Optional => given.part(0),
            Kind::Any => natural_type(object)?.unwrap_or(given),
            _ => given,
        };
        // SAFETY: the object is bound.
        if let Some(value) = unsafe { plain(object.as_ptr(), wanted.0.kind) } {
            return Ok(Opened::Value(value));
        }
        let key = (object.as_ptr() as usize, (wanted.0.id)());
        match self.seen.get(&key) {
            Some(Some(position)) => {
                return Ok(Opened::Value(self.originals[*position].copy.clone()))
            }
            Some(None) => return Err(PyValueError::new_err("this value contains itself")),
            None => {}
        }
        if let Some((made, parts, can_change)) = parts_of(object, wanted)? {
            let key = can_change.then_some(key).inspect(|&key| _ = self.seen.insert(key, None));
            let copies = List::with_capacity(parts.len());
            return Ok(Opened::Parts(Frame { object: object.clone(), made, parts, copies, key }));
        }
        whole(object, wanted)?.map(Opened::Value).ok_or_else(|| mismatch(object, given))
    }
}

impl Frame<'_> {
    fn next_type(&self) -> Type {
        let position = self.copies.len();
        self.made.part(match self.made.0.kind {
            Kind::List | Kind::Set => 0,
            Kind::Map | Kind::OrderedMap => position % 2,
            _ => position,
        } as i64)
    }

    /// The way to the part that is being copied.
    fn step(&self) -> String {
        let position = self.copies.len();
        match self.made.0.kind {
            Kind::List => format!("[{position}]"),
            Kind::Map | Kind::OrderedMap if position % 2 == 1 => {
                format!("[{:?}]", self.parts[position - 1])
            }
            Kind::Map | Kind::OrderedMap => "[a key]".into(),
            Kind::Set => "[a member]".into(),
            _ => format!(".{}", self.made.0.labels[position]),
        }
    }
}

/// The type that an object has where an `any` is wanted. None for a handle, which has its own.
fn natural_type(object: &Object<'_>) -> PyResult<Option<Type>> {
    Ok(Some(if object.is_instance_of::<PyBool>() {
        Type::of::<bool>()
    } else if object.is_instance_of::<PyInt>() {
        object.extract::<i64>().map_or(Type::of::<BigInt>(), |_| Type::of::<i64>())
    } else if object.is_instance_of::<PyFloat>() {
        Type::of::<f64>()
    } else if object.is_instance_of::<PyString>() {
        Type::of::<crate::Str>()
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        Type::of::<List<Any>>()
    } else if let Ok(dict) = object.cast::<PyDict>() {
        // As a JSON object is read.
        if dict.keys().iter().all(|key| key.is_instance_of::<PyString>()) {
            Type::of::<Map<crate::Str, Any>>()
        } else {
            Type::of::<Map<Any, Any>>()
        }
    } else if object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>() {
        Type::of::<Set<Any>>()
    } else if let Some(declared) = classes().type_of(object) {
        declared
    } else {
        let name = classes().support.bind(object.py()).call_method1("mochi_type", (object,))?;
        match &*name.extract::<String>()? {
            "bigrat" => Type::of::<BigRat>(),
            "time" => Type::of::<Time>(),
            "duration" => Type::of::<Duration>(),
            name => return Ok(classes().textual(name)),
        }
    }))
}

/// What to make, of which objects, and whether the object can change.
type Parts<'py> = (Type, Vec<Object<'py>>, bool);

fn parts_of<'py>(object: &Object<'py>, wanted: Type) -> PyResult<Option<Parts<'py>>> {
    let (py, classes) = (object.py(), classes());
    let members = || object.try_iter()?.collect::<PyResult<Vec<_>>>();
    let is_dict = object.is_instance_of::<PyDict>();
    let is_mapping = || Ok::<_, PyErr>(is_dict || object.is_instance(classes.mapping.bind(py))?);
    let is_text = object.is_instance_of::<PyString>()
        || object.is_instance_of::<PyBytes>()
        || object.is_instance_of::<PyByteArray>();
    Ok(match wanted.0.kind {
        Kind::List if object.is_instance_of::<PyList>() => Some((wanted, members()?, true)),
        Kind::List if !is_text && object.is_instance(classes.sequence.bind(py))? => {
            Some((wanted, members()?, false))
        }
        Kind::Set if object.is_instance(classes.set.bind(py))? => {
            Some((wanted, members()?, object.is_instance_of::<PySet>()))
        }
        Kind::Map | Kind::OrderedMap if is_mapping()? => {
            let mut parts = Vec::new();
            for key in members()? {
                parts.extend([key.clone(), object.get_item(key)?]);
            }
            Some((wanted, parts, is_dict))
        }
        Kind::Record if wanted.0.name.is_empty() && is_mapping()? => {
            let labels = wanted.0.labels;
            let found: Vec<_> = labels.iter().filter_map(|it| object.get_item(it).ok()).collect();
            if found.len() != labels.len() || object.len()? != labels.len() {
                let keys = members()?;
                return Err(PyTypeError::new_err(format!(
                    "expected the keys {labels:?}, got {keys:?}"
                )));
            }
            Some((wanted, found, is_dict))
        }
        Kind::Record | Kind::Union => {
            let known = classes.of((wanted.0.id)());
            let class = object.get_type();
            let is_heir = |it: &&Known| class.is_subclass(it.class.bind(py)).unwrap_or(false);
            let found = known.iter().find(|it| it.class.is(&class));
            let Some(Known { made, fields: Some(fields), .. }) =
                found.or_else(|| known.iter().find(is_heir))
            else {
                return Ok(None);
            };
            let parts = fields.iter().map(|field| object.getattr(field.bind(py)));
            Some((*made, parts.collect::<PyResult<_>>()?, true))
        }
        _ => None,
    })
}

/// A value that has no parts to Python. None if the object is of another kind.
fn whole(object: &Object<'_>, wanted: Type) -> PyResult<Option<Any>> {
    let taken = |helper: &str| {
        let support = classes().support.bind(object.py());
        Ok::<_, PyErr>(Some(support.call_method1(helper, (object,))?).filter(|it| !it.is_none()))
    };
    let int = |whole: Object<'_>, what: &str| {
        let too_large = |_| PyOverflowError::new_err(format!("{what} does not fit in 64 bits"));
        whole.extract::<i64>().map_err(too_large)
    };
    let big = |digits: &str| BigInt::from_hex(digits);
    let is_whole = || object.hasattr("__index__");
    let made = match (wanted.0.kind, wanted.0.name) {
        (Kind::Int, _) if is_whole()? => {
            Some(int(object.call_method0("__index__")?, "the int").map(Any::Int))
        }
        (Kind::Float, _) if object.is_instance_of::<PyFloat>() || is_whole()? => {
            Some(object.extract().map(Any::Float))
        }
        (Kind::String, _) => object.cast::<PyString>().ok().map(|text| {
            let surrogate = |_| PyValueError::new_err("the str holds a lone surrogate");
            Ok(Any::Str(text.to_str().map_err(surrogate)?.into()))
        }),
        (Kind::BigInt, _) => {
            taken("from_int")?.map(|digits| Ok(big(&digits.extract::<String>()?).into_any()))
        }
        (Kind::BigRat, _) => taken("from_fraction")?.map(|pair| {
            let (above, below) = pair.extract::<(String, String)>()?;
            let [above, below] = [above, below].map(|it| BigRat::from_whole(&big(&it)));
            Ok(above.divide(&below, Site::UNKNOWN).into_any())
        }),
        (Kind::Time, _) => taken("from_datetime")?
            .map(|it| Ok(Time(int(it, "the time, in nanoseconds since 1970,")?).into_any())),
        (Kind::Duration, _) => taken("from_timedelta")?
            .map(|it| Ok(Duration(int(it, "the duration, in nanoseconds,")?).into_any())),
        (Kind::Record, name @ ("decimal.Decimal" | "date.Date")) => {
            taken(if name == "date.Date" { "from_date" } else { "from_decimal" })?.map(|text| {
                let text = Any::Str(text.extract::<String>()?.into());
                crate::catch(|| standard::rule_convert(&text, wanted, Site::UNKNOWN))
                    .map_err(|_| PyOverflowError::new_err(format!("Mochi cannot hold {object}")))
            })
        }
        (kind, _) => match handles::content(object)? {
            Some(value) if matches!(kind, Kind::Any) || (wanted.0.has)(&value) => Some(Ok(value)),
            _ if matches!(kind, Kind::Function) && object.is_callable() => {
                Some(Ok(handles::callback(object, wanted)))
            }
            _ => None,
        },
    };
    made.transpose()
}

fn expected(wanted: Type) -> String {
    let known = classes().of((wanted.0.id)());
    if !known.is_empty() {
        return known.iter().map(|it| it.name).collect::<Vec<_>>().join(" | ");
    }
    match (wanted.0.kind, wanted.0.name) {
        (Kind::Optional, _) => return format!("{} | None", expected(wanted.part(0))),
        (Kind::Handle, name) => return format!("a Handle of this {name}'s type"),
        (Kind::String, _) => "str",
        (Kind::BigInt, _) => "int",
        (Kind::BigRat, _) => "Fraction",
        (Kind::Time, _) => "datetime",
        (Kind::Duration, _) => "timedelta",
        (Kind::Map | Kind::OrderedMap, _) | (Kind::Record, "") => "dict",
        (Kind::Function, _) => "a callable",
        (Kind::Any, _) => "a value that this Mochi library has a type for",
        (_, "decimal.Decimal") => "Decimal",
        (_, "date.Date") => "date",
        (_, name) => name,
    }
    .into()
}

fn mismatch(object: &Object<'_>, wanted: Type) -> PyErr {
    let found = match object.cast::<pyo3::types::PyType>() {
        Ok(class) => class.name().map(|name| format!("the class {name}, and not an instance")),
        Err(_) if object.is_none() => Ok("None".into()),
        Err(_) => object.get_type().name().map(|name| name.to_string()),
    };
    match found {
        Ok(found) => PyTypeError::new_err(format!("expected {}, got {found}", expected(wanted))),
        Err(error) => error,
    }
}

/// The same error, starting with where it is.
fn located(py: Python<'_>, error: PyErr, place: String, frames: &[Frame<'_>]) -> PyErr {
    const MOST_STEPS: usize = 12;
    let class = error.get_type(py);
    let ours = [
        py.get_type::<PyTypeError>(),
        py.get_type::<PyOverflowError>(),
        py.get_type::<PyValueError>(),
    ];
    if !ours.iter().any(|it| it.is(&class)) {
        return error;
    }
    let mut path: String = frames.iter().take(MOST_STEPS).map(Frame::step).collect();
    path += if frames.len() > MOST_STEPS { "..." } else { "" };
    let at = if path.is_empty() { "" } else { ", at " };
    PyErr::from_type(class, format!("{place}{at}{path}: {}", error.value(py)))
}
