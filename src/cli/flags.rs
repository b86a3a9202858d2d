//! The flags that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use bevy::math::UVec2;
use bevy_horsepower::{Headcount, Kernel, Overrides, Role};
use clap::Args;
use horsepower_overlay::{Quality, Skinning, Tuning};
use horsepower_pool::SlowWorker;
use horsepower_records::Output;
use horsepower_topology::{CriticalPlacement, Placement};

use super::values::{self, for_role, within};

#[derive(Args)]
pub struct Json {
    /// Write the result as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl Json {
    pub fn prepare(&self) -> Result<Option<Output>> {
        Ok(self.json.as_ref().map(Output::prepare).transpose()?)
    }
}

#[derive(Args)]
pub struct Keeping {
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
    /// Threads that run jobs, the calling thread included [default: one for each CPU]
    #[arg(long, value_name = "N", value_parser = values::threads(), allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// A fixed count: no controller, no search
    #[arg(long, value_name = "N", value_parser = within(0, Headcount::MAX), allow_negative_numbers = true)]
    pub horses: Option<u32>,
    #[command(flatten)]
    pub json: Json,
    /// Write each measured frame's times as CSV
    #[arg(long, value_name = "FILE")]
    pub frames_csv: Option<PathBuf>,
    /// Write every thread's spans as Chrome trace JSON, for Perfetto
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub keeping: Keeping,
    #[command(flatten)]
    pub tuning: TuningFlags,
    #[command(flatten)]
    pub view: ViewFlags,
    #[command(flatten)]
    pub herd: HerdFlags,
}

impl RunFlags {
    /// `base`, with each flag that was given in place of its setting.
    pub fn tune(&self, base: Tuning) -> Tuning {
        let mut tuning = self.tuning.tune(base);
        tuning.threads = self.threads.or(tuning.threads);
        tuning.fixed_count = self.horses.or(tuning.fixed_count);
        tuning.quality = self.view.quality.unwrap_or(tuning.quality);
        tuning.full_detail |= self.view.full_detail;
        tuning
    }
}

#[derive(Args)]
#[command(next_help_heading = "Tuning")]
pub struct TuningFlags {
    /// The frame rate to hold [default: 30]
    #[arg(long, value_name = "F", value_parser = within(0.1, 10_000.0), allow_negative_numbers = true)]
    pub target_fps: Option<f64>,
    /// auto, reference (plain glam), or an instruction set such as avx2 [default: auto]
    #[arg(long)]
    kernel: Option<Kernel>,
    /// cpu, or gpu, where the pool stops at joint matrices [default: cpu]
    #[arg(long, value_name = "WHERE")]
    skinning: Option<Skinning>,
    /// Where job threads run: float, performance, efficiency, physical or pinned [default: float]
    #[arg(long, value_name = "WHERE")]
    placement: Option<Placement>,
    /// Where the main and render threads run: auto, performance, efficiency or all [default: auto]
    #[arg(long, value_name = "WHERE")]
    critical_placement: Option<CriticalPlacement>,
    /// The length that jobs are cut to, in microseconds [default: 166]
    #[arg(long, value_name = "N", value_parser = within(1_u32, 1_000_000))]
    job_us: Option<u32>,
    /// Make one thread's jobs take FACTOR times as long; index 0 is the caller
    #[arg(long, value_name = "INDEX:FACTOR")]
    pub slow_worker: Option<SlowWorker>,
    /// Make this share of jobs, 0 to 1, take 25–35% longer
    #[arg(long, value_name = "SHARE", value_parser = within(0.0_f32, 1.0), allow_negative_numbers = true)]
    spikes: Option<f32>,
}

impl TuningFlags {
    pub fn tune(&self, mut tuning: Tuning) -> Tuning {
        tuning.target_fps = self.target_fps.unwrap_or(tuning.target_fps);
        tuning.kernel = self
            .kernel
            .map_or(tuning.kernel, |kernel| kernel.name().into());
        tuning.skinning = self.skinning.unwrap_or(tuning.skinning);
        tuning.placement = self.placement.unwrap_or(tuning.placement);
        tuning.critical_placement = self.critical_placement.unwrap_or(tuning.critical_placement);
        tuning.job_time_us = self.job_us.unwrap_or(tuning.job_time_us);
        tuning.slow_worker = self.slow_worker.or(tuning.slow_worker);
        tuning.spikes = self.spikes.unwrap_or(tuning.spikes);
        tuning
    }
}

#[derive(Args)]
#[command(next_help_heading = "Drawing")]
pub struct ViewFlags {
    /// auto, low, medium or high [default: auto, by the adapter]
    #[arg(long)]
    quality: Option<Quality>,
    /// The picture's size in physical pixels [default: 1280x720; the demo on a software adapter, 960x540]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<UVec2>,
    /// Give every horse the CPU score's whole work, however it is drawn
    #[arg(long)]
    full_detail: bool,
    /// Render with no window
    #[arg(long)]
    pub offscreen: bool,
    /// Leave the overlay out
    #[arg(long)]
    pub no_overlay: bool,
    /// Save a PNG of the picture just before exit
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "The herd")]
pub struct HerdFlags {
    /// Which herd
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// A skinned .glb or .gltf file in place of the horse
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: ModelFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Correcting a model")]
pub struct ModelFlags {
    /// Its height in metres
    #[arg(long, value_name = "METRES", value_parser = within(0.01_f32, 100.0))]
    height: Option<f32>,
    /// The axis that it faces in its file: +z, -z, +x or -x
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    facing: Option<horsepower_anim::Facing>,
    /// The clip for a role (idle, graze, alert, walk, trot, canter, gallop), such as gallop=Run
    #[arg(long, value_name = "ROLE=CLIP", value_parser = for_role(|clip| Ok(clip.to_owned())))]
    role: Vec<(Role, String)>,
    /// The ground speed of a gait's clip in m/s, such as walk=1.2
    #[arg(long, value_name = "ROLE=SPEED", value_parser = for_role(within(0.01_f32, 50.0)))]
    speed: Vec<(Role, f32)>,
    /// Leave root motion in the gait clips
    #[arg(long)]
    keep_root_motion: bool,
}

impl ModelFlags {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.height_m = self.height;
        overrides.facing = self.facing;
        overrides.clips.extend(self.role.iter().cloned());
        overrides.speeds_mps.extend(self.speed.iter().copied());
        overrides.keep_root_motion = self.keep_root_motion;
        overrides
    }
}
