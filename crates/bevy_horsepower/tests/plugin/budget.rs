//! The controller, in a running app.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_horsepower::prelude::*;
use bevy_horsepower::{CrowdPool, PoolSettings};

use crate::common::herd;

/// Ground that makes steering wait. Waiting threads need no core, so they scale on any machine.
struct SlowGround(Arc<AtomicBool>);

impl Ground for SlowGround {
    fn height(&self, _: Vec2) -> f32 {
        0.0
    }

    fn clearance(&self, _: Vec2) -> Clearance {
        if self.0.load(Relaxed) {
            std::thread::sleep(Duration::from_millis(1));
        }
        Clearance::OPEN
    }
}

#[test]
fn the_herd_answers_the_thread_count() {
    let mut app = herd(0, 1);
    let steering = Arc::new(AtomicBool::new(false));
    let set = |value| {
        let steering = Arc::clone(&steering);
        move || steering.store(value, Relaxed)
    };
    app.insert_resource(Terrain::new(SlowGround(Arc::clone(&steering))))
        .insert_resource(Headcount::frame_rate(30.0))
        .add_systems(
            Update,
            (
                set(true)
                    .after(CrowdSystems::Populate)
                    .before(CrowdSystems::Steer),
                set(false).after(CrowdSystems::Steer),
            ),
        );

    let mut run = |threads, least: Duration, settled: &dyn Fn(u32) -> bool| {
        app.world()
            .resource::<CrowdPool>()
            .apply(PoolSettings::with_threads(threads))
            .unwrap();
        let began = Instant::now();
        loop {
            app.update();
            let count = app.world().resource::<CrowdStats>().frame.count;
            if began.elapsed() > least && settled(count) {
                return count;
            }
            assert!(
                began.elapsed() < Duration::from_secs(90),
                "{threads} threads stay at {count}"
            );
        }
    };
    let with_one = run(1, Duration::from_secs(3), &|count| count > 50);
    let with_eight = run(8, Duration::ZERO, &|count| count > 3 * with_one);
    run(1, Duration::ZERO, &|count| count < with_eight / 2);
}
