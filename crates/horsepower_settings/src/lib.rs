//! The settings that a user can change while the herd runs, with no UI library or engine.
//!
//! [`Tuning`] holds them. Each is defined once, in the table in `definitions.rs`. Its saved form,
//! its flag (with the `clap` feature) and its entry in a result all come from that table.
//!
//! ```
//! use horsepower_settings::Tuning;
//!
//! // A saved value that is out of range reads as its default.
//! let saved: Tuning = serde_json::from_str(r#"{"threads": 4, "target_fps": -1}"#)?;
//! assert_eq!((saved.threads, saved.target_fps), (Some(4), 30.0));
//!
//! let mut edited = saved.clone();
//! edited.fixed_count = Some(12_500);
//! assert_eq!(edited.changes_from(&saved)[0].description, "12,500 horses");
//! # Ok::<(), serde_json::Error>(())
//! ```

mod choices;
#[cfg(feature = "clap")]
mod cli;
#[cfg(feature = "clap")]
mod conflicts;
mod definitions;
#[cfg(feature = "clap")]
mod flag;
pub mod format;
mod macros;
pub mod parse;
mod pool;
mod setting;
mod stored;

pub use choices::{FarField, Quality, Skinning, UnknownChoice};
#[cfg(feature = "clap")]
pub use cli::{SettingFlags, SweepFlags};
pub use definitions::Tuning;
pub use setting::{Change, ResultEntry};
