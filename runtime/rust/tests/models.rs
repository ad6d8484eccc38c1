//! Random operations on values with many owners, against models that always copy.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use mochi_runtime::prelude::*;
use mochi_runtime::{catch, panic, Loan, Pool, Value};

const HERE: Site = Site::UNKNOWN;
const VARIABLES: usize = 4;
const STEPS: usize = 20_000;

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    /// The bounds of a slice, as Mochi may write them and as they are meant.
    fn bounds(&mut self, length: usize) -> ((i64, i64), std::ops::Range<usize>) {
        let (start, end) = (self.below(3).min(length), length.saturating_sub(self.below(3)));
        let written = if end < length { end as i64 - length as i64 } else { i64::MAX };
        ((start as i64, written), start.min(end)..end)
    }

    fn text(&mut self) -> String {
        let alphabet = if self.below(3) == 0 { "aé€🍡" } else { "ab\0z" };
        (0..self.below(20)).map(|_| alphabet.chars().nth(self.below(4)).unwrap()).collect()
    }

    /// Moves the value out of its variable, or shares it.
    fn owner<T: Clone + Default>(&mut self, values: &mut [T], from: usize, to: usize) -> T {
        match from == to && self.below(4) > 0 {
            true => std::mem::take(&mut values[from]),
            false => values[from].clone(),
        }
    }

    fn variables(&mut self) -> (usize, usize) {
        let from = self.below(VARIABLES);
        (from, if self.below(4) > 0 { from } else { self.below(VARIABLES) })
    }
}

fn check_lists<T: Value + Ord + std::fmt::Debug>(element: fn(&mut Dice) -> T) {
    let mut dice = Dice(1);
    let mut lists = vec![List::<T>::new(); VARIABLES];
    let mut models: Vec<Rc<RefCell<Vec<T>>>> = (0..VARIABLES).map(|_| Rc::default()).collect();
    for _ in 0..STEPS {
        let ((from, to), value) = (dice.variables(), element(&mut dice));
        let (list, mut model) = (dice.owner(&mut lists, from, to), models[from].borrow().clone());
        let (written, meant) = dice.bounds(model.len());
        let mut shared = None;
        lists[to] = match dice.below(10) {
            0 if !model.is_empty() => {
                let position = dice.below(model.len());
                list.set(position as i64 - list.length(), value.clone(), HERE);
                models[from].borrow_mut()[position] = value;
                shared = Some(models[from].clone());
                list
            }
            1 => {
                model.sort();
                list.sort()
            }
            2 => {
                model.reverse();
                list.reverse()
            }
            3 if model.len() < 20 => {
                model.extend_from_within(..);
                list.clone().concat(&list)
            }
            3..=6 => {
                model = model[meant].to_vec();
                list.into_slice(written.0, written.1)
            }
            _ => {
                model.push(value.clone());
                list.append(value)
            }
        };
        models[to] = shared.unwrap_or_else(|| Rc::new(model.into()));
        for (list, model) in lists.iter().zip(&models) {
            assert_eq!(list.to_vec(), *model.borrow());
        }
    }
}

#[test]
fn a_list_changes_only_when_an_element_is_assigned() {
    check_lists(|dice| dice.below(100) as i64);
    check_lists(|dice| dice.below(2) == 0);
    check_lists(|dice| Str::from(dice.text()));
}

/// Changes a list as a callee might, sometimes under a loan of its own, and perhaps keeps a copy.
fn borrow(
    mut list: List<Str>,
    dice: &mut Dice,
    kept: &mut Vec<(List<Str>, Vec<Str>)>,
) -> List<Str> {
    // A write before this would be one to the lender's own list.
    list = list.append(text!("first"));
    let most = if dice.below(10) == 0 { 100 } else { 6 };
    for _ in 0..dice.below(most) {
        let (value, (written, _)) = (Str::from(dice.text()), dice.bounds(list.len()));
        list = match dice.below(12) {
            0..=2 if !list.is_empty() => {
                list.set_noted(dice.below(list.len()) as i64, value, HERE);
                list
            }
            3..=4 => list.into_slice(written.0, written.1),
            5 => list.concat(&List::from([value])),
            6 => list.fill(value, 2),
            7 if most > 6 => list.reverse(),
            8 if most == 6 && dice.below(2) == 0 => {
                let place = Slot::new(list);
                check_loan(&place, dice);
                place.take()
            }
            9 if dice.below(4) == 0 => {
                kept.push((list.clone(), list.to_vec()));
                list.append(value)
            }
            _ => list.append(value),
        };
    }
    list
}

fn check_loan(place: &Slot<List<Str>>, dice: &mut Dice) {
    let (before, mut kept) = (place.read().to_vec(), Vec::new());
    let fails = dice.below(2) == 0;
    let outcome = catch(|| {
        let loan = Loan::new();
        let changed = borrow(loan.lend(place.take(), |old| place.write(old)), dice, &mut kept);
        if fails {
            panic(9, "too late", HERE);
        }
        place.write(changed);
        loan.end();
    });
    assert_eq!(outcome.is_err(), fails);
    assert!(!fails || place.read().to_vec() == before);
    assert!(kept.iter().all(|(list, model)| list.to_vec() == *model));
}

#[test]
fn a_loan_puts_back_the_list_as_it_was() {
    let (mut dice, place) = (Dice(7), Slot::new(List::new()));
    for _ in 0..STEPS / 4 {
        check_loan(&place, &mut dice);
        if place.length() > 60 {
            place.keep(dice.below(10) as i64);
        }
    }
}

#[test]
fn a_long_part_of_a_string_has_its_text_and_its_index() {
    let mut dice = Dice(8);
    let whole: String = (0..1000).map(|_| dice.text()).collect();
    let start = (Str::from(whole.as_str()), Vec::from_iter(whole.chars()));
    let (mut source, mut from, mut length) = (start.clone(), 0, 0);
    for _ in 0..STEPS / 10 {
        let (text, points) = &source;
        (from, length) = match dice.below(4) {
            0 => (dice.below(points.len() + 1), dice.below(3000)),
            _ => ((from + dice.below(200)).saturating_sub(100), length + dice.below(9)),
        };
        let (first, past) = (from.min(points.len()), (from + length).min(points.len()));
        let (mut part, mut model) =
            (text.slice(first as i64, past as i64), points[first..past].to_vec());
        match dice.below(12) {
            0 => source = start.clone(),
            1 => {
                let tail = dice.text();
                source = start.clone();
                part = part.concat(&tail.as_str().into());
                model.extend(tail.chars());
                source = if dice.below(2) == 0 { (part.clone(), model.clone()) } else { source };
            }
            2 => source = (part.clone(), model.clone()),
            _ => {}
        }
        assert_eq!(
            (part.as_str(), part.length()),
            (&*String::from_iter(&model), model.len() as i64)
        );
        let position = dice.below(model.len() + 1);
        let point = String::from_iter(model.get(position));
        assert_eq!(part.character(position as i64), Str::from(point));
    }
}

#[test]
fn the_pool_never_gives_a_block_out_twice() {
    let (mut dice, mut blocks) = (Dice(9), [(std::ptr::null_mut(), 0); 50]);
    let layout = |size| Layout::from_size_align(size, 8).unwrap();
    for _ in 0..STEPS {
        let (mark, wanted) = (dice.below(blocks.len()), 1 + dice.below(300));
        let (block, size) = blocks[mark];
        // SAFETY: each block is used within its size, and given back with its layout.
        unsafe {
            let next = match size {
                0 => Pool.alloc(layout(wanted)),
                _ => Pool.realloc(block, layout(size), wanted),
            };
            assert!((0..size.min(wanted)).all(|at| *next.add(at) == mark as u8));
            assert!(wanted < 56 || next.addr() % 16 == 0, "an exception could be misaligned");
            next.write_bytes(mark as u8, wanted);
            blocks[mark] = (next, wanted);
        }
    }
    // SAFETY: as above.
    blocks.iter().for_each(|&(block, size)| unsafe { Pool.dealloc(block, layout(size)) });
}

#[test]
fn a_queue_keeps_its_order_as_it_swells_and_drains() {
    let mut dice = Dice(5);
    let (mut queue, mut model) = (List::<Str>::new(), Vec::new());
    for step in 0..STEPS {
        let swelling = step / 200 % 2 == 0;
        if dice.below(5) < 2 + usize::from(swelling) {
            model.push(Str::from(dice.text()));
            queue = queue.append(model[model.len() - 1].clone());
        } else if !model.is_empty() {
            queue = queue.into_slice(1, model.len() as i64);
            model.remove(0);
        }
        assert_eq!(queue.to_vec(), model);
    }
}

#[test]
fn a_string_splits_as_the_standard_library_does() {
    let mut dice = Dice(6);
    for _ in 0..STEPS {
        let text = dice.text() + &dice.text();
        let separator = String::from_iter(dice.text().chars().take(dice.below(3)));
        // For an empty separator it adds an empty piece at each end, which Mochi does not.
        let meant = text.split(&separator).filter(|it| !(separator.is_empty() && it.is_empty()));
        let pieces = Str::from(text.as_str()).split_by(&separator.as_str().into());
        assert_eq!(pieces.to_vec(), Vec::from_iter(meant.map(Str::from)));
    }
}

#[test]
fn a_string_never_changes_and_counts_code_points() {
    let mut dice = Dice(2);
    let (mut texts, mut models) = (vec![Str::new(); VARIABLES], vec![String::new(); VARIABLES]);
    for _ in 0..STEPS {
        let (from, to) = dice.variables();
        let (text, points) =
            (dice.owner(&mut texts, from, to), Vec::from_iter(models[from].chars()));
        let ((written, meant), tail) = (dice.bounds(points.len()), dice.text());
        (texts[to], models[to]) = match dice.below(8) {
            _ if points.len() > 100 => (tail.as_str().into(), tail),
            0 => (text.clone().concat(&text), models[from].repeat(2)),
            1..=3 => (text.slice(written.0, written.1), points[meant].iter().collect()),
            _ => (text.concat(&tail.as_str().into()), models[from].clone() + &tail),
        };
        for (text, model) in texts.iter().zip(&models) {
            let afresh = Str::from(model.as_str());
            assert_eq!((text, text.hash_code()), (&afresh, afresh.hash_code()));
            assert_eq!(text.cmp(&texts[to]), model.cmp(&models[to]));
            assert_eq!(text.length(), model.chars().count() as i64);
            if let Some((offset, point)) = model.char_indices().nth(dice.below(40)) {
                let position = model[..offset].chars().count() as i64;
                assert_eq!(text.get(position, HERE), Str::from(point.to_string()));
                assert_eq!(text.get(position - text.length(), HERE), text.get(position, HERE));
                assert!((0..=position).contains(&text.index_of(&point.to_string().into())));
            }
        }
    }
}

#[test]
fn a_map_is_sorted_and_a_set_keeps_its_order() {
    let mut dice = Dice(3);
    let (map, mut set) = (Map::<Str, i64>::new(), Set::new());
    let (mut model, mut order) = (BTreeMap::new(), Vec::new());
    for step in 0..STEPS as i64 {
        let key = Str::from(dice.text());
        assert_eq!(set.contains(&key), model.contains_key(&key));
        if dice.below(2) == 0 {
            assert_eq!(map.get(&key), model.get(&key).copied());
        }
        map.set(&key, step);
        if model.insert(key.clone(), step).is_none() {
            order.push(key.clone());
        }
        set = set.with(key);
    }
    assert_eq!(Vec::from_iter(map.entries()), Vec::from_iter(model));
    assert_eq!(set.items().to_vec(), order);
}

#[test]
fn floats_read_back_from_their_text() {
    let mut dice = Dice(4);
    for _ in 0..STEPS {
        dice.below(1);
        let float = f64::from_bits(dice.0);
        let again: f64 = Any::Str(float.to_str()).cast(HERE);
        assert!(again == float || (again.is_nan() && float.is_nan()), "{float:e}");
    }
}

#[cfg(feature = "resizing")]
#[test]
fn lists_that_are_resized_in_place() {
    let mut dice = Dice(7);
    let mut lists: Vec<List<Str>> = (0..VARIABLES).map(|_| List::empty()).collect();
    let mut models: Vec<Rc<RefCell<Vec<String>>>> = (0..VARIABLES).map(|_| Rc::default()).collect();
    for _ in 0..STEPS {
        let (from, to, text) = (dice.below(VARIABLES), dice.below(VARIABLES), dice.text());
        let mut copy = models[from].borrow().clone();
        match dice.below(8) {
            0 => (lists[to], models[to]) = (lists[from].clone(), models[from].clone()),
            1 => {
                lists[to] = dice.owner(&mut lists, from, to).append(text.as_str().into());
                copy.push(text);
                models[to] = Rc::new(copy.into());
            }
            2 => {
                let ((start, end), kept) = dice.bounds(copy.len());
                lists[to] = dice.owner(&mut lists, from, to).into_slice(start, end);
                models[to] = Rc::new(copy[kept].to_vec().into());
            }
            3 => {
                let length = copy.len() - dice.below(copy.len().min(5) + 1);
                lists[from].shorten(length as i64);
                models[from].borrow_mut().truncate(length);
            }
            _ if copy.len() < 40 => {
                lists[from].lengthen(text.as_str().into());
                models[from].borrow_mut().push(text);
            }
            _ => {}
        }
        for (list, model) in lists.iter().zip(&models) {
            assert!(list.iter().map(String::from).eq(model.borrow().iter().cloned()));
        }
    }
}
