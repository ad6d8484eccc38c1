//! A Mochi library as an extension module of Python.
//!
//! Generated code lists its functions and classes. Values cross by their run-time types, so none
//! of the copying is generated. `python/_support.py` is the half that is easier in Python.

#![allow(missing_docs, reason = "only generated code uses it")]

mod arena;
mod calls;
mod classes;
mod failures;
mod handles;
mod inward;
mod outward;
mod state;
mod turn;

use std::cell::Cell;
use std::ffi::CStr;
use std::ptr;

use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyTuple};
use pyo3::{ffi, Borrowed};

pub use self::arena::Arena;
pub use self::calls::{Export, Signature};
pub use self::classes::Class;
pub(crate) use self::failures::print;
pub use self::state::{Key, Lazy};
pub use self::turn::blocking;
pub use pyo3::ffi::PyObject;

pub struct Interface {
    pub top_level: fn(),
    pub classes: &'static [Class],
    pub functions: &'static [Function],
}

pub struct Function {
    name: &'static CStr,
    doc: &'static CStr,
    entry: ffi::PyCFunctionFastWithKeywords,
}

impl Function {
    pub const fn of<E: Export>(doc: &'static CStr) -> Self {
        Self { name: E::SIGNATURE.name, doc, entry: calls::enter::<E> }
    }

    /// As a built-in of that module, by whose name it is shown and pickled.
    fn define<'py>(&self, home: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let definition = Box::leak(Box::new(ffi::PyMethodDef {
            ml_name: self.name.as_ptr(),
            ml_meth: ffi::PyMethodDefPointer { PyCFunctionFastWithKeywords: self.entry },
            ml_flags: ffi::METH_FASTCALL | ffi::METH_KEYWORDS,
            ml_doc: self.doc.as_ptr(),
        }));
        let name = home.getattr("__name__")?;
        // SAFETY: the definition lasts for ever, and its flags describe `entry`.
        unsafe {
            let made = ffi::PyCFunction_NewEx(definition, home.as_ptr(), name.as_ptr());
            Bound::from_owned_ptr_or_err(home.py(), made)
        }
    }
}

/// Defines the entry of the module `_native`.
#[doc(hidden)]
#[macro_export]
macro_rules! python_module {
    ($interface:ident) => {
        #[global_allocator]
        static __ALLOCATOR: $crate::python::Arena = $crate::python::Arena;

        #[no_mangle]
        extern "C" fn PyInit__native() -> *mut $crate::python::PyObject {
            $crate::python::create(&$interface)
        }
    };
}

type Helper = for<'py> fn(&'static Interface, &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>>;

pub fn create(interface: &'static Interface) -> *mut PyObject {
    let definition = Box::leak(Box::new(ffi::PyModuleDef {
        m_base: ffi::PyModuleDef_HEAD_INIT,
        m_name: c"_native".as_ptr(),
        m_doc: ptr::null(),
        m_size: -1,
        m_methods: ptr::null_mut(),
        m_slots: ptr::null_mut(),
        m_traverse: None,
        m_clear: None,
        m_free: None,
    }));
    let helpers: [(&CStr, Helper); 3] =
        [(c"function", function), (c"invoke", calls::invoke), (c"start", start)];
    Python::attach(|py| {
        // PyO3 would make this class at the first error, and hangs if that is a `RecursionError`.
        py.get_type::<pyo3::panic::PanicException>();
        // SAFETY: the definition lasts for ever.
        let module = unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyModule_Create(definition)) };
        let filled = module.and_then(|module| {
            for (name, helper) in helpers {
                let made = PyCFunction::new_closure(py, Some(name), None, move |given, _| {
                    helper(interface, given).map(Bound::unbind)
                })?;
                module.setattr(&*name.to_string_lossy(), made)?;
            }
            Ok(module)
        });
        failures::returned(py, filled)
    })
}

/// `function(module, position)`
fn function<'py>(
    interface: &'static Interface,
    given: &Bound<'py, PyTuple>,
) -> PyResult<Bound<'py, PyAny>> {
    let home: Borrowed<'_, 'py, PyAny> = given.get_borrowed_item(0)?;
    interface.functions[given.get_item(1)?.extract::<usize>()?].define(&home)
}

/// `start(package)`, once its modules have their classes.
fn start<'py>(
    interface: &'static Interface,
    given: &Bound<'py, PyTuple>,
) -> PyResult<Bound<'py, PyAny>> {
    static IS_RESERVED: Key<Cell<bool>> = Key(Cell::new(false));
    static HAS_STARTED: Key<Cell<bool>> = Key(Cell::new(false));
    let py = given.py();
    calls::in_turn(py, |turn| {
        if !IS_RESERVED.replace(true) {
            arena::reserve();
        }
        classes::register(&given.get_item(0)?, interface.classes)?;
        if !HAS_STARTED.get() {
            let ended = calls::run(turn, &mut || (interface.top_level)());
            ended.map_err(|panic| failures::exception(py, panic))?;
            HAS_STARTED.set(true);
        }
        Ok(py.None().into_bound(py))
    })
}
