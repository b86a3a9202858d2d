//! `horsepower bench`.

use anyhow::Result;
use horsepower_settings::Tuning;

use super::args::BenchArgs;
use super::report::RunReport;
use super::status::Status;
use crate::bench::{Plan, cpu_app, scene_app};
use crate::config::{RunConfig, UsageError};

const DEFAULT_FRAMES: u32 = 150;

pub fn run(args: BenchArgs) -> Result<Status> {
    let flags = &args.run;
    if flags.view.screenshot.is_some() && !args.scene {
        return Err(UsageError::of(
            "--screenshot needs --scene: the CPU score draws nothing",
        ));
    }
    if flags.view.simulate_gpu.is_some() && !args.scene {
        return Err(UsageError::of(
            "--simulate-gpu needs --scene: the CPU score uses no GPU",
        ));
    }
    let mut report = RunReport::prepare(flags)?;
    report.records_score = !flags.record.no_record;
    // Saved settings play no part, so that a command always measures the same thing.
    let config = RunConfig::from_flags(flags, Tuning::default())?;
    let plan = match (config.tuning.fixed_count, args.frames) {
        (Some(horses), frames) => Plan::Fixed {
            horses,
            frames: frames.unwrap_or(DEFAULT_FRAMES),
        },
        (None, Some(_)) => return Err(UsageError::of("--frames needs a number for --horses")),
        (None, None) => Plan::search(config.tuning.target_fps, args.quick),
    };
    let build_app = if args.scene { scene_app } else { cpu_app };
    Ok(report.run(build_app(&config, plan)?))
}
