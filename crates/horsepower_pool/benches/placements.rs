//! Frame times under every job placement, critical placement and injected slowness.
//!
//! ```sh
//! cargo bench -p horsepower_pool --bench placements           # 200 frames a cell
//! cargo bench -p horsepower_pool --bench placements -- 1000   # steadier 1% highs
//! ```
//!
//! A frame is serial work on the main thread and three batches, while a render thread works beside
//! them. Every cell does the same work, on as many job threads as its placement has room for.

mod support;

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;
use std::{env, thread};

use horsepower_pool::{Pool, Settings, SlowWorker, Stage};
use horsepower_topology::{CriticalPlacement, Placement, Topology};

use crate::support::{Batch, Work, percentile_micros, run_all, time};

const DEFAULT_FRAMES: usize = 200;
/// Cells take turns of this many frames, so that a change in the machine's speed hits them all.
const FRAMES_PER_TURN: usize = 25;
const MAIN_MICROS: f64 = 200.0;
const RENDER_MICROS: f64 = 600.0;
const BATCH_MILLIS_PER_CPU: f64 = 1.5;
/// Longer than the rest of the frame, as a careless animation or physics job can be.
const EXTRA_MICROS: usize = 5_000;

#[derive(Clone, Copy)]
enum Injection {
    None,
    SlowWorker,
    Spikes,
}

/// How a frame runs [`EXTRA_MICROS`] of further work beside its batches.
#[derive(Clone, Copy)]
enum Extra {
    None,
    OneJob,
    SplitEvenly,
}

type Column = (&'static str, Injection, Extra);
type Row = (Placement, CriticalPlacement);

struct Game<'a> {
    pool: &'a Pool,
    batches: [Batch; 3],
    extra_work: Batch,
    start_render: SyncSender<()>,
    rendered: Receiver<()>,
}

fn main() {
    let frames = env::args().skip(1).find(|word| !word.starts_with('-'));
    let frames = frames.map_or(DEFAULT_FRAMES, |text| {
        text.parse().expect("a number of frames")
    });
    let topology = Topology::detect();
    let name = topology.cpu_name().unwrap_or("An unnamed processor");
    println!("{name}. Frame times are in ms: the mean, and the 1% high (99th percentile).");
    for class in topology.classes() {
        println!("  {} CPUs: {}", class.name, class.cpus);
    }
    if !topology.is_hybrid() {
        println!("  With one class, `performance` and `efficiency` both mean every CPU.");
    }

    let pool = &Pool::new(topology.clone(), Settings::for_topology(&topology)).unwrap();
    // Work is calibrated on first use, which should be on a fast core.
    pool.place_main_thread();
    let (start_render, render_starts) = mpsc::sync_channel(1);
    let (finish_render, rendered) = mpsc::sync_channel(1);
    let game = Game {
        pool,
        batches: Batch::frame(BATCH_MILLIS_PER_CPU * topology.default_threads() as f64),
        extra_work: Batch::new(EXTRA_MICROS, |_| 1.0),
        start_render,
        rendered,
    };
    thread::scope(|threads| {
        threads.spawn(move || {
            for () in render_starts {
                pool.place_render_thread();
                Work::micros(RENDER_MICROS).run();
                finish_render.send(()).unwrap();
            }
        });
        game.compare(frames.div_ceil(FRAMES_PER_TURN).max(1));
    });
}

impl Game<'_> {
    fn compare(self, turns: usize) {
        let rows = |critical: &[CriticalPlacement]| -> Vec<Row> {
            let pairs = |&jobs| critical.iter().map(move |&critical| (jobs, critical));
            Placement::ALL.iter().flat_map(pairs).collect()
        };
        let injections = [
            ("no injection", Injection::None, Extra::None),
            ("one thread 1.5x", Injection::SlowWorker, Extra::None),
            ("20% spikes", Injection::Spikes, Extra::None),
        ];
        self.table(&rows(CriticalPlacement::ALL), &injections, turns);
        let extras = [
            ("one long job", Injection::None, Extra::OneJob),
            ("split evenly", Injection::None, Extra::SplitEvenly),
        ];
        self.table(&rows(&[CriticalPlacement::Auto]), &extras, turns);
    }

    fn table(&self, rows: &[Row], columns: &[Column], turns: usize) {
        let mut samples = vec![vec![Vec::new(); columns.len()]; rows.len()];
        let mut refusals = BTreeSet::new();
        for _ in 0..turns {
            for (&row, samples) in rows.iter().zip(&mut samples) {
                for (&(_, injection, extra), samples) in columns.iter().zip(samples) {
                    self.pool.apply(self.settings(row, injection)).unwrap();
                    // Threads move during the first frame.
                    self.frame(extra);
                    samples.extend((0..FRAMES_PER_TURN).map(|_| time(|| self.frame(extra))));
                    refusals.extend(self.pool.refusals());
                }
            }
        }

        print!("\n{:33}", "");
        columns.iter().for_each(|(title, ..)| print!("{title:>18}"));
        print!("\n{:13}{:13}threads", "jobs", "critical");
        println!(
            "{}",
            format!("{:>10}{:>8}", "mean", "1% high").repeat(columns.len())
        );
        for (&(jobs, critical), samples) in rows.iter().zip(&mut samples) {
            print!(
                "{jobs:13}{critical:13}{:7}",
                self.pool.topology().threads_for(jobs)
            );
            for samples in samples {
                let mean = samples.iter().sum::<Duration>() / samples.len() as u32;
                let high_millis = percentile_micros(samples, 0.99) / 1e3;
                print!("{:10.2}{high_millis:8.2}", mean.as_secs_f64() * 1e3);
            }
            println!();
        }
        refusals
            .iter()
            .for_each(|refusal| println!("Refused: {refusal}"));
    }

    fn settings(&self, (placement, critical_placement): Row, injection: Injection) -> Settings {
        let threads = self.pool.topology().threads_for(placement);
        let mut settings = Settings {
            placement,
            critical_placement,
            ..Settings::with_threads(threads)
        };
        match injection {
            Injection::None => {}
            Injection::SlowWorker => {
                settings.slow_worker = Some(SlowWorker {
                    index: threads - 1,
                    factor: 1.5,
                });
            }
            Injection::Spikes => settings.spikes = 0.2,
        }
        settings
    }

    fn frame(&self, extra: Extra) {
        static SIMULATE: Stage = Stage::new("simulate");
        static EXTRA: Stage = Stage::new("extra");

        let pool = self.pool;
        let run_loop = |Batch { stage, items }: &Batch| {
            pool.for_each_mut(stage, items, |_, part| run_all(part));
        };
        let (batches, extra_work) = (&self.batches, &self.extra_work);
        let simulate = || batches.iter().for_each(run_loop);

        pool.place_main_thread();
        self.start_render.send(()).unwrap();
        Work::micros(MAIN_MICROS).run();
        pool.scope(|scope| {
            match extra {
                Extra::None => {}
                Extra::OneJob => scope.spawn(&EXTRA, || run_all(&extra_work.items)),
                Extra::SplitEvenly => scope.spawn(&EXTRA, || run_loop(extra_work)),
            }
            scope.spawn(&SIMULATE, simulate);
        });
        self.rendered.recv().unwrap();
    }
}
