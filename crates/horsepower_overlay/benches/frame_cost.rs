//! What the overlay costs the CPU in a frame: reading the pool, egui's pass and tessellation.
//!
//! `cargo bench -p horsepower_overlay`

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Context, RawInput, Rect, vec2};
use horsepower_overlay::{Overlay, Readings, Tuning};
use horsepower_pool::{Pool, Settings, Stage};
use horsepower_profile::Recorder;
use horsepower_topology::Topology;

const FRAMES: usize = 150;

/// Written between frames, as a herd would be, so that the overlay finds the near caches cold.
const HERD_BYTES: usize = 16 << 20;

static STAGES: [Stage; 4] = [
    Stage::new("neighbours"),
    Stage::new("steer"),
    Stage::new("visibility"),
    Stage::new("animate"),
];

const PANELS: [&str; 8] = [
    "Tuning", "Threads", "Timeline", "Scopes", "History", "CPUs", "Memory", "Hand-off",
];

/// The median and mean time of a frame.
fn measure(pool: &Pool, set_up: impl FnOnce(&mut Overlay<()>)) -> [Duration; 2] {
    let ctx = Context::default();
    let mut readings = Readings::new(pool.topology().clone());
    let mut recorder = Recorder::new();
    let mut tuning = Tuning::default();
    let mut overlay = Overlay::new();
    overlay.add_button("Record", "").add_button("Play", "");
    set_up(&mut overlay);
    let mut herd = vec![0_u8; HERD_BYTES];

    let frames = (0..FRAMES as u32).map(|frame| {
        for (stage, part) in STAGES
            .iter()
            .zip(herd.chunks_mut(HERD_BYTES / STAGES.len()))
        {
            pool.for_each_mut(stage, part, |_, bytes| {
                bytes
                    .iter_mut()
                    .for_each(|byte| *byte = byte.wrapping_add(1))
            });
        }
        recorder.end_frame();
        // The numbers change every frame, so their text cannot be reused.
        readings.frame.count = 18_000 + frame;
        readings.drawn = 12_000 + frame;
        readings.frame.total = Duration::from_micros(33_000 + u64::from(frame * 37 % 700));
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Default::default(), vec2(960.0, 540.0))),
            ..RawInput::default()
        };

        let started = Instant::now();
        readings.read_pool(pool);
        let mut output = ctx.run_ui(input, |ui| {
            black_box(overlay.show(ui.ctx(), &readings, &recorder, &mut tuning, &mut ()));
        });
        black_box(ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.drop_without_applying_deltas();
        started.elapsed()
    });
    // The first frames load the fonts.
    let mut times: Vec<_> = frames.skip(FRAMES / 5).collect();
    times.sort_unstable();
    [
        times[times.len() / 2],
        times.iter().sum::<Duration>() / times.len() as u32,
    ]
}

fn main() {
    let pools = [2, 128].map(|threads| {
        let mut settings = Settings::with_threads(threads);
        settings.job_time = Duration::from_micros(20);
        Pool::new(Topology::detect(), settings).expect("the settings are valid")
    });
    let report = |view: &str, set_up: &dyn Fn(&mut Overlay<()>)| {
        let [few, many] = pools
            .each_ref()
            .map(|pool| measure(pool, set_up).map(|time| time.as_micros()));
        println!(
            "{view:14} {:6} {:6}   {:6} {:6}",
            few[0], few[1], many[0], many[1]
        );
    };
    println!("µs a frame; the target for the default view is under 300\n");
    println!("{:14} {:>13}   {:>13}", "", "2 threads", "128 threads");
    println!("{:14} median   mean   median   mean", "");
    report("hidden", &|overlay| overlay.set_visible(false));
    report("default view", &|_| {});
    for title in PANELS {
        report(&format!("  + {title}"), &|overlay| {
            assert!(overlay.set_open(title, true))
        });
    }
}
