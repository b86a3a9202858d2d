//! `horsepower compare`.

use anyhow::Result;
use horsepower_records::{RunResult, compare};

use super::args::CompareArgs;
use super::files::Inputs;
use super::status::{SUCCESS, Status};

pub fn run(args: CompareArgs) -> Result<Status> {
    let (answer, []) = Inputs::new()
        .with("result A", Some(&args.a))
        .with("result B", Some(&args.b))
        .prepare_outputs(&args.json, [])?;
    let comparison = compare(&RunResult::read(args.a)?, &RunResult::read(args.b)?);
    answer.write(&comparison)?;
    if let Some(allowed_percent) = args.fail_below {
        comparison.gate(allowed_percent)?;
    }
    Ok(SUCCESS)
}
