//! Lists whose length changes in place, for a program that uses `std/lists` so.
//!
//! The owners share a head, which has the length and points to the elements wherever they move.

use alloc::boxed::Box;
use core::cell::{Cell, UnsafeCell};
use core::mem;
use core::ptr::NonNull;

use super::storage::Storage as Elements;
use super::List;
use crate::value::Value;

struct Head {
    owners: Cell<u64>,
    len: Cell<usize>,
    /// The head is their only owner.
    elements: UnsafeCell<Elements>,
}

/// Its methods, and what they require, are those of `storage.rs`.
pub struct Storage(Option<NonNull<Head>>);

impl Storage {
    pub const NONE: Self = Self(None);

    #[inline]
    pub fn allocate(capacity: usize, stride: usize) -> Self {
        let elements = UnsafeCell::new(Elements::allocate(capacity, stride));
        let head = Head { owners: Cell::new(1), len: Cell::new(0), elements };
        Self(Some(Box::leak(Box::new(head)).into()))
    }

    #[inline(always)]
    fn head(&self) -> Option<&Head> {
        // SAFETY: the head lasts while it has an owner.
        self.0.map(|head| unsafe { head.as_ref() })
    }

    /// The action must not reach this list again.
    #[inline(always)]
    fn with_elements<R>(&self, action: impl FnOnce(&mut Elements) -> R) -> R {
        match self.head() {
            // SAFETY: no other reference to them outlives a call of this.
            Some(head) => action(unsafe { &mut *head.elements.get() }),
            None => action(&mut { Elements::NONE }),
        }
    }

    #[inline(always)]
    pub fn elements(&self) -> *mut u8 {
        self.with_elements(|elements| elements.elements())
    }

    #[inline]
    pub fn owners(&self) -> Option<&Cell<u64>> {
        self.head().map(|head| &head.owners)
    }

    #[inline]
    pub fn share(&self) -> Self {
        self.owners().map(crate::shared::add_owner);
        Self(self.0)
    }

    #[inline]
    pub unsafe fn relinquish(&self) -> Option<Self> {
        let owners = self.owners()?;
        (owners.replace(owners.get() - 1) == 1).then_some(Self(self.0))
    }

    #[inline]
    pub fn is_unique(&self) -> bool {
        self.owners().is_some_and(|owners| owners.get() == 1)
    }

    #[inline]
    pub fn can_hold(&self, length: usize) -> bool {
        self.is_unique() && self.with_elements(|elements| elements.can_hold(length))
    }

    /// Moves the elements, whoever else owns them.
    #[cold]
    fn enlarge(&self, length: usize, needed: usize, stride: usize) {
        self.with_elements(|elements| {
            *elements = match mem::replace(elements, Elements::NONE) {
                // SAFETY: there is an allocation, which only the head owns.
                old if old.is_unique() => unsafe { old.grow(length, needed, stride) },
                _ => Elements::allocate(needed.max(4), stride),
            };
        });
    }

    pub unsafe fn grow(self, length: usize, needed: usize, stride: usize) -> Self {
        self.enlarge(length, needed, stride);
        self
    }

    #[inline]
    pub unsafe fn skip(self, count: usize, kept: usize, stride: usize) -> Self {
        self.with_elements(|elements| {
            // SAFETY: as there are elements to skip, there is an allocation.
            *elements = unsafe { mem::replace(elements, Elements::NONE).skip(count, kept, stride) };
        });
        self
    }

    #[inline]
    pub unsafe fn free(self, stride: usize) {
        let Some(head) = self.0 else { return };
        // SAFETY: the head has no owner left, and the elements have been dropped.
        unsafe {
            let elements = Box::from_raw(head.as_ptr()).elements.into_inner();
            if elements.is_unique() {
                elements.free(stride);
            }
        }
    }
}

impl<T> List<T> {
    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.storage.head().map_or(0, |head| head.len.get())
    }

    #[inline(always)]
    pub(super) fn set_len(&mut self, len: usize) {
        self.storage.head().inspect(|head| head.len.set(len));
    }
}

impl<T: Value> List<T> {
    /// Adds an element at the end, which every owner sees.
    #[inline]
    pub fn lengthen(&self, value: T) {
        let head = self.storage.head().expect("a list that a program holds has a head");
        let len = head.len.get();
        if !self.storage.with_elements(|elements| elements.can_hold(len + 1)) {
            self.storage.enlarge(len, len + 1, size_of::<T>());
        }
        // SAFETY: there is room, and nothing keeps a pointer to an element across a call.
        unsafe { self.pointer(len).write(value) };
        head.len.set(len + 1);
    }

    /// Drops the elements from `length` on, which every owner sees.
    #[inline]
    pub fn shorten(&self, length: i64) {
        // An element may hold the very handle that this was called on.
        let mut list = self.clone();
        while list.length() > length.max(0) {
            list.set_len(list.len() - 1);
            // SAFETY: the element is past the end now, and so is dropped only here.
            drop(unsafe { list.pointer(list.len()).read() });
        }
    }
}
