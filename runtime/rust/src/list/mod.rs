//! Lists: shared by reference, yet appended to in place when they have one owner.

mod convert;
mod journal;
#[cfg(feature = "resizing")]
mod resizing;
pub(crate) mod sort;
#[cfg_attr(feature = "resizing", allow(dead_code))]
mod storage;

use core::cmp::Ordering;
use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop};
use core::ops::Range;
use core::ptr;

pub use self::convert::Iter;
#[cfg(feature = "resizing")]
use self::resizing::Storage;
#[cfg(not(feature = "resizing"))]
use self::storage::Storage;
use crate::any::{exact, Any, Description, Kind, Sequence, View};
use crate::cycles::Tracer;
use crate::fault::{out_of_memory, Site};
use crate::hash::mix;
use crate::place::Place;
use crate::shared::Referent;
use crate::value::{snapshot_by_rule, Value};
use crate::{index, loan};

/// A Mochi `list<T>`. A clone is another name for the same elements.
///
/// A list that has a second owner never changes its length or moves. So each handle carries the
/// length itself, where the optimiser can see that assigning an element leaves it alone. With the
/// feature `resizing`, the owners share the length too, at the price of one more load.
///
/// ```
/// use mochi_runtime::{List, Site};
///
/// let numbers = List::from([1, 2]);
/// let alias = numbers.clone();
/// let longer = numbers.append(3);
/// alias.set(-1, 20, Site::UNKNOWN);
/// assert_eq!((alias.to_vec(), longer.to_vec()), (vec![1, 20], vec![1, 2, 3]));
/// ```
pub struct List<T> {
    storage: Storage,
    #[cfg(not(feature = "resizing"))]
    len: usize,
    // Invariant in `T`, like every shared cell.
    elements: PhantomData<*mut T>,
}

impl<T> List<T> {
    /// The empty list, which allocates nothing.
    #[inline]
    pub const fn new() -> Self {
        const { assert!(align_of::<T>() <= storage::ALIGNMENT) };
        Self::NONE
    }

    const NONE: Self = Self {
        storage: Storage::NONE,
        #[cfg(not(feature = "resizing"))]
        len: 0,
        elements: PhantomData,
    };

    /// Mochi's `[]`. Unlike that of [`new`](Self::new), it can be resized in place.
    #[inline]
    pub fn empty() -> Self {
        Self::with_capacity(0)
    }

    #[inline(always)]
    fn over(storage: Storage, len: usize) -> Self {
        let mut list = Self::NONE;
        list.storage = storage;
        list.set_len(len);
        list
    }

    /// An empty list with room for `capacity` elements.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        const { assert!(align_of::<T>() <= storage::ALIGNMENT) };
        Self::over(Storage::allocate(capacity, size_of::<T>()), 0)
    }

    /// The number of elements.
    #[inline(always)]
    #[cfg(not(feature = "resizing"))]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    #[cfg(not(feature = "resizing"))]
    fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Mochi's `len`.
    #[inline(always)]
    pub fn length(&self) -> i64 {
        // SAFETY: no storage holds more.
        unsafe { core::hint::assert_unchecked(self.len() <= u32::MAX as usize) };
        self.len() as i64
    }

    #[inline(always)]
    fn pointer(&self, position: usize) -> *mut T {
        // SAFETY: callers stay within the storage, or just past it.
        unsafe { self.storage.elements().cast::<T>().add(position) }
    }

    #[inline]
    pub(crate) fn element(&self, index: i64, site: Site) -> *mut T {
        self.pointer(index::position(index, self.length(), site))
    }

    /// Appends if that takes no new storage, and otherwise gives the value back.
    #[inline]
    pub(crate) fn try_push(&mut self, value: T) -> Result<(), T> {
        if !self.storage.can_hold(self.len() + 1) {
            return Err(value);
        }
        // SAFETY: it has one owner, and room.
        unsafe { self.push(value) };
        Ok(())
    }

    /// Cuts the list short if that takes no copy and drops nothing, and tells whether it did.
    #[inline]
    pub(crate) fn try_truncate(&mut self, end: i64) -> bool {
        let is_plain = !mem::needs_drop::<T>() && (end as u64) < self.len() as u64;
        let is_done = is_plain && self.storage.is_unique();
        if is_done {
            self.set_len(end as usize);
        }
        is_done
    }

    /// # Safety
    /// The list has one owner, and room.
    #[inline]
    unsafe fn push(&mut self, value: T) {
        // SAFETY: as required above.
        unsafe { self.pointer(self.len()).write(value) };
        self.set_len(self.len() + 1);
    }

    /// The storage, with the duty to drop its elements.
    #[inline]
    fn into_storage(self) -> Storage {
        mem::replace(&mut ManuallyDrop::new(self).storage, Storage::NONE)
    }

    #[inline(never)]
    fn free(storage: Storage, len: usize) {
        // SAFETY: `drop` calls this for the last owner.
        unsafe {
            ptr::slice_from_raw_parts_mut(storage.elements().cast::<T>(), len).drop_in_place();
            storage.free(size_of::<T>());
        }
    }
}

impl<T: Value> List<T> {
    /// `list[index]`. A negative index counts from the end, and one out of range panics.
    #[inline]
    pub fn get(&self, index: i64, site: Site) -> T {
        self.at(index, site).read()
    }

    /// `list[index] = value`, which every owner sees.
    #[inline]
    pub fn set(&self, index: i64, value: T, site: Site) {
        self.at(index, site).write(value);
    }

    /// As [`set`](Self::set), for code that may run while the list is on [`Loan`](crate::Loan).
    #[inline]
    pub fn set_noted(&self, index: i64, value: T, site: Site) {
        self.at(index, site).noted().write(value);
    }

    /// The place `list[index]`.
    #[inline]
    pub fn at(&self, index: i64, site: Site) -> Item<'_, T> {
        Item(self.element(index, site), PhantomData)
    }

    #[inline]
    pub(crate) fn item(&self, position: usize) -> T {
        assert!(position < self.len());
        Item(self.pointer(position), PhantomData).read()
    }

    /// A list with one more element.
    #[inline]
    #[must_use]
    pub fn append(mut self, value: T) -> Self {
        match self.try_push(value) {
            Ok(()) => self,
            Err(value) => self.append_elsewhere(value),
        }
    }

    #[cold]
    #[inline(never)]
    fn append_elsewhere(self, value: T) -> Self {
        let released = self.release(0..self.len());
        released.resume(self.with_room(1).append(value))
    }

    /// A list with `count` more elements, all `value`.
    #[must_use]
    pub fn fill(self, value: T, count: i64) -> Self {
        if count <= 0 {
            return self;
        }
        let count = usize::try_from(count).unwrap_or_else(|_| out_of_memory());
        let released = self.release(0..self.len());
        let mut list = self.with_room(count);
        for _ in 0..count {
            // SAFETY: room has just been made.
            unsafe { list.push(value.clone()) };
        }
        released.resume(list)
    }

    /// The same elements, with room for appends that are sure to come.
    #[inline]
    #[must_use]
    pub fn reserve(self, count: i64) -> Self {
        // A loop that is to run longer may be waiting for a panic or an exit.
        const MOST: i64 = 1 << 24;
        // A shared list stays shared until the first append: a change made before it is seen by all.
        if count > 1 && (self.storage.is_unique() || self.is_empty() && !cfg!(feature = "resizing"))
        {
            self.with_room(count.min(MOST) as usize)
        } else {
            self
        }
    }

    /// `self + other`.
    #[inline]
    #[must_use]
    pub fn concat(mut self, other: &Self) -> Self {
        if !self.storage.can_hold(self.len().saturating_add(other.len())) {
            return self.concat_elsewhere(other);
        }
        // SAFETY: it has one owner, and room.
        unsafe { self.push_clones(other, 0, other.len()) };
        self
    }

    #[inline(never)]
    fn concat_elsewhere(self, other: &Self) -> Self {
        let released = self.release(0..self.len());
        let mut list = self.with_room(other.len());
        // SAFETY: room has just been made.
        unsafe { list.push_clones(other, 0, other.len()) };
        released.resume(list)
    }

    /// `self[start:end]`, in the same storage if there is no other owner.
    #[inline]
    #[must_use]
    pub fn into_slice(self, start: i64, end: i64) -> Self {
        if !self.storage.is_unique() {
            return self.slice_of_shared(start, end);
        }
        let (start, end) = index::range(start, end, self.length());
        let (first, past) = (self.pointer(0), self.pointer(end));
        let (after, storage) = (self.len() - end, self.into_storage());
        // SAFETY: the range is within the list, which has no other owner.
        unsafe {
            ptr::slice_from_raw_parts_mut(past, after).drop_in_place();
            if start == 0 {
                return Self::over(storage, end);
            }
            ptr::slice_from_raw_parts_mut(first, start).drop_in_place();
            Self::over(storage.skip(start, end - start, size_of::<T>()), end - start)
        }
    }

    #[cold]
    #[inline(never)]
    fn slice_of_shared(self, start: i64, end: i64) -> Self {
        let (from, to) = index::range(start, end, self.length());
        // A loan has to remember what is cut off, so it is cheaper to copy a small part.
        if to - from < self.len() / 2 {
            return self.slice(start, end);
        }
        let released = self.release(from..to);
        let is_alone = self.storage.is_unique();
        released.resume(if is_alone { self.into_slice(start, end) } else { self.slice(start, end) })
    }

    /// Before a change that keeps these elements: if the other owners are all loans, they let go.
    #[inline]
    fn release(&self, kept: Range<usize>) -> loan::Released {
        let owners = self.storage.owners().map_or(0, |owners| owners.get());
        loan::release(self.storage.elements().addr(), owners, kept)
    }

    /// `self[start:end]`. Negative bounds count from the end, and both are clamped.
    #[must_use]
    pub fn slice(&self, start: i64, end: i64) -> Self {
        let (start, end) = index::range(start, end, self.length());
        self.copy(start, end, end - start)
    }

    /// Where `value` first occurs, or -1.
    pub fn find(&self, value: &T) -> i64 {
        let mut position = 0;
        while position < self.len() {
            if self.item(position) == *value {
                return position as i64;
            }
            position += 1;
        }
        -1
    }

    /// The elements, last first.
    #[must_use]
    pub fn reverse(self) -> Self {
        self.edit(<[T]>::reverse)
    }

    /// Changes the elements of a list that no other owner can see.
    fn edit(self, change: impl FnOnce(&mut [T])) -> Self {
        let list = self.with_room(0);
        // SAFETY: `list` is the only way to these elements, and `change` cannot reach it.
        change(unsafe { core::slice::from_raw_parts_mut(list.pointer(0), list.len()) });
        list
    }

    /// The same elements with one owner, and room for `extra` more.
    #[inline]
    fn with_room(self, extra: usize) -> Self {
        // Where a `usize` has 32 bits, the sum could wrap. No storage is that large.
        let needed = self.len().saturating_add(extra);
        if self.storage.can_hold(needed) {
            self
        } else {
            self.relocate(needed)
        }
    }

    #[cold]
    #[inline]
    fn relocate(self, needed: usize) -> Self {
        let len = self.len();
        if !self.storage.is_unique() {
            return self.copy(0, len, if (len, needed) == (0, 1) { 4 } else { needed });
        }
        // SAFETY: it has one owner.
        Self::over(unsafe { self.into_storage().grow(len, needed, size_of::<T>()) }, len)
    }

    fn copy(&self, start: usize, end: usize, capacity: usize) -> Self {
        let mut copy = Self::with_capacity(capacity);
        // SAFETY: callers pass a range of this list, and a capacity that covers it.
        unsafe { copy.push_clones(self, start, end) };
        copy
    }

    /// # Safety
    /// The list has one owner and room, and the range is within `source`.
    unsafe fn push_clones(&mut self, source: &Self, mut start: usize, end: usize) {
        // SAFETY: as required above. A `Value` that needs no drop is cloned by copying it.
        unsafe {
            if !mem::needs_drop::<T>() {
                self.pointer(self.len())
                    .copy_from_nonoverlapping(source.pointer(start), end - start);
                self.set_len(self.len() + (end - start));
                return;
            }
            while start < end {
                self.push((*source.pointer(start)).clone());
                start += 1;
            }
        }
    }
}

/// An element of a list that is borrowed, and so stays where it is.
pub struct Item<'list, T>(*mut T, PhantomData<&'list List<T>>);

// SAFETY: a list keeps its storage while one of its handles is borrowed.
unsafe impl<T: Value> Place for Item<'_, T> {
    type Value = T;

    #[inline(always)]
    fn locate(&self) -> *mut T {
        self.0
    }
}

impl<T> Clone for List<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self::over(self.storage.share(), self.len())
    }
}

impl<T> Drop for List<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this is not used again.
        if let Some(storage) = unsafe { self.storage.relinquish() } {
            crate::unusual();
            Self::free(storage, self.len());
        }
    }
}

impl<T> Default for List<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Value> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        if self.len() != other.len() {
            return false;
        }
        let mut position = 0;
        while position < self.len() && self.item(position) == other.item(position) {
            position += 1;
        }
        position == self.len()
    }
}

// SAFETY: cloning only counts a reference, and that is what is traced.
unsafe impl<T: Value> Value for List<T> {
    const TYPE: Description = Description {
        make: |items| Self::from_iter(items.iter().map(|item| exact(&item))).into_any(),
        ..Description::holding::<Self, T>(Kind::List, "list")
    };
    const CYCLIC: bool = T::CYCLIC;
    const CHANGES: bool = true;

    fn compare(&self, other: &Self) -> Ordering {
        for position in 0..self.len().min(other.len()) {
            let order = self.item(position).compare(&other.item(position));
            if order.is_ne() {
                return order;
            }
        }
        self.len().cmp(&other.len())
    }

    fn hash_code(&self) -> u64 {
        let mut hash = mix(0, self.len() as u64);
        for position in 0..self.len() {
            hash = mix(hash, self.item(position).hash_code());
        }
        hash
    }

    fn snapshot(&self) -> Self {
        if T::CHANGES {
            return snapshot_by_rule(self);
        }
        self.copy(0, self.len(), self.len())
    }

    fn view(&self) -> View<'_> {
        View::List(self)
    }

    fn push_any(&mut self, item: &Any) {
        *self = mem::take(self).append(exact(item));
    }

    #[inline]
    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>) {
        if let Some(owners) = self.storage.owners().filter(|_| T::CYCLIC) {
            tracer.visit(owners, self);
        }
    }
}

// SAFETY: the elements belong to the storage, which is visited once for all its owners.
unsafe impl<T: Value> Referent for List<T> {
    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        // SAFETY: nothing is written while a tracer runs.
        tracer.each(unsafe { core::slice::from_raw_parts(self.pointer(0), self.len()) });
    }
}

impl<T: Value> Sequence for List<T> {
    #[cfg(feature = "python")]
    fn address(&self) -> Option<usize> {
        self.storage.owners().map(|owners| ptr::from_ref(owners).addr())
    }

    fn size(&self) -> i64 {
        self.length()
    }

    fn value_at(&self, index: i64, site: Site) -> Any {
        self.get(index, site).into_any()
    }

    fn store(&self, index: i64, item: &Any, site: Site) {
        self.set_noted(index, exact(item), site);
    }

    fn sublist(&self, start: i64, end: i64) -> Any {
        self.slice(start, end).into_any()
    }
}
