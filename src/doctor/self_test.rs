//! Runs a little of the CPU workload with each kernel, and compares its state with the pinned hash.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use bevy_horsepower::Kernel;
use horsepower_settings::Skinning;
use serde::{Deserialize, Serialize};

use crate::bench::{Plan, TerminalProgress, cpu_app};
use crate::config::RunConfig;
use crate::run::run_app;

/// The run that the pinned file's `command` makes.
const PLAN: Plan = Plan::Fixed {
    horses: 1001,
    frames: 60,
};

#[derive(Deserialize)]
struct Pinned {
    /// By kernel, and then by who skins.
    state_hash: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Serialize)]
pub struct KernelCheck {
    kernel: &'static str,
    hash: String,
    pinned: Option<String>,
    pub passed: bool,
}

impl KernelCheck {
    /// One for each kernel that this CPU can run.
    pub fn run_all() -> Result<Vec<Self>> {
        let pinned: Pinned = serde_json::from_str(include_str!("../../assets/cpu-2.json"))?;
        let mut config = RunConfig::standard()?;
        let check = |kernel: Kernel| {
            config.tuning.kernel = kernel.name().into();
            let app = cpu_app(&config, PLAN, &TerminalProgress::default())?;
            let hash = run_app(app, |output| output)?.result.state_hash;
            let hash = hash.context("the self-test gave no hash")?;
            Ok(Self::new(kernel, hash, &pinned))
        };
        Kernel::available().map(check).collect()
    }

    fn new(kernel: Kernel, hash: String, pinned: &Pinned) -> Self {
        let hashes = pinned.state_hash.get(kernel.name());
        let pinned = hashes.and_then(|hashes| hashes.get(Skinning::Cpu.name()));
        Self {
            kernel: kernel.name(),
            passed: pinned == Some(&hash),
            pinned: pinned.cloned(),
            hash,
        }
    }
}

impl fmt::Display for KernelCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kernel, hash, .. } = self;
        match &self.pinned {
            _ if self.passed => write!(f, "{kernel:<10}ok"),
            Some(pinned) => write!(f, "{kernel:<10}FAILED: its hash is {hash}, not {pinned}"),
            None => write!(
                f,
                "{kernel:<10}FAILED: it has no pinned hash, and gives {hash}"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_that_differs_or_has_no_pin_fails() {
        let check = |hash: &str, pins| {
            let pinned = serde_json::from_str(&format!(r#"{{"state_hash": {pins}}}"#)).unwrap();
            let check = KernelCheck::new(Kernel::REFERENCE, hash.into(), &pinned);
            (check.passed, check.to_string())
        };
        let pins = r#"{"reference": {"cpu": "a1", "gpu": "b2"}}"#;
        assert_eq!(check("a1", pins), (true, "reference ok".into()));
        assert_eq!(
            check("b2", pins),
            (false, "reference FAILED: its hash is b2, not a1".into())
        );
        assert!(!check("a1", "{}").0);
    }
}
