//! The settings as the saved file, a result and the command line see them.

#[cfg(feature = "clap")]
mod flags;
mod numbers;
mod results;
mod stored;
