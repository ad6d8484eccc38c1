//! The limit on recursion.

use crate::fault::Site;

/// Ends the program with a message if the stack is nearly used up.
///
/// Every cycle of calls has a function that starts with this.
#[inline(always)]
pub fn check_stack(site: Site) {
    check::<1>(site);
}

/// As [`check_stack`], for tests, which go on after an overflow and so may have to unwind it.
///
/// It pads the frame, so that a few million fill the stack. Tens of millions would take a minute.
#[inline(always)]
pub fn check_stack_in_test(site: Site) {
    check::<256>(site);
}

#[cfg(not(feature = "std"))]
fn check<const PADDING: usize>(_: Site) {}

#[cfg(feature = "std")]
pub(crate) use self::hosted::*;

#[cfg(feature = "std")]
mod hosted {
    use std::cell::Cell;
    use std::mem::MaybeUninit;

    use crate::fault::Site;

    /// A million frames of a kilobyte.
    pub const DEEP: usize = 1 << 30;
    pub const SHALLOW: usize = 2 << 20;
    /// For the calls below the last function that checks the stack.
    pub const MARGIN: usize = 1 << 20;

    crate::host::state! {
        /// The lowest address that a Mochi function may start at, or 0 where that is not known.
        pub static LIMIT: Cell<usize> = const { Cell::new(0) };
    }

    /// What to ask for in turn, since `ulimit -v` or the kernel may refuse the full size.
    pub fn sizes_from(wanted: usize) -> impl Iterator<Item = usize> {
        (0..).map(move |halvings| wanted >> halvings).take_while(|&size| size >= SHALLOW)
    }

    /// Lets recursion use this many bytes from here on.
    pub fn allow(bytes: usize) {
        LIMIT.set(here::<1>().saturating_sub(bytes));
    }

    #[inline(always)]
    pub fn check<const PADDING: usize>(site: Site) {
        if is_below_limit(here::<PADDING>()) {
            overflow(site);
        }
    }

    #[inline]
    fn is_below_limit(address: usize) -> bool {
        address < LIMIT.get()
    }

    /// Taking a local's address also keeps the optimiser from making a loop of endless recursion.
    #[inline(always)]
    fn here<const PADDING: usize>() -> usize {
        let probe = MaybeUninit::<[u8; PADDING]>::uninit();
        probe.as_ptr() as usize
    }

    #[cfg(not(target_family = "wasm"))]
    #[cold]
    #[inline(never)]
    fn overflow(site: Site) -> ! {
        let advice = "check that it ends, or use a loop";
        let fault =
            crate::fault::fault!(OTHER, "stack overflow: the recursion is too deep; {advice}");
        crate::unwind::abandon(fault.fatal_at(site))
    }

    /// The real limit is the host's, which reports it. All that can be done is to lose no output.
    #[cfg(target_family = "wasm")]
    #[cold]
    fn overflow(_: Site) {
        LIMIT.set(0);
        crate::console::stop_buffering();
    }
}
