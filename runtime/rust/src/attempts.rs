//! A `try` that tells all that is known of the panic.

#![allow(missing_docs, reason = "the compiler's `ir/intrinsics.py` describes them")]

use crate::unwind::intercept;
use crate::{Fun, List, Str};

pub fn attempt_call(body: Fun<(), ()>) -> List<Str> {
    match intercept(&mut || body.call(())) {
        Ok(()) => List::from([]),
        Err(panic) if panic.catchable => {
            let (file, line) = panic.site.parts();
            let parts = [panic.code.to_string(), panic.message, file.into(), line.to_string()];
            parts.into_iter().map(Str::from).collect()
        }
        Err(panic) => panic.throw(),
    }
}
