//! The horse count at each thread count, and which of those counts can be compared.

use std::collections::BTreeMap;
use std::time::Duration;

use horsepower_budget::Limit;

use crate::{Readings, Tuning, format};

/// A thread count that lasts less than this was only passed on the way to another.
const MIN_STAY: Duration = Duration::from_secs(1);

/// The controller needs this long to settle after a change.
const SETTLING_TIME: Duration = Duration::from_secs(3);

/// A settled count has stayed within `STEADY_RATIO` for this long, with the CPU as the limit.
const STEADY_TIME: Duration = Duration::from_secs(2);
/// The controller holds a steady machine within ±2%.
const STEADY_RATIO: f64 = 1.05;

/// Why a count says nothing about threads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flaw {
    Unsettled,
    Fixed,
    OutOfReach,
    OtherQuality,
    LimitedBy(Limit),
}

impl Flaw {
    pub(super) fn reason(self) -> String {
        match self {
            Self::Unsettled => "the count had not settled".to_owned(),
            Self::Fixed => "the count was fixed".to_owned(),
            Self::OutOfReach => "the target was out of reach".to_owned(),
            Self::OtherQuality => "the quality has changed since".to_owned(),
            Self::LimitedBy(limit) => format!("{} was the limit", format::limit(limit)),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) count: u32,
    pub(super) flaw: Option<Flaw>,
}

/// The range of the count since it last left a narrow band.
#[derive(Clone, Copy)]
struct Plateau {
    since: Duration,
    low: u32,
    high: u32,
}

#[derive(Default)]
pub(super) struct Scaling {
    /// By thread count, with all other settings as they are now.
    pub(super) points: BTreeMap<usize, Point>,
    threads: usize,
    lowered: String,
    changed_at: Duration,
    plateau: Option<Plateau>,
}

impl Scaling {
    /// Waits for the count to settle again.
    pub(super) fn restart(&mut self, now: Duration) {
        (self.changed_at, self.plateau) = (now, None);
    }

    pub(super) fn observe(&mut self, now: Duration, readings: &Readings, tuning: &Tuning) {
        let threads = readings.threads.len().max(1);
        if std::mem::replace(&mut self.threads, threads) != threads {
            self.restart(now);
        }
        // What is lowered for the GPU changes the CPU's work too.
        if self.lowered != readings.lowered {
            self.lowered.clone_from(&readings.lowered);
            self.plateau = None;
            for point in self.points.values_mut() {
                point.flaw.get_or_insert(Flaw::OtherQuality);
            }
        }

        let count = readings.frame.count;
        let obstacle = obstacle(readings, tuning);
        self.plateau = obstacle.is_none().then(|| self.plateau_with(now, count));
        let is_steady = self.plateau.is_some_and(|it| now >= it.since + STEADY_TIME);
        let flaw = match obstacle {
            _ if now < self.changed_at + MIN_STAY => return,
            Some(Flaw::Fixed) => obstacle,
            _ if now < self.changed_at + SETTLING_TIME => Some(Flaw::Unsettled),
            None if !is_steady => Some(Flaw::Unsettled),
            _ => obstacle,
        };
        let point = Point { count, flaw };
        let earlier = self.points.entry(threads).or_insert(point);
        // These two say nothing against an earlier finding.
        let is_news = !matches!(flaw, Some(Flaw::Unsettled | Flaw::Fixed));
        if is_news || matches!(earlier.flaw, Some(Flaw::Unsettled | Flaw::Fixed)) {
            *earlier = point;
        }
    }

    fn plateau_with(&self, now: Duration, count: u32) -> Plateau {
        let widened = self.plateau.map(|plateau| Plateau {
            low: plateau.low.min(count),
            high: plateau.high.max(count),
            ..plateau
        });
        widened
            .filter(|it| it.low > 0 && f64::from(it.high) <= f64::from(it.low) * STEADY_RATIO)
            .unwrap_or(Plateau {
                since: now,
                low: count,
                high: count,
            })
    }

    /// The thread counts and horse counts that can be compared, fewest threads first.
    pub(super) fn comparable(&self) -> impl Iterator<Item = (usize, u32)> {
        let sound = self.points.iter().filter(|(_, point)| point.flaw.is_none());
        sound.map(|(&threads, point)| (threads, point.count))
    }

    /// What the comparable points show, or how to get some.
    pub(super) fn conclusion(&self) -> String {
        match self.comparable().next().zip(self.comparable().last()) {
            Some(((fewest, low), (most, high))) if fewest < most => {
                let gain = f64::from(high) / f64::from(low);
                let dashes = if gain > most as f64 / fewest as f64 * STEADY_RATIO {
                    "That is above the dashes, which grow in step with the threads. \
                     It can be, since more of a large herd is far away, where a horse costs less."
                } else {
                    "The dashes grow in step with the threads."
                };
                format!("{most} threads hold {gain:.2} times the horses of {fewest}. {dashes}")
            }
            _ => "Move the thread slider, and wait at each stop until its point is filled in. \
                  That takes a steady count, with the CPU as the limit."
                .to_owned(),
        }
    }

    /// A sentence for each reason that points are left out.
    pub(super) fn omissions(&self) -> impl Iterator<Item = String> {
        let mut by_flaw: Vec<(Flaw, Vec<String>)> = Vec::new();
        for (threads, point) in &self.points {
            let Some(flaw) = point.flaw else { continue };
            match by_flaw.iter_mut().find(|(known, _)| *known == flaw) {
                Some((_, list)) => list.push(threads.to_string()),
                None => by_flaw.push((flaw, vec![threads.to_string()])),
            }
        }
        by_flaw.into_iter().map(|(flaw, list)| {
            let noun = if list == ["1"] { "thread" } else { "threads" };
            format!("Left out at {} {noun}: {}.", list.join(", "), flaw.reason())
        })
    }
}

/// What, other than the CPU, sets the count in this frame.
fn obstacle(readings: &Readings, tuning: &Tuning) -> Option<Flaw> {
    if tuning.fixed_count.is_some() {
        Some(Flaw::Fixed)
    } else if readings.limit != Limit::Cpu {
        Some(Flaw::LimitedBy(readings.limit))
    } else if readings.reached_cap().is_some() {
        Some(Flaw::LimitedBy(Limit::Cap))
    } else {
        readings.shortfall.map(|_| Flaw::OutOfReach)
    }
}
