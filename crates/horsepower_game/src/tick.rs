//! The fixed time step.

pub(crate) const TICKS_PER_S: u32 = 60;
pub(crate) const TICK_S: f32 = 1.0 / TICKS_PER_S as f32;
