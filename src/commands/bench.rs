//! `horsepower bench`.

use std::process::ExitCode;

use anyhow::Result;
use horsepower_budget::Effort;
use horsepower_overlay::Tuning;

use super::report::{Report, record};
use crate::cli::{BenchArgs, bad_usage};
use crate::run::{Ingredients, Plan, score};

const DEFAULT_FRAMES: u32 = 150;

pub fn run(args: BenchArgs) -> Result<ExitCode> {
    let flags = &args.run;
    if flags.view.screenshot.is_some() && !args.scene {
        return Err(bad_usage(
            "--screenshot needs --scene: the CPU score draws nothing",
        ));
    }
    let report = Report::prepare(flags)?;
    // Remembered settings play no part, so that a command always measures the same thing.
    let ingredients = Ingredients::for_run(flags, Tuning::default())?;
    let plan = match flags.horses {
        Some(horses) => Plan::fixed(horses, args.frames.unwrap_or(DEFAULT_FRAMES)),
        None => Plan::search(ingredients.tuning.target_fps, effort(args.quick)),
    };
    let conclusion = if args.scene {
        score::scene(&ingredients, &flags.view, plan)
    } else {
        score::cpu(&ingredients, plan)
    }?;
    if !flags.keeping.no_record {
        record(&conclusion.result);
    }
    report.write(conclusion)
}

pub fn effort(quick: bool) -> Effort {
    if quick { Effort::Quick } else { Effort::Full }
}
