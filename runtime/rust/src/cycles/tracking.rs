//! The values that could lie on a cycle, and when to look for cycles among them.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::ptr::NonNull;

use super::{Node, Tracer, DISCOUNTED};
use crate::shared::{Counted, Referent};

/// Each wait is as long as the work that it ends in, so the cost of a value stays constant.
const LEAST_WAIT: usize = 256;
/// A few values can hold much memory, so that is counted too.
const LEAST_BYTES: usize = 4 << 20;
const BYTES_FOR_A_VISIT: usize = 64;

/// One whose count is zero has been dropped, and only its memory is left to free.
type Tracked = NonNull<Counted<dyn Referent>>;

struct Collector {
    tracked: Vec<Tracked>,
    sweep_at: usize,
    collect_at: usize,
    bytes_allowed: usize,
}

crate::host::state! {
    static COLLECTOR: RefCell<Collector> = const {
        RefCell::new(Collector {
            tracked: Vec::new(),
            sweep_at: LEAST_WAIT,
            collect_at: LEAST_WAIT,
            bytes_allowed: LEAST_BYTES,
        })
    };
    static BYTES_TAKEN: Cell<usize> = const { Cell::new(0) };
}

#[inline]
pub fn note_large_block(bytes: usize) {
    BYTES_TAKEN.set(BYTES_TAKEN.get().saturating_add(bytes));
}

/// The value is new, and its owner is the caller.
pub fn track(value: Tracked) {
    // A value that is made while its thread ends, or by a host's `drop`, is left alone.
    let _ = COLLECTOR.try_with(|collector| {
        let Ok(mut collector) = collector.try_borrow_mut() else { return };
        collector.tracked.push(value);
        let is_heavy = BYTES_TAKEN.get() > collector.bytes_allowed;
        if is_heavy || collector.tracked.len() >= collector.sweep_at {
            collector.tidy(is_heavy);
        }
    });
}

fn owners<'a>(value: Tracked) -> &'a Cell<u64> {
    // SAFETY: a tracked allocation lasts until a sweep.
    unsafe { &(*value.as_ptr()).owners }
}

impl Collector {
    #[cold]
    fn tidy(&mut self, is_heavy: bool) {
        // Dropping a host's closure can make a value, while others still wait to be dropped.
        if crate::release::is_releasing() {
            return;
        }
        self.sweep();
        if is_heavy || self.tracked.len() >= self.collect_at {
            let visits = self.collect();
            let work = visits + self.tracked.len();
            self.collect_at = self.tracked.len() + work.max(LEAST_WAIT);
            self.bytes_allowed = work.saturating_mul(BYTES_FOR_A_VISIT).max(LEAST_BYTES);
            BYTES_TAKEN.set(0);
        }
        self.sweep_at = (2 * self.tracked.len()).max(LEAST_WAIT);
    }

    fn sweep(&mut self) {
        self.tracked.retain(|&value| {
            let is_owned = owners(value).get() != 0;
            if !is_owned {
                // SAFETY: `Ref::new` made a box, whose value has been dropped.
                drop(unsafe { Box::from_raw(value.as_ptr()) });
            }
            is_owned
        });
    }

    /// Gives the work of tracing what is alive.
    fn collect(&mut self) -> usize {
        let (unreachable, visits) = find_unreachable(&self.tracked);
        // With one more owner each, none is dropped a second time by another.
        unreachable.iter().for_each(|&value| owners(value).set(owners(value).get() + 1));
        for value in &unreachable {
            // SAFETY: only values that are dropped here lead to it.
            unsafe { ManuallyDrop::drop(&mut (*value.as_ptr()).value) };
        }
        unreachable.iter().for_each(|&value| owners(value).set(0));
        self.sweep();
        visits
    }
}

impl Drop for Collector {
    fn drop(&mut self) {
        // A thread that a host has finished with must not leave its cycles behind.
        if crate::program::is_guest() && !crate::release::is_releasing() {
            self.sweep();
            self.collect();
        }
    }
}

/// All the values have owners. Counts end as they began.
fn find_unreachable(tracked: &[Tracked]) -> (Vec<Tracked>, usize) {
    let mut tracer = Tracer { is_restoring: false, found: Vec::new(), visits: 0 };
    for &value in tracked {
        // SAFETY: it has an owner, and nothing changes it while it is traced.
        let content = unsafe { &*(*value.as_ptr()).value };
        tracer.reach(Node { owners: owners(value), content });
    }
    let mut next = 0;
    while let Some(&node) = tracer.found.get(next) {
        node.content.trace_inside(&mut tracer);
        next += 1;
    }

    let nodes = mem::take(&mut tracer.found);
    (tracer.is_restoring, tracer.visits) = (true, 0);
    for node in nodes.iter().filter(|node| node.owners.get() > DISCOUNTED) {
        restore(*node, &mut tracer);
    }
    let visits = tracer.visits;
    let is_unreached = |value: &Tracked| owners(*value).get() & DISCOUNTED != 0;
    let unreachable = tracked.iter().copied().filter(is_unreached).collect();
    nodes.into_iter().for_each(|node| restore(node, &mut tracer));
    (unreachable, visits)
}

/// Counts again the references of the node, and of all that it leads to.
fn restore<'a>(start: Node<'a>, tracer: &mut Tracer<'a>) {
    tracer.reach(start);
    while let Some(node) = tracer.found.pop() {
        node.content.trace_inside(tracer);
    }
}
