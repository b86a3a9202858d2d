//! The name that each kind of run reports. Equal names promise equal work.
//!
//! A change to the horse, the herd or the kernels raises every number. A change to the valley, the
//! LODs or the shaders raises all but the CPU score's.

use horsepower_records::Workload;

pub const CPU: Workload = Workload::Cpu(2);
pub const SCENE: Workload = Workload::Scene(2);
pub const LIVE: Workload = Workload::Live(2);
/// In the game most of the herd is out of view, so its count is not the demo's.
pub const GAME: Workload = Workload::Game(1);
