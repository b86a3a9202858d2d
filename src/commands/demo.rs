//! `horsepower` and `horsepower play`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};

use super::report::Report;
use super::{bench, say};
use crate::cli::{BenchArgs, DemoArgs, PlayArgs};
use crate::graphics::Unavailable;
use crate::live::{self, Memory};
use crate::play::Start;
use crate::run::Ingredients;

pub fn run(mut args: DemoArgs) -> Result<ExitCode> {
    show(&args, None)?.or_else(|why| {
        let no_picture = if args.run.view.screenshot.take().is_some() {
            ", which takes no screenshot"
        } else {
            ""
        };
        say(format_args!(
            "{why}: running `horsepower bench` instead{no_picture}."
        ));
        bench::run(BenchArgs {
            scene: false,
            quick: args.seconds.is_some(),
            frames: None,
            run: args.run,
        })
    })
}

pub fn play(args: PlayArgs) -> Result<ExitCode> {
    let start = Start {
        level: args.level - 1,
        autopilot: args.autopilot,
    };
    show(&args.demo, Some(start))?.or_else(|why| bail!("{why}, so the game cannot be played"))
}

fn show(args: &DemoArgs, game: Option<Start>) -> Result<Result<ExitCode, Unavailable>> {
    let report = Report::prepare(&args.run)?;
    let memory = Memory::recall();
    let ingredients = Ingredients::for_run(&args.run, memory.tuning().clone())?;
    let length = args.seconds.map(Duration::from_secs_f64);
    match live::app(&ingredients, &args.run.view, memory, length, game) {
        Ok(app) => report.write(crate::run::conclude(app)?).map(Ok),
        Err(why) => Ok(Err(why)),
    }
}
