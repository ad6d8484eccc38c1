use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

fn main() {
    let mut waiting: VecDeque<i64> = (0..1000).collect();
    // When it is due, its arrival, and its id.
    let mut running: BinaryHeap<_> = (0..10000_i64).map(|id| Reverse((id, id, id))).collect();
    let mut total = 0;
    for step in 0..4000000 {
        let (Reverse((due, _, done)), id) = (running.pop().unwrap(), waiting.pop_front().unwrap());
        running.push(Reverse((due + (id + step) * 7919 % 10007, 10000 + step, id)));
        waiting.push_back(done);
        total += id;
    }
    println!("{total}");
}
