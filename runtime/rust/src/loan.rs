//! Lets `x = f(x)` change a list in place, although a panic in `f` must leave `x` as it was.
//!
//! The loan stays a second owner of the value, so no fast path changes it. A slow path that finds
//! only loans in its way has them let go, changes the value in place, and hands it back to them.
//! They keep a journal, from which they make the old value again if the call unwinds.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::Cell;
use core::ops::Range;

use crate::value::Value;

/// Loans that are nested deeper simply share their value, so that no search of them is long.
const MOST_PLEDGES: usize = 16;

/// A value that can be lent.
pub trait Lend: Value {
    #[doc(hidden)]
    fn pledge(&self) -> Option<Box<dyn Pledge>>;
}

/// An owner of a lent value, which follows it through its changes.
pub trait Pledge {
    /// That of the storage that it holds.
    fn address(&self) -> usize;

    /// Lets go, for a change that keeps these elements and may add more after them.
    fn release(&mut self, kept: Range<usize>);

    /// Takes hold of the value again.
    fn resume(&mut self, changed: &dyn Any);

    /// The place at this address, which may be one of its elements, is about to be written.
    fn before_write(&mut self, _address: usize) {}

    /// The value as it was when it was lent.
    fn redeem(self: Box<Self>) -> Box<dyn Any>;
}

type Pledges = Vec<Option<Box<dyn Pledge>>>;

/// Does nothing if a pledge is at work. That one's own changes are to values that it has copied.
#[cfg(feature = "std")]
#[inline]
fn with_pledges<R>(action: impl FnOnce(&mut Pledges) -> Option<R>) -> Option<R> {
    use core::cell::RefCell;

    crate::host::state! {
        static PLEDGES: RefCell<Pledges> = const { RefCell::new(Vec::new()) };
    }
    PLEDGES.try_with(|pledges| action(&mut *pledges.try_borrow_mut().ok()?)).ok()?
}

#[cfg(not(feature = "std"))]
fn with_pledges<R>(_: impl FnOnce(&mut Pledges) -> Option<R>) -> Option<R> {
    None
}

fn register(pledge: Box<dyn Pledge>) -> Option<usize> {
    with_pledges(|pledges| {
        let position = Some(pledges.len()).filter(|&count| count < MOST_PLEDGES)?;
        pledges.push(Some(pledge));
        Some(position)
    })
}

fn withdraw(position: usize) -> Option<Box<dyn Pledge>> {
    with_pledges(|pledges| {
        let pledge = pledges.get_mut(position)?.take();
        while pledges.last().is_some_and(Option::is_none) {
            pledges.pop();
        }
        pledge
    })
}

/// Forgets the loans of code that has been abandoned.
#[cfg(feature = "std")]
pub(crate) fn reset() {
    with_pledges(|pledges| Some(core::mem::take(pledges)));
}

#[inline]
pub(crate) fn before_write(address: usize) {
    with_pledges(|pledges| {
        pledges.iter_mut().flatten().for_each(|pledge| pledge.before_write(address));
        Some(())
    });
}

/// A bit for each pledge that has let go of a value.
#[must_use]
pub(crate) struct Released(u32);

/// If all the owners of some storage but the caller are pledges, they let go of it.
#[inline]
pub(crate) fn release(address: usize, owners: u64, kept: Range<usize>) -> Released {
    Released(if owners > 1 { release_shared(address, owners, kept).unwrap_or(0) } else { 0 })
}

fn release_shared(address: usize, owners: u64, kept: Range<usize>) -> Option<u32> {
    with_pledges(|pledges| {
        let holds = |at: &usize| pledges[*at].as_ref().is_some_and(|it| it.address() == address);
        let holders: u32 = (0..pledges.len()).filter(holds).map(|at| 1 << at).sum();
        (u64::from(holders.count_ones()) + 1 == owners).then(|| {
            each_of(pledges, holders, |pledge| pledge.release(kept.clone()));
            holders
        })
    })
}

fn each_of(pledges: &mut Pledges, chosen: u32, mut action: impl FnMut(&mut dyn Pledge)) {
    let found = pledges.iter_mut().enumerate().filter(|(at, _)| chosen >> at & 1 == 1);
    found.filter_map(|(_, pledge)| pledge.as_mut()).for_each(|pledge| action(&mut **pledge));
}

impl Released {
    #[inline]
    pub fn resume<T: 'static>(self, changed: T) -> T {
        if self.0 != 0 {
            self.hand_back(&changed);
        }
        changed
    }

    fn hand_back(self, changed: &dyn Any) {
        with_pledges(|pledges| {
            each_of(pledges, self.0, |pledge| pledge.resume(changed));
            Some(())
        });
    }
}

enum Security<T> {
    Shared(T),
    /// The position of the pledge.
    Pledged(usize),
}

/// Puts a value back in the place that it was taken from, if it is dropped before its `end`.
///
/// While it lasts no other task may run, and the list's elements are written only as
/// [`noted`](crate::Place::noted).
///
/// ```
/// use mochi_runtime::{catch, panic, prelude::*, Loan};
///
/// let place = Slot::new(List::from([1]));
/// let failed = catch(|| {
///     let loan = Loan::new();
///     let longer = loan.lend(place.take(), |old| place.write(old)).append(2);
///     longer.set_noted(0, 5, Site::UNKNOWN);
///     panic(9, "too late", Site::UNKNOWN)
/// });
/// assert_eq!((failed, place.read().to_vec()), (Err::<(), _>(9), vec![1]));
/// ```
pub struct Loan<T: Lend, F: FnOnce(T)>(Cell<Option<(Security<T>, F)>>);

impl<T: Lend, F: FnOnce(T)> Loan<T, F> {
    /// One that has nothing to put back yet.
    #[inline]
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(Cell::new(None))
    }

    /// Gives `value`, which has just been taken from its place.
    #[inline]
    pub fn lend(&self, value: T, put_back: F) -> T {
        #[cfg(feature = "std")]
        if !crate::unwind::can_be_caught() {
            return value;
        }
        // A journal cannot follow a list that others resize.
        let pledge = if cfg!(feature = "resizing") { None } else { value.pledge() };
        let pledged = pledge.and_then(register).map(Security::Pledged);
        self.0.set(Some((pledged.unwrap_or_else(|| Security::Shared(value.clone())), put_back)));
        value
    }

    /// The place has its new value.
    #[inline]
    pub fn end(self) {
        if let Some((Security::Pledged(position), _)) = self.0.take() {
            withdraw(position);
        }
    }
}

impl<T: Lend, F: FnOnce(T)> Drop for Loan<T, F> {
    #[inline]
    fn drop(&mut self) {
        match self.0.take() {
            Some((Security::Shared(old), put_back)) => put_back(old),
            Some((Security::Pledged(position), put_back)) => {
                if let Some(Ok(old)) = withdraw(position).map(|it| it.redeem().downcast()) {
                    put_back(*old);
                }
            }
            None => {}
        }
    }
}
