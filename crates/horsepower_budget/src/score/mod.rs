//! The search for a score: the count whose mean frame time is the target.
//!
//! It is a series of trials, each a run of frames at one count: a warm-up, probes that bracket the
//! target, a soak at full load, and then rounds of up to three trials around the best guess. A
//! disturbed round is measured again, if there is time.

mod bracket;
mod current_round;
mod disturbance;
mod estimate;
mod fit;
mod interval;
mod plan;
mod rounds;
mod trial;

use std::time::Duration;

use self::{
    bracket::{Bracket, Sample},
    current_round::CurrentRound,
    estimate::Evidence,
    fit::{Fit, Line},
    plan::Plan,
    rounds::{Round, Rounds},
    trial::Trial,
};
pub use self::{
    disturbance::{Cause, CpuReading, MAX_INTERFERENCE},
    estimate::{Estimate, Verdict},
    plan::Effort,
};
use crate::{Budget, FrameStats, stats::is_small_drop};

/// The first trial lasts this long, to warm up threads, caches and pipelines.
const WARM_UP: Duration = Duration::from_millis(250);
/// One horse must miss the target for this long before the target is called unreachable.
const RECHECK_TIME: Duration = Duration::from_millis(1500);
/// A probe lasts this long, unless it is far under the target.
const PROBE_TIME: Duration = Duration::from_millis(350);
/// A probe ends early after this many frames that are all under this share of the target.
const EARLY_EXIT_FRAMES: usize = 3;
const EARLY_EXIT_SHARE: f64 = 0.8;
/// A soak that misses the target by more than this shows that noise misled the bracket.
const MAX_SOAK_ERROR: f64 = 0.08;
/// Bracketing ends after this many probes, or this share of the planned time.
const MAX_PROBES: u32 = 32;
const BRACKET_SHARE: f64 = 0.3;
/// The share of the planned time spent at full load before the rounds, for clocks to settle.
const SOAK_SHARE: f64 = 0.07;
/// The share that the caller may spend on frames of its own, as the soak begins.
const UNTIMED_SHARE: f64 = 0.1;
/// With fewer frames in a trial, too many would be dropped, so each round uses only one count.
const MIN_TRIAL_FRAMES: f64 = 5.0;
/// A frame this long, and this many times the target, is a stall: the program was stopped.
const MIN_STALL: Duration = Duration::from_millis(500);
const MIN_STALL_TARGETS: f64 = 10.0;
/// Times are at least this, since zero has no logarithm.
const MIN_TIME_S: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    WarmUp,
    /// One horse was too slow, and is measured again.
    Recheck,
    Bracket,
    Soak,
    Round,
}

/// Searches for the count whose mean frame time is the target. Drive it once a frame.
///
/// ```
/// use horsepower_budget::{Effort, ScoreSearch, Verdict};
/// use std::time::Duration;
///
/// let mut search = ScoreSearch::new(50.0, Effort::Quick, 1_000_000);
/// let estimate = loop {
///     // Run a frame of `search.count()` horses, and time it.
///     search.observe(Duration::from_micros(2) * search.count());
///     if let Some(estimate) = search.finish() {
///         break estimate;
///     }
/// };
/// assert_eq!((estimate.count, estimate.verdict), (10_000, Verdict::Ok));
/// ```
#[derive(Debug)]
pub struct ScoreSearch {
    target_s: f64,
    max_count: u32,
    plan: Plan,
    phase: Phase,
    elapsed: Duration,
    trial: Trial,
    /// The last two frames' counts and times, which predict the next frame's time.
    recent: [Option<Sample>; 2],
    measuring: bool,
    bracket: Option<Bracket>,
    probes: u32,
    /// The last trial before the rounds. It is all there is to report if time runs out.
    last_probe: Option<(Sample, FrameStats)>,
    round: CurrentRound,
    rounds: Rounds,
    /// When the first round began.
    rounds_start: Duration,
    stalls: u32,
    untimed: Duration,
    estimate: Option<Estimate>,
}

impl ScoreSearch {
    /// A search for `target_fps` that never asks for more than `max_count` horses, or under one.
    pub fn new(target_fps: f64, effort: Effort, max_count: u32) -> Self {
        Self {
            target_s: Budget::FrameRate(target_fps).seconds(),
            max_count: max_count.max(1),
            plan: effort.plan(),
            phase: Phase::WarmUp,
            elapsed: Duration::ZERO,
            trial: Trial::new(1, WARM_UP),
            recent: [None; 2],
            measuring: false,
            bracket: None,
            probes: 0,
            last_probe: None,
            round: CurrentRound::at(1, Duration::ZERO),
            rounds: Rounds::new(effort.plan().rounds),
            rounds_start: Duration::ZERO,
            stalls: 0,
            untimed: Duration::ZERO,
            estimate: None,
        }
    }

    /// A further [pass](Effort::Pass). After a score it goes straight to rounds at that count, so
    /// that the machine gets no rest.
    #[must_use]
    pub fn next_pass(&self) -> Self {
        let mut next = Self::new(self.target_s.recip(), Effort::Pass, self.max_count);
        if let Some(estimate) = self.estimate.as_ref().filter(|it| it.complete) {
            (next.bracket, next.last_probe) = (self.bracket, self.last_probe);
            next.start_round(estimate.count.into());
        }
        next
    }

    /// The horses that the next frame must have.
    pub fn count(&self) -> u32 {
        self.trial.count
    }

    /// Keeps the search at or under `max_count` from now on, for a cap that is found on the way.
    ///
    /// Call it at any time, and as often as every frame: the lowest cap so far holds. If that many
    /// horses still beat the target, the search ends [`Capped`](Verdict::Capped).
    pub fn lower_max(&mut self, max_count: u32) {
        let max_count = max_count.max(1);
        if max_count >= self.max_count {
            return;
        }
        self.max_count = max_count;
        if self.trial.lower_count(max_count)
            && let Some(bracket) = &mut self.bracket
        {
            bracket.reopen();
        }
        if self.estimate.is_none() && !is_small_drop(self.round.centre, max_count) {
            self.round.centre_times.clear();
            self.rounds.forget_centre_times();
        }
        self.round.lower_counts(max_count);
        if self.estimate.is_some() {
            self.conclude();
        }
    }

    /// Takes in the wall time of a frame of [`count`](Self::count) horses, spawning included.
    pub fn observe(&mut self, frame_time: Duration) {
        self.observe_with(frame_time, CpuReading::default);
    }

    /// As [`observe`](Self::observe), and watches for other programs and a falling clock.
    /// `read_cpus` is called between rounds, and must describe the time since its last call.
    pub fn observe_with(&mut self, frame_time: Duration, read_cpus: impl FnOnce() -> CpuReading) {
        self.measuring = false;
        if self.estimate.is_some() {
            return;
        }
        if self.is_stall(frame_time) && self.stalls < self.plan.forgiven_stalls {
            self.stalls += 1;
            self.round.has_stalled = true;
            return;
        }
        self.elapsed = self.elapsed.saturating_add(frame_time);
        self.recent = [Some(self.sample(frame_time)), self.recent[0]];
        if self.trial.observe(frame_time) {
            self.measuring = matches!(self.phase, Phase::Round | Phase::Recheck);
            if self.trial.is_over() || self.probe_is_far_under_target() {
                self.end_trial(read_cpus);
            }
        }
        if self.estimate.is_none() && self.next_frame_overruns() {
            if self.last_probe.is_none() {
                let stats = FrameStats::of(&[frame_time]);
                self.last_probe = Some((self.sample(frame_time), stats));
            }
            self.conclude();
        }
    }

    /// Whether the next frame may be one that is not measured, such as a fast-forward of the herd.
    /// Up to a tenth of the planned time is allowed, once the count is near the score.
    pub fn allows_untimed_frame(&self) -> bool {
        self.phase == Phase::Soak
            && self.estimate.is_none()
            && self.untimed < self.plan.time.mul_f64(UNTIMED_SHARE)
    }

    /// Takes in the time of such a frame, so that the search still ends when it should.
    pub fn observe_untimed(&mut self, frame_time: Duration) {
        self.measuring = false;
        self.untimed = self.untimed.saturating_add(frame_time);
        if !self.is_stall(frame_time) {
            self.elapsed = self.elapsed.saturating_add(frame_time);
        }
    }

    /// Whether the frame just observed was timed for the result. Its round may yet be repeated.
    pub fn measuring(&self) -> bool {
        self.measuring
    }

    /// How far the search has come, from 0 to 1. It never goes back.
    pub fn progress(&self) -> f64 {
        match self.estimate {
            Some(_) => 1.0,
            None => self.elapsed.div_duration_f64(self.plan.time).min(0.99),
        }
    }

    /// Whether the planned rounds are over, and it is measuring more.
    pub fn is_extended(&self) -> bool {
        self.estimate.is_none() && self.rounds.still_planned() == 0
    }

    /// The result, once the search has ended. Until then, `None`.
    pub fn finish(&self) -> Option<Estimate> {
        self.estimate.clone()
    }

    fn sample(&self, time: Duration) -> Sample {
        Sample {
            count: f64::from(self.trial.count),
            time_s: time.as_secs_f64().max(MIN_TIME_S),
        }
    }

    fn to_count(&self, count: f64) -> u32 {
        (count.round() as u32).clamp(1, self.max_count)
    }

    fn is_stall(&self, frame_time: Duration) -> bool {
        frame_time >= MIN_STALL && frame_time.as_secs_f64() >= MIN_STALL_TARGETS * self.target_s
    }

    /// Uses the quicker of the last two frames, so that one stall does not end the search.
    fn next_frame_overruns(&self) -> bool {
        let count = f64::from(self.trial.count);
        let predicted = self
            .recent
            .iter()
            .flatten()
            .map(|frame| frame.time_s * (count / frame.count).max(1.0));
        let deadline = if self.is_extended() {
            self.plan.longest
        } else {
            self.plan.deadline
        };
        self.elapsed.as_secs_f64() + predicted.fold(f64::INFINITY, f64::min)
            > deadline.as_secs_f64()
    }

    fn probe_is_far_under_target(&self) -> bool {
        let far_under = |time: &Duration| time.as_secs_f64() < EARLY_EXIT_SHARE * self.target_s;
        self.phase == Phase::Bracket
            && self.trial.times.len() == EARLY_EXIT_FRAMES
            && self.trial.times.iter().all(far_under)
    }

    fn start_trial(&mut self, phase: Phase, count: u32, time: Duration) {
        self.trial.restart(count, time);
        self.phase = phase;
    }

    fn end_trial(&mut self, read_cpus: impl FnOnce() -> CpuReading) {
        let stats = FrameStats::of(&self.trial.times);
        if self.phase == Phase::Round {
            return self.end_round_trial(self.sample(stats.mean), read_cpus);
        }
        // The first round's reading must not cover the probes.
        read_cpus();
        let probe = self.sample(stats.p50);
        self.last_probe = Some((probe, stats));
        let error = probe.time_s / self.target_s - 1.0;
        match self.phase {
            Phase::WarmUp if error > 0.0 => self.start_trial(Phase::Recheck, 1, RECHECK_TIME),
            Phase::Recheck if error > 0.0 => self.conclude(),
            Phase::Soak if error.abs() <= MAX_SOAK_ERROR || !self.may_probe() => {
                self.start_round(self.solve(&self.rounds.guiding()).median());
            }
            _ => self.end_probe(probe),
        }
    }

    fn may_probe(&self) -> bool {
        self.probes < MAX_PROBES && self.elapsed <= self.plan.time.mul_f64(BRACKET_SHARE)
    }

    fn end_probe(&mut self, probe: Sample) {
        self.probes += 1;
        let bracket = self
            .bracket
            .get_or_insert(Bracket::new(probe, self.target_s));
        if self.phase == Phase::Soak {
            bracket.reopen();
        }
        bracket.add(probe);
        let (converged, guess) = (bracket.has_converged(), bracket.guess());
        let count = self.to_count(guess);
        if !converged && count != self.trial.count && self.may_probe() {
            self.start_trial(Phase::Bracket, count, PROBE_TIME);
        } else if self.phase == Phase::Soak {
            self.start_round(guess);
        } else {
            self.start_trial(Phase::Soak, count, self.plan.time.mul_f64(SOAK_SHARE));
        }
    }

    /// The planned rounds share the time that is left. Any further round takes their mean time.
    fn round_time(&self) -> Duration {
        match self.rounds.still_planned() {
            0 => self.mean_round_time(),
            left => self.plan.time.saturating_sub(self.elapsed) / left as u32,
        }
    }

    fn mean_round_time(&self) -> Duration {
        (self.elapsed - self.rounds_start) / self.rounds.measured().max(1) as u32
    }

    fn start_round(&mut self, centre: f64) {
        let is_first = self.rounds.measured() == 0;
        if is_first {
            self.rounds_start = self.elapsed;
        }
        let has_time_to_vary =
            self.round_time().as_secs_f64() / 3.0 >= MIN_TRIAL_FRAMES * self.target_s;
        let centre = if has_time_to_vary || is_first {
            self.to_count(centre)
        } else {
            self.round.centre
        };
        self.round = CurrentRound::at(centre, self.round_time());
        if has_time_to_vary {
            self.round
                .add_outer_counts(self.bracket_elasticity(), self.max_count);
        }
        // Alternating the order cancels the bias that drift would put in the slope.
        if self.rounds.measured() % 2 == 1 {
            self.round.reverse();
        }
        let (count, time) = self.round.next_trial().expect("a round has a count");
        self.start_trial(Phase::Round, count, time);
    }

    fn end_round_trial(&mut self, sample: Sample, read_cpus: impl FnOnce() -> CpuReading) {
        self.round.add_trial(sample, &self.trial.times);
        if let Some((count, time)) = self.round.next_trial() {
            return self.start_trial(Phase::Round, count, time);
        }
        self.rounds.push(self.round.finish(read_cpus()));
        if self.wants_another_round() {
            self.start_round(self.solve(&self.rounds.guiding()).median());
        } else {
            self.conclude();
        }
    }

    fn wants_another_round(&self) -> bool {
        let has_time = self.elapsed + self.round_time() <= self.plan.longest;
        let has_reason = !self.rounds.has_enough_undisturbed()
            || self.plan.narrows && self.evidence().needs_more_rounds(self.plan.max_width);
        self.rounds.still_planned() > 0 || has_time && has_reason
    }

    fn bracket_elasticity(&self) -> f64 {
        self.bracket.as_ref().map_or(1.0, Bracket::elasticity)
    }

    fn solve(&self, rounds: &[&Round]) -> Fit {
        let mut lines: Vec<_> = rounds.iter().map(|round| round.line).collect();
        if lines.is_empty() {
            lines.extend(self.last_probe.map(|(sample, _)| Line::fit(&[sample])));
        }
        Fit::solve(&lines, self.target_s, self.bracket_elasticity())
    }

    fn evidence(&self) -> Evidence {
        let kept = self.rounds.kept();
        let fit = self.solve(&kept);
        let mut cpus: Vec<_> = kept.iter().map(|round| round.cpus).collect();
        cpus.resize(fit.counts.len(), CpuReading::default());
        Evidence {
            fit,
            cpus,
            round_time: self.mean_round_time(),
            max_count: self.max_count,
        }
    }

    /// Whether the rounds began near the target, or got there early enough to decide the median.
    fn reached_target(&self) -> bool {
        let kept = self.rounds.kept();
        let on_target = |round: &&&Round| round.line.is_on_target(self.target_s, self.max_count);
        kept.first().is_some_and(|round| on_target(&round))
            || 2 * kept.iter().filter(on_target).count() > kept.len()
    }

    fn conclude(&mut self) {
        let (probe, probe_frames) = self.last_probe.expect("a frame has been observed");
        let kept = self.rounds.kept();
        let times = kept.iter().flat_map(|round| &round.centre_times);
        let times: Vec<_> = times.copied().collect();
        let frames = if times.is_empty() {
            probe_frames
        } else {
            FrameStats::of(&times)
        };
        let mut estimate = Estimate::new(self.evidence(), frames, self.plan.max_width);
        estimate.repeated_rounds = (self.rounds.measured() - kept.len()) as u32;
        if estimate.verdict != Verdict::Unreachable && !self.reached_target() {
            estimate =
                Estimate::incomplete(self.to_count(probe.count), probe_frames, estimate.cpus);
        }
        self.estimate = Some(estimate);
    }
}
