//! The wake-up latency of a parked thread.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::sampling::quantile;

/// Long enough for the sleeper to park and its core to enter an idle state, as between frames.
const IDLE_TIME: Duration = Duration::from_millis(2);

/// Microseconds from waking a thread that has been parked for 2 ms until it runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WakeLatency {
    /// The usual wake-up.
    pub median: f64,
    /// The time that one wake-up in a hundred exceeds.
    pub p99: f64,
}

pub(super) struct Waker(SyncSender<Instant>);

pub(super) struct Sleeper(Receiver<Instant>);

/// A thread that waits on a channel is parked. This one has no buffer, so that a late wake-up
/// holds up the waker and is not counted again in the next.
pub(super) fn pair() -> (Waker, Sleeper) {
    let (sender, receiver) = sync_channel(0);
    (Waker(sender), Sleeper(receiver))
}

impl Waker {
    pub fn wake(self, times: usize) {
        for _ in 0..times {
            thread::sleep(IDLE_TIME);
            if self.0.send(Instant::now()).is_err() {
                break;
            }
        }
    }
}

impl Sleeper {
    /// Returns when the waker has finished.
    pub fn time_wake_ups(self) -> WakeLatency {
        let delays = self.0.iter().map(|woken_at| woken_at.elapsed());
        let mut samples_us = Vec::from_iter(delays.map(|delay| delay.as_secs_f64() * 1e6));
        WakeLatency {
            median: quantile(&mut samples_us, 0.5),
            p99: quantile(&mut samples_us, 0.99),
        }
    }
}
