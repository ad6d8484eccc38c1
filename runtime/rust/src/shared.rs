//! A counted reference: to a record, a table, a closure, or a variable that closures share.

use alloc::boxed::Box;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::Deref;
use core::ptr::NonNull;

use crate::cycles::{self, Tracer};
use crate::place::Slot;
use crate::release::release;
use crate::value::Value;

/// What a [`Ref`] can point to.
///
/// # Safety
///
/// `trace_inside` visits no reference that the value does not own, and none twice. The collector
/// would free what is still in use.
pub unsafe trait Referent: 'static {
    /// Whether it can hold another of its type, and so a chain of any length.
    fn is_recursive(&self) -> bool {
        false
    }

    /// Whether the search for cycles starts from it. The answer depends on its type alone.
    fn is_tracked(&self) -> bool {
        false
    }

    /// Shows the tracer what it holds.
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>);
}

#[repr(C)]
pub(crate) struct Counted<T: ?Sized> {
    pub owners: Cell<u64>,
    pub value: ManuallyDrop<T>,
}

/// A trait object comes straight after its count, so a call need not look up where it starts.
pub(crate) const ERASED_ALIGNMENT: usize = size_of::<u64>();

/// Like `Rc`, with one word less, a drop that takes bounded stack however long the chain, and
/// cycles that are freed.
pub struct Ref<T: Referent + ?Sized>(NonNull<Counted<T>>, PhantomData<Counted<T>>);

/// A local variable that a closure captures and that is assigned.
pub type Captured<T> = Ref<Slot<T>>;

impl<T: Value> Captured<T> {
    /// A new variable.
    #[inline]
    pub fn holding(value: T) -> Self {
        Self::new(Slot::new(value))
    }
}

impl<T: Referent> Ref<T> {
    /// The first owner of `value`.
    #[inline]
    pub fn new(value: T) -> Self {
        let is_tracked = value.is_tracked();
        let counted = Box::new(Counted { owners: Cell::new(1), value: ManuallyDrop::new(value) });
        let this = Self(NonNull::from(Box::leak(counted)), PhantomData);
        if is_tracked {
            cycles::track(this.0);
        }
        this
    }

    /// The same reference, to a trait object. `unsize` gives back its argument.
    #[inline]
    pub(crate) fn erased<U: Referent + ?Sized>(
        self,
        unsize: fn(NonNull<Counted<T>>) -> NonNull<Counted<U>>,
    ) -> Ref<U> {
        assert!(align_of::<T>() <= ERASED_ALIGNMENT);
        Ref(unsize(ManuallyDrop::new(self).0), PhantomData)
    }
}

impl<T: Referent + ?Sized> Ref<T> {
    #[inline(always)]
    fn owners(&self) -> &Cell<u64> {
        // SAFETY: the allocation lasts while it has an owner, even if the value is being dropped.
        unsafe { &(*self.0.as_ptr()).owners }
    }

    pub(crate) fn owner_count(&self) -> u64 {
        self.owners().get()
    }

    /// A copy that must not be dropped, nor outlive this.
    #[inline(always)]
    pub(crate) fn uncounted(&self) -> Self {
        Self(self.0, PhantomData)
    }

    pub(crate) fn address(&self) -> usize {
        self.0.cast::<()>().as_ptr() as usize
    }

    /// The value, if nothing else owns it.
    #[inline]
    pub(crate) fn get_mut(&mut self) -> Option<&mut T> {
        // SAFETY: this is the only owner.
        (self.owners().get() == 1).then(|| unsafe { &mut *(*self.0.as_ptr()).value })
    }

    /// Shows the tracer this reference, which leads to `content`.
    pub(crate) fn visit<'a>(&'a self, content: &'a dyn Referent, tracer: &mut Tracer<'a>) {
        tracer.visit(self.owners(), content);
    }

    #[inline(never)]
    fn free(counted: NonNull<Counted<T>>) {
        let unowned = Unowned(counted);
        // SAFETY: `unowned` has yet to drop the value.
        if unsafe { counted.as_ref() }.value.is_recursive() {
            release(unowned);
        }
    }
}

/// An allocation that has lost its last owner.
struct Unowned<T: Referent + ?Sized>(NonNull<Counted<T>>);

impl<T: Referent + ?Sized> Drop for Unowned<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `Ref::new` made a box, and nothing uses the value again.
        unsafe {
            let value = &mut (*self.0.as_ptr()).value;
            // The collector still has its address, and frees it.
            let stays = cfg!(feature = "std") && value.is_tracked();
            ManuallyDrop::drop(value);
            if !stays {
                drop(Box::from_raw(self.0.as_ptr()));
            }
        }
    }
}

/// Counts one more, for a caller that is an owner itself.
#[inline(always)]
pub(crate) fn add_owner(owners: &Cell<u64>) {
    // SAFETY: the caller is counted. Knowing so lets a clone and its drop cancel out.
    unsafe { core::hint::assert_unchecked(owners.get() != 0) };
    owners.set(owners.get() + 1);
}

impl<T: Referent + ?Sized> Clone for Ref<T> {
    #[inline]
    fn clone(&self) -> Self {
        add_owner(self.owners());
        Self(self.0, PhantomData)
    }
}

impl<T: Referent + ?Sized> Drop for Ref<T> {
    #[inline]
    fn drop(&mut self) {
        let owners = self.owners();
        owners.set(owners.get() - 1);
        if owners.get() == 0 {
            crate::unusual();
            Self::free(self.0);
        }
    }
}

impl<T: Referent + ?Sized> Deref for Ref<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the value lasts while it has an owner, and `erased` has checked its alignment.
        unsafe {
            let is_erased = size_of::<&T>() > size_of::<usize>();
            match self.0.as_ptr() {
                counted if is_erased => &*(counted.byte_add(ERASED_ALIGNMENT) as *const T),
                counted => &(*counted).value,
            }
        }
    }
}

impl<T: Referent> From<T> for Ref<T> {
    #[inline]
    fn from(value: T) -> Self {
        Self::new(value)
    }
}
