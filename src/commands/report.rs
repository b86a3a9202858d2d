//! The files and the history that a run's result goes to.

use std::process::ExitCode;

use anyhow::{Context, Result};
use horsepower_records::{Home, Output, RunResult, frames_csv};

use super::{Answer, prepare, say};
use crate::cli::{RunFlags, bad_usage};
use crate::run::Conclusion;

/// Every output of one run, checked before it starts.
pub struct Report {
    answer: Answer,
    frames_csv: Option<Output>,
    trace: Option<Output>,
    screenshot: Option<Output>,
}

impl Report {
    pub fn prepare(flags: &RunFlags) -> Result<Self> {
        if flags.trace.is_some() && !horsepower_profile::ENABLED {
            return Err(bad_usage(
                "--trace needs a build with the `profile` feature",
            ));
        }
        let (frames_csv, trace) = (prepare(&flags.frames_csv)?, prepare(&flags.trace)?);
        let screenshot = prepare(&flags.view.screenshot)?;
        let answer = Answer::new(flags.json.prepare()?, [&frames_csv, &trace, &screenshot])?;
        Ok(Self {
            answer,
            frames_csv,
            trace,
            screenshot,
        })
    }

    /// Tries every output, so that one that fails loses no other.
    pub fn write(self, conclusion: Conclusion) -> Result<ExitCode> {
        let Conclusion {
            result,
            frames,
            trace,
            picture,
        } = conclusion;
        let written = [
            self.answer.give(&result),
            self.frames_csv
                .map_or(Ok(()), |output| Ok(output.write(frames_csv(&frames))?)),
            self.trace.zip(trace).map_or(Ok(()), |(output, trace)| {
                let mut json = Vec::new();
                trace.write_chrome_json(&mut json)?;
                Ok(output.write(json)?)
            }),
            self.screenshot
                .zip(picture)
                .map_or(Ok(()), |(output, picture)| {
                    Ok(output.write(picture.to_png().context("cannot make the screenshot")?)?)
                }),
        ];
        written.into_iter().collect::<Result<()>>()?;
        Ok(result.outcome.exit_status().into())
    }
}

/// Adds a score to the history. The score is still good if that fails, so it only warns.
pub fn record(result: &RunResult) {
    if result.score().is_some()
        && let Err(error) = Home::locate().and_then(|home| home.record(result))
    {
        say(format_args!(
            "warning: the score was not recorded: {:#}",
            anyhow::Error::from(error)
        ));
    }
}
