//! An arrow toward the gate, while that is out of view.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, FontId, LayerId, Shape, Stroke};

use super::hud::{DARK, GOLD, LIGHT};
use super::round::Round;
use crate::scene::Landscape;

/// Outside this share of the screen, the gate is at its edge or under a card.
const IN_VIEW: f32 = 0.85;
/// The arrow moves on an ellipse, in device coordinates, that passes between the cards.
const ORBIT: Vec2 = Vec2::new(0.86, 0.66);
const RADIUS: f32 = 19.0;

/// Which way on screen, with y up, a point at `clip` lies; `None` if it is in view.
fn bearing(clip: Vec4) -> Option<Vec2> {
    // Behind the camera `w` is negative, and dividing by it would turn the arrow round.
    let is_in_view = clip.xy().abs().max_element() < IN_VIEW * clip.w;
    (!is_in_view).then(|| clip.xy().normalize_or(Vec2::NEG_Y))
}

pub fn show(
    mut contexts: EguiContexts,
    camera: Single<(&Camera, &Transform), With<Camera3d>>,
    round: Res<Round>,
    landscape: Res<Landscape>,
) -> Result {
    let (camera, transform) = *camera;
    let gate = landscape.point(round.game.level().gate.middle());
    let clip = camera.clip_from_view() * transform.to_matrix().inverse() * gate.extend(1.0);
    let Some(bearing) = bearing(clip).filter(|_| round.game.outcome().is_none()) else {
        return Ok(());
    };

    let ctx = contexts.ctx_mut()?;
    let screen = ctx.content_rect();
    let in_points = |device: Vec2| egui::vec2(device.x, -device.y) * screen.size() / 2.0;
    let centre = screen.center() + in_points(bearing * ORBIT);
    let ahead = in_points(bearing).normalized() * RADIUS;
    let arrow = vec![
        centre + 1.75 * ahead,
        centre + 0.6 * ahead - 0.75 * ahead.rot90(),
        centre + 0.6 * ahead + 0.75 * ahead.rot90(),
    ];
    let painter = ctx.layer_painter(LayerId::background());
    painter.add(Shape::convex_polygon(arrow, GOLD, Stroke::NONE));
    painter.circle_filled(centre, RADIUS, DARK);
    let font = FontId::proportional(13.0);
    painter.text(centre, Align2::CENTER_CENTER, "Pen", font, LIGHT);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_points_at_a_gate_that_is_beside_or_behind_the_view() {
        let lens = Mat4::perspective_infinite_reverse_rh(1.0, 1.0, 0.3);
        let toward = |x, y, z| bearing(lens * vec4(x, y, z, 1.0));
        assert_eq!(toward(1.0, 1.0, -30.0), None);
        assert_eq!(toward(40.0, 0.0, -30.0).map(Vec2::round), Some(Vec2::X));
        assert_eq!(toward(1.0, 0.0, 30.0).map(Vec2::round), Some(Vec2::X));
        assert_eq!(toward(0.0, 0.0, 30.0), Some(Vec2::NEG_Y));
    }
}
