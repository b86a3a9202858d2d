//! The commands and their own flags. Doc comments here are the text of `--help`.

use std::path::PathBuf;

use bevy_horsepower::Kernel;
use clap::{Args, Parser, Subcommand};
use horsepower_game::Level;
use horsepower_pool::MAX_THREADS;
use horsepower_settings::SweepFlags;
use horsepower_settings::parse::within;

use crate::config::{HerdFlags, JsonFlag, ModelFlags, RecordFlags, RunFlags, percent};

/// A faster CPU means more horses.
///
/// With no command, it opens a valley and keeps as many horses in it as this machine can hold at 30
/// frames a second. With no display or no graphics adapter it runs `bench`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub demo: DemoArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Measure the CPU score: the horse count that takes 1/30 s a frame
    Bench(BenchArgs),
    /// Measure the CPU score at each thread count
    Sweep(SweepArgs),
    /// List the recorded scores, or import another machine's
    Scores(ScoresArgs),
    /// Rank results and sweeps, and say whether they differ
    Compare(CompareArgs),
    /// Draw this machine's CPUs
    Topology(TopologyArgs),
    /// Show what a glTF model holds, or export a pose
    Model(ModelArgs),
    /// Play the herding game
    Play(PlayArgs),
    /// Print what a bug report needs, and test each kernel
    Doctor(JsonFlag),
}

#[derive(Args)]
pub struct DemoArgs {
    /// Exit after this long; the result covers the last 5 s
    #[arg(long, value_name = "S", value_parser = within(0.01, 1e7))]
    pub seconds: Option<f64>,
    /// Forget the saved settings first
    #[arg(long)]
    pub reset: bool,
    /// Write the frames of the README's animation to this folder
    #[arg(long, hide = true, requires = "horses")]
    pub film: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunFlags,
}

#[derive(Args)]
pub struct BenchArgs {
    /// Measure the scene score, with the valley drawn, in place of the CPU score
    #[arg(long)]
    pub scene: bool,
    /// Take at most 15 s, not 30 to 60
    #[arg(long)]
    pub quick: bool,
    /// Also score one thread on the fastest core, and give the speed-up
    #[arg(long, conflicts_with = "scene")]
    pub single: bool,
    /// Score again and again for this long, in passes of about 10 s, to show any throttling
    #[arg(long, value_name = "M", value_parser = within(0.001, 1440.0))]
    pub minutes: Option<f64>,
    /// Draw the result as a 1200x630 PNG to share
    #[arg(long, value_name = "FILE")]
    pub card: Option<PathBuf>,
    /// Write a self-contained report
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Time this many frames of --horses, with no search [default: 150]
    #[arg(long, value_name = "F", requires = "horses", value_parser = within(1_u32, 10_000_000))]
    pub frames: Option<u32>,
    #[command(flatten)]
    pub run: RunFlags,
}

#[derive(Args)]
pub struct SweepArgs {
    /// Take at most 15 s for each thread count, not 30 to 60
    #[arg(long)]
    pub quick: bool,
    /// The thread counts, such as 1,2,8 [default: a selection that suits this machine]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = within(1, MAX_THREADS))]
    pub threads: Vec<usize>,
    /// Draw the curve as a 1200x630 PNG to share
    #[arg(long, value_name = "FILE")]
    pub card: Option<PathBuf>,
    /// Write a self-contained report with plots
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub json: JsonFlag,
    #[command(flatten)]
    pub record: RecordFlags,
    #[command(flatten)]
    pub settings: SweepFlags,
    #[command(flatten)]
    pub herd: HerdFlags,
}

#[derive(Args)]
pub struct ScoresArgs {
    /// First add the scores in these files, once each: results, sweeps, `scores --json` or a scores.jsonl
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub import: Vec<PathBuf>,
    /// Export them as CSV; `-` is standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub csv: Option<PathBuf>,
    #[command(flatten)]
    pub json: JsonFlag,
}

#[derive(Args)]
pub struct CompareArgs {
    /// Results or sweeps: files from --json, or numbers or labels in `scores`. They are called A, B and so on
    #[arg(value_name = "RESULT", required = true)]
    pub results: Vec<PathBuf>,
    /// With two results, exit with 1 if B is slower than A by more than this, and beyond their intervals
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub fail_below: Option<f64>,
    /// Write a self-contained report with charts
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub json: JsonFlag,
}

#[derive(Args)]
pub struct TopologyArgs {
    /// Save what the OS reports, to send to us
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    pub record: Option<PathBuf>,
    /// Read a recording in place of this machine
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Time vector operations on each class of core, and the waking of a thread
    #[arg(long, conflicts_with = "from")]
    pub measure: bool,
    #[command(flatten)]
    pub json: JsonFlag,
}

#[derive(Args)]
pub struct ModelArgs {
    /// A .glb or .gltf file [default: the built-in horse]
    pub file: Option<PathBuf>,
    /// Draw what was guessed as a PNG: each role's clip, the facing and the levels of detail
    #[arg(long, value_name = "OUT.png")]
    pub sheet: Option<PathBuf>,
    /// Write the posed mesh as OBJ, in the file's own units and axes
    #[arg(long, value_name = "OUT")]
    pub obj: Option<PathBuf>,
    /// The clip to pose, by name or index [default: the rest pose]
    #[arg(long, value_name = "C", requires = "obj")]
    pub clip: Option<String>,
    /// The time in that clip
    #[arg(long, value_name = "SECONDS", requires = "obj", default_value_t = 0.0, value_parser = within(0.0_f32, 1e7))]
    pub at: f32,
    /// The kernel that poses it
    #[arg(long, default_value = "auto")]
    pub kernel: Kernel,
    #[command(flatten)]
    pub json: JsonFlag,
    #[command(flatten)]
    pub overrides: ModelFlags,
}

#[derive(Args)]
pub struct PlayArgs {
    /// The level to start on, without the menu
    #[arg(long, value_name = "N", value_parser = within(1, Level::all().len()))]
    pub level: Option<usize>,
    /// Watch a scripted rider play; its times are not kept
    #[arg(long)]
    pub autopilot: bool,
    #[command(flatten)]
    pub demo: DemoArgs,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        Cli::command().debug_assert();
    }
}
