//! The score: the count whose mean frame time is the target.

mod bracket;
mod fit;

use std::time::Duration;

use self::{
    bracket::{Bracket, Point},
    fit::{Fit, Round},
};
use crate::{Budget, FrameStats};

/// The frame that changes the count is not typical, and the next waits for its rendering.
const DROPPED_FRAMES: usize = 2;
/// A hold ends after this many frames, however short they are.
const MOST_FRAMES: usize = 5_000;
/// The first hold lasts this long, so that threads, caches and pipelines are up.
const WARM_UP: Duration = Duration::from_millis(250);
/// One horse must miss the target for this long before the target is called unreachable.
const SECOND_CHANCE: Duration = Duration::from_millis(1500);
/// A probe is the median of this many frames, or of fewer if they already last `LONGEST_PROBE`.
const PROBE_FRAMES: usize = 3;
const LONGEST_PROBE: Duration = Duration::from_millis(400);
/// Bracketing ends after this many probes, or this share of the planned time.
const MOST_PROBES: u32 = 24;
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

/// How long a search takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Six rounds in about 10 s of frames, and at most 12 s.
    Quick,
    /// Twelve rounds in about 30 s of frames, and at most 40 s.
    Full,
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    rounds: usize,
    time: Duration,
    /// No frame starts that is expected to end after this.
    deadline: Duration,
}

impl Effort {
    fn plan(self) -> Plan {
        let (rounds, time_s, deadline_s) = match self {
            Self::Quick => (6, 10.0, 11.75),
            Self::Full => (12, 30.0, 39.0),
        };
        Plan {
            rounds,
            time: Duration::from_secs_f64(time_s),
            deadline: Duration::from_secs_f64(deadline_s),
        }
    }
}

/// How far an [`Estimate`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The rounds agree.
    Ok,
    /// The rounds disagree, drift or are too few, or frame time does not answer the count.
    Unstable,
    /// The largest count allowed is faster than the target, so the true score is higher.
    Capped,
    /// Even one horse is slower than the target. There is no score.
    Unreachable,
}

/// What a [`ScoreSearch`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The score: the median of `rounds`. Zero if the target is unreachable.
    pub count: u32,
    /// A 95% interval for that median. With under six rounds it is their range, and less sure.
    pub interval: [u32; 2],
    /// The count at which each round met the target, in the order measured.
    pub rounds: Vec<u32>,
    /// The last round's count less the first's, as a share of the score.
    pub drift: f64,
    /// The frames at the middle count of each round, as measured.
    pub frames: FrameStats,
    /// How far all this can be trusted.
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    WarmUp,
    /// One horse was too slow, and is measured again.
    SecondChance,
    Bracket {
        probes: u32,
    },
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

/// A run of frames at one count.
#[derive(Debug)]
struct Hold {
    count: u32,
    frames_to_drop: usize,
    /// The hold ends after this long, dropped frames included, once it has measured a frame.
    time_left: Duration,
    most_frames: usize,
    times: Vec<Duration>,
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
            hold: Hold {
                count: 1,
                frames_to_drop: DROPPED_FRAMES,
                time_left: WARM_UP,
                most_frames: MOST_FRAMES,
                times: Vec::with_capacity(MOST_FRAMES),
            },
            recent: [None; 2],
            measuring: false,
            bracket: None,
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

    /// Takes in the wall time of a frame of [`count`](Self::count) horses, spawning included.
    pub fn observe(&mut self, frame_time: Duration) {
        self.measuring = false;
        if self.estimate.is_some() {
            return;
        }
        self.elapsed = self.elapsed.saturating_add(frame_time);
        self.recent = [Some(self.point(frame_time)), self.recent[0]];
        let hold = &mut self.hold;
        hold.time_left = hold.time_left.saturating_sub(frame_time);
        if hold.frames_to_drop > 0 {
            hold.frames_to_drop -= 1;
        } else {
            hold.times.push(frame_time);
            self.measuring = matches!(self.phase, Phase::Round { .. } | Phase::SecondChance);
            // Ending when under half a frame is left keeps holds to their time on average.
            if hold.time_left <= frame_time / 2 || hold.times.len() >= hold.most_frames {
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

    fn start_hold(&mut self, phase: Phase, count: u32, time: Duration) {
        let hold = &mut self.hold;
        hold.frames_to_drop = if count == hold.count {
            0
        } else {
            DROPPED_FRAMES
        };
        hold.most_frames = if matches!(phase, Phase::Bracket { .. }) {
            PROBE_FRAMES
        } else {
            MOST_FRAMES
        };
        (hold.count, hold.time_left) = (count, time);
        hold.times.clear();
        self.phase = phase;
    }

    fn end_hold(&mut self) {
        let stats = FrameStats::of(&self.hold.times);
        if let Phase::Round { visit } = self.phase {
            return self.end_visit(visit, self.point(stats.mean));
        }
        let probe = self.point(stats.p50);
        self.rough = Some((probe, stats));
        let too_slow = probe.time_s > self.target_s;
        match self.phase {
            Phase::WarmUp if too_slow => self.start_hold(Phase::SecondChance, 1, SECOND_CHANCE),
            Phase::SecondChance if too_slow => self.conclude(),
            Phase::Bracket { probes } => self.end_probe(probe, probes),
            Phase::Soak => self.start_round(self.solve().median()),
            _ => self.end_probe(probe, 0),
        }
    }

    fn end_probe(&mut self, probe: Point, probes: u32) {
        let bracket = self
            .bracket
            .get_or_insert(Bracket::new(probe, self.target_s));
        bracket.add(probe);
        let (closed, guess) = (bracket.is_closed(), bracket.guess());
        let count = self.whole(guess);
        let out_of_time =
            probes >= MOST_PROBES || self.elapsed > self.plan.time.mul_f64(BRACKET_SHARE);
        if closed || count == self.hold.count || out_of_time {
            self.start_hold(Phase::Soak, count, self.plan.time.mul_f64(SOAK_SHARE));
        } else {
            self.start_hold(Phase::Bracket { probes: probes + 1 }, count, LONGEST_PROBE);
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
        let fit = self.solve();
        let verdict = fit.verdict(self.max_count);
        let whole = |count: f64| {
            if verdict == Verdict::Unreachable {
                0
            } else {
                self.whole(count)
            }
        };
        let [low, high] = fit.interval();
        self.estimate = Some(Estimate {
            count: whole(fit.median()),
            interval: [whole(low.floor()), whole(high.ceil())],
            rounds: fit.counts.iter().copied().map(whole).collect(),
            drift: fit.drift(),
            frames: match self.rough {
                Some((_, stats)) if self.centre_times.is_empty() => stats,
                _ => FrameStats::of(&self.centre_times),
            },
            verdict,
        });
    }
}
