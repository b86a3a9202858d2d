//! Prints a result for the terminal.

use std::fmt;

use horsepower_budget::Limit;

use super::{FrameMs, Method, Outcome, RunResult, StageMs};
use crate::text::{horse_count, plural, printable, with_commas};

impl RunResult {
    /// The number and its outcome in one line: `CPU score: 18,450 horses at 30 fps (ok)`.
    pub fn headline(&self) -> String {
        let (outcome, fps) = (self.outcome, self.setup.target_fps);
        let title = self.setup.workload.title();
        let Some(horses) = self.headline_count() else {
            return format!("{title}: none at {fps} fps ({outcome})");
        };
        let herd = horse_count(horses);
        match self.method {
            Method::Fixed => format!("{herd}: {:.3} ms a frame ({outcome})", self.frame_ms.mean),
            Method::Search | Method::Controller => {
                format!("{title}: {herd} at {fps} fps ({outcome})")
            }
        }
    }

    /// The count, unless "so many horses at the target rate" would be untrue of it.
    fn headline_count(&self) -> Option<u32> {
        self.horses
            .filter(|_| self.outcome.is_measurement() || self.method == Method::Fixed)
    }

    /// What is wrong with the result and why, in a sentence or two. An `ok` one has none.
    pub fn caveat(&self) -> Option<&'static str> {
        match (self.outcome, self.cause) {
            (Outcome::Capped, _) if self.limited_by == Limit::Memory => {
                Some("There was no memory for more horses, so the true score is higher.")
            }
            (Outcome::Unstable, Some(cause)) => Some(cause.explanation()),
            (outcome, _) => outcome.caveat(),
        }
    }

    /// The interval as text: of horses or, for a fixed count, of the mean frame time.
    pub fn interval_text(&self) -> Option<String> {
        match self.method {
            Method::Fixed => self
                .frame_interval_ms
                .map(|[low, high]| format!("{low:.3} to {high:.3} ms")),
            Method::Search | Method::Controller => self
                .interval
                .map(|[low, high]| format!("{} to {}", with_commas(low), with_commas(high))),
        }
    }

    /// The outcome with its cause: `unstable (other programs)`.
    pub(crate) fn outcome_text(&self) -> String {
        match (self.outcome, self.cause) {
            (Outcome::Unstable, Some(cause)) => format!("unstable ({})", cause.name()),
            (outcome, _) => outcome.to_string(),
        }
    }

    /// What was run and on what, apart from the thread count, as named lines.
    pub(crate) fn setup_lines(&self) -> Vec<(&'static str, String)> {
        let setup = &self.setup;
        let lines = [
            ("Workload", format!("{}, {}", setup.workload, setup.model)),
            ("Settings", setup.settings.to_string()),
            ("Machine", setup.machine.to_string()),
            (
                "Adapter",
                setup
                    .adapter
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            ),
            (
                "Conditions",
                self.conditions
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            ),
            ("Label", self.label.clone().unwrap_or_default()),
        ];
        lines
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .collect()
    }

    fn interference_text(&self) -> Option<String> {
        let share = (self.interference())
            .map(|share| format!("{:.1}% of the CPU time went elsewhere", share * 100.0));
        let repeats = (self.repeated_rounds)
            .map(|rounds| format!("{} repeated", plural(rounds as usize, "disturbed round")));
        let parts = share.into_iter().chain(repeats);
        parts.reduce(|share, repeats| format!("{share}; {repeats}"))
    }

    /// What was measured, as named lines.
    pub(crate) fn measurement_lines(&self) -> Vec<(&'static str, String)> {
        if self.outcome == Outcome::Hidden {
            return Vec::new();
        }
        let FrameMs { mean, p50, p99 } = self.frame_ms;
        let StageMs {
            herd,
            animate,
            serial,
        } = self.stage_ms;
        let interval = if self.method == Method::Controller {
            "Range"
        } else {
            "95% interval"
        };
        let rounds = plural(self.rounds.len(), "round");
        let drawn = self
            .rendered
            .zip(self.render_size())
            .map(|(rendered, size)| {
                let horses = horse_count(rendered.horses_drawn.round() as u32);
                let triangles = with_commas(rendered.triangles_drawn.round() as u32);
                format!("{horses}, {triangles} triangles, {size}")
            });
        let speedup = self.single.as_ref().and_then(|single| single.speedup);
        let count = self.horses.filter(|_| self.headline_count().is_none());
        let lines = [
            ("Horses", count.map(with_commas)),
            (interval, self.interval_text()),
            ("One thread", self.single.as_ref().map(ToString::to_string)),
            ("Speed-up", speedup.map(|speedup| format!("{speedup:.2}x"))),
            ("Interference", self.interference_text()),
            (
                "Drift",
                self.drift
                    .map(|drift| format!("{:+.1}% over {rounds}", drift * 100.0)),
            ),
            (
                "Frame time",
                Some(format!(
                    "mean {mean:.2} ms, median {p50:.2} ms, p99 {p99:.2} ms"
                )),
            ),
            (
                "Stages",
                Some(format!(
                    "herd {herd:.2} ms, animate {animate:.2} ms, serial {serial:.2} ms"
                )),
            ),
            ("Limited by", Some(self.limited_by.to_string())),
            ("Drawn", drawn),
            (
                "Far field",
                (self.horses_far.filter(|&mean| mean > 0.0))
                    .map(|mean| format!("{} drawn by the CPU", horse_count(mean.round() as u32))),
            ),
            (
                "Simulated GPU",
                self.simulated_gpu_ms
                    .map(|ms| format!("{ms:.2} ms a frame")),
            ),
            ("State hash", self.state_hash.clone()),
        ];
        lines
            .into_iter()
            .filter_map(|(name, text)| Some((name, text?)))
            .collect()
    }
}

impl fmt::Display for RunResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        if let Some(caveat) = self.caveat() {
            write!(f, "\n{caveat}")?;
        }
        let mut lines = self.measurement_lines();
        let threads = plural(self.setup.threads, "thread");
        lines.push((
            "Run with",
            format!("{threads}, {} kernel", self.setup.kernel),
        ));
        lines.extend(self.setup_lines());
        lines
            .iter()
            .try_for_each(|(name, text)| write!(f, "\n  {name:<14}{}", printable(text)))?;
        f.write_str(&super::passes_chart::plot(self))
    }
}
