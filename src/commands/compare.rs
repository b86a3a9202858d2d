//! `horsepower compare`.

use std::process::ExitCode;

use anyhow::Result;
use horsepower_records::{RunResult, compare};

use super::Answer;
use crate::cli::CompareArgs;

pub fn run(args: CompareArgs) -> Result<ExitCode> {
    let answer = Answer::new(args.json.prepare()?, [])?;
    let comparison = compare(&RunResult::read(args.a)?, &RunResult::read(args.b)?);
    answer.give(&comparison)?;
    if let Some(allowed_percent) = args.fail_below {
        comparison.gate(allowed_percent)?;
    }
    Ok(ExitCode::SUCCESS)
}
