//! Linux: files in `/proc` and `/sys`.

mod clocks;
mod files;
mod stat;
mod system;
mod wake;

pub(crate) use self::{clocks::Clocks, stat::cpu_counters, system::conditions, wake::WakeRequest};
pub(crate) use super::process_clock::own_cpu_time;
use crate::counters::Accounting;

pub(crate) const ACCOUNTING: Accounting = Accounting::LINUX;
