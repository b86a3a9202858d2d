//! What a calm animal does next: graze, idle, wander, lead its band round the trail, or follow.

use std::ops::Range;

use glam::Vec2;

use crate::{
    Animal, Breed, Gait, Motion,
    animal::Activity,
    band::{self, Band},
    body::GRIP_MPS2,
    breed::within,
    fear,
    grid::Sighting,
    herd::Setting,
    pasture::{Home, WAYPOINTS},
    senses::Senses,
};

pub(crate) const GRAZE_S: Range<f32> = 4.0..14.0;
const IDLE_S: Range<f32> = 2.0..6.0;
const WANDER_S: f32 = 5.0;
/// A band's rest between runs, set so that a quarter to a third of the bands are running.
const REST_S: Range<f32> = 25.0..75.0;
/// The first bands rest less, so that even a handful of animals is seldom still.
const LIVELY_BANDS: u32 = 3;
/// A leader that cannot reach a waypoint in this time makes for the next.
const WAYPOINT_S: f32 = 2.5;
/// A leader joins the trail this many waypoints on, so at a slant.
const MERGE_WAYPOINTS: u8 = 5;
/// How quickly a follower closes on its place.
const CATCH_UP_PER_S: f32 = 0.7;

/// One animal's decision in one step.
pub(crate) struct Routine<'a> {
    pub(crate) animal: &'a mut Animal,
    pub(crate) motion: &'a Motion,
    pub(crate) breed: &'a Breed,
    pub(crate) setting: &'a Setting<'a>,
}

impl Routine<'_> {
    /// The velocity that the animal wants.
    #[inline]
    pub(crate) fn decide(&mut self, senses: &Senses, guide: Option<&Sighting>, dt_s: f32) -> Vec2 {
        self.animal.patience_s -= dt_s;
        if self.animal.activity == Activity::Flee {
            self.begin(Activity::Idle, 1.0..3.0);
        }
        match guide {
            Some(guide) if self.should_follow(guide) => return self.follow(guide, senses),
            Some(_) if self.animal.activity == Activity::Follow => {
                self.begin(Activity::Idle, 0.3..2.5)
            }
            Some(_) => {}
            None => match self.animal.activity {
                Activity::Travel => return self.travel(),
                Activity::Return => return self.go_home(),
                _ => {
                    self.animal.rest_s -= dt_s;
                    if self.animal.rest_s < 0.0 && self.animal.fear < fear::ALERT {
                        self.set_out();
                    }
                }
            },
        }
        self.rest(senses, guide)
    }

    fn begin(&mut self, activity: Activity, lasting_s: Range<f32>) {
        self.animal.activity = activity;
        self.animal.patience_s = self.animal.dice.within(lasting_s);
    }

    fn band(&self) -> Band {
        Band::of(self.setting.seed, self.animal.id)
    }

    fn home(&self) -> Home {
        self.setting.home(self.band().index)
    }

    /// How far from its guide, or a leader from its spot, it is content to stand.
    #[inline]
    fn leash_m(&self) -> f32 {
        let horse_m = if self.animal.is_foal {
            2.2
        } else {
            band::grazing_radius_m(self.animal.band_size)
        };
        horse_m * self.breed.scale()
    }

    #[inline]
    fn rest(&mut self, senses: &Senses, guide: Option<&Sighting>) -> Vec2 {
        if self.animal.activity == Activity::Wander {
            let (course, distance_m) =
                (self.animal.goal - self.motion.position).normalize_and_length();
            let walk_mps = self.breed.speed_mps(Gait::Walk);
            let blocked = senses.safe_speed_mps < 0.0 && course.dot(self.motion.heading) > 0.5;
            if distance_m > 0.35 * self.breed.length_m() && self.animal.patience_s > 0.0 && !blocked
            {
                return course * (0.8 * walk_mps);
            }
            self.begin(Activity::Graze, GRAZE_S);
        } else if self.animal.patience_s < 0.0 {
            self.choose_pastime(guide);
        }
        Vec2::ZERO
    }

    #[cold]
    fn choose_pastime(&mut self, guide: Option<&Sighting>) {
        let position = self.motion.position;
        let (centre, leash_m) = match guide {
            Some(guide) => (guide.position, self.leash_m()),
            None => {
                let spot = self.home().spot;
                if spot.distance(position) > 1.5 * self.leash_m() {
                    return self.turn_for_home(spot);
                }
                (spot, 0.4 * self.leash_m())
            }
        };
        let strayed = centre.distance(position) > leash_m;
        let dice = &mut self.animal.dice;
        if strayed || (self.animal.fear < fear::ALERT && dice.chance(0.45)) {
            // It prefers grass that it need not turn round for.
            let ahead =
                position + (1.2 * self.motion.heading + dice.in_disc()) * self.breed.length_m();
            self.animal.goal = centre + (ahead - centre).clamp_length_max(0.85 * leash_m);
            self.begin(Activity::Wander, 0.7 * WANDER_S..WANDER_S);
        } else if dice.chance(0.4) {
            self.begin(Activity::Idle, IDLE_S);
        } else {
            self.begin(Activity::Graze, GRAZE_S);
        }
    }

    #[inline]
    fn should_follow(&self, guide: &Sighting) -> bool {
        let following = self.animal.activity == Activity::Follow;
        let slack_m = self.leash_m() + self.breed.length_m() * if following { 0.3 } else { 1.0 };
        (guide.under_way != 0)
            | (guide.position.distance_squared(self.motion.position) > slack_m * slack_m)
    }

    /// Matches the guide's velocity, and closes in only when outside a loose place behind it.
    #[inline]
    fn follow(&mut self, guide: &Sighting, senses: &Senses) -> Vec2 {
        let length_m = self.breed.length_m();
        let gallop_mps = self.breed.speed_mps(Gait::Gallop);
        if self.animal.activity != Activity::Follow || self.animal.patience_s < 0.0 {
            // Each now and then presses on or drops back, so that a band is never a rigid block.
            self.begin(Activity::Follow, 1.5..4.0);
            self.animal.goal = self.animal.dice.in_disc() * 0.07;
        }
        let offset = self.motion.position - guide.position;
        let local = Vec2::new(guide.heading.dot(offset), guide.heading.perp_dot(offset));
        let place = if self.animal.is_foal {
            Vec2::new(-0.15, 0.55_f32.copysign(local.y)) * length_m
        } else if guide.under_way == 0 {
            Vec2::ZERO
        } else {
            let depth = 0.6 + 0.3 * f32::from(self.animal.band_size);
            Vec2::new(
                within(local.x, -depth * length_m, 0.1 * length_m),
                within(local.y, -0.9 * length_m, 0.9 * length_m),
            )
        };
        let eagerness = if self.animal.is_foal {
            2.0 * CATCH_UP_PER_S
        } else {
            CATCH_UP_PER_S
        };
        let closing = ((place - local) * eagerness).clamp_length_max(0.6 * gallop_mps);
        let mut wanted = (Vec2::X + self.animal.goal) * guide.speed_mps + closing;
        if guide.under_way != 0 && local.x > 0.0 && local.x < 4.0 * length_m {
            // One that is ahead lets the guide come by, rather than turn back.
            wanted.x = wanted.x.max(0.5 * guide.speed_mps);
        }
        let wanted = guide.heading.rotate(wanted);
        let flow = self.motion.heading.rotate(senses.flow_mps);
        let aligned = wanted + 0.25 * flow.clamp_length_max(guide.speed_mps);
        aligned.normalize_or_zero() * wanted.length().min(1.2 * gallop_mps)
    }

    #[cold]
    fn set_out(&mut self) {
        let pasture = self.home().pasture;
        self.animal.waypoint = pasture.waypoint_near(self.motion.position) + MERGE_WAYPOINTS;
        self.animal.waypoints_left = WAYPOINTS - 2 * MERGE_WAYPOINTS + 3;
        self.animal.activity = Activity::Travel;
        self.draw_rest();
        self.next_waypoint();
    }

    /// Draws the length of the leader's next rest.
    pub(crate) fn draw_rest(&mut self) {
        let lively = self.band().index < LIVELY_BANDS;
        self.animal.rest_s = self.animal.dice.within(REST_S) * if lively { 0.3 } else { 1.0 };
    }

    fn travel(&mut self) -> Vec2 {
        let look_ahead_m = 2.0 * self.breed.length_m() + 0.3 * self.motion.speed_mps;
        let near =
            self.animal.goal.distance_squared(self.motion.position) < look_ahead_m * look_ahead_m;
        if near || self.animal.patience_s < 0.0 {
            self.next_waypoint();
        }
        (self.animal.goal - self.motion.position).normalize_or_zero()
            * self.breed.speed_mps(self.animal.pace)
    }

    #[cold]
    pub(crate) fn next_waypoint(&mut self) {
        let Home { pasture, spot, .. } = self.home();
        let Some(left) = self.animal.waypoints_left.checked_sub(1) else {
            return self.turn_for_home(spot);
        };
        let animal = &mut *self.animal;
        animal.waypoints_left = left;
        animal.waypoint = (animal.waypoint + 1) % WAYPOINTS;
        animal.goal = pasture.trail(
            f32::from(animal.waypoint) / f32::from(WAYPOINTS),
            self.setting,
        );
        animal.patience_s = WAYPOINT_S;
        let fastest_mps = (GRIP_MPS2 * self.breed.vigour() * pasture.bend_m()).sqrt();
        let tempo = pasture.tempo(self.setting.seed, self.setting.clock_s);
        animal.pace = [Gait::Gallop, Gait::Canter, Gait::Trot]
            .into_iter()
            .find(|&gait| gait <= tempo && self.breed.speed_mps(gait) < fastest_mps)
            .unwrap_or(Gait::Walk);
    }

    fn turn_for_home(&mut self, spot: Vec2) {
        let walk_s = spot.distance(self.motion.position) / self.breed.speed_mps(Gait::Walk);
        self.animal.goal = spot;
        self.begin(Activity::Return, walk_s + 2.0..walk_s + 4.0);
    }

    fn go_home(&mut self) -> Vec2 {
        let (course, distance_m) = (self.animal.goal - self.motion.position).normalize_and_length();
        let lengths = distance_m / self.breed.length_m();
        if lengths < 0.6 || self.animal.patience_s < 0.0 {
            self.begin(Activity::Graze, GRAZE_S);
        }
        let gait = match lengths {
            ..1.5 => Gait::Walk,
            ..4.0 => Gait::Trot,
            _ if self.motion.gait >= Gait::Canter => Gait::Canter,
            _ => Gait::Trot,
        };
        course * self.breed.speed_mps(gait)
    }
}
