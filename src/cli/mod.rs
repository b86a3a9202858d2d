//! The command line: its arguments, and one module for each command.

mod args;
mod bench;
mod compare;
mod demo;
mod doctor;
mod files;
mod model;
mod report;
mod scores;
mod status;
mod sweep;
mod topology;

use clap::Parser;

use self::args::{Cli, Command};
use self::status::Status;
use crate::terminal::{catch_ctrl_c, choose_console, exit_on_ctrl_c};

/// Runs the command in the process's arguments.
pub fn run() -> Status {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(answer) => return status::of_usage(&answer),
    };
    choose_console(!matches!(cli.command, None | Some(Command::Play(_))));
    // Windows forgets the handler when the console changes.
    catch_ctrl_c();
    let has_frames = matches!(
        cli.command,
        None | Some(Command::Play(_) | Command::Bench(_) | Command::Sweep(_))
    );
    if !has_frames {
        exit_on_ctrl_c();
    }
    status::of(match cli.command {
        None => demo::run(cli.demo),
        Some(Command::Play(args)) => demo::play(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Sweep(args)) => sweep::run(args),
        Some(Command::Scores(args)) => scores::run(args),
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Topology(args)) => topology::run(args),
        Some(Command::Model(args)) => model::run(args),
        Some(Command::Doctor(json)) => doctor::run(&json),
    })
}
