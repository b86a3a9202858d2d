//! The kind of core that a thread runs on, as far as the OS tells.

use horsepower_topology::{CpuId, Topology};

use crate::format;

/// The fastest sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CoreKind {
    /// The machine has only one.
    Only,
    /// An index into [`Topology::classes`].
    Class(usize),
    /// macOS never tells, and no OS does before a thread's first job.
    #[default]
    Unknown,
}

impl CoreKind {
    pub(crate) fn of(cpu: Option<CpuId>, topology: &Topology) -> Self {
        if !topology.is_hybrid() {
            return Self::Only;
        }
        let cpu = cpu.and_then(|id| topology.cpu(id));
        cpu.map_or(Self::Unknown, |cpu| Self::Class(cpu.class))
    }

    /// `efficiency`
    pub(crate) fn name(self, topology: &Topology) -> String {
        match self {
            Self::Only => format::class(topology, 0),
            Self::Class(index) => format::class(topology, index),
            Self::Unknown => "unknown".to_owned(),
        }
    }

    /// `on efficiency cores`, or nothing where all cores are of one kind.
    pub(crate) fn place(self, topology: &Topology) -> Option<String> {
        match self {
            Self::Only => None,
            Self::Class(_) => Some(format!("on {} cores", self.name(topology))),
            Self::Unknown => Some("on cores that the system chooses".to_owned()),
        }
    }

    /// What a group of threads with this label has in common.
    pub(crate) fn hint(self) -> &'static str {
        match self {
            Self::Only => "All of this machine's cores are of one kind.",
            Self::Class(_) => {
                "The threads that mostly ran on this kind of core in the last half second. \
                 The system may move them."
            }
            Self::Unknown => {
                "The system has not said which kind of core these threads run on. macOS never does."
            }
        }
    }
}
