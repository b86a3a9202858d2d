//! A simulated computer: frame times from a formula and a seed, with no waiting.

use std::time::Duration;

use horsepower_budget::Frame;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

pub const TARGET_S: f64 = 1.0 / 30.0;
/// How much of a frame's slow wander is left in the next: it lasts about a second at 30 fps.
const WANDER_DECAY: f64 = 0.97;

/// A time that grows in a straight line with the count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub fixed_s: f64,
    pub per_horse_s: f64,
}

impl Cost {
    /// The cost at which `capacity` horses take `TARGET_S`.
    pub fn with_capacity(fixed_ms: f64, capacity: f64) -> Self {
        let fixed_s = fixed_ms / 1e3;
        Self {
            fixed_s,
            per_horse_s: (TARGET_S - fixed_s) / capacity,
        }
    }

    pub fn time_s(self, count: u32) -> f64 {
        self.fixed_s + self.per_horse_s * f64::from(count)
    }

    fn count_in(self, time_s: f64) -> f64 {
        (time_s - self.fixed_s) / self.per_horse_s
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Vsync {
    #[default]
    Off,
    /// Double buffering at this rate: a frame takes a whole number of periods.
    Strict(f64),
    /// A queue of frames at this rate: a frame takes at least a period.
    Queued(f64),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Machine {
    /// The main thread. Its cost per horse is the crowd's.
    pub cpu: Cost,
    /// The renderer, which overlaps the main thread and is a frame behind it.
    pub gpu: Cost,
    /// The share of the renderer's time in which it copies over the bus. It draws in the rest.
    pub upload_share: f64,
    /// Adding or removing one horse.
    pub spawn_s: f64,
    /// The relative deviation of each frame, on its own.
    pub noise: f64,
    /// The relative deviation of a slow wander, as another program causes.
    pub wander: f64,
    /// The share of frames that take two to three times as long.
    pub hitches: f64,
    pub vsync: Vsync,
    /// The display's rate, as the window system reports it.
    pub reported_hz: Option<f64>,
    pub cap: Option<u32>,
}

impl Machine {
    /// A quiet machine whose CPU holds `capacity` horses at 30 fps.
    pub fn with_capacity(capacity: f64) -> Self {
        let cpu = Cost::with_capacity(3.0, capacity);
        Self {
            cpu,
            spawn_s: (cpu.per_horse_s * 2.0).min(0.2e-6),
            noise: 0.02,
            ..Self::default()
        }
    }

    /// Two cores that also run the renderer: about 10 ms are left for horses, and frames are noisy.
    pub fn software_renderer(fixed_ms: f64, capacity: f64) -> Self {
        Self {
            cpu: Cost::with_capacity(8.0, capacity * 8.0),
            gpu: Cost::with_capacity(fixed_ms, capacity),
            spawn_s: 1e-6,
            noise: 0.15,
            wander: 0.04,
            hitches: 0.01,
            ..Self::default()
        }
    }

    /// The count whose mean frame takes `TARGET_S`, noise and hitches included.
    pub fn capacity(&self) -> f64 {
        let variance = self.noise.powi(2) + self.wander.powi(2);
        self.count_in(TARGET_S / (variance / 2.0).exp() / (1.0 + 1.5 * self.hitches))
    }

    /// The count whose work takes `time_s` without noise.
    pub fn count_in(&self, time_s: f64) -> f64 {
        self.cpu.count_in(time_s).min(self.gpu.count_in(time_s))
    }
}

/// A machine that is running.
pub struct Simulation {
    pub machine: Machine,
    pub now_s: f64,
    /// Added to the next frame, outside the crowd's systems.
    pub stall_s: f64,
    /// Added to the next frame, inside the crowd's systems.
    pub crowd_stall_s: f64,
    pub hidden: bool,
    wander_decay: f64,
    last_count: u32,
    wander: f64,
    random: Xoshiro256PlusPlus,
}

impl Simulation {
    pub fn new(machine: Machine, seed: u64) -> Self {
        Self {
            machine,
            now_s: 0.0,
            stall_s: 0.0,
            crowd_stall_s: 0.0,
            hidden: false,
            wander_decay: WANDER_DECAY,
            last_count: 0,
            wander: 0.0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Gives the wander this correlation time, and starts it in mid-course.
    pub fn wander_for(&mut self, seconds: f64) {
        self.wander_decay = (-TARGET_S / seconds).exp();
        self.wander = self.normal();
    }

    pub fn frame(&mut self, count: u32) -> Frame {
        let machine = self.machine;
        let decay = self.wander_decay;
        self.wander = self.wander * decay + self.normal() * (1.0 - decay.powi(2)).sqrt();
        let mut slowness = (machine.noise * self.normal() + machine.wander * self.wander).exp();
        if self.random.random_bool(machine.hitches) {
            slowness *= self.random.random_range(2.0..3.0);
        }

        let crowd_s = machine.cpu.per_horse_s * f64::from(count) * slowness
            + std::mem::take(&mut self.crowd_stall_s);
        let spawning_s = machine.spawn_s * f64::from(count.abs_diff(self.last_count));
        let main_s = machine.cpu.fixed_s * slowness
            + crowd_s
            + spawning_s
            + std::mem::take(&mut self.stall_s);
        let render_s = if self.hidden {
            0.0
        } else {
            machine.gpu.time_s(self.last_count) * slowness
        };
        let work_s = main_s.max(render_s);
        let wake_jitter_s = 1e-4 * self.normal();
        let total_s = match machine.vsync {
            Vsync::Off => work_s,
            Vsync::Strict(hz) => (work_s * hz).ceil() / hz + wake_jitter_s,
            Vsync::Queued(hz) => work_s.max(hz.recip() + wake_jitter_s),
        }
        .max(main_s);

        self.now_s += total_s;
        self.last_count = count;
        Frame {
            count,
            total: Duration::from_secs_f64(total_s),
            crowd: Duration::from_secs_f64(crowd_s),
            spawning: Duration::from_secs_f64(spawning_s),
            upload: Duration::from_secs_f64(render_s * machine.upload_share),
            render_wait: Duration::from_secs_f64(total_s - main_s),
            refresh: machine
                .reported_hz
                .map(|hz| Duration::from_secs_f64(hz.recip())),
            hidden: self.hidden,
            cap: machine.cap,
        }
    }

    /// Near enough to normal, and the same on every platform.
    fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.random.random::<f64>()).sum::<f64>() - 6.0
    }
}
