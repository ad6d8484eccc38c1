//! Sets: never changed, yet added to in place when they have one owner.

use alloc::rc::Rc;
use alloc::string::String;
use core::cmp::Ordering;
use core::fmt::{self, Debug};
use core::mem;

use crate::any::{self, Any, Members, Object, View};
use crate::fault::Fault;
use crate::hash::mix;
use crate::list::List;
use crate::table::Table;
use crate::value::Value;

/// A Mochi `set<T>`, walked in the order in which its members were added.
pub struct Set<T>(Option<Rc<Table<T, ()>>>);

impl<T> Set<T> {
    /// The empty set, which allocates nothing.
    #[inline]
    pub const fn new() -> Self {
        Self(None)
    }

    #[inline]
    fn members(&self) -> &[T] {
        match &self.0 {
            Some(table) => &table.keys,
            None => &[],
        }
    }

    /// Mochi's `len`.
    #[inline]
    pub fn length(&self) -> i64 {
        self.members().len() as i64
    }
}

impl<T: Value> Set<T> {
    /// A set of constants, which for strings are `&str`.
    pub fn of<C: Copy + Into<T>>(constants: &[C]) -> Self {
        constants.iter().map(|&constant| constant.into()).collect()
    }

    /// `value in set`.
    #[inline]
    pub fn contains(&self, value: &T) -> bool {
        matches!(&self.0, Some(table) if table.search(value).is_ok())
    }

    /// A set that also has `value`: Mochi's `add`.
    #[must_use]
    pub fn with(self, value: T) -> Self {
        let mut table = self.0.unwrap_or_else(|| Rc::new(Table::new()));
        if let Err(vacancy) = table.search(&value) {
            Rc::make_mut(&mut table).add(vacancy, value, ());
        }
        Self(Some(table))
    }

    /// The members, in order.
    pub fn items(&self) -> List<T> {
        List::from(self.members())
    }
}

impl<T> Clone for Set<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Set<T> {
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

impl<T: Debug> Debug for Set<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.members()).finish()
    }
}

impl<T: Value> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        self.length() == other.length() && self.members().iter().all(|it| other.contains(it))
    }
}

// SAFETY: cloning only counts a reference.
unsafe impl<T: Value> Value for Set<T> {
    fn compare(&self, other: &Self) -> Ordering {
        self.items().sort().compare(&other.items().sort())
    }

    fn hash_code(&self) -> u64 {
        self.members().iter().map(|it| mix(0, it.hash_code())).fold(0, u64::wrapping_add)
    }

    fn into_any(self) -> Any {
        Any::boxing(self)
    }

    fn convert(value: &Any) -> Result<Self, Fault> {
        let mut set = Self::new();
        any::cast::each_element(value, Self::type_name, &mut |member| {
            set = mem::take(&mut set).with(member.try_cast()?);
            Ok(())
        })?;
        Ok(set)
    }

    fn type_name() -> String {
        any::generic_name("set", &[T::type_name()])
    }
}

impl<T: Value> Object for Set<T> {
    fn view(&self) -> View<'_> {
        View::Set(self)
    }
}

impl<T: Value> Members for Set<T> {
    fn count(&self) -> usize {
        self.members().len()
    }

    fn any_at(&self, position: usize) -> Any {
        self.members()[position].clone().into_any()
    }

    fn has(&self, value: &Any) -> bool {
        any::cast::equivalent(value).is_some_and(|member| self.contains(&member))
    }
}
