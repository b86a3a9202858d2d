//! The whole report, as text and as JSON.

use std::fmt::{self, Display};

use anyhow::Result;
use bevy_horsepower::Kernel;
use horsepower_records::{Conditions, Machine};
use horsepower_topology::Topology;
use serde::Serialize;

use super::adapters::AdapterReport;
use super::self_test::KernelCheck;
use crate::graphics::{Monitor, list_monitors};

/// It holds no path and no name of the user or the machine, so it is safe to post.
#[derive(Serialize)]
pub struct Diagnosis {
    version: &'static str,
    debug_build: bool,
    machine: Machine,
    conditions: Conditions,
    /// The one that `auto` chooses.
    kernel: &'static str,
    adapters: Vec<AdapterReport>,
    displays: Vec<Monitor>,
    display_error: Option<String>,
    self_test: Vec<KernelCheck>,
}

impl Diagnosis {
    pub fn of_this_machine() -> Result<Self> {
        let (topology, displays) = (Topology::detect(), list_monitors());
        Ok(Self {
            version: env!("CARGO_PKG_VERSION"),
            debug_build: cfg!(debug_assertions),
            machine: Machine::of(&topology),
            conditions: horsepower_conditions::detect(&topology.all_cpus()),
            kernel: Kernel::best().name(),
            adapters: AdapterReport::list(),
            display_error: displays.as_ref().err().cloned(),
            displays: displays.unwrap_or_default(),
            self_test: KernelCheck::run_all()?,
        })
    }

    /// A machine with no adapter or display is healthy: it can still run `bench`.
    pub fn is_healthy(&self) -> bool {
        self.self_test.iter().all(|check| check.passed)
    }
}

impl Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let build = if self.debug_build {
            ", debug build"
        } else {
            ""
        };
        let displays = self.displays.iter().map(|Monitor { name, size, scale }| {
            let name = name.as_deref().unwrap_or("unnamed");
            format!("{name}, {}x{} pixels, scale {scale:.2}", size[0], size[1])
        });
        let no_display = self.display_error.iter().map(|why| format!("none ({why})"));
        section(f, "Horsepower", [format!("{}{build}", self.version)])?;
        section(f, "Machine", [&self.machine])?;
        section(f, "Conditions", [&self.conditions])?;
        section(f, "Kernel", [self.kernel])?;
        section(f, "Adapters", &self.adapters)?;
        section(f, "Displays", displays.chain(no_display))?;
        section(f, "Self-test", &self.self_test)
    }
}

/// The title is in the margin of the first line.
fn section(
    f: &mut fmt::Formatter<'_>,
    mut title: &str,
    items: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let text = items.join("\n");
    for line in if text.is_empty() { "none" } else { &text }.lines() {
        writeln!(f, "{:<12}{line}", std::mem::take(&mut title))?;
    }
    Ok(())
}
