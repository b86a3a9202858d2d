//! Which CPUs exist, their classes and caches, and where to place a thread.
//!
//! [`Topology`] describes a machine: this one, or one recorded on Linux, Windows or macOS. Its
//! placement policies are pure functions, and [`place_current_thread`] applies their answers.
//! [`measure()`] times each class of core, and [`AvailableMemory`] says how much memory is left.
//!
//! ```
//! use horsepower_topology::{Placement, Topology, Urgency, place_current_thread};
//!
//! let topology = Topology::detect();
//! let placement = Placement::Performance;
//! std::thread::scope(|scope| {
//!     for index in 0..topology.threads_for(placement) {
//!         let cpus = topology.job_cpus(placement, index);
//!         scope.spawn(move || {
//!             if let Err(refusal) = place_current_thread(&cpus, Urgency::Frame) {
//!                 eprintln!("{refusal}");
//!             }
//!             // Run jobs here.
//!         });
//!     }
//! });
//! ```

mod cpu_set;
mod drawing;
mod fill_order;
mod first_touch;
mod measure;
mod memory;
mod os;
mod placement;
mod raw_topology;
mod recording;
mod refusal;
mod thread;
mod topology;
mod urgency;

pub use cpu_set::{CpuId, CpuSet, MAX_CPUS};
pub use fill_order::FillStage;
pub use first_touch::touch_first;
pub use measure::{ClassMeasurements, Measurements, OperationTimes, WakeLatency, measure};
pub use memory::AvailableMemory;
pub use placement::{CriticalCpus, CriticalPlacement, Placement, UnknownPlacement};
pub use recording::RecordingError;
pub use refusal::Refusal;
pub use thread::{current_cpu, place_current_thread};
pub use topology::{CacheGroup, Class, Cpu, Distance, NumaNode, Topology};
pub use urgency::Urgency;
