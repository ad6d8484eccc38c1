use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

fn main() {
    let mut waiting: VecDeque<i64> = (0..1000).collect();
    let mut due: BinaryHeap<_> = (0..10000_i64).map(Reverse).collect();
    let mut total = 0;
    for step in 0..4000000 {
        let (moment, job) = (due.pop().unwrap().0, waiting.pop_front().unwrap());
        due.push(Reverse(moment + (job + step) * 7919 % 10007));
        waiting.push_back(moment);
        total += job;
    }
    println!("{total}");
}
