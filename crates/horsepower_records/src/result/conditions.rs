//! The state of the machine during a run, as opposed to its hardware.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What could make the same hardware score differently. A field is `None` if the OS does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Conditions {
    /// The system's name and version, such as `Windows 11 Pro (26100)`.
    pub os_version: Option<String>,
    /// The main memory that the OS can use.
    pub memory_bytes: Option<u64>,
    /// The mean clock of the run's CPUs while it was measured.
    pub clock_mhz: Option<u32>,
    /// The highest clock that the OS lists for any of them.
    pub max_clock_mhz: Option<u32>,
    /// Where the power came from.
    pub power_source: Option<PowerSource>,
    /// The power mode or the governor, in the OS's words, such as `Balanced`.
    pub power_mode: Option<String>,
    /// Whether this is a virtual machine.
    pub virtual_machine: Option<bool>,
}

/// Where a machine's power comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PowerSource {
    /// A wall socket.
    Mains,
    /// Its battery, on which most laptops are slower.
    Battery,
}

impl fmt::Display for PowerSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// `3650` as `3.65 GHz`.
pub(crate) fn gigahertz(mhz: u32) -> String {
    format!("{:.2} GHz", f64::from(mhz) / 1e3)
}

/// To the nearest tenth, such as `31.8 GiB`.
pub(crate) fn gibibytes(bytes: u64) -> String {
    format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30))
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_virtual = self.virtual_machine == Some(true);
        let parts = [
            self.os_version.clone(),
            self.memory_bytes.map(gibibytes),
            self.clock_mhz.map(gigahertz),
            self.power_source.map(|source| format!("on {source}")),
            (self.power_mode.as_ref()).map(|mode| format!("power mode {mode}")),
            is_virtual.then(|| "virtual machine".to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
