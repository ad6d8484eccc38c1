//! Keeps a map's entries in order as it grows, for loops that look only at its least keys.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::cell::Cell;
use core::cmp::Ordering;

use crate::table::Table;
use crate::value::Value;

/// Unless the map is this many times as long as what is asked for, it is simply sorted.
const WORTH_RANKING: usize = 16;

/// Its type is hidden, so that no code for the tree is compiled where nothing asks.
#[derive(Default)]
pub struct Ranking(Cell<Option<Box<dyn core::any::Any>>>);

impl Ranking {
    /// The positions of the `count` least keys, if it is worth it.
    pub fn least<K: Value, V>(&self, table: &Table<K, V>, count: usize) -> Option<Vec<usize>> {
        if table.len() <= count.saturating_mul(WORTH_RANKING) {
            return None;
        }
        let renumberings = table.renumberings();
        let known = self.0.take().and_then(|it| it.downcast::<Ranked<K>>().ok());
        let mut ranked = known.filter(|it| it.renumberings == renumberings).unwrap_or_else(|| {
            Box::new(Ranked { entries: BTreeSet::new(), seen: 0, renumberings })
        });
        for (position, key) in table.keys.iter().enumerate().skip(ranked.seen) {
            ranked.entries.insert(Entry(key.clone(), position));
        }
        ranked.seen = table.keys.len();
        // Those that have been removed are dropped as they come to the front.
        let front = core::iter::from_fn(|| ranked.entries.pop_first());
        let least: Vec<_> = front.filter(|entry| !table.is_gap(entry.1)).take(count).collect();
        let positions = least.iter().map(|entry| entry.1).collect();
        ranked.entries.extend(least);
        self.0.set(Some(ranked));
        Some(positions)
    }
}

struct Ranked<K> {
    entries: BTreeSet<Entry<K>>,
    /// How many of the table's positions it has taken in.
    seen: usize,
    renumberings: usize,
}

struct Entry<K>(K, usize);

impl<K: Value> Ord for Entry<K> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.compare(&other.0).then(self.1.cmp(&other.1))
    }
}

impl<K: Value> PartialOrd for Entry<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K> PartialEq for Entry<K> {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
    }
}

impl<K> Eq for Entry<K> {}
