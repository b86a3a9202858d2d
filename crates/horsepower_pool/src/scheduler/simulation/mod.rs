//! Simulates frames on machines that are not at hand. The pool's own code plans each loop, splits
//! it, sizes its jobs and chooses victims. The clock and the cores' speeds are modelled.
//!
//! `docs/pool.md` has the commands and the model.

mod machine;
mod trace_file;
mod workload;

use std::path::PathBuf;
use std::{env, fs};

use horsepower_topology::Topology;

use self::machine::{Machine, Policy};
use self::workload::Workload;
use crate::test_machines::{hybrid, server};

/// The stages learn their costs in these frames.
const WARM_UP_FRAMES: usize = 3;
const FRAMES: usize = 15;
const TARGET: f64 = 1.03;

/// The median frame's time in loops, over the time that its work would take on all cores at once.
fn time_over_ideal(topology: &Topology, workload: &Workload, policy: Policy) -> f64 {
    let mut machine = Machine::new(topology, policy);
    let frames = (0..WARM_UP_FRAMES + FRAMES).map(|number| {
        let frame = workload.frame(number, machine.total_speed().round() as usize);
        let work_ns: u64 = frame.iter().flat_map(|pass| &pass.item_ns).sum();
        let wall_ns: u64 = frame.iter().map(|pass| machine.run(pass).wall_ns).sum();
        wall_ns as f64 / (work_ns as f64 / machine.total_speed())
    });
    let mut ratios: Vec<f64> = frames.collect();
    let ratios = &mut ratios[WARM_UP_FRAMES..];
    ratios.sort_by(f64::total_cmp);
    ratios[FRAMES / 2]
}

/// Prints a row for each machine in `HORSEPOWER_CORPUS`, and checks the pool's worst figure.
fn compare_on_recorded_machines(workload: &Workload) {
    let corpus = env::var_os("HORSEPOWER_CORPUS").expect("HORSEPOWER_CORPUS is not set");
    let files = fs::read_dir(PathBuf::from(corpus).join("topologies")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|end| end == "txt" || end == "sysctl")
    });
    paths.sort();
    println!("{:<28}{:>8}{:>8}{:>8}", "", "threads", "pool", "static");
    let ratios = paths.iter().map(|path| {
        let topology = Topology::read_recording(path).unwrap();
        let [pool, fixed] = [Policy::Pool, Policy::StaticSplit]
            .map(|policy| time_over_ideal(&topology, workload, policy));
        let name = path.file_stem().unwrap().to_string_lossy();
        let threads = topology.logical_cpus();
        println!("{name:<28}{threads:>8}{pool:>8.3}{fixed:>8.3}");
        pool
    });
    let worst = ratios.reduce(f64::max).expect("the corpus has machines");
    assert!(worst < TARGET, "{worst}");
}

#[test]
fn a_hybrid_machine_is_near_the_ideal_and_a_static_split_is_not() {
    let [pool, fixed] = [Policy::Pool, Policy::StaticSplit]
        .map(|policy| time_over_ideal(&hybrid(), &Workload::made_up(), policy));
    assert!((1.0..TARGET).contains(&pool), "{pool}");
    assert!(fixed > 1.4, "{fixed}");
}

#[test]
fn a_server_of_192_threads_is_near_the_ideal() {
    let ratio = time_over_ideal(&server(192), &Workload::made_up(), Policy::Pool);
    assert!((1.0..TARGET).contains(&ratio), "{ratio}");
}

#[test]
fn items_stay_with_their_thread_and_node_from_frame_to_frame() {
    let (mut machine, workload) = (
        Machine::new(&server(192), Policy::Pool),
        Workload::made_up(),
    );
    let mut frames = (0..5).map(|number| {
        let frame = workload.frame(number, 120);
        let outcomes: Vec<_> = frame.iter().map(|pass| machine.run(pass)).collect();
        outcomes.into_iter().flat_map(|outcome| outcome.cpus)
    });
    let (before, after) = (frames.nth(3).unwrap(), frames.next().unwrap());
    let moves: Vec<_> = before.zip(after).collect();
    let share = |kept: usize| kept as f64 / moves.len() as f64;
    let same_thread = share(moves.iter().filter(|(a, b)| a.id == b.id).count());
    let same_node = share(moves.iter().filter(|(a, b)| a.node == b.node).count());
    println!("{same_thread:.3} of items keep their thread, and {same_node:.3} their node");
    assert!(same_thread > 0.85 && same_node > 0.97);
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn made_up_frames_on_recorded_machines() {
    compare_on_recorded_machines(&Workload::made_up());
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS and HORSEPOWER_TRACE"]
fn traced_frames_on_recorded_machines() {
    let path = env::var_os("HORSEPOWER_TRACE").expect("HORSEPOWER_TRACE is not set");
    let workload = trace_file::parse(&fs::read(path).unwrap());
    println!("{workload}");
    compare_on_recorded_machines(&workload);
}
