//! Maps: shared by reference, and changed in place.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::cmp::Ordering;
use core::fmt::{self, Debug};
use core::mem;

use crate::any::{self, Any, Mapping, Object, View};
use crate::fault::{Fault, Site};
use crate::hash::mix;
use crate::list::{sort, List};
use crate::table::Table;
use crate::value::Value;

/// A Mochi `map<K, V>`, walked in ascending order of key. A clone is another name for it.
///
/// ```
/// use mochi_runtime::Map;
///
/// let squares: Map<i64, i64> = Map::from([(3, 9), (2, 4)]);
/// squares.clone().set(&1, 1);
/// assert_eq!(squares.values().to_vec(), [1, 4, 9]);
/// ```
pub struct Map<K, V, const INSERTION_ORDER: bool = false>(Rc<RefCell<Table<K, V>>>);

/// A Mochi `omap<K, V>`, walked in the order in which its keys were added.
pub type OrderedMap<K, V> = Map<K, V, true>;

impl<K: Value, V: Value, const INSERTION_ORDER: bool> Map<K, V, INSERTION_ORDER> {
    /// An empty map.
    pub fn new() -> Self {
        Self(Rc::new(RefCell::new(Table::new())))
    }

    /// A map of constants, which for strings are `&str`.
    pub fn of<A: Copy + Into<K>, B: Copy + Into<V>>(constants: &[(A, B)]) -> Self {
        constants.iter().map(|&(key, value)| (key.into(), value.into())).collect()
    }

    /// Mochi's `len`.
    #[inline]
    pub fn length(&self) -> i64 {
        self.0.borrow().keys.len() as i64
    }

    /// `key in map`.
    #[inline]
    pub fn contains(&self, key: &K) -> bool {
        self.0.borrow().look_up(key).is_some()
    }

    /// The value under `key`.
    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        let table = self.0.borrow();
        Some(table.values[table.look_up(key)?].clone())
    }

    /// Moves out the value under `key`, leaving an empty one.
    pub fn take(&self, key: &K) -> Option<V>
    where
        V: Default,
    {
        let position = self.0.borrow().look_up(key)?;
        Some(mem::take(&mut self.0.borrow_mut().values[position]))
    }

    /// `map[key] = value`.
    #[inline]
    pub fn set(&self, key: &K, value: V) {
        // The key may hold this very map, so the search takes only a shared borrow.
        let found = self.0.borrow().search_again(key);
        match found {
            Ok(position) => self.0.borrow_mut().values[position] = value,
            Err(vacancy) => self.0.borrow_mut().add(vacancy, key.clone(), value),
        }
    }

    /// The keys, in order.
    pub fn keys(&self) -> List<K> {
        pick(&self.0.borrow().keys, &self.positions(INSERTION_ORDER))
    }

    /// The values, in the order of their keys.
    pub fn values(&self) -> List<V> {
        pick(&self.0.borrow().values, &self.positions(INSERTION_ORDER))
    }

    /// The keys with their values, in order.
    pub fn entries(&self) -> impl Iterator<Item = (K, V)> {
        self.keys().into_iter().zip(self.values())
    }

    fn positions(&self, as_added: bool) -> Vec<usize> {
        let table = self.0.borrow();
        let mut positions = sort::identity(table.keys.len());
        if !as_added {
            K::order(&mut positions, &table.keys, false);
        }
        positions
    }
}

fn pick<T: Value>(items: &[T], positions: &[usize]) -> List<T> {
    let mut list = List::with_capacity(positions.len());
    for &position in positions {
        list = list.append(items[position].clone());
    }
    list
}

impl<K, V, const O: bool> Clone for Map<K, V, O> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Value, V: Value, const O: bool> Default for Map<K, V, O> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Value, V: Value, const O: bool, const N: usize> From<[(K, V); N]> for Map<K, V, O> {
    #[inline]
    fn from(entries: [(K, V); N]) -> Self {
        Self::from(entries.as_slice())
    }
}

impl<K: Value, V: Value, const O: bool> From<&[(K, V)]> for Map<K, V, O> {
    fn from(entries: &[(K, V)]) -> Self {
        let map = Self::new();
        for (key, value) in entries {
            map.set(key, value.clone());
        }
        map
    }
}

impl<K: Value, V: Value, const O: bool> FromIterator<(K, V)> for Map<K, V, O> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let map = Self::new();
        entries.into_iter().for_each(|(key, value)| map.set(&key, value));
        map
    }
}

impl<K: Value + Debug, V: Value + Debug, const O: bool> Debug for Map<K, V, O> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(self.entries()).finish()
    }
}

impl<K: Value, V: Value, const O: bool> PartialEq for Map<K, V, O> {
    fn eq(&self, other: &Self) -> bool {
        let table = self.0.borrow();
        let agrees = |at| other.get(&table.keys[at]).as_ref() == Some(&table.values[at]);
        self.length() == other.length() && (0..table.keys.len()).all(agrees)
    }
}

// SAFETY: cloning only counts a reference.
unsafe impl<K: Value, V: Value, const O: bool> Value for Map<K, V, O> {
    fn compare(&self, other: &Self) -> Ordering {
        self.clone().into_any().compare(&other.clone().into_any())
    }

    fn hash_code(&self) -> u64 {
        let table = self.0.borrow();
        let entry = |at: usize| mix(table.keys[at].hash_code(), table.values[at].hash_code());
        (0..table.keys.len()).map(entry).fold(0, u64::wrapping_add)
    }

    fn into_any(self) -> Any {
        Any::boxing(self)
    }

    fn convert(value: &Any) -> Result<Self, Fault> {
        let map = Self::new();
        any::cast::each_entry(value, Self::type_name, &mut |key, value| {
            map.set(&key.try_cast()?, value.try_cast()?);
            Ok(())
        })?;
        Ok(map)
    }

    fn type_name() -> String {
        any::generic_name(if O { "omap" } else { "map" }, &[K::type_name(), V::type_name()])
    }
}

impl<K: Value, V: Value, const O: bool> Object for Map<K, V, O> {
    fn view(&self) -> View<'_> {
        View::Map(self)
    }
}

impl<K: Value, V: Value, const O: bool> Mapping for Map<K, V, O> {
    fn count(&self) -> usize {
        self.length() as usize
    }

    fn entry(&self, position: usize) -> (Any, Any) {
        let table = self.0.borrow();
        (table.keys[position].clone().into_any(), table.values[position].clone().into_any())
    }

    fn keeps_order(&self) -> bool {
        O
    }

    fn find(&self, key: &Any) -> Option<Any> {
        Some(self.get(&any::cast::equivalent(key)?)?.into_any())
    }

    fn assign(&self, key: &Any, value: &Any, site: Site) {
        self.set(&key.cast(site), value.cast(site));
    }
}
