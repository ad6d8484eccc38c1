//! Shared variables, fields and elements that can be assigned.
//!
//! As with [`Cell`](core::cell::Cell), no reference to the content of a place is ever handed out,
//! so there is no borrow flag to keep. To reach `grid[i][j]` without cloning the row, places
//! compose: `grid.at(i, site).get(j, site)` finds the row again for each operation.

use core::cell::UnsafeCell;
#[cfg(feature = "std")]
use core::mem::ManuallyDrop;

use crate::cycles::Tracer;
use crate::fault::Site;
use crate::list::List;
use crate::loan;
use crate::shared::Referent;
use crate::text::Str;
use crate::value::Value;

/// Where a value is stored.
///
/// # Safety
///
/// The pointer from `locate` is valid for reads and writes until some place is written.
pub unsafe trait Place {
    /// What it holds.
    type Value: Value;

    #[doc(hidden)]
    fn locate(&self) -> *mut Self::Value;

    /// Another owner of the value.
    #[inline]
    fn read(&self) -> Self::Value {
        // SAFETY: cloning a `Value` writes no place.
        unsafe { (*self.locate()).clone() }
    }

    /// Assigns the place, and gives what it held.
    #[inline(always)]
    fn exchange(&self, value: Self::Value) -> Self::Value {
        // SAFETY: nothing runs between finding the place and the exchange.
        unsafe { self.locate().replace(value) }
    }

    /// Assigns the place.
    #[inline]
    fn write(&self, value: Self::Value) {
        self.exchange(value);
    }

    /// Moves the value out, leaving an empty one.
    #[inline]
    fn take(&self) -> Self::Value
    where
        Self::Value: Default,
    {
        self.exchange(Self::Value::default())
    }

    /// The place, which is about to be written. If it is an element of a list that is on
    /// [`Loan`](crate::Loan), its value is remembered.
    #[inline]
    fn noted(&self) -> &Self {
        loan::before_write(self.locate().addr());
        self
    }
}

/// The operations of [`List`] on a list that stays in its place.
pub trait ListPlace<T: Value>: Place<Value = List<T>> {
    /// See [`List::length`].
    #[inline]
    fn length(&self) -> i64 {
        // SAFETY: the list is only read.
        unsafe { (*self.locate()).length() }
    }

    /// See [`List::get`].
    #[inline]
    fn get(&self, index: i64, site: Site) -> T {
        Element { list: self, index, site }.read()
    }

    /// See [`List::set`].
    #[inline]
    fn set(&self, index: i64, value: T, site: Site) {
        Element { list: self, index, site }.write(value);
    }

    /// See [`List::set_noted`].
    #[inline]
    fn set_noted(&self, index: i64, value: T, site: Site) {
        Element { list: self, index, site }.noted().write(value);
    }

    /// `place = append(place, value)`.
    #[inline]
    fn push(&self, value: T) {
        // SAFETY: nothing is cloned or dropped while the list is borrowed.
        if let Err(value) = unsafe { (*self.locate()).try_push(value) } {
            rebuild(self, move |list| list.append(value));
        }
    }

    /// `place = place[0:end]`.
    #[inline]
    fn keep(&self, end: i64) {
        // SAFETY: nothing is cloned or dropped while the list is borrowed.
        if !unsafe { (*self.locate()).try_truncate(end) } {
            rebuild(self, move |list| list.into_slice(0, end));
        }
    }

    /// See [`List::at`].
    #[inline]
    fn at(&self, index: i64, site: Site) -> Element<&Self> {
        let element = Element { list: self, index, site };
        element.locate();
        element
    }
}

impl<T: Value, P: Place<Value = List<T>>> ListPlace<T> for P {}

/// Out of line, so that a small function that pushes or pops can itself be inlined.
#[cold]
#[inline(never)]
fn rebuild<T: Value, P>(place: &P, change: impl FnOnce(List<T>) -> List<T>)
where
    P: Place<Value = List<T>> + ?Sized,
{
    place.write(change(place.take()));
}

/// The operations of [`Str`] on a string that stays in its place.
pub trait StrPlace: Place<Value = Str> {
    /// See [`Str::length`].
    #[inline]
    fn length(&self) -> i64 {
        // SAFETY: the string is only read.
        unsafe { (*self.locate()).length() }
    }

    /// See [`Str::get`].
    #[inline]
    fn get(&self, index: i64, site: Site) -> Str {
        // SAFETY: the string is only read.
        unsafe { (*self.locate()).get(index, site) }
    }
}

impl<P: Place<Value = Str>> StrPlace for P {}

/// A field that is assigned, or a variable that closures share.
#[derive(Default)]
pub struct Slot<T>(UnsafeCell<T>);

impl<T> Slot<T> {
    /// A slot that holds `value`.
    #[inline]
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }
}

// SAFETY: the pointer is to the slot's own cell, to which there are no references.
unsafe impl<T: Value> Place for Slot<T> {
    type Value = T;

    #[inline]
    fn locate(&self) -> *mut T {
        self.0.get()
    }
}

// SAFETY: it holds just the value.
unsafe impl<T: Value> Referent for Slot<T> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        // SAFETY: nothing is written while a tracer runs.
        unsafe { &*self.0.get() }.trace(tracer);
    }
}

/// An element of the list in the place `L`.
pub struct Element<L> {
    list: L,
    index: i64,
    site: Site,
}

// SAFETY: the list is found anew, and keeps its storage until a place is written.
unsafe impl<T: Value, P: Place<Value = List<T>> + ?Sized> Place for Element<&P> {
    type Value = T;

    #[inline]
    fn locate(&self) -> *mut T {
        // SAFETY: the list is only read.
        unsafe { (*self.list.locate()).element(self.index, self.site) }
    }
}

/// A top-level variable that functions use. [`globals!`](crate::globals) declares them.
///
/// It is never dropped, which spares each access a check that its thread is still alive.
#[cfg(feature = "std")]
pub struct Global<T>(ManuallyDrop<Slot<T>>);

#[cfg(feature = "std")]
impl<T> Global<T> {
    /// A variable that holds `value` until the top level assigns it.
    pub const fn new(value: T) -> Self {
        Self(ManuallyDrop::new(Slot::new(value)))
    }
}

/// Declares the top-level variables of a library. Each thread has its own.
///
/// ```
/// use mochi_runtime::prelude::*;
///
/// mochi_runtime::globals! {
///     static COUNT: i64 = 0;
/// }
/// COUNT.write(COUNT.read() + 1);
/// assert_eq!(COUNT.read(), 1);
/// ```
#[cfg(feature = "std")]
#[macro_export]
macro_rules! globals {
    ($($visibility:vis static $name:ident: $type:ty = $empty:expr;)*) => {$(
        $visibility const $name: $crate::GlobalKey<$type> = {
            $crate::support::state! {
                static __STORAGE: $crate::Global<$type> = const { $crate::Global::new($empty) };
            }
            $crate::GlobalKey(&__STORAGE)
        };
    )*};
}

/// The name of a [`Global`].
#[cfg(feature = "std")]
pub struct GlobalKey<T: 'static>(#[doc(hidden)] pub &'static crate::host::Key<Global<T>>);

// SAFETY: the slot lasts as long as the thread, which a raw pointer cannot leave.
#[cfg(feature = "std")]
unsafe impl<T: Value> Place for GlobalKey<T> {
    type Value = T;

    #[inline]
    fn locate(&self) -> *mut T {
        let place = self.0.with(|global| global.0.locate());
        if matches!(T::TYPE.kind, crate::any::Kind::List) {
            return in_a_register(place);
        }
        place
    }
}

/// x86 reaches a thread's variable through a segment, and then a load waits for the store before
/// it. A list that is pushed and popped takes 0.6x the time by an ordinary address.
#[cfg(feature = "std")]
#[inline(always)]
fn in_a_register<T>(place: *mut T) -> *mut T {
    #[allow(unused_mut)]
    let mut address = place.addr();
    // SAFETY: it has no instruction.
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    unsafe {
        core::arch::asm!("/* {0} */", inout(reg) address, options(pure, nomem, nostack));
    }
    place.with_addr(address)
}
