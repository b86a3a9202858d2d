//! Where a band lives: a pure function of the seed, its index and the land.

use glam::Vec2;

use crate::{
    Breed, Land,
    band::DEPTH,
    pasture::Trail,
    random::{Dice, Topic, deal, evenly},
    setting::Setting,
    timetable::{self, Due},
};

/// A band's spot is kept this many body lengths from obstacles.
const ELBOW_ROOM: f32 = 1.3;

pub(crate) enum Home {
    /// It goes round a trail, as the `rank`th of the bands there.
    Trail { trail: Trail, rank: f32 },
    /// It grazes about one point.
    Spot { middle: Vec2, axis: Vec2 },
}

/// Where a band should be at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Station {
    /// The leader's place, at the front.
    pub(crate) front: Vec2,
    /// The way that the band faces.
    pub(crate) axis: Vec2,
    /// The time until its next run begins; 0 during one.
    pub(crate) rest_s: f32,
}

impl Home {
    pub(crate) fn of(setting: &Setting, band: u32, breed: &Breed) -> Self {
        let (index, order) = setting.territory.allot(band);
        let pasture = setting.pasture(index);
        let capacity = pasture.capacity();
        // A band that comes to a full pasture squeezes in between two others.
        let squeeze = evenly(order / capacity);
        let mut number = deal(order, capacity);
        for trail in pasture.trails() {
            if number < trail.bands {
                let rank = number as f32 + squeeze;
                if trail.is_open(setting) {
                    return Self::Trail { trail, rank };
                }
                return Self::spot(setting, band, breed, trail.point(rank / trail.bands as f32));
            }
            number -= trail.bands;
        }
        Self::spot(setting, band, breed, pasture.own_spot(number))
    }

    /// A home at `point` or, if that is deep in an obstacle, in a pasture nearby.
    fn spot(setting: &Setting, band: u32, breed: &Breed, point: Vec2) -> Self {
        let mut dice = Dice::new(setting.seed, Topic::Lodging, band);
        let axis = dice.direction();
        let room_m = ELBOW_ROOM * breed.length_m();
        let point = point + dice.in_disc() * (0.5 * breed.length_m());
        let point = lodging(setting, point, room_m, &mut dice).unwrap_or(point);
        Self::Spot {
            middle: setting.step_clear(point, room_m),
            axis,
        }
    }

    pub(crate) fn station(&self, setting: &Setting, breed: &Breed, after_s: f32) -> Station {
        let depth_m = DEPTH * breed.length_m();
        match *self {
            Self::Trail { ref trail, rank } => {
                let Due { turns, rest_s } = timetable::due(
                    trail,
                    rank,
                    setting.pacemaker,
                    setting.clock_s + f64::from(after_s),
                );
                let front = trail.point(turns);
                let axis =
                    (front - trail.point(turns - depth_m / trail.length_m)).normalize_or(Vec2::Y);
                Station {
                    front,
                    axis,
                    rest_s,
                }
            }
            Self::Spot { middle, axis } => Station {
                front: middle + axis * (0.5 * depth_m),
                axis,
                rest_s: f32::MAX,
            },
        }
    }
}

/// A guest spot for a band whose own `point` is in an obstacle. A larger obstacle displaces more bands,
/// so they look further afield.
fn lodging(setting: &Setting, point: Vec2, room_m: f32, dice: &mut Dice) -> Option<Vec2> {
    const TRIES: u32 = 12;
    let clearance = setting.clearance(point);
    let depth_m = -clearance.distance_m;
    if depth_m < 0.5 * room_m {
        return None;
    }
    let shore = point + clearance.away * depth_m;
    (0..TRIES).find_map(|attempt| {
        let range_m =
            setting.territory.pasture_side_m() * (0.7 + 0.2 * attempt as f32) + 3.0 * depth_m;
        let near = shore + (0.5 * clearance.away + dice.in_disc()) * range_m;
        let host = setting.pasture(setting.territory.pasture_near(near));
        let spot = host.guest_spot(dice) + dice.in_disc() * room_m;
        (setting.clearance(spot).distance_m > room_m).then_some(spot)
    })
}
