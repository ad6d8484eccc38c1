//! The Python classes that stand for Mochi's records and variants.

use std::any::TypeId;
use std::cell::Cell;
use std::collections::HashMap;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::Key;
use crate::any::{Kind, Type};

/// A record has one name, and a union one for each variant. A `Decimal` or a `Date` has none.
pub struct Class {
    pub of: fn() -> Type,
    pub module: &'static str,
    pub names: &'static [&'static str],
}

pub(super) struct Known {
    pub class: Py<PyAny>,
    pub name: &'static str,
    /// The record or the variant.
    pub made: Type,
    /// The attribute of each field. An agent's are not Python's to see.
    pub fields: Option<Vec<Py<PyString>>>,
}

pub(super) struct Classes {
    pub support: Py<PyAny>,
    pub handle: Py<PyAny>,
    pub sequence: Py<PyAny>,
    pub set: Py<PyAny>,
    pub mapping: Py<PyAny>,
    by_type: HashMap<TypeId, Vec<Known>>,
    /// Each instance of a generic type has the same class. The first that is listed is here.
    by_class: HashMap<usize, Type>,
    by_name: HashMap<&'static str, Type>,
}

static CLASSES: Key<Cell<Option<&'static Classes>>> = Key(Cell::new(None));

pub(super) fn classes() -> &'static Classes {
    CLASSES.get().expect("importing the package starts it")
}

pub(super) fn register(package: &Bound<'_, PyAny>, listed: &'static [Class]) -> PyResult<()> {
    let support = package.getattr("_support")?;
    let from_support = |name: &str| support.getattr(name).map(Bound::unbind);
    let mut found = Classes {
        handle: from_support("Handle")?,
        sequence: from_support("Sequence")?,
        set: from_support("Set")?,
        mapping: from_support("Mapping")?,
        support: support.unbind(),
        by_type: HashMap::new(),
        by_class: HashMap::new(),
        by_name: HashMap::new(),
    };
    for entry in listed {
        let of = (entry.of)();
        if entry.names.is_empty() {
            found.by_name.insert(of.0.name, of);
        }
        for (rank, &name) in entry.names.iter().enumerate() {
            let class = package.getattr(entry.module)?.getattr(name)?;
            let made = if matches!(of.0.kind, Kind::Union) { of.part(rank as i64) } else { of };
            let fields = class.getattr_opt("__match_args__")?.map(|it| it.extract()).transpose()?;
            found.by_class.entry(class.as_ptr() as usize).or_insert(of);
            let known = Known { class: class.unbind(), name, made, fields };
            found.by_type.entry((of.0.id)()).or_default().push(known);
        }
    }
    CLASSES.set(Some(Box::leak(Box::new(found))));
    Ok(())
}

impl Classes {
    /// Empty for a type that has no class.
    pub fn of(&self, id: TypeId) -> &[Known] {
        self.by_type.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The record or the union that an object is, where an `any` is wanted.
    pub fn type_of(&self, object: &Bound<'_, PyAny>) -> Option<Type> {
        self.by_class.get(&(object.get_type().as_ptr() as usize)).copied()
    }

    /// By a name such as `decimal.Decimal`, if the program uses that type.
    pub fn textual(&self, name: &str) -> Option<Type> {
        self.by_name.get(name).copied()
    }
}
