//! Memory: a steady frame allocates nothing, and an animal is small.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_horsepower::{
    Crowd, CrowdProfiler, CrowdSettings, CrowdStats, CrowdSystems, Headcount, Territory,
};
use horsepower_profile::CountingAllocator;

use crate::common;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const COUNT: u32 = 5_000;

/// The allocator counts every thread, so the test runs in a process of its own.
#[test]
fn a_steady_frame_allocates_nothing_and_an_animal_takes_under_512_bytes() {
    let alone = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "footprint::measure"])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&alone.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

#[test]
#[ignore = "the test above runs it alone"]
fn measure() {
    let (mut app, horse) = common::app(COUNT, 2);
    app.insert_resource(Crowd::new(horse, Territory::disc(Vec2::ZERO)))
        .init_resource::<CrowdProfiler>();
    // A budget that is never reached keeps the controller running at a steady count.
    app.insert_resource(Headcount::frame_rate(0.01).between(COUNT, COUNT));
    let mut settings = app.world_mut().resource_mut::<CrowdSettings>();
    (settings.full_detail, settings.gradual) = (true, true);

    // Bevy's own schedules allocate, so only the crowd's sets are counted.
    let allocations = Arc::new(AtomicU64::new(0));
    for (schedule, first, last) in [
        (Update.intern(), CrowdSystems::Populate, CrowdSystems::Steer),
        (
            PostUpdate.intern(),
            CrowdSystems::Animate,
            CrowdSystems::Animate,
        ),
        (Last.intern(), CrowdSystems::Measure, CrowdSystems::Measure),
    ] {
        let (opening, closing) = (Arc::clone(&allocations), Arc::clone(&allocations));
        let open = move || _ = opening.fetch_sub(CountingAllocator::total(), Relaxed);
        let close = move || _ = closing.fetch_add(CountingAllocator::total(), Relaxed);
        app.add_systems(
            schedule,
            (
                open.before(first).after(TransformSystems::Propagate),
                close.after(last),
            ),
        );
        app.edit_schedule(schedule, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    }

    common::step(&mut app, 100);
    assert!(
        allocations.swap(0, Relaxed) > 0,
        "the first frames allocate, and that must be seen"
    );
    common::step(&mut app, 100);
    assert_eq!(allocations.load(Relaxed), 0);

    let stats = app.world().resource::<CrowdStats>();
    assert_eq!(stats.frame.count, COUNT);
    assert!(
        (100..512).contains(&(stats.bytes / COUNT as usize)),
        "{} bytes",
        stats.bytes
    );
}
