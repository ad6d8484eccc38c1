//! This does not compile if anything brings in `std`, which has a panic handler of its own.
#![no_std]

use mochi_runtime::prelude::*;

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

pub fn describe(count: i64) -> Str {
    let counts: Map<Str, List<i64>> = Map::from([(text!("count"), List::from([count]))]);
    counts.into_any().to_str()
}
