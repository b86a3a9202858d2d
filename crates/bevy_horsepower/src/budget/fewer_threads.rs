//! Predicts the count that fewer threads will hold, so that it can be reached before they stop.

use horsepower_budget::Frame;
use horsepower_topology::Topology;

/// A second thread on a core adds about this much to the first.
const SMT_GAIN: f64 = 0.3;

/// `frame` ran on `before` threads. The controller corrects the answer afterwards.
pub(super) fn predict_count(
    frame: &Frame,
    topology: &Topology,
    before: usize,
    after: usize,
) -> u32 {
    let speed = |threads: usize| {
        let cores = threads.min(topology.physical_cores());
        cores as f64 + SMT_GAIN * (threads.min(topology.logical_cpus()) - cores) as f64
    };
    // The time that the main thread waits for the renderer is free for slower jobs.
    let room = (frame.crowd + frame.render_wait).div_duration_f64(frame.crowd);
    (f64::from(frame.count) * (room * speed(after) / speed(before)).min(1.0)) as u32
}
