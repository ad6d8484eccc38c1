//! Streams: each value goes to every subscriber.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::channel::{size, Queue};
use crate::cycles::Tracer;
use crate::fault::Site;
use crate::shared::{Ref, Referent};
use crate::value::{handle, Value};

struct State<T: Value> {
    /// Each with how many values may wait for it.
    subscribers: Vec<(Ref<Queue<T>>, usize)>,
    recent: VecDeque<T>,
    replay: usize,
}

// SAFETY: it owns the recent values, and a reference to each queue.
unsafe impl<T: Value> Referent for RefCell<State<T>> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        tracer.unless_written(self, |tracer, state| {
            tracer.each(&state.recent);
            state.subscribers.iter().for_each(|(queue, _)| queue.visit(&**queue, tracer));
        });
    }
}

/// A Mochi `stream<T>`.
pub struct Stream<T: Value>(Ref<RefCell<State<T>>>);
handle!(Stream<T>, "stream");

/// A Mochi `sub<T>`.
pub struct Subscription<T: Value>(Ref<Queue<T>>);
handle!(Subscription<T>, "sub");

impl<T: Value> Stream<T> {
    /// A new subscriber first gets the last `replay` values. Buffers grow as they need to.
    pub fn new(buffer: i64, replay: i64, site: Site) -> Self {
        size("buffer of a stream", buffer, site);
        let replay = size("replay of a stream", replay, site);
        let state = State { subscribers: Vec::new(), recent: VecDeque::new(), replay };
        Self(Ref::new(RefCell::new(state)))
    }

    /// Never waits.
    pub fn emit(&self, value: T) {
        let mut state = self.0.borrow_mut();
        state.subscribers.retain(|(queue, _)| queue.owner_count() > 1);
        for (queue, _) in state.subscribers.iter().filter(|(queue, limit)| queue.count() < *limit) {
            queue.add(value.clone());
        }
        state.recent.push_back(value);
        if state.recent.len() > state.replay {
            state.recent.pop_front();
        }
    }

    /// With a `limit` above 0, new values are dropped while that many wait.
    pub fn subscribe(&self, limit: i64) -> Subscription<T> {
        let limit = limit.try_into().ok().filter(|&limit| limit > 0).unwrap_or(usize::MAX);
        let mut state = self.0.borrow_mut();
        let queue = Ref::new(Queue::new(state.recent.iter().take(limit).cloned().collect()));
        state.subscribers.push((queue.clone(), limit));
        Subscription(queue)
    }
}

impl<T: Value> Subscription<T> {
    /// Waits for a value, and panics if none can ever come.
    pub fn receive(&self, site: Site) -> T {
        self.0.receive("the subscription is empty, and nothing is left to emit to it", site)
    }
}
