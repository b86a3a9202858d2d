//! The settings that a result lists.

use horsepower_settings::{Quality, Tuning};

/// The entries that change the work, and then the others.
fn listed(tuning: &Tuning, draws: bool) -> [String; 2] {
    let entries = tuning.result_entries(draws);
    [true, false].map(|changes_work| {
        let entries = entries
            .iter()
            .filter(|entry| entry.changes_work == changes_work);
        let texts: Vec<_> = entries
            .map(|entry| format!("{}={}", entry.key, entry.value))
            .collect();
        texts.join(" ")
    })
}

#[test]
fn a_result_lists_the_released_keys() {
    let mut tuning = Tuning::default();
    tuning.quality = Quality::Low;
    assert_eq!(
        listed(&tuning, false),
        [
            "skinning=cpu",
            "placement=float critical_placement=auto job_us=166"
        ]
    );
    (tuning.slow_worker, tuning.spikes) = ("1:1.5".parse().ok(), 0.1);
    assert_eq!(
        listed(&tuning, true),
        [
            "skinning=cpu full_detail=false far_field=cpu quality=low",
            "placement=float critical_placement=auto job_us=166 slow_worker=1:1.5 spikes=0.1"
        ]
    );
}
