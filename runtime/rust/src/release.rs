//! Drops values that can nest without bound, such as a linked list, in bounded stack.

#[cfg(feature = "std")]
mod bounded {
    use std::any::Any;
    use std::cell::{Cell, RefCell};
    use std::mem::ManuallyDrop;

    const MAX_DEPTH: u32 = 100;
    const POSTPONED_FLAG: u32 = 1 << 31;

    crate::host::state! {
        /// How many releases are running, and whether any has been postponed.
        static STATE: Cell<u32> = const { Cell::new(0) };
        /// It has no destructor, so that other thread-locals can use it in theirs.
        static POSTPONED: RefCell<ManuallyDrop<Vec<Box<dyn Any>>>> =
            const { RefCell::new(ManuallyDrop::new(Vec::new())) };
    }

    #[inline]
    pub fn release<T: 'static>(value: T) {
        if !descend() {
            return postpone(Box::new(value));
        }
        drop(value);
        ascend();
    }

    pub fn is_releasing() -> bool {
        STATE.get() != 0
    }

    #[inline]
    fn descend() -> bool {
        let state = STATE.get();
        let allowed = state & !POSTPONED_FLAG < MAX_DEPTH;
        if allowed {
            STATE.set(state + 1);
        }
        allowed
    }

    #[inline]
    fn ascend() {
        let state = STATE.get() - 1;
        STATE.set(state);
        if state == POSTPONED_FLAG {
            drop_postponed();
        }
    }

    #[cold]
    fn postpone(value: Box<dyn Any>) {
        STATE.set(STATE.get() | POSTPONED_FLAG);
        POSTPONED.with_borrow_mut(|values| values.push(value));
    }

    #[cold]
    fn drop_postponed() {
        STATE.set(1);
        while let Some(value) = POSTPONED.with_borrow_mut(|values| values.pop()) {
            drop(value);
        }
        POSTPONED.with_borrow_mut(|values| values.shrink_to_fit());
        STATE.set(0);
    }
}

#[cfg(feature = "std")]
pub(crate) use bounded::{is_releasing, release};
// The bound needs thread-local state, which `core` lacks.
#[cfg(not(feature = "std"))]
pub(crate) use core::mem::drop as release;
