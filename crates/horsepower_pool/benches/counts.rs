//! The instructions and the locked instructions in one batch, at several thread counts. It runs
//! itself under Valgrind's Callgrind, so it needs neither many cores nor a quiet machine.
//!
//! ```sh
//! cargo bench -p horsepower_pool --bench counts
//! ```

use std::process::Command;
use std::sync::Barrier;
use std::{env, fs, thread};

use horsepower_pool::{Pool, Settings, Stage};
use horsepower_topology::Topology;

/// The counts of two runs are subtracted, which leaves out the start and the end of the program.
const BATCHES: [usize; 2] = [10, 60];

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [scenario, threads, batches] = &arguments[..] {
        let (threads, batches) = (threads.parse().unwrap(), batches.parse().unwrap());
        return match scenario.as_str() {
            "together" => run_together(threads, batches),
            _ => run_alone(threads, batches),
        };
    }

    println!("One batch, with an item for each thread: instructions (locked instructions)");
    for (scenario, title) in [
        ("together", "Every thread runs its own item"),
        ("alone", "The workers are busy, and the caller steals all"),
    ] {
        println!("\n{title}\n{:>8}{:>22}{:>22}", "threads", "caller", "all");
        for threads in [2, 16, 64, 192] {
            let [few, many] = BATCHES.map(|batches| count(scenario, threads, batches));
            let cell = |of: fn(&[[f64; 2]], usize) -> f64| {
                let batches = (BATCHES[1] - BATCHES[0]) as f64;
                let each = |event| (of(&many, event) - of(&few, event)) / batches;
                format!("{:.0} ({:.0})", each(0), each(1))
            };
            let caller = cell(|threads, event| threads[0][event]);
            let all = cell(|threads, event| threads.iter().map(|thread| thread[event]).sum());
            println!("{threads:>8}{caller:>22}{all:>22}");
        }
    }
}

/// Each thread's instructions and locked instructions in a whole run, the caller's first.
fn count(scenario: &str, threads: usize, batches: usize) -> Vec<[f64; 2]> {
    let folder = tempfile::tempdir().unwrap();
    let status = Command::new("valgrind")
        .args(["--tool=callgrind", "--quiet"])
        .args(["--collect-bus=yes", "--separate-threads=yes"])
        .arg("--callgrind-out-file=counts")
        .arg(env::current_exe().unwrap())
        .args([scenario, &threads.to_string(), &batches.to_string()])
        .current_dir(&folder)
        .status()
        .expect("this benchmark needs Valgrind");
    assert!(status.success());
    let of_thread = |thread| {
        let text = fs::read_to_string(folder.path().join(format!("counts-{thread:02}"))).unwrap();
        let totals = text.lines().find_map(|line| line.strip_prefix("totals: "));
        let mut totals = totals.unwrap().split(' ');
        [(); 2].map(|()| totals.next().unwrap().parse().unwrap())
    };
    (1..=threads).map(of_thread).collect()
}

/// A CPU for each thread. The quota stops threads from spinning, whose count would be a time.
fn pool(threads: usize) -> Pool {
    let last = threads - 1;
    let recording =
        format!("/sys/devices/system/cpu/online:0-{last}\n/sys/fs/cgroup/cpu.max:1000 1000\n");
    let topology = Topology::from_recording(&recording).unwrap();
    Pool::new(topology, Settings::with_threads(threads)).unwrap()
}

fn run_together(threads: usize, batches: usize) {
    let (pool, all_inside) = (pool(threads), Barrier::new(threads));
    for _ in 0..batches {
        pool.for_each(&Stage::new("together"), threads, |_| {
            all_inside.wait();
        });
    }
}

fn run_alone(threads: usize, batches: usize) {
    let (pool, all_inside) = (pool(threads), Barrier::new(threads));
    let caller = thread::current().id();
    pool.for_each(&Stage::new("hold"), threads, |_| {
        all_inside.wait();
        if thread::current().id() == caller {
            (0..batches).for_each(|_| pool.for_each(&Stage::new("alone"), threads, |_| {}));
        }
        all_inside.wait();
    });
}
