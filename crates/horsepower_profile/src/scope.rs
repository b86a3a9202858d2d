//! The guards that time a block.

use std::marker::PhantomData;

use crate::ring::RawSpan;
use crate::{Category, ENABLED, clock, threads};

/// Times the rest of the enclosing block under a `&'static str` name.
///
/// Scopes nest, and a block may hold several.
#[macro_export]
macro_rules! profile_scope {
    ($name:expr $(,)?) => {
        let _scope = $crate::scope($name);
    };
}

/// Records a span when it drops.
///
/// It cannot be sent to another thread, because a span belongs to one thread's lane.
#[derive(Debug)]
#[must_use = "the span ends when the guard drops"]
pub struct Scope {
    name: &'static str,
    category: Category,
    start_ticks: u64,
    not_send: PhantomData<*const ()>,
}

/// Starts a span that ends when the guard drops.
#[inline]
pub fn scope(name: &'static str) -> Scope {
    Scope::start(name, Category::Scope)
}

/// Starts a span of [`Category::Job`] that ends when the guard drops.
#[inline]
pub fn job_scope(name: &'static str) -> Scope {
    Scope::start(name, Category::Job)
}

impl Scope {
    #[inline]
    fn start(name: &'static str, category: Category) -> Self {
        Self {
            name,
            category,
            start_ticks: if ENABLED { clock::ticks() } else { 0 },
            not_send: PhantomData,
        }
    }
}

impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        if ENABLED {
            threads::record(RawSpan {
                name: self.name,
                category: self.category,
                start_ticks: self.start_ticks,
                end_ticks: clock::ticks(),
            });
        }
    }
}
