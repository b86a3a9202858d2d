//! Everything that a run is made from.

use std::{error, fmt};

use anyhow::Result;
use horsepower_settings::Tuning;
use horsepower_topology::{CpuSet, Topology};
use rand::RngExt;
use rand::rngs::SmallRng;

use super::flags::{HerdFlags, RunFlags, ViewFlags};
use super::model::HerdModel;
use super::values::{DEFAULT_SEED, Seed};
use crate::terminal::say;

#[derive(Clone)]
pub struct RunConfig {
    pub tuning: Tuning,
    pub topology: Topology,
    pub model: HerdModel,
    pub view: ViewFlags,
    pub seed: u64,
    pub label: Option<String>,
    pub captures_trace: bool,
    /// The count from `--horses`. A run that cannot have that many fails.
    pub required_horses: Option<u32>,
    /// The CPUs that the main thread is kept to, in place of those that the settings give it.
    pub main_thread_cpus: Option<CpuSet>,
}

impl RunConfig {
    /// A run that draws nothing and keeps no trace.
    pub fn new(tuning: Tuning, herd: &HerdFlags, label: Option<String>) -> Result<Self> {
        let model = HerdModel::load(herd.model.as_deref(), herd.overrides.overrides())?;
        Ok(Self {
            tuning,
            seed: choose_seed(herd.seed),
            label,
            ..Self::with_model(model)
        })
    }

    /// What `bench` runs when it is given no flags.
    pub fn standard() -> Result<Self> {
        Ok(Self::with_model(HerdModel::load(None, Default::default())?))
    }

    fn with_model(model: HerdModel) -> Self {
        Self {
            tuning: Tuning::default(),
            topology: Topology::detect(),
            model,
            view: ViewFlags::default(),
            seed: DEFAULT_SEED,
            label: None,
            captures_trace: false,
            required_horses: None,
            main_thread_cpus: None,
        }
    }

    /// The CPUs that its job threads may run on.
    pub fn cpus(&self) -> CpuSet {
        let (topology, placement) = (&self.topology, self.tuning.placement);
        let threads = 0..self.tuning.thread_count(topology);
        let sets: Vec<_> = threads
            .map(|thread| topology.job_cpus(placement, thread))
            .collect();
        let of_jobs = || sets.iter().flat_map(CpuSet::iter).collect();
        self.main_thread_cpus.clone().unwrap_or_else(of_jobs)
    }

    /// A flag wins over its setting in `saved`, and over any setting that would defeat it.
    pub fn from_flags(flags: &RunFlags, mut saved: Tuning) -> Result<Self> {
        if flags.view.size.is_some() {
            saved.fullscreen = false;
        }
        let tuning = flags.settings.apply(saved);
        let is_given = |flag| flags.settings.is_given(flag);
        let config = Self {
            view: ViewFlags {
                offscreen: flags.view.offscreen || flags.view.simulate_gpu.is_some(),
                ..flags.view.clone()
            },
            captures_trace: flags.trace.is_some(),
            required_horses: tuning.fixed_count.filter(|_| is_given("horses")),
            ..Self::new(tuning, &flags.herd, flags.record.label.clone())?
        };
        if config.captures_trace && !horsepower_profile::ENABLED {
            return Err(UsageError::of(
                "--trace needs a build with the `profile` feature",
            ));
        }
        if is_given("slow-worker") {
            // The pool's settings leave out a slow worker that it lacks, but for a flag that is an error.
            let mut settings = config.tuning.pool_settings(&config.topology);
            settings.slow_worker = config.tuning.slow_worker;
            settings.validate().map_err(UsageError::of)?;
        }
        Ok(config)
    }
}

fn choose_seed(seed: Seed) -> u64 {
    match seed {
        Seed::Given(seed) => seed,
        Seed::Random => {
            // Short enough to type again.
            let seed = rand::make_rng::<SmallRng>().random_range(0..1_000_000_000);
            say(format_args!("Using --seed {seed}"));
            seed
        }
    }
}

/// A mistake that shows only when the flags are taken together. The exit status is 2.
#[derive(Debug)]
pub struct UsageError(String);

impl UsageError {
    pub fn of(message: impl fmt::Display) -> anyhow::Error {
        Self(message.to_string()).into()
    }
}

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for UsageError {}

#[cfg(test)]
impl RunConfig {
    pub fn from_args(args: &str, saved: Tuning) -> Self {
        use clap::{Args, FromArgMatches};
        let command = RunFlags::augment_args(clap::Command::new("test").no_binary_name(true));
        let matches = command.get_matches_from(args.split_whitespace());
        Self::from_flags(&RunFlags::from_arg_matches(&matches).unwrap(), saved).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The run that `args` give over saved settings that get in the way.
    fn config(args: &str) -> RunConfig {
        let mut saved = Tuning::default();
        (saved.fixed_count, saved.full_detail, saved.fullscreen) = (Some(7), true, true);
        RunConfig::from_args(args, saved)
    }

    #[test]
    fn the_standard_run_is_that_of_no_flags() {
        let runs = [
            RunConfig::standard().unwrap(),
            RunConfig::from_args("", Tuning::default()),
        ];
        let [standard, no_flags] = runs.map(|run| (run.tuning, run.seed, run.model.summary));
        assert_eq!(standard, no_flags);
    }

    #[test]
    fn a_flag_wins_over_a_saved_setting_that_would_defeat_it() {
        let saved = config("");
        assert_eq!(
            (saved.tuning.fixed_count, saved.required_horses),
            (Some(7), None)
        );
        assert!(saved.tuning.full_detail && saved.tuning.fullscreen);
        assert_eq!(config("--target-fps 60").tuning.fixed_count, None);
        assert_eq!(config("--horses 10k").required_horses, Some(10_000));
        assert!(!config("--no-full-detail").tuning.full_detail);
        assert!(!config("--size 640x360").tuning.fullscreen);
    }
}
