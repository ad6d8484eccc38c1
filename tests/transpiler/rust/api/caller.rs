//! What a Rust programmer sees of shop.mochi.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use shop::runtime::{Any, Fun, List, Site};
use shop::{Item, Link, Tree};

fn tea() -> Item {
    Item { name: "tea".into(), price: 2.5, tags: vec!["hot".into()] }
}

fn message_of(call: fn() -> i64) -> String {
    *catch_unwind(call).unwrap_err().downcast().unwrap()
}

#[test]
fn strings_slices_and_options_are_rusts_own() {
    assert_eq!(shop::shout(&["añejo", "rum"], Some("!")), "AÑEJO RUM!");
    assert_eq!(shop::shout(&[], None), ".");
    assert_eq!(shop::currency(), "EUR");
}

#[test]
fn maps_are_btree_maps_or_entries() {
    assert_eq!(shop::by_name(&[tea()]), BTreeMap::from([("tea".into(), tea())]));
    assert_eq!(shop::halves(&[(3.0, 1), (1.0, 2)]), [("2".into(), 0.5), ("1".into(), 1.5)]);
}

#[test]
fn records_have_their_methods() {
    let mut item = tea();
    item.discount(0.5);
    assert_eq!(item.label(), "tea at 2");
}

#[test]
fn what_a_function_changes_is_copied_back() {
    let mut numbers = [1, 2, 3];
    shop::swap_ends(&mut numbers);
    assert_eq!(numbers, [3, 2, 1]);
    assert_eq!(shop::ends_swapped(&numbers), [1, 2, 3]);

    let mut items = [tea()];
    assert_eq!((shop::sale(&mut items), items[0].price), (1, 1.5));

    let mut counts = BTreeMap::new();
    shop::tally(&mut counts, "a");
    assert_eq!(counts["a"], 1);
}

#[test]
fn so_is_what_it_changes_through_any_a_function_value_or_a_container() {
    let mut numbers = [0; 5];
    shop::mark_through_any(&mut numbers);
    shop::mark_through_function(&mut numbers);
    shop::mark_through_dynamic_call(&mut numbers);
    shop::mark_through_container(&mut numbers);
    shop::mark_through_cast(&mut numbers);
    assert_eq!(numbers, [1, 2, 3, 4, 5]);
}

#[test]
fn a_rust_function_cannot_write_what_is_not_lent_as_mutable() {
    assert_eq!(shop::inspect(&[7], &Fun::new(|(list,): (List<i64>,)| list.length())), 1);
    let message = message_of(|| {
        let write = Fun::new(|(list,): (List<i64>,)| {
            list.set(0, 8, Site::UNKNOWN);
            0
        });
        shop::inspect(&[7], &write)
    });
    assert!(message.contains("a Rust function changed `numbers`, which is not `&mut`"), "{message}");
}

#[test]
fn a_panic_leaves_a_variable_that_was_being_updated_as_it_was() {
    assert_eq!((shop::record(1), shop::record(2)), (1, 2));
    assert!(message_of(|| shop::record(0)).contains("division by zero"));
    assert_eq!(shop::record(3), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn signals_are_left_to_the_caller() {
    shop::initialize_mochi();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    let ending = 1 | 1 << 1 | 1 << 14;
    assert_eq!(u64::from_str_radix(caught.trim(), 16).unwrap() & ending, 0);
}

#[test]
fn types_that_contain_themselves_are_boxed() {
    let leaf = || Box::new(Tree::Leaf);
    let one = Tree::Node { left: leaf(), value: 1, right: leaf() };
    assert_eq!(shop::insert(&one, 2), Tree::Node {
        left: leaf(),
        value: 1,
        right: Box::new(Tree::Node { left: leaf(), value: 2, right: leaf() }),
    });
    let last = Link { value: 2, next: None };
    assert_eq!(shop::prepend(1, Some(last.clone())).next, Some(Box::new(last)));
}

#[test]
fn names_that_rust_has_taken_get_an_underscore() {
    assert_eq!(shop::match_(&shop::Vec_ { type_: "x".into() }), "x");
}

#[test]
fn functions_and_any_are_the_runtimes() {
    assert_eq!(shop::twice(&Fun::new(|(n,)| n * 3), 1), 9);
    assert_eq!(shop::describe(&Any::Float(1e6)), "1e+06");
}

#[test]
fn each_thread_has_its_own_top_level() {
    assert_eq!((shop::count(), shop::count()), (1, 2));
    assert_eq!(std::thread::spawn(shop::count).join().unwrap(), 1);
}

#[test]
fn recursion_does_not_use_the_callers_stack() {
    assert_eq!(shop::depth(1_000_000), 1_000_000);
    assert!(message_of(|| shop::depth(-1)).contains("stack overflow"));
    assert_eq!(shop::depth(1), 1);
}

#[test]
fn a_panic_is_a_rust_panic_with_the_mochi_line() {
    let message = message_of(|| shop::nth(&[1], 5));
    assert!(message.ends_with("shop.mochi:118: panic: index 5 is out of range for length 1 (code 4)"), "{message}");
    assert_eq!(shop::nth(&[1], 0), 1);
}
