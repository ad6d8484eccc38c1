//! The hash table behind maps and sets. Entries stay in the order in which they were added, and a
//! separate index of four bytes a slot finds them. One that is removed stays as a gap for a while.

mod gaps;

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use core::cell::Cell;

use crate::cycles::Tracer;
use crate::fault::out_of_memory;
use crate::hash::{draw_secret, mix};
use crate::shared::Referent;
use crate::value::Value;

/// A table this small is searched from the front, and has no index.
const SCANNED: usize = 6;

#[derive(Clone)]
pub(crate) struct Table<K, V> {
    pub keys: Vec<K>,
    pub values: Vec<V>,
    index: Index,
    /// Where a key was last found: `m[k] = m[k] + 1` then hashes only once.
    recent: Cell<usize>,
    gaps: Option<Box<gaps::Gaps>>,
}

impl<K, V> Table<K, V> {
    pub const fn new() -> Self {
        Self {
            keys: Vec::new(),
            values: Vec::new(),
            index: Index(Vec::new()),
            recent: Cell::new(0),
            gaps: None,
        }
    }
}

impl<K: Value, V> Table<K, V> {
    /// The position of the key's entry, or else the vacancy for it.
    #[inline]
    pub fn search(&self, key: &K) -> Result<usize, Vacancy> {
        let (keys, slots) = (self.keys.as_slice(), self.index.0.as_slice());
        if slots.is_empty() {
            let mut position = 0;
            while position < keys.len() {
                if keys[position] == *key {
                    return Ok(position);
                }
                position += 1;
            }
            return Err(Vacancy { slot: 0, tag: 0 });
        }
        let mask = slots.len() - 1;
        let Vacancy { mut slot, tag } = Vacancy::first(key.hash_code(), mask);
        while slots[slot] != 0 {
            let position = ((slots[slot] ^ tag) as usize).wrapping_sub(1);
            if position < mask && keys[position] == *key {
                return Ok(position);
            }
            slot = (slot + 1) & mask;
        }
        Err(Vacancy { slot, tag })
    }

    /// The position of the key's entry, which is likely to be assigned next.
    #[inline]
    pub fn look_up(&self, key: &K) -> Option<usize> {
        self.search(key).ok().inspect(|&position| self.recent.set(position))
    }

    /// As `search`, and quick after a `look_up` of the same key.
    #[inline]
    pub fn search_again(&self, key: &K) -> Result<usize, Vacancy> {
        match self.keys.get(self.recent.get()) {
            Some(recent) if recent == key => Ok(self.recent.get()),
            _ => self.search(key),
        }
    }

    /// Adds an entry where the last search ended. The key is a snapshot.
    pub fn add(&mut self, vacancy: Vacancy, key: K, value: V) {
        self.keys.push(key);
        self.values.push(value);
        let keys = &self.keys;
        if self.gaps.is_some() && keys.len() > self.index.0.len() / 2 {
            return self.close_gaps();
        }
        self.index.add(vacancy, keys.len(), &|position| keys[position].hash_code());
    }

    /// Undoes the latest additions, with no removal among them. No earlier key's search passes through their slots.
    pub fn truncate(&mut self, count: usize) {
        let slots = &mut self.index.0;
        if let Some(mask) = slots.len().checked_sub(1) {
            for (position, key) in self.keys.iter().enumerate().skip(count) {
                let mut slot = Vacancy::first(key.hash_code(), mask).slot;
                while slots[slot] as usize & mask != position + 1 {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = 0;
            }
        }
        self.keys.truncate(count);
        self.values.truncate(count);
    }
}

// SAFETY: it owns its keys and values.
unsafe impl<K: Value, V: Value> Referent for Table<K, V> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        tracer.each(&self.keys);
        tracer.each(&self.values);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vacancy {
    slot: usize,
    tag: u32,
}

impl Vacancy {
    #[inline]
    fn first(hash_code: u64, mask: usize) -> Self {
        let hash = mix(0, hash_code);
        Self { slot: (hash >> 32) as usize & mask, tag: hash as u32 & !(mask as u32) }
    }
}

/// Open addressing. A slot is 0, or one more than a position, under spare bits of the key's hash
/// that turn most other keys away without a look at the entry.
#[derive(Clone)]
struct Index(Vec<u32>);

impl Index {
    #[inline]
    fn add(&mut self, vacancy: Vacancy, count: usize, hash_code: &dyn Fn(usize) -> u64) {
        if count <= self.0.len() / 2 {
            self.0[vacancy.slot] = vacancy.tag | count as u32;
        } else if count > SCANNED {
            self.rebuild(count, count, hash_code);
        }
    }

    #[cold]
    fn rebuild(&mut self, count: usize, room: usize, hash_code: &dyn Fn(usize) -> u64) {
        if room > 1 << 30 {
            out_of_memory();
        }
        draw_secret();
        let mask = (room * 2).next_power_of_two() - 1;
        self.0 = Vec::new();
        self.0 = vec![0; mask + 1];
        for position in 0..count {
            let Vacancy { mut slot, tag } = Vacancy::first(hash_code(position), mask);
            while self.0[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            self.0[slot] = tag | (position as u32 + 1);
        }
    }
}
