//! The herd's behaviour over long seeded runs.

#![expect(clippy::disallowed_methods, reason = "no pinned test uses them")]

mod calm;
mod compat;
mod determinism;
mod fear;
mod land;
mod pinned;
mod simulation;
