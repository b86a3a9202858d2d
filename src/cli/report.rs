//! The files and the history that a run's result goes to.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bevy::prelude::App;
use horsepower_records::{DataDir, Output, RunResult, frames_csv};

use super::files::{CommandOutput, Inputs};
use super::status::{self, SUCCESS, Status};
use crate::bench::SingleScore;
use crate::config::RunFlags;
use crate::graphics::encode_png;
use crate::run::{RunOutput, run_app};
use crate::terminal::{describe, is_desktop_launch, say};

/// Every output of one run, checked before it starts.
pub struct RunReport {
    answer: CommandOutput,
    frames_csv: Option<Output>,
    trace: Option<Output>,
    screenshot: Option<Output>,
    card: Option<Output>,
    html: Option<Output>,
    pub records_score: bool,
    /// It is added to the run's result.
    pub single: Option<SingleScore>,
}

impl RunReport {
    pub fn prepare(
        flags: &RunFlags,
        card: &Option<PathBuf>,
        html: &Option<PathBuf>,
    ) -> Result<Self> {
        let outputs = [
            ("--frames-csv", &flags.frames_csv),
            ("--trace", &flags.trace),
            ("--screenshot", &flags.view.screenshot),
            ("--card", card),
            ("--html", html),
        ];
        let (answer, [frames_csv, trace, screenshot, card, html]) = Inputs::new()
            .with_model(flags.herd.model.as_deref(), &flags.herd.overrides)
            .prepare_outputs(&flags.json, outputs)?;
        Ok(Self {
            answer,
            frames_csv,
            trace,
            screenshot,
            card,
            html,
            records_score: false,
            single: None,
        })
    }

    /// Runs the app, and writes its output.
    pub fn run(self, app: App) -> Status {
        run_app(app, |output| {
            let status = status::of(output.and_then(|output| self.write(output)));
            // After Cmd-Q, macOS would end the process with status 0. A desktop launch needs its dialog more.
            if cfg!(target_os = "macos") && status != SUCCESS && !is_desktop_launch() {
                std::process::exit(status.into());
            }
            status
        })
    }

    /// Tries every output, so that one that fails loses no other.
    fn write(self, mut output: RunOutput) -> Result<Status> {
        if let Some(single) = self.single {
            single.add_to(&mut output.result);
        }
        let result = &output.result;
        if self.records_score && output.failure.is_none() {
            record(result);
        }
        let written = [
            output.failure.map_or(Ok(()), Err),
            self.answer.write(result),
            write_to(self.card, || Ok(horsepower_card::of_result(result))),
            write_to(self.html, || Ok(result.to_html().into())),
            write_to(self.frames_csv, || Ok(frames_csv(&output.frames).into())),
            write_to(self.trace, || {
                let mut json = Vec::new();
                let trace = output.trace.context("the run left no trace")?;
                trace.write_chrome_json(&mut json)?;
                Ok(json)
            }),
            write_to(self.screenshot, || {
                let image = output.screenshot.context("the window was closed or hidden");
                image.and_then(encode_png).context("no screenshot was made")
            }),
        ];
        written.into_iter().collect::<Result<()>>()?;
        Ok(result.outcome.exit_status())
    }
}

pub fn write_to(output: Option<Output>, contents: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
    output.map_or(Ok(()), |output| Ok(output.write(contents()?)?))
}

/// Adds a score to the history. The score is still good if that fails, so it only warns.
pub fn record(result: &RunResult) {
    if result.score().is_some()
        && let Err(error) = DataDir::locate().and_then(|data| data.record(result))
    {
        say(format_args!(
            "warning: the score was not recorded: {}",
            describe(error)
        ));
    }
}
