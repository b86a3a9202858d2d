//! Detects vsync from frame times.

use super::frame_window::Span;
use crate::Frame;

/// Tried in turn when the caller does not know the display's period.
const COMMON_RATES_HZ: [f64; 8] = [60.0, 75.0, 90.0, 100.0, 120.0, 144.0, 165.0, 240.0];
/// A frame is "on the grid" if it is a whole number of periods, within this share of one period.
/// Threads wake late, so it is never exact.
const FRAME_TOLERANCE: f64 = 0.15;
/// The median of several is on the grid within this share of a period.
const MEDIAN_TOLERANCE: f64 = 0.03;
/// A budget this close under a whole number of periods is rounded up, so 59.94 Hz counts as 60.
pub(super) const RATE_TOLERANCE: f64 = 1.03;
/// Counts this far apart would not both land on the grid by chance.
const DISTINCT_COUNTS: f64 = 1.15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Pacing {
    /// Frames take as long as their work.
    #[default]
    Free,
    /// The same, but no less than a period: vsync with a queue of frames.
    Floored { period_s: f64 },
    /// Frames take a whole number of periods.
    Quantised { period_s: f64 },
}

#[derive(Clone, Copy, Debug, Default)]
enum LastSeen {
    #[default]
    Nothing,
    OffGrid,
    OnGrid {
        count: f64,
        period_s: f64,
    },
}

/// The time that vsync gives a frame. Any frame whose work fits takes exactly this long.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct VsyncInterval {
    pub time_s: f64,
    pub period_s: f64,
}

/// Uses frame times alone, since a driver may silently ignore a request to turn vsync off.
#[derive(Debug, Default)]
pub(super) struct Vsync {
    refresh_s: Option<f64>,
    pacing: Pacing,
    last_seen: LastSeen,
}

impl Vsync {
    /// Resets the detection when the window moves to another display.
    pub fn set_refresh(&mut self, refresh_s: Option<f64>) {
        if refresh_s != self.refresh_s {
            *self = Self {
                refresh_s,
                ..Self::default()
            };
        }
    }

    /// The slot that frames must fit, if the display hides how much of `budget_s` they use.
    pub fn slot(&self, budget_s: f64) -> Option<VsyncInterval> {
        match self.pacing {
            Pacing::Quantised { period_s } => {
                let periods = (budget_s * RATE_TOLERANCE / period_s).floor().max(1.0);
                Some(VsyncInterval {
                    time_s: periods * period_s,
                    period_s,
                })
            }
            Pacing::Floored { period_s } if budget_s < period_s * RATE_TOLERANCE => {
                Some(VsyncInterval {
                    time_s: period_s,
                    period_s,
                })
            }
            Pacing::Floored { .. } | Pacing::Free => None,
        }
    }

    /// Takes in the frames of one count.
    pub fn observe(&mut self, count: f64, span: Span) {
        let median_s = span.median(|frame| frame.total.as_secs_f64());
        if let Pacing::Quantised { period_s } | Pacing::Floored { period_s } = self.pacing {
            if median_s < period_s * (1.0 - FRAME_TOLERANCE) {
                self.pacing = Pacing::Free;
            } else if share_on_grid(span, period_s) < 0.6 {
                self.pacing = Pacing::Floored { period_s };
            } else if matches!(self.pacing, Pacing::Quantised { .. }) {
                return;
            }
        }

        let waits = span.share(|frame| !frame.render_wait.is_zero()) > 0.5;
        let period_s = self
            .refresh_s
            .or_else(|| common_period_s(median_s))
            .filter(|&period_s| {
                waits
                    && on_grid(median_s, period_s, MEDIAN_TOLERANCE)
                    && share_on_grid(span, period_s) > 0.9
            });
        let Some(period_s) = period_s else {
            self.last_seen = LastSeen::OffGrid;
            return;
        };
        // A GPU held at 30 fps is on a 60 Hz grid too; only vsync stays there as the count moves.
        let is_vsync = match self.last_seen {
            LastSeen::Nothing => true,
            LastSeen::OffGrid => false,
            LastSeen::OnGrid {
                count: before,
                period_s: same,
            } => same == period_s && (count / before).max(before / count) >= DISTINCT_COUNTS,
        };
        if is_vsync {
            self.pacing = Pacing::Quantised { period_s };
        }
        self.last_seen = LastSeen::OnGrid { count, period_s };
    }
}

fn on_grid(time_s: f64, period_s: f64, tolerance: f64) -> bool {
    let periods = time_s / period_s;
    (periods - periods.round().max(1.0)).abs() <= tolerance
}

fn share_on_grid(span: Span, period_s: f64) -> f64 {
    span.share(|frame: &Frame| on_grid(frame.total.as_secs_f64(), period_s, FRAME_TOLERANCE))
}

/// A common display's period, such that `time_s` is one of them or else two.
fn common_period_s(time_s: f64) -> Option<f64> {
    [1.0, 2.0].into_iter().find_map(|periods| {
        let fits = |rate_hz: &f64| (time_s * rate_hz - periods).abs() <= MEDIAN_TOLERANCE;
        COMMON_RATES_HZ.into_iter().find(fits).map(f64::recip)
    })
}
