//! `horsepower scores`.

use std::process::ExitCode;

use anyhow::Result;
use horsepower_records::Home;

use super::{Answer, prepare, say};
use crate::cli::ScoresArgs;

pub fn run(args: ScoresArgs) -> Result<ExitCode> {
    let csv = prepare(&args.csv)?;
    let answer = Answer::new(args.json.prepare()?, [&csv])?;
    let history = Home::locate()?.history()?;
    if let Some(skipped) = history.skipped() {
        say(format_args!("warning: {skipped}"));
    }
    answer.give(&history)?;
    if let Some(csv) = csv {
        csv.write(history.to_csv())?;
    }
    Ok(ExitCode::SUCCESS)
}
