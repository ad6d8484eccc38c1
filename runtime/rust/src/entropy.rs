//! Bytes that nobody can predict.

#![allow(missing_docs, reason = "the compiler's `ir/intrinsics.py` describes them")]

use std::io;

use crate::fault::{OrRaise, Site};
use crate::files::failure;
use crate::List;

pub fn random_bytes(count: i64, site: Site) -> List<i64> {
    let mut bytes = vec![0_u8; count as usize];
    fill(&mut bytes).map_err(|error| failure("read", "random bytes", &error)).or_raise(site);
    List::of(&bytes)
}

#[cfg(not(target_os = "wasi"))]
fn fill(bytes: &mut [u8]) -> io::Result<()> {
    io::Read::read_exact(&mut std::fs::File::open("/dev/urandom")?, bytes)
}

#[cfg(target_os = "wasi")]
fn fill(bytes: &mut [u8]) -> io::Result<()> {
    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    unsafe extern "C" {
        fn random_get(start: *mut u8, count: usize) -> i32;
    }
    // SAFETY: it writes that many bytes, which are ours.
    match unsafe { random_get(bytes.as_mut_ptr(), bytes.len()) } {
        0 => Ok(()),
        number => Err(io::Error::from_raw_os_error(number)),
    }
}
