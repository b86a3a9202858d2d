//! The part of a frame that the timeline shows.

use crate::format;

/// One microsecond across the panel is finer than any scope.
const MIN_LENGTH_MS: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TimeWindow {
    pub(super) start_ms: f64,
    pub(super) length_ms: f64,
}

impl TimeWindow {
    /// Magnifies about the time that lies `anchor` (0 to 1) of the way across.
    pub(super) fn zoomed(self, factor: f64, anchor: f64) -> Self {
        let length_ms = (self.length_ms / factor).max(MIN_LENGTH_MS);
        Self {
            start_ms: self.start_ms + (self.length_ms - length_ms) * anchor,
            length_ms,
        }
    }

    /// Moves later by a share of its own length.
    pub(super) fn panned(self, share: f64) -> Self {
        Self {
            start_ms: self.start_ms + share * self.length_ms,
            ..self
        }
    }

    /// Moved inside a frame of `whole_ms`, or `None` if it would show all of it.
    pub(super) fn within(self, whole_ms: f64) -> Option<Self> {
        (self.length_ms < whole_ms).then(|| Self {
            start_ms: self.start_ms.clamp(0.0, whole_ms - self.length_ms),
            ..self
        })
    }

    /// How far across a time lies: 0 at the start and 1 at the end.
    pub(super) fn share_at(self, time_ms: f64) -> f32 {
        ((time_ms - self.start_ms) / self.length_ms) as f32
    }

    /// At most `limit` + 1 round times, each with its label.
    pub(super) fn ticks(self, limit: f64) -> impl Iterator<Item = (f64, String)> {
        let step = format::round_step(self.length_ms / limit);
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let first = (self.start_ms / step).ceil() as u64;
        let last = ((self.start_ms + self.length_ms) / step).floor() as u64;
        (first..=last).map(move |index| {
            let time_ms = index as f64 * step;
            (time_ms, format!("{time_ms:.decimals$} ms"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: TimeWindow = TimeWindow {
        start_ms: 0.0,
        length_ms: 40.0,
    };

    #[test]
    fn zooming_keeps_the_time_under_the_pointer() {
        let window = WHOLE.zoomed(4.0, 0.25);
        assert_eq!((window.length_ms, window.share_at(10.0)), (10.0, 0.25));
        assert_eq!(WHOLE.zoomed(1e12, 0.5).length_ms, MIN_LENGTH_MS);
    }

    #[test]
    fn the_window_stays_inside_the_frame() {
        let window = WHOLE.zoomed(4.0, 0.5);
        assert_eq!(
            window
                .panned(9.0)
                .within(40.0)
                .map(|window| window.start_ms),
            Some(30.0)
        );
        assert_eq!(
            window
                .panned(-9.0)
                .within(40.0)
                .map(|window| window.start_ms),
            Some(0.0)
        );
        assert_eq!(window.zoomed(0.1, 0.5).within(40.0), None);
    }

    #[test]
    fn ticks_are_round_at_any_scale() {
        let labels = |window: TimeWindow| {
            window
                .ticks(4.0)
                .map(|(_, label)| label)
                .collect::<Vec<_>>()
        };
        assert_eq!(labels(WHOLE), ["0 ms", "10 ms", "20 ms", "30 ms", "40 ms"]);
        assert_eq!(
            labels(TimeWindow {
                start_ms: 1.01,
                length_ms: 0.06
            }),
            ["1.02 ms", "1.04 ms", "1.06 ms"]
        );
    }
}
