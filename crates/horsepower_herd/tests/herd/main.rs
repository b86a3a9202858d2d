//! The herd's behaviour over long seeded runs.

mod calm;
mod compat;
mod determinism;
mod fear;
mod land;
mod pinned;
mod simulation;
