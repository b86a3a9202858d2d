//! `horsepower compare`.

use anyhow::Result;
use horsepower_records::{Candidate, DataDir, Ranking};

use super::args::CompareArgs;
use super::files::Inputs;
use super::status::{SUCCESS, Status};
use crate::config::UsageError;
use crate::terminal::say;

pub fn run(args: CompareArgs) -> Result<Status> {
    let (answer, [html]) = Inputs::new()
        .with_all("a result to compare", &args.results)
        .prepare_outputs(&args.json, [("--html", &args.html)])?;
    // Files can be compared by a user who has no home folder.
    let data_dir = DataDir::locate().ok();
    let candidates = Candidate::find_all(&args.results, data_dir.as_ref())?;
    for note in candidates.iter().filter_map(Candidate::note) {
        say(format_args!("note: {note}"));
    }
    let ranking = Ranking::new(candidates);
    if args.fail_below.is_some() && ranking.pair().is_none() {
        return Err(UsageError::of(
            "--fail-below needs exactly two results, and no sweep",
        ));
    }

    answer.write(&ranking)?;
    if let Some(html) = html {
        html.write(ranking.to_html())?;
    }
    if let Some((pair, allowed_percent)) = ranking.pair().zip(args.fail_below) {
        pair.gate(allowed_percent)?;
    }
    Ok(SUCCESS)
}
