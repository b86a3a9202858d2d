//! Projects the scene score to more threads than this machine has. It is not a measurement.
//!
//! One thread's times are measured at a series of counts. The pool's part is divided by the threads,
//! and a frame takes that plus the serial part, or the modelled GPU's time if that is longer.

use crate::SCENE;
use crate::turns::run;

const BUDGET_MS: f64 = 1e3 / 30.0;
const COUNTS: [u32; 7] = [
    25_000, 50_000, 100_000, 200_000, 400_000, 800_000, 1_600_000,
];
const THREADS: [f64; 4] = [4.0, 8.0, 16.0, 32.0];

/// The times of a frame on one thread.
struct Sample {
    horses: f64,
    pool_ms: f64,
    gpu_ms: f64,
}

pub fn measure() {
    println!("Thousands of horses at {THREADS:?} threads; * marks where the GPU is the limit");
    for gpu in ["discrete", "integrated"] {
        for far_field in ["cpu", "gpu"] {
            let flags = format!("--simulate-gpu {gpu} --far-field {far_field} --threads 1");
            let results =
                COUNTS.map(|horses| run(&format!("{SCENE} {flags} --horses {horses} --frames 12")));
            // At large counts, the serial time includes waiting for the GPU.
            let serial_ms = results[0].stage_ms.serial;
            let samples = results.map(|result| Sample {
                horses: result.horses.unwrap_or_default().into(),
                pool_ms: result.frame_ms.mean - result.stage_ms.serial,
                gpu_ms: result.simulated_gpu_ms.expect("the GPU is simulated"),
            });
            let by_gpu = count_at_budget(&samples, |sample| sample.gpu_ms);
            print!("{gpu:<11} far field {far_field}");
            for threads in THREADS {
                let by_cpu =
                    count_at_budget(&samples, |sample| serial_ms + sample.pool_ms / threads);
                let mark = if by_gpu < by_cpu { '*' } else { ' ' };
                print!("{:>8.0}{mark}", by_cpu.min(by_gpu) / 1e3);
            }
            println!();
        }
    }
}

/// Interpolates between the two samples about the budget, or extrapolates from the nearest two.
fn count_at_budget(samples: &[Sample], time_ms: impl Fn(&Sample) -> f64) -> f64 {
    let over = samples
        .iter()
        .position(|sample| time_ms(sample) > BUDGET_MS);
    let over = over.unwrap_or(samples.len() - 1).max(1);
    let (a, b) = (&samples[over - 1], &samples[over]);
    let share = (BUDGET_MS - time_ms(a)) / (time_ms(b) - time_ms(a)).max(1e-3);
    a.horses + share * (b.horses - a.horses)
}
