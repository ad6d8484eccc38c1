//! Values that standards fix, and the ends of the stack.

use mochi_runtime::prelude::*;
use mochi_runtime::{catch, code, record, sha256, Channel, Duration, Future, Stream, Time, Value};

const HERE: Site = Site::UNKNOWN;

fn parsed<T: Value>(text: &str) -> Result<T, i64> {
    catch(|| Any::Str(text.into()).cast(HERE))
}

#[test]
fn sha256_gives_the_digests_of_fips_180() {
    let hex = |text: &str| -> String {
        sha256(&Str::from(text).utf8()).iter().map(|byte| format!("{byte:02x}")).collect()
    };
    assert_eq!(hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_eq!(
        hex("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
    );
}

#[test]
fn times_and_durations_read_back_from_their_text() {
    assert_eq!(parsed("2000-02-29T01:00:00.5+01:00"), Ok(Time(951_782_400_500_000_000)));
    assert_eq!(parsed::<Time>("1900-02-29T00:00:00Z"), Err(code::CAST));
    assert_eq!(Duration(5_400_500_000_000).to_string(), "1h30m0.5s");
    for count in (0..64).flat_map(|shift| [i64::MAX >> shift, i64::MIN >> shift]) {
        assert_eq!(parsed(&Time(count).to_string()), Ok(Time(count)));
        assert_eq!(parsed(&Duration(count).to_string()), Ok(Duration(count)));
    }
}

#[test]
fn numbers_in_any_are_equal_across_types() {
    let map = Map::<Any, bool>::from_iter((0..20).map(|key| (Any::Int(key), true)));
    assert!(map.contains(&Any::Float(7.0)) && !map.contains(&Any::Float(7.5)));
}

#[test]
fn a_long_chain_is_dropped_on_a_small_stack() {
    struct Link {
        next: Option<Ref<Link>>,
    }
    record!(recursive Link "Link" { next "next" });

    let chain = || drop((0..1_000_000).fold(None, |next, _| Some(Ref::new(Link { next }))));
    std::thread::Builder::new().stack_size(256 << 10).spawn(chain).unwrap().join().unwrap();
}

#[cfg(feature = "stacks")]
#[test]
fn a_task_waits_in_the_middle_of_a_call() {
    let channel = Channel::<i64>::new(0, HERE);
    let inbox = channel.clone();
    let sum = Future::start(Fun::new(move |()| inbox.receive(HERE) + inbox.receive(HERE)));
    channel.send(1, HERE);
    channel.send(2, HERE);
    assert_eq!(sum.join(HERE), 3);
    assert_eq!(catch(|| channel.receive(HERE)), Err(code::OTHER));
}

#[cfg(feature = "stacks")]
#[test]
fn tens_of_thousands_of_tasks_wait_at_once() {
    let channel = Channel::<i64>::new(0, HERE);
    let start = |inbox: Channel<i64>| Future::start(Fun::new(move |()| inbox.receive(HERE)));
    let tasks: Vec<_> = (0..20_000).map(|_| start(channel.clone())).collect();
    tasks.iter().for_each(|_| channel.send(2, HERE));
    assert_eq!(tasks.iter().map(|task| task.join(HERE)).sum::<i64>(), 40_000);
}

#[test]
fn a_list_that_is_too_long_is_refused() {
    for count in [i64::from(u32::MAX), i64::MAX] {
        let failure = std::panic::catch_unwind(|| {
            let list = List::from([1]);
            list.clone().fill(0, count).length()
        });
        assert_eq!(failure.unwrap_err().downcast_ref(), Some(&String::from("out of memory")));
    }
}

#[test]
fn a_function_that_calls_itself_is_freed() {
    let step = std::rc::Rc::new(2);
    let captured = step.clone();
    let times = Fun::holding((), move |times, (), (n,): (i64,)| match n {
        0 => 0,
        _ => *captured + times.call((n - 1,)),
    });
    assert_eq!(times.call((3,)), 6);
    drop(times);
    assert_eq!(std::rc::Rc::strong_count(&step), 1);
}

struct Node {
    next: Slot<Option<Ref<Node>>>,
    others: Slot<List<Any>>,
    witness: Fun<()>,
}
record!(recursive Node "Node" CYCLIC CHANGES { next "next", others "others", witness "witness" });

#[test]
fn cycles_are_freed_unless_something_still_owns_them() {
    let alive = std::rc::Rc::new(());
    let node = || {
        let witness = alive.clone();
        let witness = Fun::new(move |()| assert!(std::rc::Rc::strong_count(&witness) > 1));
        Ref::new(Node { next: Slot::new(None), others: Slot::default(), witness })
    };
    let cycle = |form: usize| {
        let first = node();
        let back = match form % 7 {
            0 => {
                let second = node();
                second.next.write(Some(first.clone()));
                second.into_any()
            }
            1 => Map::<i64, _>::from([(1, first.clone())]).into_any(),
            2 => Fun::holding((Captured::holding(first.clone()), ()), |_, _, ()| {}).into_any(),
            3 => {
                let channel = Channel::new(1, HERE);
                channel.send(first.clone(), HERE);
                channel.into_any()
            }
            4 => {
                let stream = Stream::new(1, 1, HERE);
                let subscription = stream.subscribe(0);
                stream.emit(first.clone());
                List::from([stream.into_any(), subscription.into_any()]).into_any()
            }
            5 => {
                let result = first.clone();
                let future = Future::start(Fun::new(move |()| result.clone()));
                future.join(HERE);
                future.into_any()
            }
            _ => {
                first.next.write(Some(first.clone()));
                Any::None
            }
        };
        first.others.write(List::from([back]));
        first
    };
    let kept: Vec<_> = (0..7).map(cycle).collect();
    (0..5000).for_each(|form| drop(cycle(form)));
    assert!(std::rc::Rc::strong_count(&alive) < 300);
    for first in &kept {
        first.witness.call(());
        assert_eq!(first.others.read().length(), 1);
    }
}

#[test]
fn a_function_may_capture_a_value_of_any_alignment() {
    #[repr(align(64))]
    struct Spaced(i64);

    let spaced = Spaced(7);
    let read = Fun::new(move |()| {
        let whole = &spaced;
        (whole.0, core::ptr::from_ref(whole).addr() as i64 % 64)
    });
    assert_eq!(read.call(()), (7, 0));
}
