//! What a [`Loan`](crate::Loan) remembers of a list that is changed in place.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::any::Any;
use core::ops::Range;

use super::List;
use crate::fault::Site;
use crate::loan::{Lend, Pledge};
use crate::value::Value;

/// A copy costs about as much as this many changes, and one more for each element.
const LEAST_CHANGES: usize = 16;

enum Change<T> {
    /// A position, and the element that was there.
    Wrote(usize, T),
    /// All but `kept` elements were cut off, and perhaps others added.
    Resized { front: List<T>, kept: usize, back: List<T> },
}

struct Journal<T> {
    /// None while it has let go.
    list: Option<List<T>>,
    /// Empty until the first resizing. Until then the list is the old one, and a write is to that.
    changes: Vec<Change<T>>,
    /// After this many more changes it takes a copy, and stops slowing the borrower.
    patience: usize,
    present: fn(List<T>) -> Box<dyn Any>,
}

impl<T: Value> Lend for List<T> {
    fn pledge(&self) -> Option<Box<dyn Pledge>> {
        Some(self.pledge_as(|list| Box::new(list)))
    }
}

impl<T: Value> List<T> {
    /// `present` makes a value of the lent type from the old list.
    pub(crate) fn pledge_as(&self, present: fn(Self) -> Box<dyn Any>) -> Box<dyn Pledge> {
        let (list, patience) = (Some(self.clone()), self.len() + LEAST_CHANGES);
        Box::new(Journal { list, changes: Vec::new(), patience, present })
    }
}

impl<T: Value> Journal<T> {
    fn count_change(&mut self) {
        self.patience -= 1;
        if self.patience == 0 {
            self.list = Some(self.rewound());
        }
    }

    fn rewound(&mut self) -> List<T> {
        let Some(list) = self.list.take() else { return List::new() };
        if self.changes.is_empty() {
            return list;
        }
        // The old list is `head` and then `rest`, which is a copy if the new one has been kept.
        let (mut head, mut rest) = (VecDeque::new(), list.into_slice(0, i64::MAX));
        while let Some(change) = self.changes.pop() {
            match change {
                Change::Wrote(position, old) => match position.checked_sub(head.len()) {
                    Some(position) => rest.set_noted(position as i64, old, Site::UNKNOWN),
                    None => head[position] = old,
                },
                Change::Resized { front, kept, back } => {
                    head.truncate(kept);
                    rest = rest.into_slice(0, (kept - head.len()) as i64).concat(&back);
                    front.reverse().into_iter().for_each(|element| head.push_front(element));
                }
            }
        }
        if head.is_empty() {
            return rest;
        }
        List::from_iter(head).concat(&rest)
    }
}

impl<T: Value> Pledge for Journal<T> {
    fn address(&self) -> usize {
        self.list.as_ref().map_or(0, |list| list.storage.elements().addr())
    }

    fn release(&mut self, kept: Range<usize>) {
        let Some(list) = self.list.take() else { return };
        // Undoing an earlier resizing drops what is only added here.
        if self.changes.is_empty() || kept.len() < list.len() {
            let front = list.copy(0, kept.start, kept.start);
            let back = list.copy(kept.end, list.len(), list.len() - kept.end);
            self.changes.push(Change::Resized { front, kept: kept.len(), back });
        }
    }

    fn resume(&mut self, changed: &dyn Any) {
        self.list = changed.downcast_ref().cloned();
        self.count_change();
    }

    fn before_write(&mut self, address: usize) {
        let position = address.wrapping_sub(self.address()) / size_of::<T>().max(1);
        match &self.list {
            Some(list) if position < list.len() && !self.changes.is_empty() => {
                self.changes.push(Change::Wrote(position, list.item(position)));
                self.count_change();
            }
            _ => {}
        }
    }

    fn redeem(mut self: Box<Self>) -> Box<dyn Any> {
        (self.present)(self.rewound())
    }
}
