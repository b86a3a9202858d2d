//! What a calm animal does: graze, idle and wander, and lead its band or follow when that moves on.

use std::ops::Range;

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion,
    agent::Activity,
    band::{Band, DEPTH},
    fear,
    home::Home,
    math::{at_least, at_most},
    senses::Senses,
    setting::Setting,
    sighting::Kin,
};

pub(crate) const GRAZE_S: Range<f32> = 4.0..12.0;
const IDLE_S: Range<f32> = 2.0..5.0;
pub(crate) const WANDER_S: Range<f32> = 3.0..4.5;
/// A wanderer's share of walking speed.
pub(crate) const AMBLE: f32 = 0.7;
/// A travelling leader makes for where it is due this much later, and looks again after the second.
pub(crate) const LOOK_AHEAD_S: f32 = 1.3;
pub(crate) const REPLAN_S: f32 = 0.5;
/// It gets its band walking this long before a run, so that nobody is left facing the wrong way.
pub(crate) const MUSTER_S: f32 = 2.0;
/// How quickly a follower closes on its place.
const CATCH_UP_PER_S: f32 = 0.8;
/// A band on the move is this much narrower than one that grazes.
pub(crate) const CLOSED_RANKS: Vec2 = Vec2::new(1.0, 0.75);
/// Distances from its place, in body lengths: beyond the first an animal ambles back when it next lifts
/// its head, and beyond the second it hurries back at once.
const STRAYED: f32 = 0.9;
const LOST: f32 = 3.0;

/// One animal's decision in one step.
pub(crate) struct Routine<'a> {
    pub(crate) animal: &'a mut Agent,
    pub(crate) motion: &'a Motion,
    pub(crate) breed: &'a Breed,
    pub(crate) setting: &'a Setting<'a>,
}

impl Routine<'_> {
    /// The velocity that the animal wants. A leader has no `kin` to follow.
    #[inline]
    pub(crate) fn decide(&mut self, senses: &Senses, kin: Option<Kin>, dt_s: f32) -> Vec2 {
        self.animal.patience_s -= dt_s;
        if self.animal.activity == Activity::Flee {
            self.begin(Activity::Idle, 1.0..3.0);
        }
        if let Some(kin) = kin {
            let place = kin.guide.position + kin.leader.band_axis().rotate(self.animal.place);
            let following = self.animal.activity == Activity::Follow;
            let slack_m = self.breed.length_m()
                * if following | self.animal.is_foal {
                    0.6 * LOST
                } else {
                    LOST
                };
            if kin.leader.is_under_way()
                | (place.distance_squared(self.motion.position) > slack_m * slack_m)
            {
                return self.follow(kin, senses);
            }
            if following | (self.animal.patience_s < 0.0) {
                self.choose_pastime(place);
            }
        } else if self.animal.patience_s < 0.0 {
            self.lead();
        }
        match self.animal.activity {
            Activity::Travel => self.animal.goal,
            Activity::Wander => self.wander(senses),
            _ => Vec2::ZERO,
        }
    }

    fn begin(&mut self, activity: Activity, lasting_s: Range<f32>) {
        self.animal.activity = activity;
        self.animal.patience_s = self.animal.dice.within(lasting_s);
    }

    #[inline]
    fn wander(&mut self, senses: &Senses) -> Vec2 {
        let (course, distance_m) = (self.animal.goal - self.motion.position).normalize_and_length();
        let length_m = self.breed.length_m();
        // Near enough is good enough, if the rest would mean turning back or going round someone.
        let is_awkward = (course.dot(self.motion.heading) < 0.5) | (senses.safe_speed_mps < 0.0);
        if distance_m < length_m * if is_awkward { 0.45 } else { 0.2 } {
            self.begin(Activity::Graze, GRAZE_S);
            return Vec2::ZERO;
        }
        course * (AMBLE * self.breed.speed_mps(Gait::Walk))
    }

    /// Picks what to do next in the neighbourhood of `place`.
    #[cold]
    fn choose_pastime(&mut self, place: Vec2) {
        let length_m = self.breed.length_m();
        let Agent {
            dice,
            activity,
            fear,
            ..
        } = &mut *self.animal;
        let fresh_grass = place + dice.in_disc() * (0.55 * length_m);
        let step = fresh_grass - self.motion.position;
        // It prefers grass that it need not turn round for.
        let appeal = if step.dot(self.motion.heading) > 0.3 * length_m {
            0.8
        } else {
            0.15
        };
        let strayed = place.distance(self.motion.position) > STRAYED * length_m;
        if *activity != Activity::Wander
            && (strayed || (*fear < fear::ALERT && dice.chance(appeal)))
        {
            self.animal.goal = fresh_grass;
            self.begin(Activity::Wander, WANDER_S);
        } else if dice.chance(0.35) {
            self.begin(Activity::Idle, IDLE_S);
        } else {
            self.begin(Activity::Graze, GRAZE_S);
        }
    }

    /// Matches the guide's speed, and closes on its own place in the band.
    #[inline]
    fn follow(&mut self, Kin { guide, leader }: Kin, senses: &Senses) -> Vec2 {
        if self.animal.activity != Activity::Follow || self.animal.patience_s < 0.0 {
            // Each now and then presses on or drops back, so that a band is never a rigid block.
            self.begin(Activity::Follow, 1.5..4.0);
            self.animal.goal =
                self.animal.dice.in_disc() * Vec2::new(0.4, 0.15) * self.breed.length_m();
        }
        let (axis, guide_mps) = (leader.band_axis(), guide.speed_mps());
        let (looseness, eagerness) = if self.animal.is_foal {
            (0.4, 2.0)
        } else {
            (1.0, 1.0)
        };
        let place = guide.position
            + axis.rotate(self.animal.place * CLOSED_RANKS + self.animal.goal * looseness);
        let to_place = place - self.motion.position;
        let mut wanted_mps = (to_place * (CATCH_UP_PER_S * eagerness))
            .clamp_length_max(self.breed.speed_mps(Gait::Trot) + 0.3 * guide_mps);
        if leader.is_under_way() {
            let way = if self.animal.is_foal {
                guide.heading()
            } else {
                axis
            };
            let mut along_mps = guide_mps;
            let lost_m = LOST * self.breed.length_m();
            if to_place.length_squared() < lost_m * lost_m {
                // All step off together, and one that is ahead of its place lets the others come by.
                let least_mps = 0.4 * at_least(guide_mps, self.breed.speed_mps(Gait::Walk));
                along_mps = at_least(along_mps, least_mps - wanted_mps.dot(way));
            }
            wanted_mps += way * along_mps;
        }
        let flow_mps = self.motion.heading.rotate(senses.flow_mps);
        let course = (wanted_mps + 0.2 * flow_mps.clamp_length_max(guide_mps)).normalize_or_zero();
        course
            * at_most(
                wanted_mps.length(),
                1.2 * self.breed.speed_mps(Gait::Gallop),
            )
    }

    /// A leader's decision: to run when its turn has come, to bring its band home, or to rest.
    #[cold]
    fn lead(&mut self) {
        let (setting, breed, position) = (self.setting, self.breed, self.motion.position);
        let home = Home::of(setting, Band::of(setting.seed, self.animal.id).index, breed);
        let station = home.station(setting, breed, LOOK_AHEAD_S);
        let target = setting.step_clear(station.front, breed.length_m());
        let travelling = self.animal.activity == Activity::Travel;
        let slack_m = breed.length_m() * if travelling { STRAYED } else { 0.7 * LOST };
        let is_home = target.distance(position) < slack_m;
        // After a fright it watches for a while before it ventures back.
        if (is_home && station.rest_s > MUSTER_S) || self.animal.fear > fear::ALERT {
            if is_home {
                self.animal.place = station.axis;
            }
            self.choose_pastime(if is_home { target } else { position });
            self.animal.patience_s = at_most(
                self.animal.patience_s,
                at_least(station.rest_s - MUSTER_S, 0.2 * REPLAN_S),
            );
            return;
        }
        let (waypoint, fastest) = match home {
            Home::Trail { trail, .. } => {
                // One that has fallen behind keeps to the trail, as a short cut would cross the others.
                let own_turns = trail.turns_at(position);
                let lag_turns = (trail.turns_at(target) - own_turns + 0.1).rem_euclid(1.0) - 0.1;
                let sight_turns = at_most((4.0 * breed.length_m()) / trail.length_m, 0.12);
                let is_on_trail =
                    trail.point(own_turns).distance(position) < DEPTH * breed.length_m();
                match (is_on_trail, lag_turns > sight_turns) {
                    (true, true) => (
                        setting.step_clear(trail.point(own_turns + sight_turns), breed.length_m()),
                        trail.course.gaits[1],
                    ),
                    (true, false) => (target, trail.course.gaits[1]),
                    (false, _) => (target, Gait::Trot),
                }
            }
            Home::Spot { .. } => (target, Gait::Trot),
        };
        let speed_mps = at_most(
            target.distance(position) / LOOK_AHEAD_S,
            1.05 * breed.speed_mps(fastest),
        );
        self.animal.goal = if is_home && station.rest_s > 0.0 {
            station.axis * (0.4 * breed.speed_mps(Gait::Walk))
        } else {
            (waypoint - position).normalize_or_zero() * speed_mps
        };
        self.animal.activity = Activity::Travel;
        self.animal.patience_s = REPLAN_S;
    }
}
