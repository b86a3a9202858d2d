//! Which CPUs each thread should get. These are pure functions of the [`Topology`].

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::cpu_set::{CpuId, CpuSet};
use crate::topology::Topology;

/// The fewest cores that the main or render thread is restricted to. With fewer, one busy neighbour
/// can make it wait while other cores are idle.
const MIN_CRITICAL_CORES: usize = 3;

/// Where job threads run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Placement {
    /// On any CPU; the OS chooses.
    #[default]
    Float,
    /// On any CPU of the fastest class.
    Performance,
    /// On any CPU of the slower classes, or on any at all if there is one class.
    Efficiency,
    /// On any core, but never on its second SMT sibling.
    Physical,
    /// Each on one CPU, taken in [`Topology::fill_order`].
    Pinned,
}

/// Where the main and render threads run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CriticalPlacement {
    /// On the performance cores if there are at least three, else on all cores. With six or
    /// more performance cores, each thread gets its own half.
    #[default]
    Auto,
    /// On the fastest class, however small.
    Performance,
    /// On the slower classes, or on all cores if there is one class.
    Efficiency,
    /// On all cores.
    All,
}

/// The CPUs for the two threads that every frame waits for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CriticalCpus {
    /// For the main thread.
    pub main: CpuSet,
    /// For the render thread.
    pub render: CpuSet,
}

/// A name that is not a placement's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown placement {given:?}; use one of {known}")]
pub struct UnknownPlacement {
    given: String,
    known: String,
}

macro_rules! named_modes {
    ($mode:ty { $($variant:ident => $name:literal),+ }) => {
        impl $mode {
            /// Every mode, the default first.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The lower-case name that `Display`, `FromStr` and serde use.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl fmt::Display for $mode {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $mode {
            type Err = UnknownPlacement;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|mode| mode.name().eq_ignore_ascii_case(name));
                found.copied().ok_or_else(|| UnknownPlacement {
                    given: name.to_owned(),
                    known: [$($name),+].join(", "),
                })
            }
        }
    };
}

named_modes!(Placement {
    Float => "float",
    Performance => "performance",
    Efficiency => "efficiency",
    Physical => "physical",
    Pinned => "pinned"
});

named_modes!(CriticalPlacement {
    Auto => "auto",
    Performance => "performance",
    Efficiency => "efficiency",
    All => "all"
});

impl Topology {
    /// Whether there is more than one class. If not, the performance and efficiency placements
    /// both mean every CPU.
    pub fn is_hybrid(&self) -> bool {
        self.classes.len() > 1
    }

    /// The CPUs for job thread `thread_index`; never empty. Pinned threads past the last CPU
    /// start again from the first.
    pub fn job_cpus(&self, placement: Placement, thread_index: usize) -> CpuSet {
        match placement {
            Placement::Float => self.all_cpus(),
            Placement::Performance => self.classes[0].cpus.clone(),
            Placement::Efficiency => self.efficiency_cpus(),
            Placement::Physical => self.cores.iter().filter_map(CpuSet::first).collect(),
            Placement::Pinned => self.fill_order[thread_index % self.fill_order.len()].into(),
        }
    }

    /// How many job threads `placement` has room for, within any cgroup quota; at least one.
    pub fn threads_for(&self, placement: Placement) -> usize {
        let cpus = match placement {
            Placement::Pinned => self.logical_cpus(),
            _ => self.job_cpus(placement, 0).len(),
        };
        cpus.min(self.default_threads())
    }

    /// The CPUs for the main and render threads; never empty.
    pub fn critical_cpus(&self, placement: CriticalPlacement) -> CriticalCpus {
        let fastest = &self.classes[0];
        let shared = match placement {
            CriticalPlacement::Auto if fastest.cores < MIN_CRITICAL_CORES => self.all_cpus(),
            CriticalPlacement::Auto if fastest.cores >= 2 * MIN_CRITICAL_CORES && self.can_pin => {
                // The fill order starts with one CPU of each of these cores, grouped by cache.
                let (main, render) =
                    self.fill_order[..fastest.cores].split_at(fastest.cores.div_ceil(2));
                return CriticalCpus {
                    main: self.with_siblings(main),
                    render: self.with_siblings(render),
                };
            }
            CriticalPlacement::Auto | CriticalPlacement::Performance => fastest.cpus.clone(),
            CriticalPlacement::Efficiency => self.efficiency_cpus(),
            CriticalPlacement::All => self.all_cpus(),
        };
        CriticalCpus {
            main: shared.clone(),
            render: shared,
        }
    }

    fn efficiency_cpus(&self) -> CpuSet {
        let slower = &self.classes[usize::from(self.is_hybrid())..];
        slower.iter().flat_map(|class| class.cpus.iter()).collect()
    }

    fn with_siblings(&self, cpus: &[CpuId]) -> CpuSet {
        let cpus = cpus.iter().filter_map(|&id| self.cpu(id));
        cpus.flat_map(|cpu| self.cores[cpu.core].iter()).collect()
    }
}
