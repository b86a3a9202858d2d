//! Windows: processor times, performance counters, the registry and the power manager.

#![expect(unsafe_code, reason = "the Win32 calls")]

mod clocks;
mod library;
mod system;
mod times;
mod wake;

pub(crate) use self::{
    clocks::Clocks,
    system::conditions,
    times::{cpu_counters, own_cpu_time},
    wake::WakeRequest,
};
use crate::counters::Accounting;

pub(crate) const ACCOUNTING: Accounting = Accounting::WINDOWS;
