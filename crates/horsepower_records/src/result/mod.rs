//! The result of one run.

mod conditions;
mod display;
mod machine;
mod outcome;
mod passes;
mod passes_chart;
mod setup;
mod single;
mod timing;

use std::path::Path;

use horsepower_budget::{Cause, Estimate, Limit, MAX_INTERFERENCE, Shortfall, Verdict};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::{
    conditions::{Conditions, PowerSource},
    machine::{Adapter, CoreClass, Machine},
    outcome::{Method, Outcome},
    passes::Pass,
    setup::{Model, Settings, Setup, Workload},
    single::SingleThread,
    timing::{FrameMs, FrameSample, StageMs},
};
pub(crate) use self::{
    conditions::{gibibytes, gigahertz},
    timing::ms,
};
use crate::{
    Error,
    format::{self, FORMAT, ParseError},
    read::read_document,
};

/// A held count stays within ±2%. With a range over this, plus one horse, it was still moving.
const MAX_LIVE_RANGE: f64 = 0.04;
/// A live run missed its rate if its mean frame is over this many targets: under 28 fps for 30.
const MAX_LIVE_FRAME_RATIO: f64 = 30.0 / 28.0;

/// What a run measured, and all that is needed to repeat it. Its JSON is what `--json` writes.
///
/// Make one with [`scored`](Self::scored), [`fixed`](Self::fixed), [`live`](Self::live) or
/// [`hidden`](Self::hidden), then set `label`, `limited_by`, `state_hash` and `rendered`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResult {
    format: u64,
    /// How far `horses` can be trusted.
    pub outcome: Outcome,
    /// Why the outcome is [`Unstable`](Outcome::Unstable). Results from 0.1.0 do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The count, if the outcome has one.
    pub horses: Option<u32>,
    /// A search's 95% interval, or the least and most horses of any other run.
    pub interval: Option<[u32; 2]>,
    /// How `horses` was found.
    #[serde(default)]
    pub method: Method,
    /// A search's answer in each round.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<u32>,
    /// The last round's answer less the first's, as a share of the score.
    pub drift: Option<f64>,
    /// How many disturbed rounds were measured again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeated_rounds: Option<u32>,
    /// Absent from 0.1.0's results, which are written back as they were, and null if unknown.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    interference: Option<Option<f64>>,
    /// The score of one thread, if that was measured too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub single: Option<SingleThread>,
    /// The passes of a long run, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<Pass>,
    /// The worst pass divided by the best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stability: Option<f64>,
    /// What limited the count.
    pub limited_by: Limit,
    /// Frame time at about `horses`.
    pub frame_ms: FrameMs,
    /// A 95% interval for the mean frame time of a fixed count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_interval_ms: Option<[f64; 2]>,
    /// The mean frame's time in each stage.
    pub stage_ms: StageMs,
    /// A digest of the herd and its skinned vertices after a fixed number of frames.
    pub state_hash: Option<String>,
    /// What was drawn, if anything.
    #[serde(flatten)]
    pub rendered: Option<Rendered>,
    /// Who drew the small horses: `cpu` or `gpu`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub far_field: Option<String>,
    /// The mean number of the drawn horses that the pool rasterised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horses_far: Option<f64>,
    /// The mean number of bytes that a frame sent to the GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload_bytes: Option<f64>,
    /// The mean time that a simulated GPU was given for a frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulated_gpu_ms: Option<f64>,
    /// What was run, how, and on what.
    #[serde(flatten)]
    pub setup: Setup,
    /// The state of the machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    /// The user's note.
    pub label: Option<String>,
    /// When the run ended.
    pub date: Option<Timestamp>,
    /// The version of Horsepower.
    #[serde(default)]
    pub version: String,
}

/// Tells a field that is null from one that is absent.
fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<f64>>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// What a run that renders adds to its result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rendered {
    /// The mean number of horses drawn in a frame, after culling.
    pub horses_drawn: f64,
    /// The mean number of triangles drawn in a frame, after culling.
    pub triangles_drawn: f64,
    /// The width and height of the 3D pass, in physical pixels.
    pub render_size: [u32; 2],
}

impl RunResult {
    /// A live run with fewer frames than this is [too short](Outcome::TooShort).
    ///
    /// Six is the fewest values that give a 95% interval. It also covers the five frames that the
    /// controller needs before it can name a limit.
    pub const MIN_FRAMES: usize = 6;

    /// The result of a search. `frames` are those that it was
    /// [`measuring`](horsepower_budget::ScoreSearch::measuring).
    pub fn scored(setup: Setup, estimate: &Estimate, frames: &[FrameSample]) -> Self {
        let outcome = match estimate.verdict {
            _ if !estimate.complete => Outcome::TooShort,
            Verdict::Ok => Outcome::Ok,
            Verdict::Unstable => Outcome::Unstable,
            Verdict::Capped => Outcome::Capped,
            Verdict::Unreachable => Outcome::Unreachable,
        };
        let mut result = Self::new(
            setup,
            Method::Search,
            outcome,
            estimate.frames.into(),
            frames,
        );
        result.horses = outcome.has_count().then_some(estimate.count);
        if outcome.is_measurement() {
            result.interval = Some(estimate.interval);
            result.rounds.clone_from(&estimate.rounds);
            result.drift = Some(estimate.drift);
            result.repeated_rounds = Some(estimate.repeated_rounds).filter(|&rounds| rounds > 0);
        }
        result.cause = estimate
            .cause
            .filter(|_| result.outcome == Outcome::Unstable);
        result.set_interference(estimate.cpus.interference);
        if outcome == Outcome::Capped {
            result.limited_by = Limit::Cap;
        }
        result
    }

    /// The result of timing a count that the user chose.
    pub fn fixed(setup: Setup, horses: u32, frames: &[FrameSample]) -> Self {
        Self {
            horses: Some(horses),
            interval: Some([horses; 2]),
            frame_interval_ms: timing::mean_interval_ms(frames),
            ..Self::new(
                setup,
                Method::Fixed,
                Outcome::Ok,
                FrameMs::of(frames),
                frames,
            )
        }
    }

    /// The mean count of the demo's latest `frames`, with what its controller says of them.
    pub fn live(
        setup: Setup,
        frames: &[FrameSample],
        limit: Limit,
        shortfall: Option<Shortfall>,
    ) -> Self {
        let counts = || frames.iter().map(|frame| frame.horses);
        let [min, max] = [counts().min(), counts().max()].map(Option::unwrap_or_default);
        let mean = counts().map(f64::from).sum::<f64>() / frames.len().max(1) as f64;
        let frame_ms = FrameMs::of(frames);
        let steady = f64::from(max - min) <= MAX_LIVE_RANGE * mean + 1.0
            && frame_ms.mean <= MAX_LIVE_FRAME_RATIO * 1e3 / setup.target_fps;
        let outcome = match (shortfall, limit) {
            _ if frames.len() < Self::MIN_FRAMES => Outcome::TooShort,
            (Some(_), _) => Outcome::Unreachable,
            (None, Limit::Cap | Limit::Memory) => Outcome::Capped,
            (None, _) if steady => Outcome::Ok,
            (None, _) => Outcome::Unstable,
        };
        let result = Self::new(setup, Method::Controller, outcome, frame_ms, frames);
        Self {
            cause: (result.outcome == Outcome::Unstable).then_some(Cause::Noise),
            horses: outcome.has_count().then_some(mean.round() as u32),
            interval: outcome.has_count().then_some([min, max]),
            limited_by: limit,
            ..result
        }
    }

    /// The result of a run whose window was hidden.
    pub fn hidden(setup: Setup) -> Self {
        let method = match setup.workload {
            Workload::Live(_) | Workload::Game(_) => Method::Controller,
            Workload::Cpu(_) | Workload::Scene(_) => Method::Search,
        };
        Self::new(setup, method, Outcome::Hidden, FrameMs::default(), &[])
    }

    /// Reads what `--json` wrote, in UTF-8 or, with a byte order mark, UTF-16.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(&read_document(path)?).map_err(Error::parsing(path))
    }

    /// Marks the result [too short](Outcome::TooShort) if it was measured over fewer than
    /// [`MIN_FRAMES`](Self::MIN_FRAMES). A result with no count is left alone.
    pub fn require_enough_frames(&mut self, frames: usize) {
        if frames < Self::MIN_FRAMES && self.outcome.has_count() {
            (self.outcome, self.cause) = (Outcome::TooShort, None);
        }
    }

    /// Notes that the measured frames drew fewer horses than they counted. A result with no count
    /// is left alone.
    pub fn mark_partly_drawn(&mut self) {
        if self.outcome.has_count() {
            (self.outcome, self.cause) = (Outcome::PartlyDrawn, None);
        }
    }

    /// The share of the run's CPUs' time, from 0 to 1, that went to other programs or was stolen by
    /// a hypervisor, if that is known.
    pub fn interference(&self) -> Option<f64> {
        self.interference.flatten()
    }

    /// Sets the [interference](Self::interference). Too much of it makes the result unstable.
    pub fn set_interference(&mut self, share: Option<f64>) {
        self.interference = Some(share);
        let is_disturbed = share.is_some_and(|share| share > MAX_INTERFERENCE);
        if is_disturbed && matches!(self.outcome, Outcome::Ok | Outcome::Unstable) {
            (self.outcome, self.cause) = (Outcome::Unstable, Some(Cause::OtherPrograms));
        }
    }

    /// The count, if it was measured and not chosen, and no GPU was simulated. Only a result with a
    /// score is worth recording.
    pub fn score(&self) -> Option<u32> {
        let is_real = self.method != Method::Fixed && self.simulated_gpu_ms.is_none();
        self.horses.filter(|_| self.is_measurement() && is_real)
    }

    /// The score, if the CPU limited it. Any other says nothing of what more threads would give.
    pub(crate) fn cpu_limited_score(&self) -> Option<u32> {
        self.score().filter(|_| self.limited_by == Limit::Cpu)
    }

    /// The [`date`](Self::date) in this machine's time zone, to the minute.
    pub fn local_date(&self) -> Option<String> {
        self.date.map(crate::text::local_time)
    }

    /// Whether the count and frame time say how fast the machine is.
    pub(crate) fn is_measurement(&self) -> bool {
        self.outcome.is_measurement() && !matches!(self.setup.workload, Workload::Game(_))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, ParseError> {
        let damaged = |reason: &str| Err(ParseError::Damaged(reason.to_owned()));
        let result = match serde_json::from_str::<Self>(text) {
            // Parsing once is enough for a result that no other tool has rewritten.
            Ok(result)
                if result.format == FORMAT
                    && (result.rendered.is_some() || !text.contains("render_size")) =>
            {
                result
            }
            _ => {
                let document = format::parse_value(text)?;
                for (field, command) in [
                    ("points", "sweep"),
                    ("scores", "scores"),
                    ("standing", "compare"),
                    ("groups", "compare"),
                ] {
                    if document.get(field).is_some() {
                        return damaged(&format!(
                            "it is the output of `{command}`, not one result"
                        ));
                    }
                }
                Self {
                    // Serde makes a flattened `Option` `None` on any error, such as a width of `1280.0`.
                    rendered: Rendered::deserialize(&document).ok(),
                    ..format::parse(text)?
                }
            }
        };
        if result.outcome.has_count() && result.horses.is_none() {
            return damaged("it has no \"horses\"");
        }
        if result.interval.is_some_and(|[low, high]| low > high) {
            return damaged("its \"interval\" runs backwards");
        }
        Ok(result)
    }

    pub(crate) fn render_size(&self) -> Option<String> {
        let [width, height] = self.rendered?.render_size;
        Some(format!("{width}x{height}"))
    }

    fn new(
        setup: Setup,
        method: Method,
        outcome: Outcome,
        frame_ms: FrameMs,
        frames: &[FrameSample],
    ) -> Self {
        Self {
            format: FORMAT,
            outcome: if setup.debug_build && outcome.is_measurement() {
                Outcome::DebugBuild
            } else {
                outcome
            },
            cause: None,
            horses: None,
            interval: None,
            method,
            rounds: Vec::new(),
            drift: None,
            repeated_rounds: None,
            interference: Some(None),
            single: None,
            passes: Vec::new(),
            stability: None,
            limited_by: Limit::Cpu,
            frame_ms,
            frame_interval_ms: None,
            stage_ms: StageMs::of(frames, frame_ms.mean),
            state_hash: None,
            rendered: None,
            far_field: None,
            horses_far: None,
            upload_bytes: None,
            simulated_gpu_ms: None,
            setup,
            conditions: None,
            label: None,
            date: format::now(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }
}
