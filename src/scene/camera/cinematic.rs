//! The default camera. It rests at the wide view, and between rests it runs beside a galloping
//! band, or visits a foal and then cranes up to the whole bowl.

use std::f32::consts::PI;
use std::time::Duration;

use bevy::prelude::*;
use rand::rngs::SmallRng;

use super::orbit::{CameraMode, OrbitCamera};
use super::shots;
use super::subject::Subject;
use super::surroundings::{Lift, Surroundings};

const WIDE_TIME: Duration = Duration::from_secs(20);
const CLOSE_TIME: Duration = Duration::from_secs(9);
const OVERVIEW_TIME: Duration = Duration::from_secs(3);
const TRAVEL_TIME: Duration = Duration::from_secs(5);
const CRANE_TIME: Duration = Duration::from_secs(11);
/// When the user waits for the wide view.
const HURRIED_TIME: Duration = Duration::from_millis(800);

/// A way between shots arches by this share of its length, to pass over the herd.
const ARCH: f32 = 0.06;

#[derive(Clone, Copy)]
enum Shot {
    Wide,
    Gallop(Subject),
    Foal(Subject),
    Crane,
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
    lift: Lift,
    is_foal_next: bool,
    rng: SmallRng,
}

impl Default for Director {
    fn default() -> Self {
        Self {
            shot: Shot::Wide,
            from: None,
            travel_time: Duration::ZERO,
            elapsed: Duration::ZERO,
            lift: Lift::default(),
            is_foal_next: false,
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
            _ => self.begin(Shot::Wide, TRAVEL_TIME),
        }
    }

    fn begin(&mut self, shot: Shot, travel_time: Duration) {
        (self.shot, self.travel_time) = (shot, travel_time);
        (self.from, self.elapsed) = (None, Duration::ZERO);
        // The view that it sets out from is already lifted.
        self.lift = Lift::default();
    }

    /// Begins the next shot, if this one has had its time. One that has no subject is left out.
    fn advance(&mut self, surroundings: &Surroundings) {
        let rested = self.elapsed.saturating_sub(self.travel_time);
        let seconds = [TRAVEL_TIME, TRAVEL_TIME + CLOSE_TIME].map(|time| time.as_secs_f32());
        let (shot, travel_time) = match self.shot {
            Shot::Wide if rested > WIDE_TIME => {
                let close = if self.is_foal_next {
                    Subject::foal(surroundings, seconds, &mut self.rng).map(Shot::Foal)
                } else {
                    Subject::runner(surroundings, seconds, &mut self.rng).map(Shot::Gallop)
                };
                self.is_foal_next ^= true;
                let Some(close) = close else {
                    return self.stay_wide();
                };
                (close, TRAVEL_TIME)
            }
            Shot::Foal(_) if rested > CLOSE_TIME => (Shot::Crane, CRANE_TIME),
            Shot::Gallop(_) if rested > CLOSE_TIME => (Shot::Wide, TRAVEL_TIME),
            Shot::Crane if rested > OVERVIEW_TIME => (Shot::Wide, TRAVEL_TIME),
            _ => return,
        };
        self.begin(shot, travel_time);
    }

    /// The view that the shot asks for, once the camera has arrived.
    fn wanted_view(&mut self, surroundings: &Surroundings, seconds: f32) -> OrbitCamera {
        match &mut self.shot {
            Shot::Wide => shots::wide(&surroundings.landscape, surroundings.scale()),
            Shot::Crane => shots::overview(&surroundings.landscape, surroundings.scale()),
            Shot::Gallop(subject) | Shot::Foal(subject) => {
                if let Ok((.., movement)) = surroundings.horses.get(subject.horse) {
                    subject.stance.follow(movement, seconds);
                }
                let rested_s = self.elapsed.as_secs_f32() - self.travel_time.as_secs_f32();
                subject.view(surroundings, (rested_s / CLOSE_TIME.as_secs_f32()).max(0.0))
            }
        }
    }
}

pub fn move_camera(
    mut orbit: Single<&mut OrbitCamera>,
    mut director: ResMut<Director>,
    surroundings: Surroundings,
    mode: Res<CameraMode>,
    time: Res<Time>,
) {
    if mode.is_changed() && time.elapsed() > Duration::ZERO {
        director.begin(Shot::Wide, HURRIED_TIME);
    }
    director.elapsed += time.delta();
    director.advance(&surroundings);

    let mut view = director.wanted_view(&surroundings, time.delta_secs());
    let from = *director.from.get_or_insert(**orbit);
    if director.elapsed < director.travel_time {
        let share = director.elapsed.div_duration_f32(director.travel_time);
        let share = SmootherStepCurve.sample_clamped(share);
        let arch_m = ARCH * from.eye().distance(view.eye()) * (PI * share).sin();
        view = from.lerp(&view, share);
        view.focus.y += arch_m;
    }
    let eye = director
        .lift
        .apply(view.eye(), &surroundings, time.delta_secs());
    **orbit = if eye == view.eye() {
        view
    } else {
        OrbitCamera::between(eye, view.focus)
    };
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;
    use bevy_horsepower::{CrowdSettings, CrowdSystems, Movement};
    use rand::SeedableRng;

    use super::*;
    use crate::config::RunConfig;
    use crate::run::{add_crowd, task_pool_plugin};
    use crate::scene::landscape::{Landscape, update_terrain};

    const FRAME: Duration = Duration::from_millis(50);

    /// The valley and a herd, with nothing drawn.
    fn valley_app(seed: u64) -> App {
        let config = RunConfig::from_args("--horses 1200 --threads 1", default());
        let mut app = App::new();
        app.add_plugins(MinimalPlugins.set(task_pool_plugin()));
        add_crowd(&mut app, &config).unwrap();
        let rng = SmallRng::seed_from_u64(seed);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(Director { rng, ..default() })
            .init_resource::<CameraMode>()
            .init_resource::<Landscape>()
            .add_systems(Startup, update_terrain)
            .add_systems(Update, move_camera.after(CrowdSystems::Steer));
        let world = app.world_mut();
        world.resource_mut::<CrowdSettings>().gradual = false;
        world.spawn(OrbitCamera::default());
        config
            .model
            .spawn_herd(world, Landscape::default().territory(), seed);
        app.finish();
        app.cleanup();
        app
    }

    #[test]
    fn the_camera_takes_every_shot_and_never_passes_through_anything() {
        let landscape = Landscape::default();
        // Frames of a runner, of a runner from low down, of a foal, and from high on the crane.
        let mut frames = [0; 4];
        for seed in 1..=3 {
            let mut app = valley_app(seed);
            let mut last_eye = None;
            for frame in 0..4000 {
                app.update();
                let world = app.world_mut();
                let view = *world.query::<&OrbitCamera>().single(world).unwrap();
                let eye = view.eye();
                let context = format!("seed {seed}, frame {frame}, at {eye}");
                assert!(
                    eye.y > landscape.clear_height(eye.xz()) + 0.5,
                    "scenery: {context}"
                );
                for horse in world.query::<&Movement>().iter(world) {
                    let is_clear = horse.position.distance(eye.xz()) > 1.8 * horse.size
                        || eye.y > landscape.height(horse.position) + 2.6 * horse.size;
                    assert!(is_clear, "a horse: {context}");
                }
                let step = eye - last_eye.replace(eye).unwrap_or(eye);
                assert!(step.y.abs() < 2.0, "a jump of {step}: {context}");

                let director = world.resource::<Director>();
                let height_m = eye.y - landscape.height(eye.xz());
                match director.shot {
                    _ if director.elapsed < director.travel_time => {}
                    Shot::Gallop(subject) | Shot::Foal(subject) => {
                        let horse = world.get::<Movement>(subject.horse).unwrap();
                        assert!(
                            horse.position.distance(view.focus.xz()) < 2.5,
                            "lost: {context}"
                        );
                        let is_gallop = matches!(director.shot, Shot::Gallop(_));
                        frames[if is_gallop { 0 } else { 2 }] += 1;
                        frames[1] += u32::from(is_gallop && height_m < 2.5);
                    }
                    Shot::Crane => frames[3] += u32::from(height_m > 40.0),
                    Shot::Wide => {}
                }
            }
        }
        assert!(frames.iter().all(|&count| count > 100), "{frames:?}");
        assert!(2 * frames[1] > frames[0], "{frames:?}");
    }

    fn on_another_shot() -> Director {
        let mut director = Director::default();
        director.begin(Shot::Crane, TRAVEL_TIME);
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
            let (mut director, mut taken) = (on_another_shot(), Duration::ZERO);
            while !director.is_wide() && taken < WIDE_TIME {
                ask(&mut director);
                director.elapsed += frame;
                taken += frame;
            }
            assert_eq!(taken, expected);
        }
    }
}
