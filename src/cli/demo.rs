//! `horsepower` and `horsepower play`.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::args::{BenchArgs, DemoArgs, PlayArgs};
use super::bench;
use super::report::RunReport;
use super::status::Status;
use crate::config::RunConfig;
use crate::demo::{DemoOptions, build_app, load_settings};
use crate::graphics::Unavailable;
use crate::play::{GameStart, RoundConfig};
use crate::terminal::{is_desktop_launch, say};

pub fn run(mut args: DemoArgs) -> Result<Status> {
    let why: Unavailable = match show(&args, None) {
        // With no terminal, nobody would see the score.
        Err(error) if !is_desktop_launch() => error.downcast()?,
        shown => return shown,
    };
    let no_screenshot = match args.run.view.screenshot.take() {
        Some(_) => ", which takes no screenshot",
        None => "",
    };
    say(format_args!(
        "{why}: running `horsepower bench` instead{no_screenshot}."
    ));
    bench::run(BenchArgs {
        scene: false,
        quick: args.seconds.is_some(),
        single: false,
        minutes: None,
        card: None,
        html: None,
        frames: None,
        run: args.run,
    })
}

pub fn play(args: PlayArgs) -> Result<Status> {
    let start = match (args.level, args.autopilot) {
        (None, false) => GameStart::LevelMenu,
        (level, autopilot) => GameStart::Round(RoundConfig {
            level: level.map_or(0, |level| level - 1),
            autopilot,
        }),
    };
    show(&args.demo, Some(start)).map_err(|error| match error.downcast::<Unavailable>() {
        Ok(why) => anyhow!("{why}, so the game cannot be played"),
        Err(error) => error,
    })
}

fn show(args: &DemoArgs, game: Option<GameStart>) -> Result<Status> {
    let report = RunReport::prepare(&args.run, &None, &None)?;
    let saved = load_settings(args.reset);
    let config = RunConfig::from_flags(&args.run, saved.clone())?;
    let options = DemoOptions {
        saved,
        length: args.seconds.map(Duration::from_secs_f64),
        game,
        film: args.film.clone(),
    };
    Ok(report.run(build_app(&config, options)?))
}
