//! The layout of a level, and the obstacle queries on it.

use std::time::Duration;

use glam::Vec2;
use horsepower_herd::{Clearance, Land};

use crate::{
    medal::Medal,
    river::River,
    shapes::{Obstacle, Rect, Segment},
};

/// What a level adds to the plain rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Features {
    pub(crate) river: Option<River>,
    pub(crate) has_timed_gate: bool,
    /// The first horse of the first band is a stallion.
    pub(crate) has_stallion: bool,
    pub(crate) has_dog: bool,
    /// Where each wolf waits, outside the fence.
    pub(crate) wolf_dens: &'static [Vec2],
    /// How long the light takes to fail.
    pub(crate) dusk: Option<Duration>,
}

impl Features {
    pub(crate) const NONE: Self = Self {
        river: None,
        has_timed_gate: false,
        has_stallion: false,
        has_dog: false,
        wolf_dens: &[],
        dusk: None,
    };
}

/// A fenced field with a pen, and the horses to be driven into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Its title, which no other level has.
    pub name: &'static str,
    /// Half the size of the rectangle about the origin that holds all of it.
    pub half_size_m: Vec2,
    /// The ground inside the pen.
    pub pen: Rect,
    /// The opening in the pen's fence.
    pub gate: Segment,
    /// Ponds, rocks and trees.
    pub obstacles: &'static [Obstacle],
    /// When the game is lost.
    pub time_limit: Duration,
    /// Each fence, as a polyline. The first goes round the field and the pen.
    pub(crate) fence_lines: &'static [&'static [Vec2]],
    /// Where each band grazes, and its size.
    pub(crate) bands: &'static [(Vec2, usize)],
    pub(crate) rider_start: Vec2,
    /// From 0, for a band that moves as one, to 1, for horses that scatter.
    pub(crate) wildness: f32,
    pub(crate) briefing: &'static str,
    /// The seconds within which a win earns gold, and silver.
    pub(crate) medal_seconds: (u64, u64),
    pub(crate) features: Features,
}

impl Level {
    /// A sentence or two that tell the player what is new in it.
    pub fn briefing(&self) -> &'static str {
        self.briefing
    }

    /// The slowest win that earns a medal.
    pub fn medal_time(&self, medal: Medal) -> Duration {
        match medal {
            Medal::Gold => Duration::from_secs(self.medal_seconds.0),
            Medal::Silver => Duration::from_secs(self.medal_seconds.1),
            Medal::Bronze => self.time_limit,
        }
    }

    /// The medal for a win in this time.
    pub fn medal_for(&self, time: Duration) -> Medal {
        let mut medals = Medal::BEST_FIRST.into_iter();
        let earned = medals.find(|&medal| time <= self.medal_time(medal));
        earned.unwrap_or(Medal::Bronze)
    }

    /// The river that crosses it, if one does.
    pub fn river(&self) -> Option<River> {
        self.features.river
    }

    /// Whether its gate shuts during a round. See [`Game::gate`](crate::Game::gate).
    pub fn has_timed_gate(&self) -> bool {
        self.features.has_timed_gate
    }

    /// Half the size of the rectangle that an ambient herd must keep out of. The small levels share
    /// one, so that such a herd can stay as it is between them.
    pub fn reserved_half_size_m(&self) -> Vec2 {
        const SMALLEST_M: Vec2 = Vec2::new(45.0, 32.0);
        const MARGIN_M: Vec2 = Vec2::new(3.0, 5.0);
        self.half_size_m.max(SMALLEST_M) + MARGIN_M
    }

    /// Every piece of fence, the pen's included.
    pub fn fences(&self) -> impl Iterator<Item = Segment> + use<> {
        let pieces = self
            .fence_lines
            .iter()
            .flat_map(|line| line.array_windows());
        pieces.map(|&[start, end]| Segment { start, end })
    }

    /// How many marked horses there are.
    pub fn horse_count(&self) -> usize {
        self.bands.iter().map(|&(_, size)| size).sum()
    }

    /// The unit vector that leads through the gate into the pen.
    pub fn into_pen(&self) -> Vec2 {
        let across = (self.gate.end - self.gate.start).perp().normalize();
        across * across.dot(self.pen.centre() - self.gate.start).signum()
    }

    /// Whether a point is in the ford's water.
    pub(crate) fn is_in_ford(&self, at: Vec2) -> bool {
        self.river()
            .is_some_and(|river| river.ford_clearance(at).distance_m < 0.0)
    }

    /// Where a horse must go next: across the ford if that is in its way, or else to the gate.
    pub(crate) fn next_waypoint(&self, at: Vec2) -> Vec2 {
        let gate = self.gate.middle();
        let far_bank = self.river().and_then(|river| river.far_bank(at, gate));
        far_bank.unwrap_or(gate + self.into_pen())
    }

    /// The clearance from the fences alone.
    pub(crate) fn fence_clearance(&self, at: Vec2) -> Clearance {
        let clearances = self.fences().map(|fence| fence.clearance(at));
        clearances.fold(Clearance::OPEN, Clearance::nearer)
    }
}

impl Land for Level {
    fn clearance(&self, at: Vec2) -> Clearance {
        let obstacles = self.obstacles.iter().map(|obstacle| obstacle.clearance(at));
        obstacles
            .chain(self.river().map(|river| river.clearance(at)))
            .fold(self.fence_clearance(at), Clearance::nearer)
    }
}

/// A level with its gate as one more fence, for the rider and for penned horses.
pub(crate) struct WithGateShut<'a>(pub(crate) &'a Level);

impl Land for WithGateShut<'_> {
    fn clearance(&self, at: Vec2) -> Clearance {
        self.0.clearance(at).nearer(self.0.gate.clearance(at))
    }
}
