//! The code that submits batches to a runner.

use crate::support::Batch;

/// It is given a function that runs one batch.
pub trait Caller: FnOnce(&mut dyn FnMut(&Batch)) + Send {}

impl<F: FnOnce(&mut dyn FnMut(&Batch)) + Send> Caller for F {}
