//! The History panel's data: the last minute, and the changes of settings in it.

use std::collections::VecDeque;
use std::time::Duration;

use horsepower_settings::Change;

use super::scaling::Scaling;
use crate::{Readings, Tuning};

pub(super) const SPAN: Duration = Duration::from_secs(60);

/// Samples are about one point apart on the plot.
const SAMPLE_PERIOD: Duration = Duration::from_millis(150);

/// Changes to one setting that are closer than this are one drag, and get one mark.
const DRAG_PAUSE: Duration = Duration::from_secs(1);

/// A few frames that end at `time`.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub(super) time: Duration,
    pub(super) count: u32,
    pub(super) worst: Duration,
    total: Duration,
    frames: u32,
}

impl Sample {
    pub(super) fn mean(&self) -> Duration {
        self.total / self.frames.max(1)
    }
}

/// A change of settings.
pub(super) struct ChangeMark {
    pub(super) time: Duration,
    pub(super) text: String,
    fields: Vec<&'static str>,
}

#[derive(Default)]
pub(super) struct Log {
    pub(super) samples: VecDeque<Sample>,
    pub(super) marks: VecDeque<ChangeMark>,
    pub(super) scaling: Scaling,
    open_sample: Sample,
    tuning: Option<Tuning>,
    changed_at: Duration,
}

impl Log {
    pub(super) fn observe(&mut self, now: Duration, readings: &Readings, tuning: &Tuning) {
        let is_old = |time: Duration| time + SPAN < now;
        while self
            .samples
            .pop_front_if(|sample| is_old(sample.time))
            .is_some()
        {}
        while self.marks.pop_front_if(|mark| is_old(mark.time)).is_some() {}

        let sample = &mut self.open_sample;
        sample.time = now;
        sample.count = readings.frame.count;
        sample.worst = sample.worst.max(readings.frame.total);
        sample.total += readings.frame.total;
        sample.frames += 1;
        if sample.total >= SAMPLE_PERIOD {
            self.samples.push_back(std::mem::take(sample));
        }

        let before = self.tuning.get_or_insert_with(|| tuning.clone());
        let changes = tuning.changes_from(before);
        if !changes.is_empty() {
            before.clone_from(tuning);
            self.record_change(now, changes);
        }
        self.scaling.observe(now, readings, tuning);
    }

    fn record_change(&mut self, now: Duration, changes: Vec<Change>) {
        let (fields, texts): (Vec<_>, Vec<_>) = changes
            .into_iter()
            .map(|change| (change.field, change.description))
            .unzip();
        // After any other change, the earlier points are no longer comparable.
        if fields
            .iter()
            .any(|field| !["threads", "fixed_count"].contains(field))
        {
            self.scaling.points.clear();
        }
        self.scaling.restart(now);
        let is_same_drag =
            |mark: &mut ChangeMark| mark.fields == fields && now < self.changed_at + DRAG_PAUSE;
        let time = self
            .marks
            .pop_back_if(is_same_drag)
            .map_or(now, |mark| mark.time);
        self.marks.push_back(ChangeMark {
            time,
            text: texts.join(", "),
            fields,
        });
        self.changed_at = now;
    }
}
