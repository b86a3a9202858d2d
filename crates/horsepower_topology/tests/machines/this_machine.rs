//! These run the calls into the OS. Each places a thread of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{hint, thread};

use horsepower_topology::{
    AvailableMemory, CpuId, CpuSet, Placement, Topology, Urgency, current_cpu, place_current_thread,
};

use crate::read;

fn on_a_new_thread(test: impl FnOnce(Topology) + Send + 'static) {
    let machine = Topology::detect();
    thread::spawn(|| test(machine)).join().unwrap();
}

#[test]
fn a_recording_of_this_machine_is_this_machine() {
    assert_eq!(read(Topology::record().unwrap()), Topology::detect());
}

/// This must be the only test here that asks: Wine goes wrong on a program's first calls.
#[test]
fn threads_that_ask_at_once_get_a_plausible_amount_of_memory_or_none() {
    const THREADS: usize = 4;
    let ready = AtomicUsize::new(0);
    let ask = || {
        // A barrier would wake the threads too far apart.
        ready.fetch_add(1, Ordering::Relaxed);
        while ready.load(Ordering::Relaxed) < THREADS {
            hint::spin_loop();
        }
        AvailableMemory::detect()
    };
    let answers = thread::scope(|scope| {
        [(); THREADS]
            .map(|()| scope.spawn(ask))
            .map(|thread| thread.join().unwrap())
    });
    assert!(answers.iter().any(|memory| memory.physical.is_some()));
    for memory in answers {
        let mut limits = memory.physical.into_iter().chain(memory.address_space);
        let plausible = |bytes| (1 << 24..1 << 50).contains(&bytes);
        assert!(limits.all(plausible), "{memory:?}");
    }
}

#[test]
fn a_floating_thread_is_on_a_known_cpu() {
    on_a_new_thread(|machine| {
        for urgency in [Urgency::Critical, Urgency::Frame, Urgency::Background] {
            assert_eq!(
                place_current_thread(&machine.job_cpus(Placement::Float, 0), urgency),
                Ok(())
            );
            assert!(machine.cpu(current_cpu().unwrap()).is_some());
        }
    });
}

#[test]
fn a_refusal_says_what_was_asked() {
    on_a_new_thread(|_| {
        let refusal = |cpus| {
            place_current_thread(&cpus, Urgency::Frame)
                .unwrap_err()
                .to_string()
        };
        assert!(refusal(CpuId(8191).into()).starts_with("could not keep a thread on "));
        assert!(refusal(CpuSet::default()).ends_with("the set of CPUs is empty"));
    });
}

#[cfg(target_os = "linux")]
#[test]
fn linux_moves_a_thread_and_lets_it_go_again() {
    let own_file = |name| std::fs::read_to_string(format!("/proc/thread-self/{name}")).unwrap();
    on_a_new_thread(move |machine| {
        assert_eq!(
            machine.default_threads(),
            thread::available_parallelism().unwrap().get()
        );
        for cpu in machine.cpus() {
            place_current_thread(&cpu.id.into(), Urgency::Frame).unwrap();
            assert_eq!(current_cpu(), Some(cpu.id));
        }
        assert_eq!(Topology::detect(), machine);

        place_current_thread(&machine.all_cpus(), Urgency::Background).unwrap();
        assert!(
            own_file("status").contains(&format!("Cpus_allowed_list:\t{}\n", machine.all_cpus()))
        );
        let stat = own_file("stat");
        let nice = stat.rsplit_once(") ").unwrap().1.split(' ').nth(16);
        assert_eq!(nice, Some("19"));
    });
}
