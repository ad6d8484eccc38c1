//! Stable sorting. Rust's sort is large, so it is compiled here and not once for each type.

use alloc::vec::Vec;
use core::any::Any;
use core::cmp::Ordering;

use super::List;
use crate::text::Str;
use crate::value::{float_rank, Value};

impl<T: Value> List<T> {
    /// The elements in ascending order.
    #[must_use]
    pub fn sort(self) -> Self {
        let mut list = self;
        if sort_scalars(&mut list) {
            return list;
        }
        list.edit(|items| {
            let mut positions = identity(items.len());
            T::order(&mut positions, items, false);
            permute(&mut positions, &mut |a, b| items.swap(a, b));
        })
    }
}

impl List<i64> {
    /// These positions, sorted by `keys[position]`.
    #[must_use]
    pub fn order<K: Value>(self, keys: List<K>, descending: bool) -> Self {
        let mut sorted = Self::new();
        keys.edit(|keys| sorted = self.reorder(&|positions| K::order(positions, keys, descending)));
        sorted
    }

    fn reorder(self, sort: &dyn Fn(&mut [usize])) -> Self {
        let mut positions: Vec<usize> = self.into_iter().map(|at| at as usize).collect();
        sort(&mut positions);
        positions.into_iter().map(|at| at as i64).collect()
    }
}

/// Sorts the lists that are common enough to deserve a sort of their own.
fn sort_scalars(list: &mut dyn Any) -> bool {
    fn with<T: Value>(list: &mut dyn Any, sort: fn(&mut [T])) -> bool {
        let Some(list) = list.downcast_mut::<List<T>>() else { return false };
        *list = core::mem::take(list).edit(sort);
        true
    }
    with::<i64>(list, <[i64]>::sort_unstable)
        || with::<f64>(list, |items| items.sort_by_key(|item| float_rank(*item)))
        || with::<Str>(list, |items| items.sort_unstable_by(Str::compare))
}

pub(crate) fn identity(count: usize) -> Vec<usize> {
    (0..count).collect()
}

/// Swaps items until the one that was at `sources[i]` is at `i`.
fn permute(sources: &mut [usize], swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut target = start;
        loop {
            let source = core::mem::replace(&mut sources[target], target);
            if source == start || source == target {
                break;
            }
            swap(target, source);
            target = source;
        }
    }
}

pub(crate) fn by(
    positions: &mut [usize],
    descending: bool,
    compare: &dyn Fn(usize, usize) -> Ordering,
) {
    positions.sort_by(|&a, &b| if descending { compare(b, a) } else { compare(a, b) });
}

/// Sorts the ranks beside their positions, which spares each comparison two cache misses.
pub(crate) fn by_rank(positions: &mut [usize], descending: bool, rank: impl Fn(usize) -> i64) {
    let flip = if descending { -1 } else { 0 };
    let ranks = positions.iter().map(|&at| rank(at) ^ flip).collect();
    sort_ranks(positions, ranks);
}

/// Where a rank and a position fit in one word, there is half as much to move.
fn sort_ranks(positions: &mut [usize], mut ranks: Vec<i64>) {
    let least = ranks.iter().copied().min().unwrap_or(0);
    let widest = ranks.iter().fold(0, |bits, rank| bits | rank.wrapping_sub(least));
    let shift = 64 - positions.iter().fold(1, |bits, &at| bits | at as u64).leading_zeros();
    if widest.leading_zeros() > shift {
        for (rank, &at) in ranks.iter_mut().zip(&*positions) {
            *rank = (*rank - least) << shift | at as i64;
        }
        ranks.sort_by_key(|word| word >> shift);
        for (position, word) in positions.iter_mut().zip(ranks) {
            *position = (word & ((1 << shift) - 1)) as usize;
        }
    } else {
        let mut ranked: Vec<_> = ranks.into_iter().zip(positions.iter().copied()).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        for (position, (_, at)) in positions.iter_mut().zip(ranked) {
            *position = at;
        }
    }
}
