//! A topology-aware work-stealing pool for frame work.
