//! The behaviour of a calm animal: grazing, idling, wandering, and leading or following its band.

use std::{f32::consts::TAU, ops::Range};

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion,
    agent::Activity,
    band::{Band, DEPTH},
    band_home::BandHome,
    environment::Environment,
    fear,
    math::{at_least, at_most},
    neighbour::FollowTargets,
    perception::Perception,
    river::Lane,
};

pub(crate) const GRAZE_S: Range<f32> = 4.0..12.0;
const IDLE_S: Range<f32> = 2.0..5.0;
pub(crate) const WANDER_S: Range<f32> = 3.0..4.5;
/// A wanderer's share of walking speed.
pub(crate) const WANDER_SPEED_SHARE: f32 = 0.7;
/// A travelling leader aims for where the timetable puts it `LOOK_AHEAD_S` later, and plans again
/// every `REPLAN_S`.
pub(crate) const LOOK_AHEAD_S: f32 = 1.3;
pub(crate) const REPLAN_S: f32 = 0.5;
/// A band starts walking this long before a run, so that every member faces the right way.
pub(crate) const RUN_LEAD_IN_S: f32 = 2.0;
/// The least time that a circling band takes for a lap.
const CIRCLE_S: f32 = 16.0;
/// How quickly a follower closes on its place.
const CATCH_UP_PER_S: f32 = 0.8;
/// A band on the move is this much narrower than one that grazes.
pub(crate) const MOVING_FORMATION_SCALE: Vec2 = Vec2::new(1.0, 0.75);
/// Distances from its place, in body lengths. Beyond the first, an animal walks back when its
/// activity ends. Beyond the second, it hurries back at once.
const STRAYED: f32 = 0.9;
const LOST: f32 = 3.0;

/// One animal's decision in one step.
pub(crate) struct Routine<'a> {
    pub(crate) agent: &'a mut Agent,
    pub(crate) motion: &'a Motion,
    pub(crate) breed: &'a Breed,
    pub(crate) environment: &'a Environment<'a>,
}

impl Routine<'_> {
    /// The velocity that the animal wants. `targets` is `None` for a leader.
    #[inline]
    pub(crate) fn decide(
        &mut self,
        perception: &Perception,
        targets: Option<FollowTargets>,
        dt_s: f32,
    ) -> Vec2 {
        self.agent.timer_s -= dt_s;
        if self.agent.activity == Activity::Flee {
            self.begin(Activity::Idle, 1.0..3.0);
        }
        if let Some(targets) = targets {
            let place =
                targets.guide.position + targets.leader.band_axis().rotate(self.agent.place);
            let following = self.agent.activity == Activity::Follow;
            let slack_m = self.breed.length_m()
                * if following | self.agent.is_foal {
                    0.6 * LOST
                } else {
                    LOST
                };
            if targets.leader.is_travelling()
                | (place.distance_squared(self.motion.position) > slack_m * slack_m)
            {
                return self.follow(targets, perception);
            }
            if following | (self.agent.timer_s < 0.0) {
                self.choose_resting_activity(place);
            }
        } else if self.agent.timer_s < 0.0 {
            self.lead();
        }
        match self.agent.activity {
            Activity::Travel => self.agent.goal,
            Activity::Wander => self.wander(perception),
            _ => Vec2::ZERO,
        }
    }

    fn begin(&mut self, activity: Activity, lasting_s: Range<f32>) {
        self.agent.activity = activity;
        self.agent.timer_s = self.agent.rng.range(lasting_s);
    }

    #[inline]
    fn wander(&mut self, perception: &Perception) -> Vec2 {
        let (course, distance_m) = (self.agent.goal - self.motion.position).normalize_and_length();
        let length_m = self.breed.length_m();
        // It stops short if going on would mean turning back or going round another animal.
        let is_awkward =
            (course.dot(self.motion.heading) < 0.5) | (perception.safe_speed_mps < 0.0);
        if distance_m < length_m * if is_awkward { 0.45 } else { 0.2 } {
            self.begin(Activity::Graze, GRAZE_S);
            return Vec2::ZERO;
        }
        course * (WANDER_SPEED_SHARE * self.breed.speed_mps(Gait::Walk))
    }

    /// Picks grazing, idling or wandering near `place`.
    #[cold]
    fn choose_resting_activity(&mut self, place: Vec2) {
        let length_m = self.breed.length_m();
        let Agent {
            rng,
            activity,
            fear,
            ..
        } = &mut *self.agent;
        let destination = place + rng.in_disc() * (0.55 * length_m);
        let step = destination - self.motion.position;
        // It prefers grass that it need not turn round for.
        let wander_chance = if step.dot(self.motion.heading) > 0.3 * length_m {
            0.8
        } else {
            0.15
        };
        let strayed = place.distance(self.motion.position) > STRAYED * length_m;
        if *activity != Activity::Wander
            && (strayed || (*fear < fear::ALERT_ABOVE && rng.chance(wander_chance)))
        {
            self.agent.goal = destination;
            self.begin(Activity::Wander, WANDER_S);
        } else if rng.chance(0.35) {
            self.begin(Activity::Idle, IDLE_S);
        } else {
            self.begin(Activity::Graze, GRAZE_S);
        }
    }

    /// Matches the guide's speed, and closes on its own place in the band.
    #[inline]
    fn follow(
        &mut self,
        FollowTargets { guide, leader }: FollowTargets,
        perception: &Perception,
    ) -> Vec2 {
        if self.agent.activity != Activity::Follow || self.agent.timer_s < 0.0 {
            // A random offset that changes now and then keeps the band from looking rigid.
            self.begin(Activity::Follow, 1.5..4.0);
            self.agent.goal =
                self.agent.rng.in_disc() * Vec2::new(0.4, 0.15) * self.breed.length_m();
        }
        let (axis, guide_mps) = (leader.band_axis(), guide.speed_mps());
        let (jitter_scale, catch_up_scale) = if self.agent.is_foal {
            (0.4, 2.0)
        } else {
            (1.0, 1.0)
        };
        let place = guide.position
            + axis
                .rotate(self.agent.place * MOVING_FORMATION_SCALE + self.agent.goal * jitter_scale);
        let to_place = place - self.motion.position;
        let mut wanted_mps = (to_place * (CATCH_UP_PER_S * catch_up_scale))
            .clamp_length_max(self.breed.speed_mps(Gait::Trot) + 0.3 * guide_mps);
        if leader.is_travelling() {
            let way = if self.agent.is_foal {
                guide.heading()
            } else {
                axis
            };
            let mut along_mps = guide_mps;
            let lost_m = LOST * self.breed.length_m();
            if to_place.length_squared() < lost_m * lost_m {
                // Every member keeps moving, but one that is ahead of its place slows for the rest.
                let least_mps = 0.4 * at_least(guide_mps, self.breed.speed_mps(Gait::Walk));
                along_mps = at_least(along_mps, least_mps - wanted_mps.dot(way));
            }
            wanted_mps += way * along_mps;
        }
        let alignment_mps = self.motion.heading.rotate(perception.alignment_mps);
        let course =
            (wanted_mps + 0.2 * alignment_mps.clamp_length_max(guide_mps)).normalize_or_zero();
        course
            * at_most(
                wanted_mps.length(),
                1.2 * self.breed.speed_mps(Gait::Gallop),
            )
    }

    /// A leader's decision: to run when its turn has come, to bring its band home, or to rest.
    #[cold]
    fn lead(&mut self) {
        let (environment, breed, position) = (self.environment, self.breed, self.motion.position);
        let home = BandHome::new(
            environment,
            Band::of(environment.seed, self.agent.id).index,
            breed,
        );
        if let BandHome::River(lane) = &home {
            return self.run_with_river(lane);
        }
        let scheduled = home.target(environment, breed, LOOK_AHEAD_S);
        // A follower whose leader is gone keeps its own place in the band.
        let is_leader = self.agent.rank == 0;
        let own_place = if is_leader {
            scheduled.front
        } else {
            scheduled.front + scheduled.axis.rotate(self.agent.place)
        };
        if environment.is_circling {
            return self.circle(own_place);
        }
        let target = environment.clear_of_obstacles(own_place, breed.length_m());
        let travelling = self.agent.activity == Activity::Travel;
        let slack_m = breed.length_m() * if travelling { STRAYED } else { 0.7 * LOST };
        let is_home = target.distance(position) < slack_m;
        // A leader that is still alert waits before it returns.
        if (is_home && scheduled.rest_s > RUN_LEAD_IN_S) || self.agent.fear > fear::ALERT_ABOVE {
            if is_home && is_leader {
                self.agent.place = scheduled.axis;
            }
            self.choose_resting_activity(if is_home { target } else { position });
            self.agent.timer_s = at_most(
                self.agent.timer_s,
                at_least(scheduled.rest_s - RUN_LEAD_IN_S, 0.2 * REPLAN_S),
            );
            return;
        }
        let (waypoint, fastest) = match home {
            BandHome::Trail { trail, .. } => {
                // One that has fallen behind keeps to the trail, as a short cut would cross the
                // others.
                let own_turns = trail.turns_at(position);
                let lag_turns = (trail.turns_at(target) - own_turns + 0.1).rem_euclid(1.0) - 0.1;
                let sight_turns = at_most((4.0 * breed.length_m()) / trail.length_m, 0.12);
                let is_on_trail =
                    trail.point(own_turns).distance(position) < DEPTH * breed.length_m();
                match (is_on_trail, lag_turns > sight_turns) {
                    (true, true) => (
                        environment.clear_of_obstacles(
                            trail.point(own_turns + sight_turns),
                            breed.length_m(),
                        ),
                        trail.spec.gaits[1],
                    ),
                    (true, false) => (target, trail.spec.gaits[1]),
                    (false, _) => (target, Gait::Trot),
                }
            }
            _ if environment.destination.is_some() => (target, Gait::Canter),
            _ => (target, Gait::Trot),
        };
        let speed_mps = at_most(
            target.distance(position) / LOOK_AHEAD_S,
            1.05 * breed.speed_mps(fastest),
        );
        self.agent.goal = if is_home && scheduled.rest_s > 0.0 {
            scheduled.axis * (0.4 * breed.speed_mps(Gait::Walk))
        } else {
            (waypoint - position).normalize_or_zero() * speed_mps
        };
        self.agent.activity = Activity::Travel;
        self.agent.timer_s = REPLAN_S;
    }

    fn run_with_river(&mut self, lane: &Lane) {
        let position = self.motion.position;
        let (waypoint, speed_mps) = lane.waypoint(position, self.environment.clock_s);
        let waypoint = (self.environment).clear_of_obstacles(waypoint, self.breed.length_m());
        self.agent.goal = (waypoint - position).normalize_or(self.motion.heading) * speed_mps;
        self.agent.activity = Activity::Travel;
        self.agent.timer_s = REPLAN_S;
    }

    /// Leads the band round a point, or towards it from afar.
    fn circle(&mut self, centre: Vec2) {
        let speed_mps = self.breed.speed_mps(Gait::Canter);
        let radius_m = at_least(
            CIRCLE_S * speed_mps / TAU,
            2.0 * DEPTH * self.breed.length_m(),
        );
        let (inward, distance_m) = (centre - self.motion.position).normalize_and_length();
        let onward = inward.perp() * inward.perp().dot(self.motion.heading).signum();
        let course = onward + inward * (2.0 * distance_m / radius_m - 1.7);
        self.agent.goal = course.normalize_or(self.motion.heading) * speed_mps;
        self.agent.activity = Activity::Travel;
        self.agent.timer_s = 0.2 * REPLAN_S;
    }
}
