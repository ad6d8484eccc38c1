//! Frees cycles of references that the program can no longer reach.
//!
//! A cycle always passes through a recursive record, an `any` or a closure. Those whose types
//! could lie on one are tracked from when they are made, and other values pay nothing. A collection
//! takes away the references that tracked values hold. What is then still counted has an owner
//! elsewhere, and keeps alive all that it leads to.

#[cfg(feature = "std")]
mod tracking;

use alloc::vec::Vec;
use core::cell::Cell;

#[cfg(feature = "std")]
pub(crate) use self::tracking::{note_large_block, track};
use crate::shared::Referent;

/// Tracking needs thread-local state, which `core` lacks.
#[cfg(not(feature = "std"))]
pub(crate) fn track<T>(_: T) {}

/// A bit of a count, set while its references have been taken away from their targets.
const DISCOUNTED: u64 = 1 << 63;

#[derive(Clone, Copy)]
struct Node<'a> {
    owners: &'a Cell<u64>,
    content: &'a dyn Referent,
}

/// Walks counted references. Nothing is written while it does.
#[doc(hidden)]
pub struct Tracer<'a> {
    is_restoring: bool,
    found: Vec<Node<'a>>,
    visits: usize,
}

impl<'a> Tracer<'a> {
    pub(crate) fn visit(&mut self, owners: &'a Cell<u64>, content: &'a dyn Referent) {
        self.visits += 1;
        owners.set(if self.is_restoring { owners.get() + 1 } else { owners.get() - 1 });
        self.reach(Node { owners, content });
    }

    /// Notes the node, the first time that this pass comes to it.
    fn reach(&mut self, node: Node<'a>) {
        if (node.owners.get() & DISCOUNTED != 0) == self.is_restoring {
            node.owners.set(node.owners.get() ^ DISCOUNTED);
            self.found.push(node);
        }
    }
}
