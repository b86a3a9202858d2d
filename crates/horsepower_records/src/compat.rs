//! Names from earlier releases.

/// The old name of [`DataDir`](crate::DataDir).
#[deprecated(note = "renamed to `DataDir`")]
pub type Home = crate::DataDir;
