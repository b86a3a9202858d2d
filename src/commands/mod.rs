//! One module for each command.

mod bench;
mod compare;
mod demo;
mod model;
mod report;
mod scores;
mod sweep;
mod topology;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use horsepower_records::Output;
use serde::Serialize;

use crate::cli::{Cli, Command, bad_usage};

pub fn dispatch(cli: Cli) -> Result<ExitCode> {
    match cli.command {
        None => demo::run(cli.demo),
        Some(Command::Play(args)) => demo::play(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Sweep(args)) => sweep::run(args),
        Some(Command::Scores(args)) => scores::run(args),
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Topology(args)) => topology::run(args),
        Some(Command::Model(args)) => model::run(args),
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Where a command's answer goes: as text for the terminal, and as JSON if asked.
struct Answer {
    json: Option<Output>,
    stdout_is_taken: bool,
}

impl Answer {
    /// `others` are the command's other outputs. Text gives way to any that is standard output.
    fn new<'a>(
        json: Option<Output>,
        others: impl IntoIterator<Item = &'a Option<Output>>,
    ) -> Result<Self> {
        let others = others
            .into_iter()
            .flatten()
            .filter(|output| output.is_stdout())
            .count();
        match others + usize::from(json.as_ref().is_some_and(Output::is_stdout)) {
            takers @ (0 | 1) => Ok(Self {
                json,
                stdout_is_taken: takers == 1,
            }),
            _ => Err(bad_usage("only one output can be `-`")),
        }
    }

    fn give(self, answer: &(impl Display + Serialize)) -> Result<()> {
        let text = format!("{}\n", answer.to_string().trim_end());
        if !self.stdout_is_taken {
            Output::prepare("-")?.write(text)?;
        }
        Ok(self.json.map_or(Ok(()), |json| json.write_json(answer))?)
    }
}

/// Checks an optional output before any work is done.
fn prepare(path: &Option<std::path::PathBuf>) -> Result<Option<Output>> {
    Ok(path.as_ref().map(Output::prepare).transpose()?)
}
