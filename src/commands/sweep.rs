//! `horsepower sweep`.

use std::process::ExitCode;

use anyhow::Result;
use horsepower_overlay::Tuning;
use horsepower_records::Sweep;

use super::bench::effort;
use super::report::record;
use super::{Answer, prepare, say};
use crate::cli::SweepArgs;
use crate::run::{Ingredients, Plan, score};

pub fn run(args: SweepArgs) -> Result<ExitCode> {
    let html = prepare(&args.html)?;
    let answer = Answer::new(args.json.prepare()?, [&html])?;
    let mut ingredients = Ingredients::gather(args.tuning.tune(Tuning::default()), &args.herd)?;
    ingredients.label = args.keeping.label;

    let mut thread_counts = args.threads;
    if thread_counts.is_empty() {
        thread_counts = Sweep::thread_counts(&ingredients.topology);
    }
    thread_counts.sort_unstable();
    thread_counts.dedup();

    let mut sweep = Sweep::new(&ingredients.topology);
    for (&threads, step) in thread_counts.iter().zip(1..) {
        say(format_args!(
            "{step} of {}: --threads {threads}",
            thread_counts.len()
        ));
        ingredients.tuning.threads = Some(threads);
        let plan = Plan::search(ingredients.tuning.target_fps, effort(args.quick));
        let result = score::cpu(&ingredients, plan)?.result;
        if !args.keeping.no_record {
            record(&result);
        }
        sweep.push(result);
    }
    answer.give(&sweep)?;
    if let Some(html) = html {
        html.write(sweep.to_html())?;
    }
    Ok(sweep.exit_status().into())
}
