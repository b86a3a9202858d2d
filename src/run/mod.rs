//! What every run of the herd shares, drawn or not: its set-up, its result and its end.

mod end;
mod failure;
mod result;
mod setup;
mod threads;
pub mod workload_names;

pub use self::end::{RunEnd, RunOutput, run_app};
pub use self::failure::Failure;
pub use self::result::{
    DrawnSum, RenderInfo, ResultBuilder, RunMetadata, SimulatedFrame, frame_sample,
};
pub use self::setup::add_crowd;
pub use self::threads::{task_pool_plugin, use_single_threaded_executors};
