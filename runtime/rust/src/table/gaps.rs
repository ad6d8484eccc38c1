//! Removal from a table. A gap keeps its place and leaves the index, until gaps outnumber entries.

use alloc::vec::Vec;
use core::cell::RefCell;

use super::{Table, Vacancy, SCANNED};
use crate::value::Value;

#[derive(Clone, Default)]
pub(super) struct Gaps {
    /// By position. It may end before the table does.
    is_gap: Vec<bool>,
    count: usize,
    /// How many come before any entry.
    leading: usize,
    /// The positions of the entries, unless their number has changed.
    entries: RefCell<Vec<usize>>,
    renumberings: usize,
}

impl<K, V> Table<K, V> {
    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len() - self.gaps.as_ref().map_or(0, |gaps| gaps.count)
    }

    #[inline]
    pub fn is_gap(&self, position: usize) -> bool {
        self.gaps.as_ref().is_some_and(|gaps| gaps.is_gap.get(position) == Some(&true))
    }

    /// Those of the entries, in the order in which they were added.
    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = usize> + '_ {
        let start = self.gaps.as_ref().map_or(0, |gaps| gaps.leading);
        (start..self.keys.len()).filter(|&position| !self.is_gap(position))
    }

    /// It changes whenever entries get other positions.
    pub fn renumberings(&self) -> usize {
        self.gaps.as_ref().map_or(0, |gaps| gaps.renumberings)
    }

    /// The position of the entry that has `rank` others before it.
    pub fn position_at(&self, rank: usize) -> usize {
        self.among_entries(|entries| entries[rank]).unwrap_or(rank)
    }

    pub fn rank_of(&self, position: usize) -> usize {
        self.among_entries(|entries| entries.partition_point(|&it| it < position))
            .unwrap_or(position)
    }

    fn among_entries(&self, find: impl FnOnce(&[usize]) -> usize) -> Option<usize> {
        let mut entries = self.gaps.as_ref()?.entries.borrow_mut();
        if entries.len() != self.len() {
            *entries = self.positions().collect();
        }
        Some(find(&entries))
    }
}

impl<K: Value, V> Table<K, V> {
    pub fn remove(&mut self, position: usize) {
        let gaps = self.gaps.get_or_insert_default();
        gaps.is_gap.resize(self.keys.len(), false);
        gaps.is_gap[position] = true;
        gaps.count += 1;
        gaps.entries.get_mut().clear();
        while gaps.is_gap.get(gaps.leading) == Some(&true) {
            gaps.leading += 1;
        }
        self.recent.set(usize::MAX);
        if self.index.0.is_empty() || 2 * gaps.count > self.keys.len() {
            self.close_gaps();
        } else {
            self.unlink(position);
        }
    }

    /// Later slots move back, so that no search stops short at the one that is freed.
    fn unlink(&mut self, position: usize) {
        let (keys, slots) = (&self.keys, &mut self.index.0);
        let mask = slots.len() - 1;
        let home = |position: usize| Vacancy::first(keys[position].hash_code(), mask).slot;
        let mut free = home(position);
        while slots[free] as usize & mask != position + 1 {
            free = (free + 1) & mask;
        }
        let mut slot = (free + 1) & mask;
        while slots[slot] != 0 {
            let strayed = slot.wrapping_sub(home((slots[slot] as usize & mask) - 1)) & mask;
            if strayed >= slot.wrapping_sub(free) & mask {
                slots[free] = slots[slot];
                free = slot;
            }
            slot = (slot + 1) & mask;
        }
        slots[free] = 0;
    }

    /// It leaves room for half as many again, so that this is seldom needed.
    #[cold]
    pub(super) fn close_gaps(&mut self) {
        let Some(gaps) = &mut self.gaps else { return };
        keep_entries(&mut self.keys, &gaps.is_gap);
        keep_entries(&mut self.values, &gaps.is_gap);
        **gaps = Gaps { renumberings: gaps.renumberings + 1, ..Gaps::default() };
        self.recent.set(usize::MAX);
        let (keys, count) = (&self.keys, self.keys.len());
        self.index.rebuild(count, count + count / 2 + SCANNED, &|at| keys[at].hash_code());
    }
}

fn keep_entries<T>(items: &mut Vec<T>, is_gap: &[bool]) {
    let mut marks = is_gap.iter();
    items.retain(|_| marks.next() != Some(&true));
    items.shrink_to(2 * items.len());
}
