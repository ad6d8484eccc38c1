//! Bytes that nobody can predict.

#![allow(missing_docs, reason = "the compiler's `ir/intrinsics.py` describes them")]

use std::fs::File;
use std::io::Read;

use crate::fault::{OrRaise, Site};
use crate::files::failure;
use crate::List;

const SOURCE: &str = "/dev/urandom";

pub fn random_bytes(count: i64, site: Site) -> List<i64> {
    let mut bytes = vec![0_u8; count as usize];
    let filled = File::open(SOURCE).and_then(|mut source| source.read_exact(&mut bytes));
    filled.map_err(|error| failure("read", SOURCE, &error)).or_raise(site);
    List::of(&bytes)
}
