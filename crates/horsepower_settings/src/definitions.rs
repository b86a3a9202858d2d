//! The table of settings. To add one, add an entry here, read the field where it takes effect, and
//! give it a widget in the overlay's Tuning panel.
//!
//! | Line | Says |
//! |---|---|
//! | `name: Type = default` | The field of [`Tuning`], and its key in the saved file |
//! | `flag` | The flag, its section of `--help`, its help text, and the values that it accepts |
//! | `can_load` | Which saved values are valid. Any other reads as the default. |
//! | `describe` | A few words on a new value, which the History panel shows |
//! | `record` | How a result's `settings` object lists it |

use std::ops::RangeInclusive;
use std::time::Duration;

use horsepower_pool::{MAX_THREADS, Settings as PoolSettings, SlowWorker};
use horsepower_topology::{CriticalPlacement, Placement};

use crate::choices::{FarField, Quality, Skinning};
use crate::format::{on_off, plural};
use crate::macros::settings;
use crate::setting::Record;
#[cfg(feature = "clap")]
use crate::{
    flag::{Flag, Section, from_str, kernel_name, or_none},
    parse::within,
};

settings! {
    /// Threads that run jobs, the caller included. `None` is as many as the placement has room for.
    threads: Option<usize> = None => {
        flag: Flag::value("threads", "N", or_none("auto", within(1, MAX_THREADS)))
            .help("Threads that run jobs, the main thread included, or auto \
                   [default: one for each CPU that the placement allows]"),
        can_load: |threads| threads.is_none_or(|threads| pool_allows(|pool| pool.threads = threads)),
        describe: |threads| threads.map_or("auto threads".into(), |n| plural(n, "thread")),
        record: Record::Never, // A result has its own field for it.
    }

    /// Where job threads run.
    placement: Placement = Placement::default() => {
        flag: Flag::value("placement", "WHERE", from_str)
            .section(Section::Tuning)
            .help("Where job threads run: float, performance, efficiency, physical or pinned \
                   [default: float]"),
        can_load: |_| true,
        describe: |placement| format!("{placement} placement"),
        record: Record::Tuning("placement", |placement| Some(placement.to_string())),
    }

    /// Where the main and render threads run.
    critical_placement: CriticalPlacement = CriticalPlacement::default() => {
        flag: Flag::value("critical-placement", "WHERE", from_str)
            .section(Section::Tuning)
            .help("Where the main and render threads run: auto, performance, efficiency or all \
                   [default: auto]"),
        can_load: |_| true,
        describe: |placement| format!("main on {placement}"),
        record: Record::Tuning("critical_placement", |placement| Some(placement.to_string())),
    }

    /// The job size: how long a job should take.
    job_time_us: u32 = PoolSettings::with_threads(1).job_time.as_micros() as u32 => {
        flag: Flag::value("job-us", "N", within(1, 1_000_000))
            .section(Section::Tuning)
            .help("The length that jobs are cut to, in microseconds [default: 166]"),
        can_load: |&us| pool_allows(|pool| pool.job_time = Duration::from_micros(us.into())),
        describe: |&us| match us {
            ..1000 => format!("{us} µs jobs"),
            _ => format!("{} ms jobs", (f64::from(us) / 100.0).round() / 10.0),
        },
        record: Record::Tuning("job_us", |us| Some(us.to_string())),
    }

    /// `auto`, or a kernel's name. A saved one may be a kernel that this machine cannot run.
    kernel: String = Tuning::AUTO_KERNEL.to_owned() => {
        flag: Flag::value("kernel", "KERNEL", kernel_name(Tuning::AUTO_KERNEL))
            .section(Section::Tuning)
            .help("The code that poses the horses: auto, reference (a horse at a time), or an \
                   instruction set such as avx2 [default: auto]"),
        can_load: |_| true,
        describe: |kernel| format!("{kernel} kernel"),
        record: Record::Never, // A result has its own field for it.
    }

    /// Where vertices are skinned.
    skinning: Skinning = Skinning::Cpu => {
        flag: Flag::value("skinning", "WHERE", from_str)
            .section(Section::Tuning)
            .help("Who bends each body to follow its skeleton: cpu or gpu [default: cpu]"),
        can_load: |_| true,
        describe: |skinning| format!("{skinning} skinning"),
        record: Record::Work("skinning", |skinning| Some(skinning.to_string())),
    }

    /// The frame rate that the controller holds: a positive number.
    target_fps: f64 = 30.0 => {
        flag: Flag::value("target-fps", "F", within(0.1, 10_000.0))
            .section(Section::Tuning)
            .help("The frame rate to hold [default: 30]"),
        can_load: |fps| Tuning::SAVED_TARGET_FPS.contains(fps),
        describe: |fps| format!("{} fps", (fps * 100.0).round() / 100.0),
        record: Record::Never, // A result has its own field for it.
    }

    /// A horse count that turns the controller off.
    fixed_count: Option<u32> = None => {
        flag: Flag::value("horses", "N", or_none("auto", within(0, Tuning::MAX_FIXED_COUNT)))
            .help("A fixed count, such as 500 or 10k: it does not follow the frame rate [default: auto]"),
        can_load: |count| count.is_none_or(|count| Tuning::SAVED_FIXED_COUNTS.contains(&count)),
        describe: |count| count.map_or("auto count".into(), |n| plural(n as usize, "horse")),
        record: Record::Never, // A result has its own field for it.
    }

    /// Injected slowness: one thread whose jobs all take longer.
    slow_worker: Option<SlowWorker> = None => {
        flag: Flag::value("slow-worker", "INDEX:FACTOR", or_none("none", from_str))
            .section(Section::Tuning)
            .help("Make one thread's jobs take FACTOR times as long; index 0 is the main thread \
                   [default: none]"),
        can_load: |&slow| pool_allows(|pool| pool.slow_worker = slow),
        describe: |slow| slow.map_or("no slow thread".into(), |slow| format!("slow thread {slow}")),
        record: Record::Tuning("slow_worker", |slow| slow.map(|slow| slow.to_string())),
    }

    /// Injected slowness: the share of jobs, 0 to 1, that take 25–35% longer.
    spikes: f32 = 0.0 => {
        flag: Flag::value("spikes", "SHARE", within(0.0, 1.0))
            .section(Section::Tuning)
            .help("Make this share of jobs, 0 to 1, take 25–35% longer"),
        can_load: |&share| pool_allows(|pool| pool.spikes = share),
        describe: |share| format!("{:.0}% spikes", share * 100.0),
        record: Record::Tuning("spikes", |&share| (share > 0.0).then(|| share.to_string())),
    }

    /// Whether every horse costs the CPU its whole work, however it is drawn.
    full_detail: bool = false => {
        flag: Flag::switch("full-detail", "no-full-detail")
            .section(Section::Drawing)
            .help("Pose every horse in full, seen or not, as the CPU score does. It adds no \
                   detail to the picture, and the GPU may still be the limit"),
        can_load: |_| true,
        describe: |&is_on| format!("full detail {}", on_off(is_on)),
        record: Record::DrawingWork("full_detail", |is_on| Some(is_on.to_string())),
    }

    /// Who draws the horses that are small on screen.
    far_field: FarField = FarField::Cpu => {
        flag: Flag::value("far-field", "WHO", from_str)
            .section(Section::Drawing)
            .help("Who draws the small horses: cpu or gpu [default: cpu]"),
        can_load: |_| true,
        describe: |far_field| format!("{far_field} far field"),
        record: Record::DrawingWork("far_field", |far_field| Some(far_field.to_string())),
    }

    /// The graphics preset.
    quality: Quality = Quality::Auto => {
        flag: Flag::value("quality", "QUALITY", from_str)
            .section(Section::Drawing)
            .help("auto, low, medium or high [default: auto, to suit the GPU]"),
        can_load: |_| true,
        describe: |quality| format!("{quality} quality"),
        record: Record::DrawingWork("quality", |quality| Some(quality.to_string())),
    }

    /// Whether the window fills the screen. A game that owns its window may ignore it.
    fullscreen: bool = false => {
        flag: Flag::switch("fullscreen", "no-fullscreen")
            .section(Section::Drawing)
            .help("Fill the screen with the window; F11 does the same"),
        can_load: |_| true,
        describe: |&is_on| format!("fullscreen {}", on_off(is_on)),
        record: Record::Never, // A result already has the picture's size.
    }

    /// The time of day, within [`HOURS`](Self::HOURS). It is not saved.
    ///
    /// While [`day_drift`](Self::day_drift) is on, this is the hour that the drift began from.
    #[serde(skip_serializing)]
    hour: f32 = 16.5 => {
        flag: Flag::value("hour", "H", within(*Tuning::HOURS.start(), *Tuning::HOURS.end()))
            .section(Section::Drawing)
            .help("The time of day, from 5 to 20. It stops the drift; scores ignore it \
                   [default: 16.5]"),
        can_load: |_| false,
        describe: |hour| format!("hour {hour:.1}"),
        record: Record::Never, // Scores use one fixed hour.
    }

    /// Whether the time of day moves on by itself. It is not saved.
    #[serde(skip_serializing)]
    day_drift: bool = true => {
        flag: Flag::switch("day-drift", "no-day-drift")
            .section(Section::Drawing)
            .help("Let the demo's time of day move on [default, unless --hour is given]")
            .negation_help("Hold the time of day"),
        can_load: |_| false,
        describe: |&is_on| format!("day drift {}", on_off(is_on)),
        record: Record::Never,
    }

    /// Whether near horses plant their hooves on slopes.
    leg_ik: bool = true => {
        flag: Flag::switch("leg-ik", "no-leg-ik")
            .section(Section::Drawing)
            .help("Plant the near horses' hooves on slopes [default]")
            .negation_help("Let hooves ignore slopes"),
        can_load: |_| true,
        describe: |&is_on| format!("planted hooves {}", on_off(is_on)),
        record: Record::DrawingWork("leg_ik", only_if_off),
    }

    /// Whether near horses bend into a turn.
    spine_bend: bool = true => {
        flag: Flag::switch("spine-bend", "no-spine-bend")
            .section(Section::Drawing)
            .help("Bend the near horses' spines into a turn [default]")
            .negation_help("Keep spines straight in a turn"),
        can_load: |_| true,
        describe: |&is_on| format!("spine bend {}", on_off(is_on)),
        record: Record::DrawingWork("spine_bend", only_if_off),
    }

    /// Whether near horses' manes and tails trail their movement.
    follow_through: bool = true => {
        flag: Flag::switch("follow-through", "no-follow-through")
            .section(Section::Drawing)
            .help("Let the near horses' manes and tails trail [default]")
            .negation_help("Keep manes and tails from trailing"),
        can_load: |_| true,
        describe: |&is_on| format!("trailing hair {}", on_off(is_on)),
        record: Record::DrawingWork("follow_through", only_if_off),
    }

    /// Whether near horses turn their heads and ears to a threat.
    look_at_threats: bool = true => {
        flag: Flag::switch("look-at-threats", "no-look-at-threats")
            .section(Section::Drawing)
            .help("Turn the near horses' heads and ears to a threat [default]")
            .negation_help("Keep heads from turning to a threat"),
        can_load: |_| true,
        describe: |&is_on| format!("look at threats {}", on_off(is_on)),
        record: Record::DrawingWork("look_at_threats", only_if_off),
    }
}

impl Tuning {
    /// The [`kernel`](Self::kernel) that stands for the best one on this machine.
    pub const AUTO_KERNEL: &str = "auto";

    /// The times of day, from before sunrise to after sunset.
    pub const HOURS: RangeInclusive<f32> = 5.0..=20.0;

    /// The largest count that `--horses` accepts.
    pub const MAX_FIXED_COUNT: u32 = 16_000_000;

    /// The fixed counts that can be saved: up to the controller's own default maximum.
    pub const SAVED_FIXED_COUNTS: RangeInclusive<u32> = 1..=4_000_000;

    /// The targets that can be saved. At a slower one the overlay could not be used to undo it.
    pub const SAVED_TARGET_FPS: RangeInclusive<f64> = 1.0..=1000.0;
}

/// Whether the pool accepts one changed field.
fn pool_allows(change: impl FnOnce(&mut PoolSettings)) -> bool {
    let mut settings = PoolSettings::with_threads(MAX_THREADS);
    change(&mut settings);
    settings.validate().is_ok()
}

/// A result lists a pose modifier only when it is off.
fn only_if_off(&is_on: &bool) -> Option<String> {
    (!is_on).then(|| is_on.to_string())
}
