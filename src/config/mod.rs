//! Turns flags, saved settings and defaults into one checked [`RunConfig`].
//!
//! A setting that the overlay can change is defined in `horsepower_settings`, with its flag. The
//! flags here are those that hold for a whole run.

mod flags;
mod model;
mod model_flags;
mod run_config;
mod values;

pub use self::flags::{HerdFlags, JsonFlag, RecordFlags, RunFlags, SimulatedGpu};
pub use self::model::{HerdModel, import};
pub use self::model_flags::{ModelFlags, model_flags};
pub use self::run_config::{RunConfig, UsageError};
pub use self::values::percent;
