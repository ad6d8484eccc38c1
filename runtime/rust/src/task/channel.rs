//! Channels: bounded queues between tasks.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::scheduler::{Wait, Waiters};
use crate::cycles::Tracer;
use crate::fault::{fault, Site};
use crate::fiber;
use crate::shared::{Ref, Referent};
use crate::value::{handle, Value};

/// Values on their way to whoever receives first.
pub(super) struct Queue<T> {
    values: RefCell<VecDeque<T>>,
    received: Cell<u64>,
    receivers: Waiters,
}

impl<T> Queue<T> {
    pub fn new(values: VecDeque<T>) -> Self {
        Self { values: RefCell::new(values), received: Cell::new(0), receivers: Waiters::default() }
    }

    pub fn count(&self) -> usize {
        self.values.borrow().len()
    }

    pub fn add(&self, value: T) {
        self.values.borrow_mut().push_back(value);
        self.receivers.wake_one();
    }

    pub fn receive(&self, never: &'static str, site: Site) -> T {
        self.receivers.wait(Wait::Exchange(never), site, &|| self.count() > 0);
        self.received.set(self.received.get() + 1);
        self.values.borrow_mut().pop_front().expect("the wait ends with a value there")
    }
}

// SAFETY: it owns the values.
unsafe impl<T: Value> Referent for Queue<T> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        tracer.unless_written(&self.values, Tracer::each);
    }
}

struct State<T> {
    queue: Queue<T>,
    capacity: usize,
    senders: Waiters,
    /// The sender whose value is in a channel without a buffer.
    offerer: Waiters,
}

// SAFETY: it owns the queue.
unsafe impl<T: Value> Referent for State<T> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.queue.trace_inside(tracer);
    }
}

/// A Mochi `chan<T>`.
pub struct Channel<T: Value>(Ref<State<T>>);
handle!(Channel<T>, "chan");

impl<T: Value> Channel<T> {
    /// With a capacity of 0, each `send` waits for its `receive`.
    pub fn new(capacity: i64, site: Site) -> Self {
        let capacity = size("capacity of a channel", capacity, site);
        let (senders, offerer) = Default::default();
        Self(Ref::new(State { queue: Queue::new(VecDeque::new()), capacity, senders, offerer }))
    }

    /// Waits for room, and panics if there can never be any.
    pub fn send(&self, value: T, site: Site) {
        let State { queue, capacity, senders, offerer } = &*self.0;
        // Where a task cannot be set aside, its receiver could never run while it waited.
        if !fiber::IS_SUPPORTED {
            return queue.add(value);
        }
        let never = Wait::Exchange("the channel is full, and nothing is left to receive from it");
        senders.wait(never, site, &|| queue.count() < (*capacity).max(1));
        queue.add(value);
        if *capacity == 0 {
            let received = queue.received.get();
            offerer.wait(never, site, &|| queue.received.get() > received);
        }
    }

    /// Waits for a value, and panics if none can ever come.
    pub fn receive(&self, site: Site) -> T {
        let never = "the channel is empty, and nothing is left to send to it";
        let value = self.0.queue.receive(never, site);
        self.0.offerer.wake_one();
        self.0.senders.wake_one();
        value
    }
}

pub(super) fn size(what: &str, size: i64, site: Site) -> usize {
    if size < 0 {
        fault!(OTHER, "the {what} must not be negative, but is {size}").raise(site);
    }
    size.try_into().unwrap_or(usize::MAX)
}
