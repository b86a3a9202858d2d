//! Ten minutes of random changes: `cargo test --release --test rendered soak -- --ignored --nocapture`.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use bevy::prelude::*;
use bevy_horsepower::{
    Crowd, CrowdPool, CrowdSettings, CrowdStats, Headcount, Kernel, PoolSettings, Shading, Skinning,
};
use horsepower_topology::Placement;
use rand::prelude::*;
use rand::rngs::SmallRng;

const LENGTH: Duration = Duration::from_secs(600);
const LONGEST_FRAME: Duration = Duration::from_secs(60);
const MOST_ANIMALS: u32 = 8_000;

fn resident_kib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))
        .unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

fn change_something(world: &mut World, rng: &mut SmallRng) {
    let mut settings = world.resource::<CrowdSettings>().clone();
    match rng.random_range(0..8) {
        0 => world.insert_resource(Headcount::Fixed(
            rng.random_range(0..MOST_ANIMALS) >> rng.random_range(0..8),
        )),
        1 => world.insert_resource(
            Headcount::frame_rate(rng.random_range(5.0..60.0)).between(0, MOST_ANIMALS),
        ),
        2 | 3 => {
            let placement = *Placement::ALL.choose(rng).unwrap();
            let pool = PoolSettings {
                placement,
                spikes: rng.random(),
                ..PoolSettings::with_threads(rng.random_range(1..=16))
            };
            world.resource::<CrowdPool>().apply(pool).unwrap();
        }
        4 => settings.kernel = Kernel::available().choose(rng).unwrap(),
        5 => (settings.full_detail, settings.gradual) = (rng.random(), rng.random()),
        6 => {
            settings.skinning = *[Skinning::Cpu, Skinning::Gpu].choose(rng).unwrap();
            settings.shading = *[Shading::Simple, Shading::Full].choose(rng).unwrap();
            settings.attention_m = rng.random_bool(0.5).then_some(15.0);
        }
        _ => world.resource_mut::<Crowd>().set_changed(),
    }
    settings.triangle_budget = 20_000;
    world.resource_mut::<CrowdSettings>().set_if_neq(settings);
}

#[test]
#[ignore = "takes ten minutes, and needs an adapter"]
fn soak() {
    let (heartbeat, pulse) = mpsc::channel();
    thread::spawn(move || {
        loop {
            match pulse.recv_timeout(LONGEST_FRAME) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    eprintln!("a frame hung");
                    process::exit(1);
                }
            }
        }
    });

    let (mut app, _) = super::field_app(UVec2::new(160, 90));
    let mut rng = SmallRng::seed_from_u64(1);
    let (began, mut frames, mut peaks_kib) = (Instant::now(), 0, [0; 2]);
    while began.elapsed() < LENGTH {
        change_something(app.world_mut(), &mut rng);
        for _ in 0..rng.random_range(1..8) {
            app.update();
            heartbeat.send(()).unwrap();
            frames += 1;
        }
        assert!(app.world().resource::<CrowdStats>().frame.count <= MOST_ANIMALS);
        let peak_kib = &mut peaks_kib[usize::from(began.elapsed() > LENGTH / 2)];
        *peak_kib = resident_kib().max(*peak_kib);
    }
    println!("{frames} frames; the most memory in each half was {peaks_kib:?} KiB");
    assert!(
        peaks_kib[1] < peaks_kib[0] + peaks_kib[0] / 20,
        "memory grew"
    );
}
