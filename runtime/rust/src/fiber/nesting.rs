//! Where stacks are not switched, as in WebAssembly: a fiber runs to its end, on its caller's.

use crate::fault::Panic;

pub struct Fiber(Option<Box<dyn FnOnce()>>);

impl Fiber {
    pub fn new(body: Box<dyn FnOnce()>) -> Self {
        Self(Some(body))
    }

    pub fn resume(&mut self) {
        if let Some(body) = self.0.take() {
            body();
        }
    }
}

pub fn suspend() {
    unreachable!("callers check CAN_SUSPEND")
}

pub fn on_deep_stack(body: &mut dyn FnMut()) -> Result<(), Panic> {
    body();
    Ok(())
}

pub fn abandon(_: &Panic) {}
