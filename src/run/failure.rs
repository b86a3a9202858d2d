//! Why drawing could not go on.

use std::panic;
use std::sync::{Arc, OnceLock};

/// Any thread may set the cause, and the first one stays. Clones share it.
#[derive(Clone, Default)]
pub struct Failure(Arc<OnceLock<String>>);

impl Failure {
    pub fn set(&self, cause: impl Into<String>) {
        let _ = self.0.set(cause.into());
    }

    pub fn cause(&self) -> Option<&str> {
        self.0.get().map(String::as_str)
    }

    /// wgpu and Bevy panic when they use a device that has failed, and those messages would bury
    /// the cause.
    pub fn silence_later_panics(&self) {
        let (cause, print) = (Arc::downgrade(&self.0), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            if cause.upgrade().is_none_or(|cause| cause.get().is_none()) {
                print(panic);
            }
        }));
    }
}
