//! `horsepower bench`.

use std::time::Duration;

use anyhow::Result;
use horsepower_settings::Tuning;

use super::args::BenchArgs;
use super::report::RunReport;
use super::status::Status;
use crate::bench::{Plan, SingleScore, TerminalProgress, cpu_app, scene_app};
use crate::config::{RunConfig, UsageError};
use crate::terminal::say;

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
    let mut report = RunReport::prepare(flags, &args.card, &args.html)?;
    report.records_score = !flags.record.no_record;
    // Saved settings play no part, so that a command always measures the same thing.
    let config = RunConfig::from_flags(flags, Tuning::default())?;
    let plan = plan(&args, &config.tuning)?;
    let progress = TerminalProgress::default();
    // One thread goes first, before all of them have heated the CPU.
    if args.single {
        say("1 of 2: one thread");
        let search = Plan::search(config.tuning.target_fps, args.quick);
        let single = SingleScore::measure(&config, search, &progress)?;
        if let Some(why) = single.failure() {
            say(format_args!("warning: one thread has no score. {why}"));
        }
        report.single = Some(single);
        say(format_args!(
            "2 of 2: --threads {}",
            config.tuning.thread_count(&config.topology)
        ));
    }
    let build_app = if args.scene { scene_app } else { cpu_app };
    Ok(report.run(build_app(&config, plan, &progress)?))
}

fn plan(args: &BenchArgs, tuning: &Tuning) -> Result<Plan> {
    let target_fps = tuning.target_fps;
    Ok(match (tuning.fixed_count, args.frames, args.minutes) {
        (Some(_), _, minutes) if args.single || minutes.is_some() => {
            return Err(UsageError::of(
                "--single and --minutes search for a score, so they cannot have a number for --horses",
            ));
        }
        (Some(horses), frames, _) => Plan::Fixed {
            horses,
            frames: frames.unwrap_or(DEFAULT_FRAMES),
        },
        (None, Some(_), _) => return Err(UsageError::of("--frames needs a number for --horses")),
        (None, None, Some(minutes)) => Plan::Passes {
            target_fps,
            length: Duration::from_secs_f64(60.0 * minutes),
        },
        (None, None, None) => Plan::search(target_fps, args.quick),
    })
}
