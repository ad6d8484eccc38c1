//! Maps: shared by reference, and changed in place.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::cmp::Ordering;
use core::fmt::{self, Debug};
use core::mem;

use crate::any::{exact, Any, Description, Entries, Kind, Type, View};
use crate::cycles::Tracer;
use crate::hash::mix;
use crate::list::List;
use crate::ranking::Ranking;
use crate::shared::{Ref, Referent};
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
pub struct Map<K: Value, V: Value, const INSERTION_ORDER: bool = false>(Ref<Shared<K, V>>);

struct Shared<K, V> {
    table: RefCell<Table<K, V>>,
    ranking: Ranking,
}

// SAFETY: the table is traced wholly or, while it is being written, not at all.
unsafe impl<K: Value, V: Value> Referent for Shared<K, V> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        tracer.unless_written(&self.table, |tracer, table| table.trace_inside(tracer));
    }
}

/// A Mochi `omap<K, V>`, walked in the order in which its keys were added.
pub type OrderedMap<K, V> = Map<K, V, true>;

impl<K: Value, V: Value, const INSERTION_ORDER: bool> Map<K, V, INSERTION_ORDER> {
    /// An empty map.
    pub fn new() -> Self {
        Self(Ref::new(Shared { table: RefCell::new(Table::new()), ranking: Ranking::default() }))
    }

    /// A map of constants, which for strings are `&str`.
    pub fn of<A: Copy + Into<K>, B: Copy + Into<V>>(constants: &[(A, B)]) -> Self {
        constants.iter().map(|&(key, value)| (key.into(), value.into())).collect()
    }

    /// Mochi's `len`.
    #[inline]
    pub fn length(&self) -> i64 {
        self.0.table.borrow().len() as i64
    }

    /// `key in map`.
    #[inline]
    pub fn contains(&self, key: &K) -> bool {
        self.0.table.borrow().look_up(key).is_some()
    }

    /// The value under `key`.
    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        let table = self.0.table.borrow();
        Some(table.values[table.look_up(key)?].clone())
    }

    /// Moves out the value under `key`, leaving an empty one.
    pub fn take(&self, key: &K) -> Option<V>
    where
        V: Default,
    {
        let position = self.0.table.borrow().look_up(key)?;
        Some(mem::take(&mut self.0.table.borrow_mut().values[position]))
    }

    /// Undoes a [`take`](Self::take), which leaves an absent key absent.
    pub fn put_back(&self, key: &K, value: V) {
        if self.contains(key) {
            self.set(key, value);
        }
    }

    /// `map[key] = value`.
    #[inline]
    pub fn set(&self, key: &K, value: V) {
        // The key may hold this very map, so the search takes only a shared borrow.
        let found = self.0.table.borrow().search_again(key);
        match found {
            Ok(position) => self.0.table.borrow_mut().values[position] = value,
            Err(vacancy) => {
                let kept = key.snapshot();
                self.0.table.borrow_mut().add(vacancy, kept, value);
            }
        }
    }

    /// Tells whether the key was there.
    pub fn remove(&self, key: &K) -> bool {
        let found = self.0.table.borrow().search(key);
        found.map(|position| self.0.table.borrow_mut().remove(position)).is_ok()
    }

    /// The keys, in order.
    pub fn keys(&self) -> List<K> {
        pick(&self.0.table.borrow().keys, &self.positions(), K::snapshot)
    }

    /// The values, in the order of their keys.
    pub fn values(&self) -> List<V> {
        pick(&self.0.table.borrow().values, &self.positions(), V::clone)
    }

    /// The keys with their values, in order.
    pub fn entries(&self) -> impl Iterator<Item = (K, V)> {
        self.keys().into_iter().zip(self.values())
    }

    /// At least the first `count` of its [`keys`](Self::keys).
    pub fn first_keys(&self, count: i64) -> List<K> {
        pick(&self.0.table.borrow().keys, &self.first(count), K::snapshot)
    }

    /// The values of its [`first_keys`](Self::first_keys).
    pub fn first_values(&self, count: i64) -> List<V> {
        pick(&self.0.table.borrow().values, &self.first(count), V::clone)
    }

    fn first(&self, count: i64) -> Vec<usize> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        let table = self.0.table.borrow();
        if INSERTION_ORDER {
            return table.positions().take(count).collect();
        }
        self.0.ranking.least(&table, count).unwrap_or_else(|| self.positions())
    }

    fn positions(&self) -> Vec<usize> {
        let table = self.0.table.borrow();
        let mut positions = Vec::with_capacity(table.len());
        positions.extend(table.positions());
        if !INSERTION_ORDER {
            K::order(&mut positions, &table.keys, false);
        }
        positions
    }
}

fn pick<T: Value>(items: &[T], positions: &[usize], copy: impl Fn(&T) -> T) -> List<T> {
    let mut list = List::with_capacity(positions.len());
    for &position in positions {
        list = list.append(copy(&items[position]));
    }
    list
}

impl<K: Value, V: Value, const O: bool> Clone for Map<K, V, O> {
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
        let table = self.0.table.borrow();
        let agrees = |at| other.get(&table.keys[at]).as_ref() == Some(&table.values[at]);
        self.length() == other.length() && table.positions().all(agrees)
    }
}

// SAFETY: cloning only counts a reference, and that is what is traced.
unsafe impl<K: Value, V: Value, const O: bool> Value for Map<K, V, O> {
    const TYPE: Description = Description {
        size: 2,
        part: |position| [Type::of::<K>(), Type::of::<V>()][position],
        make: |parts| {
            let entry = |at| (exact(&parts.item(at)), exact(&parts.item(at + 1)));
            Self::from_iter((0..parts.len()).step_by(2).map(entry)).into_any()
        },
        kind: if O { Kind::OrderedMap } else { Kind::Map },
        ..Description::new::<Self>(Kind::Map, if O { "omap" } else { "map" })
    };
    const CYCLIC: bool = K::CYCLIC || V::CYCLIC;
    const CHANGES: bool = true;

    fn compare(&self, other: &Self) -> Ordering {
        self.clone().into_any().compare(&other.clone().into_any())
    }

    fn hash_code(&self) -> u64 {
        let table = self.0.table.borrow();
        let entry =
            |at: usize| mix(mix(0, table.keys[at].hash_code()), table.values[at].hash_code());
        table.positions().map(entry).fold(0, u64::wrapping_add)
    }

    fn view(&self) -> View<'_> {
        View::Table(self)
    }

    #[inline]
    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>) {
        if Self::CYCLIC {
            self.0.visit(&*self.0, tracer);
        }
    }
}

impl<K: Value, V: Value, const O: bool> Entries for Map<K, V, O> {
    #[cfg(feature = "python")]
    fn address(&self) -> Option<usize> {
        Some(self.0.address())
    }

    fn size(&self) -> i64 {
        self.length()
    }

    fn key_at(&self, position: usize) -> Any {
        let table = self.0.table.borrow();
        table.keys[table.position_at(position)].clone().into_any()
    }

    fn position(&self, key: &Any) -> Option<usize> {
        let table = self.0.table.borrow();
        table.look_up(&exact(key)).map(|position| table.rank_of(position))
    }

    fn value_at(&self, position: usize) -> Any {
        let table = self.0.table.borrow();
        table.values[table.position_at(position)].clone().into_any()
    }

    fn store(&self, key: &Any, item: &Any) {
        self.set(&exact(key), exact(item));
    }
}
