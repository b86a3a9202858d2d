//! The calls into each OS. They gather and apply; all interpretation is in `recording`.

mod linux;

pub(crate) use linux::{current_cpu, place, record};
