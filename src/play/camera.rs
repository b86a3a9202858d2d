//! The game's camera. It frames what matters, and keeps whatever turn and zoom the player adds.

use std::f32::consts::PI;

use bevy::prelude::*;
use horsepower_valley::APEX;

use super::round::Round;
use crate::scene::Landscape;
use crate::scene::camera::OrbitCamera;

const CATCH_UP_PER_S: f32 = 2.0;
const PITCH_RAD: f32 = 0.56;
/// After a round it looks low across the pen, at the herd beyond.
const RESULTS_PITCH_RAD: f32 = 0.3;
const NEAREST_M: f32 = 28.0;
/// The shares of the half-screen that framed things keep within. The cards are at the bottom.
const SIDE_SHARE: f32 = 0.85;
const TOP_SHARE: f32 = 0.76;
const BOTTOM_SHARE: f32 = 0.5;

/// The view that the game last chose, without the player's changes. With none, the camera cuts.
#[derive(Resource, Default)]
pub struct Framing(pub Option<OrbitCamera>);

pub fn move_camera(
    camera: Single<(&mut OrbitCamera, &Projection)>,
    mut framing: ResMut<Framing>,
    round: Option<Res<Round>>,
    landscape: Res<Landscape>,
    time: Res<Time<Real>>,
) {
    let (mut orbit, projection) = camera.into_inner();
    let lens = projection.get_clip_from_view();
    let half_view = Vec2::new(lens.x_axis.x, lens.y_axis.y).recip();
    let players_turn_rad = framing.0.map_or(0.0, |last| orbit.yaw_rad - last.yaw_rad);
    let wanted = match round.as_deref() {
        None => over_the_valley(&landscape, time.elapsed_secs()),
        Some(round) if round.journey.is_some() => behind_the_rider(round, &landscape),
        Some(round) => {
            let is_over = round.game.outcome().is_some();
            let pitch_rad = if is_over {
                RESULTS_PITCH_RAD
            } else {
                PITCH_RAD
            };
            let points: Vec<_> = subjects(round)
                .into_iter()
                .map(|at| landscape.point(at))
                .collect();
            let view = fit(&points, players_turn_rad, pitch_rad, half_view);
            OrbitCamera {
                yaw_rad: 0.0,
                ..view
            }
        }
    };
    let Some(last) = framing.0 else {
        (*orbit, framing.0) = (wanted, Some(wanted));
        return;
    };
    let share = 1.0 - (-CATCH_UP_PER_S * time.delta_secs()).exp();
    let next = OrbitCamera {
        focus: last.focus.lerp(wanted.focus, share),
        yaw_rad: last.yaw_rad.lerp(wanted.yaw_rad, share),
        pitch_rad: last.pitch_rad.lerp(wanted.pitch_rad, share),
        distance_m: last.distance_m.lerp(wanted.distance_m, share),
    };
    orbit.focus = next.focus;
    orbit.yaw_rad += next.yaw_rad - last.yaw_rad;
    orbit.pitch_rad = (orbit.pitch_rad + next.pitch_rad - last.pitch_rad).min(0.48 * PI);
    orbit.distance_m *= next.distance_m / last.distance_m;
    framing.0 = Some(next);
}

/// A slow pan across the herd, behind the level menu.
fn over_the_valley(landscape: &Landscape, seconds: f32) -> OrbitCamera {
    let eye = landscape.point(APEX + Vec2::Y * 14.0) + Vec3::Y * 6.0;
    OrbitCamera::from_eye(eye, 0.2 + 0.1 * (seconds / 15.0).sin(), 0.0, 60.0)
}

fn behind_the_rider(round: &Round, landscape: &Landscape) -> OrbitCamera {
    /// A little to one side, so that the horse is not seen end on.
    const ASIDE_RAD: f32 = 0.22;
    let rider = round.rider();
    let rides_north = round.game.rider().motion.position.y > 0.0;
    // The camera lags by as much as this leads.
    let lead = rider.heading * rider.speed_mps / CATCH_UP_PER_S;
    OrbitCamera {
        focus: landscape.point(rider.position + lead) + Vec3::Y * 2.6,
        yaw_rad: if rides_north {
            ASIDE_RAD
        } else {
            PI - ASIDE_RAD
        },
        pitch_rad: 0.2,
        distance_m: 15.0,
    }
}

/// The places that must be in view: everything before the start, the pen after a win, and in
/// between the rider, the nearest horses and a gate that is near.
fn subjects(round: &Round) -> Vec<Vec2> {
    /// The ground about the rider that is always in view.
    const ROOM_M: f32 = 5.0;
    /// Horses are framed up to this much further off than the nearest, and more in a large herd.
    const BAND_M: f32 = 10.0;
    const BAND_M_PER_HORSE: f32 = 0.22;
    /// Nothing draws the view further than this from the rider, besides that.
    const REACH_M: f32 = 30.0;
    let (level, rider) = (round.game.level(), round.rider());
    let pen = [level.pen.min, level.pen.max];
    if round.loose().next().is_none() {
        return pen.into();
    }
    let ahead = rider.position + rider.heading * rider.speed_mps / CATCH_UP_PER_S;
    let room = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| ahead + way * ROOM_M);
    let flags = [level.gate.start, level.gate.end];
    if round.game.ticks() == 0 {
        return round.loose().chain(room).chain(pen).chain(flags).collect();
    }
    let distance_m = |at: &Vec2| at.distance(rider.position);
    let band_m = BAND_M + BAND_M_PER_HORSE * level.horse_count() as f32;
    let nearest_m = round
        .loose()
        .map(|at| distance_m(&at))
        .fold(f32::MAX, f32::min);
    let horses = round
        .loose()
        .filter(|at| distance_m(at) < nearest_m + band_m);
    let flags = flags
        .into_iter()
        .filter(|at| distance_m(at) < REACH_M + band_m);
    (horses.chain(flags))
        .map(|at| rider.position.move_towards(at, REACH_M + band_m))
        .chain(room)
        .collect()
}

/// The nearest view from this direction that holds all the points. `half_view` is the tangent of
/// half the angle of view, across and up.
fn fit(points: &[Vec3], yaw_rad: f32, pitch_rad: f32, half_view: Vec2) -> OrbitCamera {
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw_rad, -pitch_rad, 0.0);
    let centre = points.iter().sum::<Vec3>() / points.len() as f32;
    let (right_up, left_down) = (
        half_view * Vec2::new(SIDE_SHARE, TOP_SHARE),
        half_view * Vec2::new(SIDE_SHARE, BOTTOM_SHARE),
    );
    // How far out each side of the view must be, at the depth of the centre.
    let (mut high, mut low) = (Vec2::MIN, Vec2::MIN);
    for &point in points {
        let seen = rotation.inverse() * (point - centre);
        high = high.max(seen.xy() + right_up * seen.z);
        low = low.max(-seen.xy() + left_down * seen.z);
    }
    let distance_m = ((high + low) / (right_up + left_down))
        .max_element()
        .max(NEAREST_M);
    let shift = (high - right_up * distance_m).midpoint(left_down * distance_m - low);
    OrbitCamera {
        focus: centre + rotation * shift.extend(0.0),
        yaw_rad,
        pitch_rad,
        distance_m,
    }
}

#[cfg(test)]
mod tests {
    use horsepower_game::Level;

    use super::*;
    use crate::play::RoundConfig;

    #[test]
    fn every_level_opens_with_its_rider_its_horses_and_its_flags_in_view() {
        let landscape = Landscape::default();
        for (index, level) in Level::all().iter().enumerate() {
            let config = RoundConfig {
                level: index,
                autopilot: false,
            };
            let round = Round::spawn(&mut World::new(), config);
            let points: Vec<_> = subjects(&round)
                .into_iter()
                .map(|at| landscape.point(at))
                .collect();
            for half_view in [Vec2::new(0.74, 0.41), Vec2::new(0.3, 0.41)] {
                let view = fit(&points, 0.0, PITCH_RAD, half_view);
                let eye = Transform::from_translation(view.eye()).looking_at(view.focus, Vec3::Y);
                let others = [round.rider().position, level.gate.start, level.gate.end];
                for at in round.loose().chain(others) {
                    let seen = eye
                        .to_matrix()
                        .inverse()
                        .transform_point3(landscape.point(at));
                    let share = seen.xy() / -seen.z / half_view;
                    let is_clear_of_cards = share.y > -BOTTOM_SHARE - 0.01;
                    assert!(
                        share.abs().max_element() < 0.9 && is_clear_of_cards,
                        "{}: {at}",
                        level.name
                    );
                }
            }
        }
    }
}
