//! One copy of what is otherwise thread-local. Only the thread whose turn it is touches it.

use std::cell::{LazyCell, RefCell};
use std::convert::Infallible;
use std::ops::Deref;

/// Takes the declarations of `thread_local!`.
#[doc(hidden)]
#[macro_export]
macro_rules! shared_state {
    () => {};
    ($(#[$note:meta])* $scope:vis static $name:ident: $type:ty = const $value:block; $($rest:tt)*) => {
        $(#[$note])* $scope static $name: $crate::python::Key<$type> = $crate::python::Key($value);
        $crate::support::state!($($rest)*);
    };
    ($(#[$note:meta])* $scope:vis static $name:ident: $type:ty = $value:expr; $($rest:tt)*) => {
        $(#[$note])* $scope static $name: $crate::python::Lazy<$type> =
            $crate::python::Lazy::new(|| $crate::python::Key($value));
        $crate::support::state!($($rest)*);
    };
}

/// Has the methods of `LocalKey`.
pub struct Key<T>(pub T);

// SAFETY: threads take turns, and Python's lock orders each turn after the one before.
unsafe impl<T> Sync for Key<T> {}

impl<T> Key<T> {
    #[inline(always)]
    pub fn with<R>(&self, action: impl FnOnce(&T) -> R) -> R {
        action(&self.0)
    }

    #[inline(always)]
    pub fn try_with<R>(&self, action: impl FnOnce(&T) -> R) -> Result<R, Infallible> {
        Ok(action(&self.0))
    }
}

impl<T> Key<RefCell<T>> {
    #[inline]
    pub fn with_borrow<R>(&self, action: impl FnOnce(&T) -> R) -> R {
        action(&self.0.borrow())
    }

    #[inline]
    pub fn with_borrow_mut<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        action(&mut self.0.borrow_mut())
    }
}

impl<T> Deref for Key<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// One that is made when it is first used.
pub struct Lazy<T>(Key<LazyCell<Key<T>>>);

impl<T> Lazy<T> {
    pub const fn new(make: fn() -> Key<T>) -> Self {
        Self(Key(LazyCell::new(make)))
    }
}

impl<T> Deref for Lazy<T> {
    type Target = Key<T>;

    #[inline]
    fn deref(&self) -> &Key<T> {
        &self.0 .0
    }
}
