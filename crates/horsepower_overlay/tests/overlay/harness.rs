//! A fake host with fixed readings, and helpers that drive its overlay.

use std::fmt::Write as _;
use std::time::Duration;

use egui::{Pos2, Rect, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Action, Overlay, Readings, ThreadTotals, Tuning};
use horsepower_profile::Recorder;
use horsepower_topology::Topology;

pub const WINDOW: Vec2 = vec2(960.0, 540.0);
pub const PANELS: [&str; 8] = [
    "Tuning", "Threads", "Timeline", "Scopes", "History", "CPUs", "Memory", "Hand-off",
];

pub const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Performance cores of two CPUs each, and then efficiency cores that share an L2.
pub fn hybrid(performance_cores: usize, efficiency_cores: usize) -> Topology {
    let first_small = 2 * performance_cores;
    let last = first_small + efficiency_cores - 1;
    let (small, all) = (format!("{first_small}-{last}"), format!("0-{last}"));
    let mut text = format!(
        "/sys/devices/cpu_core/cpus:0-{}\n/sys/devices/cpu_atom/cpus:{small}\n/sys/devices/system/cpu/online:{all}\n",
        first_small - 1
    );
    for cpu in 0..=last {
        let pair = format!("{}-{}", cpu & !1, cpu | 1);
        let (siblings, l2) = if cpu < first_small {
            (pair.clone(), &pair)
        } else {
            (cpu.to_string(), &small)
        };
        let folder = format!("/sys/devices/system/cpu/cpu{cpu}");
        writeln!(text, "{folder}/topology/thread_siblings_list:{siblings}").unwrap();
        for (level, size, cpus) in [("2", "2048K", l2), ("3", "12288K", &all)] {
            for (file, value) in [
                ("level", level),
                ("type", "Unified"),
                ("size", size),
                ("shared_cpu_list", cpus),
            ] {
                writeln!(text, "{folder}/cache/index{level}/{file}:{value}").unwrap();
            }
        }
    }
    Topology::from_recording(&text).unwrap()
}

#[derive(Default)]
pub struct Game {
    pub wolves: u32,
    pub name: String,
}

/// Holds 1,000 horses a thread at 25 fps. In each frame a thread steers for 4 ms, animates for 16,
/// spins for 1 and sleeps for 19.
pub struct Host {
    pub overlay: Overlay<Game>,
    pub readings: Readings,
    pub recorder: Recorder,
    pub tuning: Tuning,
    pub game: Game,
    pub actions: Vec<Action>,
    pub horses_a_thread: u32,
    /// Whether the OS tells which CPU a thread is on.
    pub knows_cpus: bool,
}

impl Host {
    pub fn new(topology: Topology) -> Self {
        let mut readings = Readings::new(topology);
        readings.frame.total = ms(40);
        readings.frame.crowd = ms(21);
        readings.frame.render_wait = ms(4);
        readings.stages = vec!["steer", "animate"];
        readings.kernels = vec!["reference", "sse", "avx2"];
        readings.kernel = "avx2";
        Self {
            overlay: Overlay::new(),
            readings,
            recorder: Recorder::new(),
            tuning: Tuning::default(),
            game: Game::default(),
            actions: Vec::new(),
            horses_a_thread: 1000,
            knows_cpus: true,
        }
    }

    pub fn frame(&mut self, ctx: &egui::Context) {
        let readings = &mut self.readings;
        let threads = self.tuning.thread_count(&readings.topology);
        readings.frame.count = self
            .tuning
            .fixed_count
            .unwrap_or(self.horses_a_thread * threads as u32);
        readings.threads.resize_with(threads, ThreadTotals::default);
        for (thread, cpu) in readings
            .threads
            .iter_mut()
            .zip(readings.topology.cpus().iter().cycle())
        {
            thread.cpu = self.knows_cpus.then_some(cpu.id);
            thread.busy += ms(20);
            thread.spinning += ms(1);
            thread.parked += ms(19);
            thread.jobs += 120;
            thread.steals += 7;
            thread.stages.resize(readings.stages.len(), Duration::ZERO);
            thread.stages[0] += ms(4);
            thread.stages[1] += ms(16);
        }
        let actions = self.overlay.show(
            ctx,
            readings,
            &self.recorder,
            &mut self.tuning,
            &mut self.game,
        );
        self.actions.extend(actions);
    }
}

pub type OverlayHarness = Harness<'static, Host>;

pub fn harness(cpus: usize) -> OverlayHarness {
    harness_with(Topology::uniform(cpus), WINDOW, 1.0)
}

pub fn harness_with(topology: Topology, size: Vec2, pixels_per_point: f32) -> OverlayHarness {
    let builder = Harness::builder()
        .with_size(size)
        .with_pixels_per_point(pixels_per_point);
    let builder = builder.with_step_dt(0.04);
    let mut harness = builder.build_ui_state(
        |ui, host: &mut Host| host.frame(ui.ctx()),
        Host::new(topology),
    );
    harness.wait(1.0);
    harness
}

/// What a user does and sees.
pub trait User {
    fn wait(&mut self, seconds: f32);
    fn open(&mut self, panel: &str);
    fn press(&mut self, key: egui::Key);
    fn click(&mut self, label: &str);
    fn drag(&mut self, from: Pos2, to: Pos2);
    fn sees(&self, label: &str) -> bool;
    fn rect_of(&self, label: &str) -> Rect;
    /// The texts on the same line as `label` and to the right of it, from the left.
    fn texts_right_of(&self, label: &str) -> Vec<String>;
}

/// Enough for a panel to be measured, placed and drawn.
const SETTLING_FRAMES: usize = 3;

impl User for OverlayHarness {
    fn wait(&mut self, seconds: f32) {
        self.run_steps((seconds * 25.0) as usize);
    }

    fn open(&mut self, panel: &str) {
        assert!(self.state_mut().overlay.set_open(panel, true));
        self.run_steps(SETTLING_FRAMES);
    }

    fn press(&mut self, key: egui::Key) {
        self.key_press(key);
        self.run_steps(SETTLING_FRAMES);
    }

    fn click(&mut self, label: &str) {
        self.get_by_role_and_label(egui::accesskit::Role::Button, label)
            .click();
        self.run_steps(SETTLING_FRAMES);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hover_at(from);
        self.drag_at(from);
        self.hover_at(from.lerp(to, 0.5));
        self.hover_at(to);
        self.drop_at(to);
        self.run_steps(SETTLING_FRAMES);
    }

    fn sees(&self, label: &str) -> bool {
        self.query_all_by_label_contains(label).next().is_some()
    }

    fn rect_of(&self, label: &str) -> Rect {
        self.get_by_label(label).rect()
    }

    fn texts_right_of(&self, label: &str) -> Vec<String> {
        let anchor = self.rect_of(label);
        let labels = self.query_all_by_role(egui::accesskit::Role::Label);
        let mut line: Vec<_> = labels
            .filter(|node| {
                node.rect().left() >= anchor.right()
                    && (node.rect().center().y - anchor.center().y).abs() < 2.0
            })
            .collect();
        line.sort_by(|a, b| a.rect().left().total_cmp(&b.rect().left()));
        line.iter().filter_map(|node| node.value()).collect()
    }
}
