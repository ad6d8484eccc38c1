//! Code that runs on a stack of its own, on this thread, and so can wait in the middle of a call.

#[cfg(all(
    feature = "stacks",
    any(target_os = "linux", target_os = "macos"),
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#[path = "switching.rs"]
mod chosen;

#[cfg(not(all(
    feature = "stacks",
    any(target_os = "linux", target_os = "macos"),
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
#[path = "nesting.rs"]
mod chosen;

#[cfg(feature = "python")]
pub(crate) use self::chosen::on_host_stack;
pub(crate) use self::chosen::{abandon, on_deep_stack, suspend, Fiber};

/// Whether the feature `stacks` does anything on this platform.
pub(crate) const IS_SUPPORTED: bool = cfg!(all(
    any(target_os = "linux", target_os = "macos"),
    any(target_arch = "x86_64", target_arch = "aarch64")
));
pub(crate) const CAN_SUSPEND: bool = IS_SUPPORTED && cfg!(feature = "stacks");
