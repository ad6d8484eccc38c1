//! Work that must take amortised constant time, counted in bytes that are allocated.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use mochi_runtime::prelude::*;
use mochi_runtime::{catch, panic, Lend, Loan};

const HERE: Site = Site::UNKNOWN;
const COUNT: i64 = 10_000;

thread_local! {
    static TAKEN: Cell<usize> = const { Cell::new(0) };
    static FREED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it leaves the work to the system.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        TAKEN.set(TAKEN.get() + layout.size());
        // SAFETY: as for the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        FREED.set(FREED.get() + layout.size());
        // SAFETY: as for the caller.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// To copy at each step would take thousands of bytes for each.
#[track_caller]
fn assert_linear(step: impl FnMut(i64)) {
    let before = TAKEN.get();
    (0..COUNT).for_each(step);
    let bytes = (TAKEN.get() - before) as i64 / COUNT;
    assert!(bytes < 400, "{bytes} bytes for each step");
}

#[test]
fn parts_of_a_string_are_not_copied_again_and_again() {
    for pair in ["ab", "aé"] {
        let whole = Str::from(pair.repeat(COUNT as usize / 2));
        let steps: [fn(Str) -> Str; 5] = [
            |text| text.slice(1, i64::MAX),
            |text| text.slice(0, -1),
            |text| text.slice(1, i64::MAX).trimmed().concat(&text!("")),
            |text| text.slice(1, i64::MAX).concat(&text!("é")),
            |text| {
                let shorter = text.slice(0, -1);
                drop(text);
                shorter.concat(&text!("é"))
            },
        ];
        for step in steps {
            let mut text = Str::from(whole.as_str());
            assert_linear(|_| text = step(std::mem::take(&mut text)));
        }
        assert_linear(|at| drop(whole.slice(at, COUNT)));
        assert_linear(|at| drop((whole.slice(0, at), whole.slice(COUNT - at, COUNT))));
        assert_linear(|at| drop(whole.slice(at, at + COUNT / 10)));
    }
}

#[test]
fn a_small_part_does_not_keep_a_large_string() {
    for length in [20, 300, 10_000] {
        let before = (TAKEN.get(), FREED.get());
        let part = Str::from("x".repeat(1 << 20)).slice(1000, 1000 + length);
        assert!((TAKEN.get() - before.0) - (FREED.get() - before.1) < 4 * part.len());
    }
}

/// `place = change(place)` in a `try`, where every tenth change panics at its end.
#[track_caller]
fn assert_lent_in_place<T: Lend + Default>(start: T, change: fn(T, i64) -> T) -> T {
    let place = Slot::new(start);
    assert_linear(|step| {
        let outcome = catch(|| {
            let loan = Loan::new();
            let changed = change(loan.lend(place.take(), |old| place.write(old)), step);
            if step % 10 == 0 {
                panic(9, "too late", HERE);
            }
            place.write(changed);
            loan.end();
        });
        assert_eq!(outcome.is_err(), step % 10 == 0);
    });
    place.take()
}

#[test]
fn what_is_on_loan_is_changed_in_place() {
    let kept = COUNT - COUNT / 10;
    let stack = assert_lent_in_place(List::new(), |list, step| {
        let longer = list.append(step).append(step);
        longer.set_noted(0, step, HERE);
        longer.into_slice(0, -1)
    });
    assert_eq!((stack.length(), stack.get(0, HERE)), (kept, COUNT - 1));
    let set = assert_lent_in_place(Set::new(), Set::with);
    assert_eq!((set.length(), set.contains(&10), set.contains(&11)), (kept, false, true));
    let boxed = assert_lent_in_place(List::from([0]).into_any(), |list, step| {
        list.append(&Any::Int(step), HERE)
    });
    assert_eq!(boxed.length(HERE), kept + 1);
}
