//! Keeps a map's entries in order as it grows, for loops that look only at its least keys.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::cell::Cell;
use core::cmp::Ordering;

use crate::value::Value;

/// Unless the map is this many times as long as what is asked for, it is simply sorted.
const WORTH_RANKING: usize = 16;

/// Its type is hidden, so that no code for the tree is compiled where nothing asks.
#[derive(Default)]
pub struct Ranking(Cell<Option<Box<dyn core::any::Any>>>);

impl Ranking {
    /// The positions of the `count` least keys, if it is worth it.
    pub fn least<K: Value>(&self, keys: &[K], count: usize) -> Option<Vec<usize>> {
        if keys.len() <= count.saturating_mul(WORTH_RANKING) {
            return None;
        }
        let known = self.0.take().and_then(|it| it.downcast().ok());
        let mut entries: Box<BTreeSet<Entry<K>>> = known.unwrap_or_default();
        for (position, key) in keys.iter().enumerate().skip(entries.len()) {
            entries.insert(Entry(key.clone(), position));
        }
        let least = entries.iter().take(count).map(|entry| entry.1).collect();
        self.0.set(Some(entries));
        Some(least)
    }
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
