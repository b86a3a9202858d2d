//! Scope timers and per-thread timelines for frame work.
