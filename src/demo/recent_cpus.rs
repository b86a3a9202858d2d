//! What the OS said of the CPUs while the demo's recent frames ran.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use horsepower_budget::CpuReading;
use horsepower_conditions::CpuMonitor;
use horsepower_topology::CpuSet;

use super::recent_frames::SPAN;

const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Resource)]
pub struct RecentCpus {
    incoming: SyncCell<Receiver<CpuReading>>,
    readings: VecDeque<CpuReading>,
}

impl RecentCpus {
    /// A reading can take milliseconds, so it has a thread of its own, which ends after this does.
    pub fn watch(cpus: CpuSet) -> std::io::Result<Self> {
        let (sender, incoming) = mpsc::channel();
        thread::Builder::new()
            .name("cpu monitor".into())
            .spawn(move || {
                let mut monitor = CpuMonitor::new(cpus);
                let mut read_later = || {
                    thread::sleep(INTERVAL);
                    monitor.read()
                };
                while sender.send(read_later()).is_ok() {}
            })?;
        Ok(Self {
            incoming: SyncCell::new(incoming),
            readings: VecDeque::new(),
        })
    }

    pub fn receive(mut recent: ResMut<Self>) {
        let Self { incoming, readings } = &mut *recent;
        readings.extend(incoming.get().try_iter());
        let wanted = SPAN.div_duration_f64(INTERVAL) as usize;
        readings.drain(..readings.len().saturating_sub(wanted));
    }

    pub fn mean(&self) -> CpuReading {
        CpuReading::mean(self.readings.iter().copied())
    }
}
