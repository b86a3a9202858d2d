//! Predicts the count that fewer threads will hold, so that it can be reached before they stop.

use horsepower_budget::Frame;

/// A second thread on a core adds about this much to the first.
const SMT_GAIN: f64 = 0.3;

/// A machine's physical cores and logical CPUs.
#[derive(Clone, Copy)]
pub(super) struct CpuCounts {
    pub cores: usize,
    pub logical: usize,
}

/// `frame` ran on `before` threads. The controller corrects the answer afterwards.
pub(super) fn predict_count(frame: &Frame, cpus: CpuCounts, before: usize, after: usize) -> u32 {
    let speed = |threads: usize| {
        let cores = threads.min(cpus.cores);
        cores as f64 + SMT_GAIN * (threads.min(cpus.logical) - cores) as f64
    };
    // The time that the main thread waits for the renderer is free for slower jobs.
    let room = (frame.crowd + frame.render_wait).div_duration_f64(frame.crowd);
    (f64::from(frame.count) * (room * speed(after) / speed(before)).min(1.0)) as u32
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_count_falls_with_the_cores_in_use_less_any_time_spent_waiting() {
        let cpus = CpuCounts {
            cores: 8,
            logical: 16,
        };
        let predict = |wait_ms, before, after| {
            let frame = Frame {
                count: 80_000,
                crowd: Duration::from_millis(20),
                render_wait: Duration::from_millis(wait_ms),
                ..Frame::default()
            };
            predict_count(&frame, cpus, before, after)
        };
        assert_eq!(predict(0, 8, 2), 20_000);
        assert_eq!(predict(0, 16, 8), 61_538, "SMT siblings add little");
        assert_eq!(predict(0, 32, 16), 80_000, "the extra threads had no CPUs");
        assert_eq!(predict(10, 8, 2), 30_000);
        assert_eq!(predict(100, 8, 4), 80_000);
    }
}
