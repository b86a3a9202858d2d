//! The dog. Sent to a horse, it runs behind it and drives it towards the pen. Sent to a wolf, it
//! chases that off.

use glam::Vec2;
use horsepower_herd::Motion;

use crate::math::negative_part;
use crate::{
    herder::Herder,
    level::Level,
    runner::Runner,
    surroundings::{LooseHorse, nearest},
    tick::TICKS_PER_S,
    wolf::Wolf,
};

const RUNNING_MPS: f32 = 13.0;
/// Its place at heel, ahead of the rider and to the side.
const HEEL_M: Vec2 = Vec2::new(-0.5, 2.2);
/// It takes a new order once it is back within this distance of the rider.
const READY_WITHIN_M: f32 = 7.0;
/// It drives for this long, so that it helps with a round and cannot win it unattended.
const DRIVE_TICKS: u32 = 12 * TICKS_PER_S;
/// It drives the horses within the first distance of its target, from the second behind them.
const GROUP_M: f32 = 9.0;
const DRIVE_DISTANCE_M: f32 = 5.0;
/// It starts to drive when it is this near that place.
const IN_PLACE_M: f32 = 3.0;
const FLIGHT_ZONE_M: f32 = 10.0;
/// Horses fear it less than a wolf, so it does not scatter them.
const STRENGTH: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    AtHeel,
    Returning,
    /// Running behind the horse with this index. Horses ignore it until it is there.
    Flanking(usize),
    Driving {
        horse: usize,
        ticks_left: u32,
    },
    /// After the wolf with this index.
    Chasing(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dog {
    pub(crate) runner: Runner,
    task: Task,
}

impl Dog {
    pub(crate) fn new(rider: &Motion) -> Self {
        Self {
            runner: Runner::new(heel(rider), rider.heading),
            task: Task::AtHeel,
        }
    }

    pub(crate) fn is_at_heel(&self) -> bool {
        self.task == Task::AtHeel
    }

    /// Sends it to the loose horse or hunting wolf nearest to `target`, if it is at heel.
    pub(crate) fn send(&mut self, target: Vec2, loose: &[LooseHorse], wolves: &[Wolf]) {
        let horse =
            nearest(loose, target).map(|horse| (Task::Flanking(horse.index), horse.position));
        let hunting = wolves
            .iter()
            .enumerate()
            .filter(|(_, wolf)| wolf.is_hunting);
        let nearest = hunting
            .map(|(index, wolf)| (Task::Chasing(index), wolf.runner.motion.position))
            .chain(horse)
            .min_by_key(|(_, at)| at.distance(target).to_bits());
        if let Some((task, _)) = nearest.filter(|_| self.is_at_heel()) {
            self.task = task;
        }
    }

    pub(crate) fn tick(
        &mut self,
        rider: &Motion,
        loose: &[LooseHorse],
        wolves: &[Wolf],
        level: &Level,
    ) {
        let at = self.runner.motion.position;
        let goal = match self.task {
            Task::AtHeel | Task::Returning => None,
            Task::Flanking(horse) | Task::Driving { horse, .. } => drive_point(horse, loose, level),
            Task::Chasing(wolf) => {
                (wolves[wolf].is_hunting).then_some(wolves[wolf].runner.motion.position)
            }
        };
        self.task = match (self.task, goal) {
            (Task::AtHeel, _) => Task::AtHeel,
            (Task::Returning, _) if at.distance(rider.position) < READY_WITHIN_M => Task::AtHeel,
            (Task::Driving { ticks_left: 0, .. }, _) | (_, None) => Task::Returning,
            (Task::Flanking(horse), Some(goal)) if at.distance(goal) < IN_PLACE_M => {
                Task::Driving {
                    horse,
                    ticks_left: DRIVE_TICKS,
                }
            }
            (Task::Driving { horse, ticks_left }, _) => Task::Driving {
                horse,
                ticks_left: ticks_left - 1,
            },
            (task, _) => task,
        };
        self.runner
            .run_to(goal.unwrap_or(heel(rider)), RUNNING_MPS, level);
    }

    pub(crate) fn herder(&self) -> Herder {
        let is_driving = matches!(self.task, Task::Driving { .. });
        let strength = if is_driving { STRENGTH } else { 0.0 };
        Herder::new(&self.runner.motion, FLIGHT_ZONE_M, strength)
    }
}

fn heel(rider: &Motion) -> Vec2 {
    rider.position + rider.heading.rotate(HEEL_M)
}

/// The place behind the group around a horse; `None` once that horse is penned.
fn drive_point(horse: usize, loose: &[LooseHorse], level: &Level) -> Option<Vec2> {
    let target = loose.iter().find(|loose| loose.index == horse)?.position;
    let group = || {
        let positions = loose.iter().map(|horse| horse.position);
        positions.filter(|at| at.distance(target) < GROUP_M)
    };
    let middle = group().sum::<Vec2>() / group().count() as f32;
    let way = (level.next_waypoint(middle) - middle).normalize_or_zero();
    let depth_m = group().map(|at| way.dot(middle - at)).fold(0.0, f32::max);
    let mut point = middle - way * (depth_m + DRIVE_DISTANCE_M);
    for obstacle in level.obstacles {
        let edge = obstacle.clearance(point);
        point -= edge.away * negative_part(edge.distance_m);
    }
    Some(point)
}
