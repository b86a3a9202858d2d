//! The default camera: it rests at the wide view, and now and then goes in close to a horse.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{Animal, Movement};
use horsepower_valley::APEX;
use rand::RngExt;
use rand::rngs::SmallRng;

use super::orbit::{CameraMode, OrbitCamera};
use super::shots;
use crate::config::HerdModel;
use crate::scene::landscape::Landscape;

const WIDE_TIME: Duration = Duration::from_secs(20);
const CLOSE_TIME: Duration = Duration::from_secs(9);
const TRAVEL_TIME: Duration = Duration::from_secs(5);
/// When the user waits for the wide view.
const HURRIED_TIME: Duration = Duration::from_millis(800);

/// The lowest ids live nearest the camera. A subject is the nearest of a few drawn from this many.
const SUBJECTS: usize = 400;
const DRAWS: usize = 12;

/// A close shot turns by up to this much from the valley's axis, and through it.
const MAX_YAW_RAD: f32 = 0.4;
/// The rate at which it catches up with a horse that moves.
const FOLLOW_PER_S: f32 = 0.9;

#[derive(Clone, Copy)]
enum Shot {
    Wide,
    Close {
        horse: Entity,
        at: Vec2,
        yaw_rad: f32,
    },
}

/// Which shot the cinematic camera is on. Close shots differ from run to run, and no count depends
/// on them.
#[derive(Resource)]
pub struct Director {
    shot: Shot,
    /// Where it set out from, once it has.
    from: Option<OrbitCamera>,
    travel_time: Duration,
    elapsed: Duration,
    rng: SmallRng,
}

impl Default for Director {
    fn default() -> Self {
        Self {
            shot: Shot::Wide,
            from: None,
            travel_time: Duration::ZERO,
            elapsed: Duration::ZERO,
            rng: rand::make_rng(),
        }
    }
}

impl Director {
    /// Whether the camera has arrived at the wide view, if it is the cinematic one.
    pub fn is_wide(&self) -> bool {
        matches!(self.shot, Shot::Wide) && self.elapsed >= self.travel_time
    }

    /// Whether it is on a way to the wide view that [`go_wide`](Self::go_wide) began.
    pub fn is_hurrying(&self) -> bool {
        self.travel_time == HURRIED_TIME && !self.is_wide()
    }

    /// Goes to the wide view quickly, and rests there for its full time.
    pub fn go_wide(&mut self) {
        if self.is_wide() {
            self.elapsed = self.travel_time;
        } else if !self.is_hurrying() {
            self.begin(Shot::Wide, HURRIED_TIME);
        }
    }

    /// Makes the wide view the only one for the next [`WIDE_TIME`], without haste.
    pub fn stay_wide(&mut self) {
        match self.shot {
            Shot::Wide => self.elapsed = self.elapsed.min(self.travel_time),
            Shot::Close { .. } => self.begin(Shot::Wide, TRAVEL_TIME),
        }
    }

    fn begin(&mut self, shot: Shot, travel_time: Duration) {
        (self.shot, self.travel_time) = (shot, travel_time);
        (self.from, self.elapsed) = (None, Duration::ZERO);
    }

    fn choose_close_shot(&mut self, animals: &Query<(Entity, &Animal, &Movement)>) -> Option<Shot> {
        let ambient = animals
            .iter()
            .filter(|(_, animal, _)| animal.id().is_some());
        let subjects: Vec<_> = ambient.take(SUBJECTS).collect();
        let distance = |movement: &Movement| movement.position.distance(APEX);
        let (horse, _, movement) = (0..DRAWS.min(subjects.len()))
            .map(|_| subjects[self.rng.random_range(0..subjects.len())])
            .min_by(|a, b| distance(a.2).total_cmp(&distance(b.2)))?;
        Some(Shot::Close {
            horse,
            at: movement.position,
            yaw_rad: self.rng.random_range(-MAX_YAW_RAD..MAX_YAW_RAD),
        })
    }
}

pub fn move_camera(
    mut orbit: Single<&mut OrbitCamera>,
    mut director: ResMut<Director>,
    animals: Query<(Entity, &Animal, &Movement)>,
    mode: Res<CameraMode>,
    landscape: Res<Landscape>,
    model: Res<HerdModel>,
    time: Res<Time>,
) {
    if mode.is_changed() && time.elapsed() > Duration::ZERO {
        director.begin(Shot::Wide, HURRIED_TIME);
    }
    director.elapsed += time.delta();
    let rested = director.elapsed.saturating_sub(director.travel_time);
    match director.shot {
        Shot::Wide if rested > WIDE_TIME => match director.choose_close_shot(&animals) {
            Some(shot) => director.begin(shot, TRAVEL_TIME),
            None => director.stay_wide(),
        },
        Shot::Close { .. } if rested > CLOSE_TIME => director.stay_wide(),
        _ => {}
    }

    let turned = director.elapsed.div_duration_f32(TRAVEL_TIME + CLOSE_TIME);
    let wanted = match &mut director.shot {
        Shot::Wide => shots::wide(&landscape, model.scale),
        Shot::Close { horse, at, yaw_rad } => {
            if let Ok((.., movement)) = animals.get(*horse) {
                at.smooth_nudge(&movement.position, FOLLOW_PER_S, time.delta_secs());
            }
            shots::close(
                &landscape,
                model.scale,
                *at,
                *yaw_rad * (1.0 - 1.5 * turned),
            )
        }
    };
    let from = *director.from.get_or_insert(**orbit);
    **orbit = if director.elapsed < director.travel_time {
        let share = director.elapsed.div_duration_f32(director.travel_time);
        from.lerp(&wanted, SmootherStepCurve.sample_clamped(share))
    } else {
        wanted
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_a_close_shot() -> Director {
        let mut director = Director::default();
        let shot = Shot::Close {
            horse: Entity::PLACEHOLDER,
            at: Vec2::ZERO,
            yaw_rad: 0.0,
        };
        director.begin(shot, TRAVEL_TIME);
        director.elapsed = TRAVEL_TIME;
        director
    }

    #[test]
    fn asking_for_the_wide_view_in_every_frame_does_not_delay_it() {
        let frame = Duration::from_millis(100);
        let asks: [(fn(&mut Director), _); 2] = [
            (Director::go_wide, HURRIED_TIME),
            (Director::stay_wide, TRAVEL_TIME),
        ];
        for (ask, expected) in asks {
            let (mut director, mut taken) = (on_a_close_shot(), Duration::ZERO);
            while !director.is_wide() && taken < WIDE_TIME {
                ask(&mut director);
                director.elapsed += frame;
                taken += frame;
            }
            assert_eq!(taken, expected);
        }
    }
}
