//! What was run, how, and on what.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::machine::{Adapter, Machine};

/// Everything about a run that is known before it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The kind of run, and its version.
    pub workload: Workload,
    /// The frame rate that the count is found for.
    pub target_fps: f64,
    /// Threads that ran jobs, the calling thread included.
    pub threads: usize,
    /// The kernel that ran, such as `avx2`; never `auto`.
    pub kernel: String,
    /// The model that was animated.
    pub model: Model,
    /// Every other option that could move the result.
    #[serde(default)]
    pub settings: Settings,
    /// Pass `cfg!(debug_assertions)`.
    #[serde(default)]
    pub debug_build: bool,
    /// The computer.
    pub machine: Machine,
    /// The graphics adapter, if the run rendered.
    pub adapter: Option<Adapter>,
}

/// A kind of run and its version, written `cpu-1`. The version changes with the work per horse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Workload {
    /// The CPU score: nothing is drawn, and there are no shortcuts.
    Cpu(u32),
    /// The scene score: a fixed view of the valley.
    Scene(u32),
    /// The demo's own count.
    Live(u32),
    /// The herding game. Most of its herd is out of view, so it is never a score.
    Game(u32),
}

impl Workload {
    /// What its count is called, such as `CPU score`.
    pub fn title(self) -> &'static str {
        match self {
            Self::Cpu(_) => "CPU score",
            Self::Scene(_) => "Scene score",
            Self::Live(_) => "Live count",
            Self::Game(_) => "Game",
        }
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu(version) => write!(f, "cpu-{version}"),
            Self::Scene(version) => write!(f, "scene-{version}"),
            Self::Live(version) => write!(f, "live-{version}"),
            Self::Game(version) => write!(f, "game-{version}"),
        }
    }
}

impl From<Workload> for String {
    fn from(workload: Workload) -> Self {
        workload.to_string()
    }
}

impl TryFrom<String> for Workload {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name
            .split_once('-')
            .map(|(kind, version)| (kind, version.parse()))
        {
            Some(("cpu", Ok(version))) => Ok(Self::Cpu(version)),
            Some(("scene", Ok(version))) => Ok(Self::Scene(version)),
            Some(("live", Ok(version))) => Ok(Self::Live(version)),
            Some(("game", Ok(version))) => Ok(Self::Game(version)),
            _ => Err(format!("unknown workload {name:?}")),
        }
    }
}

/// The animal that a run animated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    /// The file's stem, never its path, which may hold the user's name.
    pub name: String,
    /// The vertices of the full-detail mesh.
    pub vertices: usize,
    /// The joints of the skeleton.
    pub joints: usize,
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({} vertices, {} joints)",
            self.name, self.vertices, self.joints
        )
    }
}

/// A run's options by name, in two groups that [`compare`](crate::compare()) treats differently.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub(crate) work: BTreeMap<String, String>,
    pub(crate) tuning: BTreeMap<String, String>,
}

impl Settings {
    /// Adds an option that changes what a horse or a frame is, such as the skinning mode or the
    /// quality. Results that differ in one are not comparable.
    #[must_use]
    pub fn work(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.work.insert(name.to_owned(), value.to_string());
        self
    }

    /// The name and value of each option that [changes the work](Self::work).
    pub fn work_options(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.work.iter()).map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Adds an option that changes only how the same work is done, such as the placement.
    #[must_use]
    pub fn tuning(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.tuning.insert(name.to_owned(), value.to_string());
        self
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = self.work.iter().chain(&self.tuning);
        let options: Vec<_> = options
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        f.write_str(&options.join(", "))
    }
}
