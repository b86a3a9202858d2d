//! `horsepower sweep`.

use anyhow::Result;
use horsepower_records::Sweep;
use horsepower_settings::Tuning;

use super::args::SweepArgs;
use super::files::Inputs;
use super::report::{record, write_to};
use super::status::Status;
use crate::bench::{Plan, TerminalProgress, cpu_app};
use crate::config::RunConfig;
use crate::run::run_app;
use crate::terminal::say;

pub fn run(args: SweepArgs) -> Result<Status> {
    let (answer, [html, card]) = Inputs::new()
        .with_model(args.herd.model.as_deref(), &args.herd.overrides)
        .prepare_outputs(&args.json, [("--html", &args.html), ("--card", &args.card)])?;
    let tuning = args.settings.apply(Tuning::default());
    let mut config = RunConfig::new(tuning, &args.herd, args.record.label)?;

    let mut thread_counts = args.threads;
    if thread_counts.is_empty() {
        thread_counts = Sweep::thread_counts(&config.topology);
    }
    thread_counts.sort_unstable();
    thread_counts.dedup();

    let mut sweep = Sweep::new(&config.topology);
    for (&threads, step) in thread_counts.iter().zip(1..) {
        say(format_args!(
            "{step} of {}: --threads {threads}",
            thread_counts.len()
        ));
        config.tuning.threads = Some(threads);
        let plan = Plan::search(config.tuning.target_fps, args.quick);
        let result = run_app(
            cpu_app(&config, plan, &TerminalProgress::default())?,
            |output| output,
        )?
        .result;
        if !args.record.no_record {
            record(&result);
        }
        sweep.push(result);
    }
    // Every output is tried, so that one that fails loses no other.
    let written = [
        answer.write(&sweep),
        write_to(html, || Ok(sweep.to_html().into())),
        write_to(card, || Ok(horsepower_card::of_sweep(&sweep))),
    ];
    written.into_iter().collect::<Result<()>>()?;
    Ok(sweep.exit_status())
}
