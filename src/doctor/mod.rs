//! What a bug report needs to know about a machine.

mod adapters;
mod diagnosis;
mod self_test;

pub use self::diagnosis::Diagnosis;
