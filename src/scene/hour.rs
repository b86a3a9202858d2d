//! The time of day.

use std::ops::Range;

use bevy::prelude::*;
use bevy_horsepower::CrowdTuning;
use horsepower_valley::Sunlight;

/// The drift turns back at each end, so that there is no night and no jump.
const DRIFT_HOURS: Range<f32> = 5.8..19.0;
/// From dawn to evening in eleven minutes.
const DRIFT_HOURS_PER_S: f32 = 0.02;
/// The light takes a second or so to reach an hour that is set.
const CATCH_UP_HOURS_PER_S: f32 = 8.0;
/// Each change of light uploads the scenery's materials again, so it comes in steps too small to see.
const STEPS_PER_HOUR: f32 = 200.0;

/// The hour that the scene shows.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Hour(pub f32);

/// An hour that the scene shows in place of the user's, such as 19 for a level at dusk.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct HourOverride(pub Option<f32>);

/// While it exists, the scene shows the hour of scores, whatever else is asked.
#[derive(Resource)]
pub struct ScoreHour;

/// The user's hour, as it has drifted.
#[derive(Clone, Copy)]
struct Clock {
    set_hour: f32,
    hour: f32,
    is_rewinding: bool,
}

impl Clock {
    fn set_to(hour: f32) -> Self {
        Self {
            set_hour: hour,
            hour,
            is_rewinding: false,
        }
    }

    fn drift(&mut self, seconds: f32) {
        if !DRIFT_HOURS.contains(&self.hour) {
            self.is_rewinding = self.hour > DRIFT_HOURS.start;
        }
        self.hour += if self.is_rewinding { -seconds } else { seconds } * DRIFT_HOURS_PER_S;
    }
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Hour(Sunlight::FIXED_HOUR))
        .init_resource::<HourOverride>()
        .add_systems(PreUpdate, update_hour);
}

fn update_hour(
    mut hour: ResMut<Hour>,
    mut tuning: ResMut<CrowdTuning>,
    mut clock: Local<Option<Clock>>,
    overridden: Res<HourOverride>,
    score: Option<Res<ScoreHour>>,
    time: Res<Time<Real>>,
) {
    let is_first_frame = clock.is_none();
    clock.take_if(|clock| clock.set_hour != tuning.hour || !tuning.day_drift);
    let clock = clock.get_or_insert(Clock::set_to(tuning.hour));
    let imposed = score.map(|_| Sunlight::FIXED_HOUR).or(overridden.0);
    if tuning.day_drift && imposed.is_none() {
        clock.drift(time.delta_secs());
    }
    // It is only for the overlay to read, and no setting has changed.
    tuning.bypass_change_detection().hour_in_force = Some(clock.hour);

    let wanted = (imposed.unwrap_or(clock.hour) * STEPS_PER_HOUR).round() / STEPS_PER_HOUR;
    let most = CATCH_UP_HOURS_PER_S * time.delta_secs();
    let next = if is_first_frame {
        wanted
    } else {
        wanted.clamp(hour.0 - most, hour.0 + most)
    };
    hour.set_if_neq(Hour(next));
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::time::{TimePlugin, TimeUpdateStrategy};
    use horsepower_settings::Tuning;

    use super::*;

    fn app() -> App {
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugin))
            .insert_resource(CrowdTuning::from(Tuning::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1)));
        app
    }

    fn hours(app: &mut App, seconds: usize) -> Vec<f32> {
        let mut next = || {
            app.update();
            app.world().resource::<Hour>().0
        };
        (0..seconds).map(|_| next()).collect()
    }

    #[test]
    fn the_day_drifts_between_dawn_and_evening_without_a_jump() {
        let hours = hours(&mut app(), 1500);
        assert_eq!(hours[0], Sunlight::FIXED_HOUR);
        assert!(hours.iter().any(|&hour| hour < 6.0) && hours.iter().any(|&hour| hour > 18.9));
        assert!(hours.iter().all(|hour| Tuning::HOURS.contains(hour)));
        assert!(hours.array_windows().all(|[a, b]| (a - b).abs() < 0.03));
    }

    #[test]
    fn a_score_comes_before_a_level_and_a_level_before_the_user() {
        let mut app = app();
        let mut tuning = app.world_mut().resource_mut::<CrowdTuning>();
        (tuning.hour, tuning.day_drift) = (7.0, false);
        app.insert_resource(ScoreHour)
            .insert_resource(HourOverride(Some(19.0)));
        assert_eq!(hours(&mut app, 9), [Sunlight::FIXED_HOUR; 9]);
        app.world_mut().remove_resource::<ScoreHour>();
        assert_eq!(hours(&mut app, 3), [19.0; 3]);
        app.insert_resource(HourOverride(None));
        assert_eq!(hours(&mut app, 4), [11.0, 7.0, 7.0, 7.0]);
    }
}
