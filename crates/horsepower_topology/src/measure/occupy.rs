//! Sends a thread to a slower class of core where the OS cannot pin it there.
//!
//! macOS holds a thread to the efficiency cores only under background QoS, which also lowers their
//! clock. Frame work spills over to them at full speed, once the faster cores are all busy.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;
use std::{hint, io, thread};

use crate::cpu_set::CpuSet;
use crate::thread::place_current_thread;
use crate::urgency::Urgency;

/// Runs `work` while `threads` other threads spin on any of `cpus`.
pub(super) fn while_spinning<T>(
    threads: usize,
    cpus: &CpuSet,
    work: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    let stop = &AtomicBool::new(false);
    thread::scope(|scope| {
        let _stop_even_on_a_panic = SetOnDrop(stop);
        let (starting, all_started) = mpsc::channel::<()>();
        for starting in std::iter::repeat_n(starting, threads) {
            let spin = move || {
                // The timed thread asks for the same, and reports a refusal.
                _ = place_current_thread(cpus, Urgency::Frame);
                drop(starting);
                while !stop.load(Relaxed) {
                    hint::spin_loop();
                }
            };
            let builder = thread::Builder::new().name("occupy".into());
            builder.spawn_scoped(scope, spin)?;
        }
        // Nothing is sent, so this returns when the last sender is dropped.
        _ = all_started.recv();
        work()
    })
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::panic;

    use super::*;
    use crate::Topology;

    #[test]
    fn the_spinning_ends_however_the_work_does() {
        let cpus = Topology::detect().all_cpus();
        for threads in [0, 2] {
            assert_eq!(while_spinning(threads, &cpus, || Ok(7)).unwrap(), 7);
            let panics = || while_spinning::<()>(threads, &cpus, || panic!("on purpose"));
            assert!(panic::catch_unwind(panics).is_err());
        }
    }
}
