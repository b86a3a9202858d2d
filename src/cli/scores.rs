//! `horsepower scores`.

use anyhow::Result;
use horsepower_records::DataDir;

use super::args::ScoresArgs;
use super::files::Inputs;
use super::status::{SUCCESS, Status};
use crate::terminal::say;

pub fn run(args: ScoresArgs) -> Result<Status> {
    let (answer, [csv]) = Inputs::new()
        .with_all("a file to import", &args.import)
        .prepare_outputs(&args.json, [("--csv", &args.csv)])?;
    let data_dir = DataDir::locate()?;
    let imported = (!args.import.is_empty())
        .then(|| data_dir.import(&args.import))
        .transpose()?;

    let listing = data_dir.listing()?;
    answer.write(&listing)?;
    if let Some(csv) = csv {
        csv.write_with(|out| listing.write_csv(out))?;
    }

    // After the table, which could scroll them out of sight.
    let skipped_in_imports = imported.iter().flat_map(|imported| &imported.skipped);
    for skipped in skipped_in_imports.chain(listing.skipped()) {
        say(format_args!("warning: {skipped}"));
    }
    if let Some(imported) = imported {
        say(imported);
    }
    Ok(SUCCESS)
}
