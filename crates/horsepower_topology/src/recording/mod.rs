//! Recordings: a machine described as text. Detection records this machine and parses the result,
//! so a file that a user sends goes through the same code that ran on their machine.

mod linux;
mod macos;
mod text;
mod windows;

use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::cpu_set::MAX_CPUS;
use crate::os;
use crate::raw_topology::RawTopology;
use crate::topology::Topology;

/// Taken only once, because on Linux it reads the calling thread's affinity, which placement
/// narrows.
static RECORDING: LazyLock<io::Result<String>> = LazyLock::new(|| {
    let text = os::record()?;
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if let Ok(machine) = Topology::from_recording(&text)
        && !machine.is_hybrid()
    {
        return Ok(text + &os::record_core_types(&machine.all_cpus()));
    }
    Ok(text)
});

static THIS_MACHINE: LazyLock<Topology> = LazyLock::new(|| {
    let recorded = RECORDING
        .as_ref()
        .ok()
        .and_then(|text| Topology::from_recording(text).ok());
    recorded.unwrap_or_else(|| {
        Topology::uniform(std::thread::available_parallelism().map_or(1, NonZero::get))
    })
});

/// Why a recording could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    /// The file could not be read.
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the OS said, or that the file is too large.
        reason: io::Error,
    },
    /// The text is not a recording, or none of its CPUs is online and allowed.
    #[error(
        "the recording describes no usable CPU; expected lines such as \
         `/sys/devices/system/cpu/online:0-7` (Linux), `cpuset id=256 group=0 index=0` (Windows) \
         or `hw.logicalcpu: 8` (macOS), with CPU numbers under {MAX_CPUS}"
    )]
    NoCpus,
}

impl Topology {
    /// This machine, restricted to the CPUs that are online and allowed to the process. Where the
    /// OS says little or nothing, the result is one class of equal cores.
    ///
    /// The first call asks the OS, and later calls return the same answer. Make the first call
    /// early, from a thread whose affinity has not been changed.
    pub fn detect() -> Self {
        Self::this_machine().clone()
    }

    pub(crate) fn this_machine() -> &'static Self {
        &THIS_MACHINE
    }

    /// This machine as text for [`Topology::from_recording`]. It holds no host or user name.
    pub fn record() -> io::Result<String> {
        let recording = RECORDING.as_ref();
        recording
            .cloned()
            .map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }

    /// Reads a recording made on Linux, Windows or macOS, on any of them. Lines that it does not
    /// know are skipped.
    pub fn from_recording(text: &str) -> Result<Self, RecordingError> {
        let parsers: [fn(&str) -> RawTopology; _] = [linux::parse, windows::parse, macos::parse];
        let found = parsers.iter().find_map(|parse| parse(text).into_topology());
        found.ok_or(RecordingError::NoCpus)
    }

    /// Reads a recording from a file of at most 32 MiB, in UTF-8 or, with a byte-order mark, UTF-16.
    pub fn read_recording(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        let path = path.as_ref();
        let text = text::read_text(path).map_err(|reason| RecordingError::Unreadable {
            path: path.to_owned(),
            reason,
        })?;
        Self::from_recording(&text)
    }
}
