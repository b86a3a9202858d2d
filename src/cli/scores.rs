//! `horsepower scores`.

use anyhow::Result;
use horsepower_records::DataDir;

use super::args::ScoresArgs;
use super::files::Inputs;
use super::status::{SUCCESS, Status};
use crate::terminal::say;

pub fn run(args: ScoresArgs) -> Result<Status> {
    let (answer, [csv]) = Inputs::new().prepare_outputs(&args.json, [("--csv", &args.csv)])?;
    let history = DataDir::locate()?.history()?;
    if let Some(skipped) = history.skipped() {
        say(format_args!("warning: {skipped}"));
    }
    answer.write(&history)?;
    if let Some(csv) = csv {
        csv.write(history.to_csv())?;
    }
    Ok(SUCCESS)
}
