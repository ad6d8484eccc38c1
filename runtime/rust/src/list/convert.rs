//! Walking lists, and moving between them and Rust's own collections.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt::{self, Debug};
use core::marker::PhantomData;
use core::mem;

use super::List;
use crate::value::Value;

impl<T: Value> List<T> {
    /// The elements, each read as its turn comes.
    #[inline]
    pub fn iter(&self) -> Iter<T, &Self> {
        Iter { list: self, next: 0, element: PhantomData }
    }

    /// A list of constants, which for strings are `&str`.
    pub fn of<C: Copy + Into<T>>(constants: &[C]) -> Self {
        constants.iter().map(|&constant| constant.into()).collect()
    }

    /// A copy of the elements.
    pub fn to_vec(&self) -> Vec<T> {
        self.iter().collect()
    }
}

/// An iterator over a list, which it owns or borrows.
pub struct Iter<T, L = List<T>> {
    list: L,
    next: usize,
    element: PhantomData<T>,
}

impl<T: Value, L: Borrow<List<T>>> Iterator for Iter<T, L> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let list = self.list.borrow();
        if self.next >= list.len() {
            return None;
        }
        self.next += 1;
        Some(list.item(self.next - 1))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.list.borrow().len().saturating_sub(self.next);
        (left, Some(left))
    }
}

impl<T: Value> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = Iter<T>;

    #[inline]
    fn into_iter(self) -> Iter<T> {
        Iter { list: self, next: 0, element: PhantomData }
    }
}

impl<'list, T: Value> IntoIterator for &'list List<T> {
    type Item = T;
    type IntoIter = Iter<T, &'list List<T>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Value> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter();
        let empty = Self::with_capacity(items.size_hint().0);
        items.fold(empty, Self::append)
    }
}

impl<T, const N: usize> From<[T; N]> for List<T> {
    #[inline]
    fn from(items: [T; N]) -> Self {
        let mut list = Self::with_capacity(N);
        // SAFETY: there is room for the items, which are moved and then forgotten.
        unsafe { list.pointer(0).copy_from_nonoverlapping(&raw const items as *const T, N) };
        mem::forget(items);
        list.set_len(N);
        list
    }
}

impl<T: Value> From<&[T]> for List<T> {
    fn from(items: &[T]) -> Self {
        items.iter().cloned().collect()
    }
}

impl<T: Value> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Value + Debug> Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self).finish()
    }
}
