//! Concurrency, all of it on the calling thread.

mod channel;
mod future;
mod mailbox;
mod scheduler;
mod stream;

pub use self::channel::Channel;
pub(crate) use self::future::report_unawaited;
pub use self::future::{scope, Future};
pub(crate) use self::mailbox::{close_all, settle};
pub use self::mailbox::{Mailbox, Supervisor};
#[cfg(any(feature = "fetch", feature = "server"))]
pub(crate) use self::scheduler::await_outside;
pub use self::scheduler::sleep;
pub(crate) use self::scheduler::take_stray;
#[cfg(feature = "python")]
pub(crate) use self::scheduler::SetAside;
pub use self::stream::{Stream, Subscription};

/// Forgets the tasks, after some of them have been abandoned.
pub(crate) fn reset() {
    scheduler::reset();
    mailbox::reset();
}
