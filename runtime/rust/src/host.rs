//! What depends on whose process this is: where the state is kept, and what a wait lets run.

#[cfg(feature = "python")]
pub use crate::{
    python::{blocking, Key},
    shared_state as state,
};
#[cfg(not(feature = "python"))]
pub use std::{thread::LocalKey as Key, thread_local as state};

/// Runs `wait`, which touches no Mochi value and may take long.
#[cfg(not(feature = "python"))]
#[inline]
pub fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    wait()
}

/// Gives output to a host that has streams of its own, and tells whether there is one.
#[inline]
pub fn prints(_bytes: &[u8], _is_error: bool) -> bool {
    #[cfg(feature = "python")]
    crate::python::print(_bytes, _is_error);
    cfg!(feature = "python")
}
