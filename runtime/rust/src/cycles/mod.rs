//! Frees cycles of references that the program can no longer reach.
//!
//! A cycle always passes through a recursive record, an `any` or a closure. Those whose types
//! could lie on one are tracked from when they are made, and other values pay nothing. A collection
//! takes away the references that tracked values hold. What is then still counted has an owner
//! elsewhere, and keeps alive all that it leads to.

#[cfg(feature = "std")]
mod tracking;

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

#[cfg(feature = "std")]
pub(crate) use self::tracking::{note_large_block, track};
use crate::shared::Referent;
use crate::value::Value;

/// Tracking needs thread-local state, which `core` lacks.
#[cfg(not(feature = "std"))]
pub(crate) fn track<T>(_: T) {}

/// A bit of a count, set while its references have been taken away from their targets.
const DISCOUNTED: u64 = 1 << 63;

#[derive(Clone, Copy)]
struct Node<'a> {
    owners: &'a Cell<u64>,
    #[cfg_attr(not(feature = "std"), allow(dead_code))]
    content: &'a dyn Referent,
}

/// Walks counted references. Nothing is written while it does.
#[doc(hidden)]
pub struct Tracer<'a> {
    is_restoring: bool,
    found: Vec<Node<'a>>,
    /// How many references and elements it has looked at.
    visits: usize,
}

impl<'a> Tracer<'a> {
    pub(crate) fn visit(&mut self, owners: &'a Cell<u64>, content: &'a dyn Referent) {
        self.visits += 1;
        owners.set(if self.is_restoring { owners.get() + 1 } else { owners.get() - 1 });
        self.reach(Node { owners, content });
    }

    /// Elements that lead nowhere count as work too, or a long list would be walked too often.
    pub(crate) fn each<T: Value>(&mut self, values: impl IntoIterator<Item = &'a T>) {
        for value in values.into_iter().take_while(|_| T::CYCLIC) {
            self.visits += 1;
            value.trace(self);
        }
    }

    /// What is being written is passed over, and so keeps alive all that it holds.
    pub(crate) fn unless_written<T>(
        &mut self,
        cell: &'a RefCell<T>,
        trace: impl Fn(&mut Self, &'a T),
    ) {
        // SAFETY: nothing starts to write while a tracer runs.
        if let Ok(content) = unsafe { cell.try_borrow_unguarded() } {
            trace(self, content);
        }
    }

    /// Notes the node, the first time that this pass comes to it.
    fn reach(&mut self, node: Node<'a>) {
        if (node.owners.get() & DISCOUNTED != 0) == self.is_restoring {
            node.owners.set(node.owners.get() ^ DISCOUNTED);
            self.found.push(node);
        }
    }
}
