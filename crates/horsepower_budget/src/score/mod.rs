//! The score: the count whose mean frame time is the target.

mod bracket;
mod estimate;
mod fit;
mod hold;
mod plan;

use std::time::Duration;

use self::{
    bracket::{Bracket, Point},
    fit::{Fit, Round},
    hold::Hold,
    plan::Plan,
};
pub use self::{
    estimate::{Estimate, Verdict},
    plan::Effort,
};
use crate::{Budget, FrameStats, stats::is_small_drop};

/// The first hold lasts this long, so that threads, caches and pipelines are up.
const WARM_UP: Duration = Duration::from_millis(250);
/// One horse must miss the target for this long before the target is called unreachable.
const SECOND_CHANCE: Duration = Duration::from_millis(1500);
/// A probe lasts this long, unless it is already plain that there is room for many more horses.
const PROBE_TIME: Duration = Duration::from_millis(350);
/// That is so after this many frames, all under this share of the target.
const PLAIN_FRAMES: usize = 3;
const PLAIN_SHARE: f64 = 0.8;
/// A soak that misses the target by more than this shows that noise misled the bracket.
const WORST_SOAK_ERROR: f64 = 0.08;
/// Bracketing ends after this many probes, or this share of the planned time.
const MOST_PROBES: u32 = 32;
const BRACKET_SHARE: f64 = 0.3;
/// The share of the planned time spent at full load before the rounds, for clocks to settle.
const SOAK_SHARE: f64 = 0.07;
/// A round's outer counts aim this far from the target time…
const TIME_SPREAD: f64 = 0.08;
/// …but lie no farther than this from its middle count, where a straight line stops fitting.
const WIDEST_SPREAD: f64 = 0.25;
/// With fewer frames a hold, too many would be dropped, so rounds stay at one count.
const FEWEST_HOLD_FRAMES: f64 = 5.0;
/// Times are taken to be at least this, so that they have logarithms.
const LEAST_TIME_S: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    WarmUp,
    /// One horse was too slow, and is measured again.
    SecondChance,
    Bracket,
    Soak,
    /// Holding the `visit`th of a round's counts.
    Round {
        visit: usize,
    },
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
    hold: Hold,
    /// The last two frames' counts and times, from which the next frame's time is foreseen.
    recent: [Option<Point>; 2],
    measuring: bool,
    bracket: Option<Bracket>,
    probes: u32,
    /// The last hold before the rounds, which stands in for them if time runs out.
    rough: Option<(Point, FrameStats)>,
    /// The counts of the round in progress in the order held, and its middle count.
    visits: Vec<u32>,
    centre: u32,
    visit_time: Duration,
    points: Vec<Point>,
    rounds: Vec<Round>,
    centre_times: Vec<Duration>,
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
            hold: Hold::new(1, WARM_UP),
            recent: [None; 2],
            measuring: false,
            bracket: None,
            probes: 0,
            rough: None,
            visits: Vec::new(),
            centre: 1,
            visit_time: Duration::ZERO,
            points: Vec::new(),
            rounds: Vec::new(),
            centre_times: Vec::new(),
            estimate: None,
        }
    }

    /// The horses that the next frame must have.
    pub fn count(&self) -> u32 {
        self.hold.count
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
        if self.hold.lower_count(max_count)
            && let Some(bracket) = &mut self.bracket
        {
            bracket.reopen();
        }
        for count in &mut self.visits {
            *count = max_count.min(*count);
        }
        if self.estimate.is_none() && !is_small_drop(self.centre, max_count) {
            self.centre_times.clear();
        }
        self.centre = self.centre.min(max_count);
        if self.estimate.is_some() {
            self.conclude();
        }
    }

    /// Takes in the wall time of a frame of [`count`](Self::count) horses, spawning included.
    pub fn observe(&mut self, frame_time: Duration) {
        self.measuring = false;
        if self.estimate.is_some() {
            return;
        }
        self.elapsed = self.elapsed.saturating_add(frame_time);
        self.recent = [Some(self.point(frame_time)), self.recent[0]];
        if self.hold.observe(frame_time) {
            self.measuring = matches!(self.phase, Phase::Round { .. } | Phase::SecondChance);
            if self.hold.is_over() || self.probe_is_plain() {
                self.end_hold();
            }
        }
        if self.estimate.is_none() && self.next_frame_overruns() {
            if self.rough.is_none() {
                let stats = FrameStats::of(&[frame_time]);
                self.rough = Some((self.point(frame_time), stats));
            }
            self.conclude();
        }
    }

    /// Whether the frame just observed counts towards the result.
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

    /// The result, once the search has ended. Until then, `None`.
    pub fn finish(&self) -> Option<Estimate> {
        self.estimate.clone()
    }

    fn point(&self, time: Duration) -> Point {
        Point {
            count: f64::from(self.hold.count),
            time_s: time.as_secs_f64().max(LEAST_TIME_S),
        }
    }

    fn whole(&self, count: f64) -> u32 {
        (count.round() as u32).clamp(1, self.max_count)
    }

    /// Goes by the quicker of the last two frames, so that one stall does not end the search.
    fn next_frame_overruns(&self) -> bool {
        let count = f64::from(self.hold.count);
        let foreseen = self
            .recent
            .iter()
            .flatten()
            .map(|frame| frame.time_s * (count / frame.count).max(1.0));
        self.elapsed.as_secs_f64() + foreseen.fold(f64::INFINITY, f64::min)
            > self.plan.deadline.as_secs_f64()
    }

    fn probe_is_plain(&self) -> bool {
        let far_under = |time: &Duration| time.as_secs_f64() < PLAIN_SHARE * self.target_s;
        self.phase == Phase::Bracket
            && self.hold.times.len() == PLAIN_FRAMES
            && self.hold.times.iter().all(far_under)
    }

    fn start_hold(&mut self, phase: Phase, count: u32, time: Duration) {
        self.hold.restart(count, time);
        self.phase = phase;
    }

    fn end_hold(&mut self) {
        let stats = FrameStats::of(&self.hold.times);
        if let Phase::Round { visit } = self.phase {
            return self.end_visit(visit, self.point(stats.mean));
        }
        let probe = self.point(stats.p50);
        self.rough = Some((probe, stats));
        let error = probe.time_s / self.target_s - 1.0;
        match self.phase {
            Phase::WarmUp if error > 0.0 => self.start_hold(Phase::SecondChance, 1, SECOND_CHANCE),
            Phase::SecondChance if error > 0.0 => self.conclude(),
            Phase::Soak if error.abs() <= WORST_SOAK_ERROR || !self.may_probe() => {
                self.start_round(self.solve().median());
            }
            _ => self.end_probe(probe),
        }
    }

    fn may_probe(&self) -> bool {
        self.probes < MOST_PROBES && self.elapsed <= self.plan.time.mul_f64(BRACKET_SHARE)
    }

    fn end_probe(&mut self, probe: Point) {
        self.probes += 1;
        let bracket = self
            .bracket
            .get_or_insert(Bracket::new(probe, self.target_s));
        if self.phase == Phase::Soak {
            bracket.reopen();
        }
        bracket.add(probe);
        let (closed, guess) = (bracket.is_closed(), bracket.guess());
        let count = self.whole(guess);
        if !closed && count != self.hold.count && self.may_probe() {
            self.start_hold(Phase::Bracket, count, PROBE_TIME);
        } else if self.phase == Phase::Soak {
            self.start_round(guess);
        } else {
            self.start_hold(Phase::Soak, count, self.plan.time.mul_f64(SOAK_SHARE));
        }
    }

    /// The time left for each of the rounds to come.
    fn round_time(&self) -> Duration {
        self.plan.time.saturating_sub(self.elapsed) / (self.plan.rounds - self.rounds.len()) as u32
    }

    fn start_round(&mut self, centre: f64) {
        let roomy = self.round_time().as_secs_f64() / 3.0 >= FEWEST_HOLD_FRAMES * self.target_s;
        if roomy || self.rounds.is_empty() {
            self.centre = self.whole(centre);
        }
        self.visits = vec![self.centre];
        if roomy && self.centre < self.max_count {
            let ratio =
                1.0 + (TIME_SPREAD / self.rough_elasticity()).clamp(TIME_SPREAD, WIDEST_SPREAD);
            let middle = f64::from(self.centre);
            let low = self.whole((middle / ratio).min(middle - 1.0));
            let high = self.whole((middle * ratio).max(middle + 1.0));
            self.visits = vec![low, self.centre, high];
            // Alternating the order cancels the bias that drift would put in the slope.
            if self.rounds.len() % 2 == 1 {
                self.visits.reverse();
            }
        }
        self.points.clear();
        self.visit_time = self.round_time() / self.visits.len() as u32;
        self.start_hold(Phase::Round { visit: 0 }, self.visits[0], self.visit_time);
    }

    fn end_visit(&mut self, visit: usize, point: Point) {
        self.points.push(point);
        if self.hold.count == self.centre {
            self.centre_times.extend(&self.hold.times);
        }
        if let Some(&count) = self.visits.get(visit + 1) {
            return self.start_hold(Phase::Round { visit: visit + 1 }, count, self.visit_time);
        }
        self.rounds.push(Round::fit(&self.points));
        if self.rounds.len() < self.plan.rounds {
            self.start_round(self.solve().median());
        } else {
            self.conclude();
        }
    }

    fn rough_elasticity(&self) -> f64 {
        self.bracket.as_ref().map_or(1.0, Bracket::elasticity)
    }

    fn solve(&self) -> Fit {
        let stand_in = self.rough.map(|(point, _)| Round::fit(&[point]));
        let rounds = if self.rounds.is_empty() {
            stand_in.as_slice()
        } else {
            &self.rounds
        };
        Fit::solve(rounds, self.target_s, self.rough_elasticity())
    }

    fn conclude(&mut self) {
        let (count, frames) = match self.rough {
            Some((probe, stats)) if self.centre_times.is_empty() => {
                (self.whole(probe.count), stats)
            }
            _ => (self.centre, FrameStats::of(&self.centre_times)),
        };
        let estimate = Estimate::new(&self.solve(), frames, self.max_count);
        let on_target = |round: &&Round| round.is_on_target(self.target_s, self.max_count);
        let complete = estimate.verdict == Verdict::Unreachable
            || 2 * self.rounds.iter().filter(on_target).count() > self.rounds.len();
        self.estimate = Some(if complete {
            estimate
        } else {
            Estimate::incomplete(count, frames)
        });
    }
}
