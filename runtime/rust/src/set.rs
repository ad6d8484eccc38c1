//! Sets: shared by reference, yet added to in place when they have one owner.

use alloc::boxed::Box;
use core::cell::RefCell;
use core::cmp::Ordering;
use core::fmt::{self, Debug};
use core::ops::Range;

use crate::any::{exact, Any, Description, Entries, Kind, View};
use crate::cycles::Tracer;
use crate::hash::mix;
use crate::list::List;
use crate::loan::{self, Lend, Pledge};
use crate::shared::{Ref, Referent};
use crate::table::Table;
use crate::value::Value;

/// A Mochi `set<T>`, walked in the order in which its members were added.
pub struct Set<T: Value>(Option<Ref<Members<T>>>);

#[derive(Clone)]
struct Members<T>(RefCell<Table<T, ()>>);

// SAFETY: the table is traced wholly or, while it is being written, not at all.
unsafe impl<T: Value> Referent for Members<T> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        tracer.unless_written(&self.0, |tracer, table| table.trace_inside(tracer));
    }
}

impl<T: Value> Set<T> {
    /// The empty set, which allocates nothing.
    #[inline]
    pub const fn new() -> Self {
        Self(None)
    }

    /// Gives the default if there is no table.
    #[inline]
    fn ask<R: Default>(&self, question: impl FnOnce(&Table<T, ()>) -> R) -> R {
        self.0.as_ref().map_or_else(R::default, |members| question(&members.0.borrow()))
    }

    /// Mochi's `len`.
    #[inline]
    pub fn length(&self) -> i64 {
        self.ask(Table::len) as i64
    }

    /// A set of constants, which for strings are `&str`.
    pub fn of<C: Copy + Into<T>>(constants: &[C]) -> Self {
        constants.iter().map(|&constant| constant.into()).collect()
    }

    /// `value in set`.
    #[inline]
    pub fn contains(&self, value: &T) -> bool {
        self.ask(|table| table.search(value).is_ok())
    }

    /// A set that also has `value`: Mochi's `add`.
    #[must_use]
    pub fn with(self, value: T) -> Self {
        let mut table = self.0.unwrap_or_else(|| Ref::new(Members(Table::new().into())));
        let found = table.0.borrow().search(&value);
        let Err(vacancy) = found else {
            // A removal from the old set must not reach the new one.
            if Self::CHANGES {
                owned(&mut table);
            }
            return Self(Some(table));
        };
        let kept = value.snapshot();
        let released = loan::release(table.address(), table.owner_count(), 0..0);
        owned(&mut table).add(vacancy, kept, ());
        released.resume(Self(Some(table)))
    }

    /// In place, which every owner sees. Tells whether it was there.
    #[cfg(feature = "resizing")]
    pub fn remove(&self, value: &T) -> bool {
        let Some(members) = &self.0 else { return false };
        let found = members.0.borrow().search(value);
        found.map(|position| members.0.borrow_mut().remove(position)).is_ok()
    }

    /// The members, in order.
    pub fn items(&self) -> List<T> {
        self.first_items(i64::MAX)
    }

    /// The first `count` of them, or all.
    pub fn first_items(&self, count: i64) -> List<T> {
        let count = count.min(self.length()) as usize;
        let mut items = List::with_capacity(count);
        if let Some(members) = &self.0 {
            let table = members.0.borrow();
            for position in table.positions().take(count) {
                items = items.append(table.keys[position].snapshot());
            }
        }
        items
    }
}

/// The table, which is copied first if it has another owner.
fn owned<T: Value>(table: &mut Ref<Members<T>>) -> &mut Table<T, ()> {
    if table.owner_count() > 1 {
        *table = Ref::new((**table).clone());
    }
    table.get_mut().expect("it has one owner").0.get_mut()
}

/// A set that is lent only grows, so its old length is all that there is to remember.
struct Additions<T: Value>(Set<T>, usize);

impl<T: Value> Lend for Set<T> {
    fn pledge(&self) -> Option<Box<dyn Pledge>> {
        Some(Box::new(Additions(self.clone(), self.ask(Table::len))))
    }
}

impl<T: Value> Pledge for Additions<T> {
    fn address(&self) -> usize {
        self.0 .0.as_ref().map_or(0, Ref::address)
    }

    fn release(&mut self, _: Range<usize>) {
        self.0 = Set::new();
    }

    fn resume(&mut self, changed: &dyn core::any::Any) {
        self.0 = changed.downcast_ref().cloned().unwrap_or_default();
    }

    fn redeem(self: Box<Self>) -> Box<dyn core::any::Any> {
        let Self(mut set, length) = *self;
        if let Some(table) = set.0.as_mut().filter(|table| table.0.borrow().len() > length) {
            owned(table).truncate(length);
        }
        Box::new(set)
    }
}

impl<T: Value> Clone for Set<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Value> Default for Set<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Value> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().fold(Self::new(), Self::with)
    }
}

impl<T: Value, const N: usize> From<[T; N]> for Set<T> {
    fn from(members: [T; N]) -> Self {
        Self::from(members.as_slice())
    }
}

impl<T: Value> From<&[T]> for Set<T> {
    fn from(members: &[T]) -> Self {
        members.iter().cloned().collect()
    }
}

impl<T: Value + Debug> Debug for Set<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.items()).finish()
    }
}

impl<T: Value> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        let differs =
            |table: &Table<T, ()>| table.positions().any(|at| !other.contains(&table.keys[at]));
        self.length() == other.length() && !self.ask(differs)
    }
}

// SAFETY: cloning only counts a reference, and that is what is traced.
unsafe impl<T: Value> Value for Set<T> {
    const TYPE: Description = Description {
        make: |members| Self::from_iter(members.iter().map(|it| exact(&it))).into_any(),
        ..Description::holding::<Self, T>(Kind::Set, "set")
    };
    const CYCLIC: bool = T::CYCLIC;
    const CHANGES: bool = cfg!(feature = "resizing");

    fn compare(&self, other: &Self) -> Ordering {
        self.items().sort().compare(&other.items().sort())
    }

    fn hash_code(&self) -> u64 {
        self.ask(|table| {
            table
                .positions()
                .map(|at| mix(0, table.keys[at].hash_code()))
                .fold(0, u64::wrapping_add)
        })
    }

    fn snapshot(&self) -> Self {
        let copy = |table: &Ref<Members<T>>| Ref::new((**table).clone());
        Self(if Self::CHANGES { self.0.as_ref().map(copy) } else { self.0.clone() })
    }

    fn view(&self) -> View<'_> {
        View::Table(self)
    }

    #[inline]
    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>) {
        match &self.0 {
            Some(table) if T::CYCLIC => table.visit(&**table, tracer),
            _ => {}
        }
    }
}

impl<T: Value> Entries for Set<T> {
    #[cfg(feature = "python")]
    fn address(&self) -> Option<usize> {
        self.0.as_ref().map(Ref::address)
    }

    fn size(&self) -> i64 {
        self.length()
    }

    fn key_at(&self, position: usize) -> Any {
        self.ask(|table| table.keys[table.position_at(position)].clone().into_any())
    }

    fn position(&self, key: &Any) -> Option<usize> {
        self.ask(|table| table.search(&exact(key)).ok().map(|position| table.rank_of(position)))
    }
}
