//! The flags that several commands share. Doc comments here are the text of `--help`.

use std::path::PathBuf;

use bevy::math::UVec2;
use clap::{Args, ValueEnum};
use horsepower_settings::SettingFlags;

use super::model_flags::ModelFlags;
use super::values::{self, Seed};

#[derive(Args)]
pub struct JsonFlag {
    /// Write the result as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
}

#[derive(Args)]
pub struct RecordFlags {
    /// A note to keep with the score
    #[arg(long, value_name = "TEXT")]
    pub label: Option<String>,
    /// Leave the score out of the history
    #[arg(long)]
    pub no_record: bool,
}

/// All that the demo, the game and `bench` share.
#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    pub json: JsonFlag,
    /// Write each measured frame's times as CSV
    #[arg(long, value_name = "FILE")]
    pub frames_csv: Option<PathBuf>,
    /// Write every thread's spans as Chrome trace JSON, for Perfetto
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub record: RecordFlags,
    #[command(flatten)]
    pub settings: SettingFlags,
    #[command(flatten)]
    pub view: ViewFlags,
    #[command(flatten)]
    pub herd: HerdFlags,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Drawing")]
pub struct ViewFlags {
    /// The picture's size in physical pixels [default: 1280x720; the demo's window grows with the display's scale]
    #[arg(long, value_name = "WxH", value_parser = values::size, conflicts_with = "fullscreen")]
    pub size: Option<UVec2>,
    /// Render with no window
    #[arg(long)]
    pub offscreen: bool,
    /// Draw nothing, and give each frame the time that such a GPU would take. Implies --offscreen
    #[arg(long, value_name = "KIND", conflicts_with = "screenshot")]
    pub simulate_gpu: Option<SimulatedGpu>,
    /// Leave the overlay out
    #[arg(long)]
    pub no_overlay: bool,
    /// Save a PNG of the picture just before exit
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SimulatedGpu {
    Discrete,
    Integrated,
}

impl SimulatedGpu {
    pub fn name(self) -> &'static str {
        match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "The herd")]
pub struct HerdFlags {
    /// Which herd: a number, or `random`
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::seed)]
    pub seed: Seed,
    /// An animated .glb or .gltf file in place of the horse
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: ModelFlags,
}
