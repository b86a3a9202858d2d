//! `std`'s atomics, wrapped so that a test can count each thread's operations on them.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::atomic;
pub(crate) use std::sync::atomic::{Ordering, fence};

pub(crate) type AtomicPtr<T> = Counted<atomic::AtomicPtr<T>>;
pub(crate) type AtomicU32 = Counted<atomic::AtomicU32>;
pub(crate) type AtomicU64 = Counted<atomic::AtomicU64>;
pub(crate) type AtomicUsize = Counted<atomic::AtomicUsize>;

thread_local! {
    static OPERATIONS: Cell<usize> = const { Cell::new(0) };
}

/// The calling thread's loads, stores and read-modify-writes since it last asked.
pub(crate) fn take_operations() -> usize {
    OPERATIONS.take()
}

#[derive(Default)]
pub(crate) struct Counted<Atomic>(Atomic);

impl<Atomic> Counted<Atomic> {
    pub(crate) fn new<Value>(value: Value) -> Self
    where
        Atomic: From<Value>,
    {
        Self(value.into())
    }
}

impl<Atomic> Deref for Counted<Atomic> {
    type Target = Atomic;

    /// Every operation is a method of the inner atomic, so it passes through here once.
    fn deref(&self) -> &Atomic {
        OPERATIONS.set(OPERATIONS.get() + 1);
        &self.0
    }
}
