//! Arrows at the edge of the view, to the pen, the loose horses and the dangers that are out of it.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Align2, Pos2, Shape, Stroke};
use horsepower_game::{Game, StallionState};

use super::projector::Projector;
use super::theme::{DARK, GOLD, LIGHT, ORANGE, RED, Theme};
use crate::play::round::Round;

const RADIUS: f32 = 18.0;
/// The arrow's tip, in radii from the middle.
const TIP: f32 = 1.7;
const FLAG_M: f32 = 4.6;
const HORSE_M: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    Pen,
    Wolf,
    Stallion,
    Horses,
}

#[derive(Debug)]
struct Arrow {
    target: Target,
    /// How many it stands for.
    count: usize,
    bearing: egui::Vec2,
    centre: Pos2,
}

pub fn show(theme: &Theme, projector: &Projector, round: &Round) {
    let (painter, radius) = (theme.painter(), RADIUS * theme.scale);
    for Arrow {
        target,
        count,
        bearing,
        centre,
    } in arrows(&round.game, projector, radius)
    {
        let (text, size, color) = match target {
            Target::Pen => ("Pen".into(), 14.0, GOLD),
            Target::Wolf => ("Wolf".into(), 13.0, RED),
            Target::Stallion => ("Stallion".into(), 9.5, RED),
            Target::Horses => (count.to_string(), 16.0, ORANGE),
        };
        let (ahead, aside) = (bearing * radius, bearing.rot90() * radius);
        let corners = [
            TIP * ahead,
            0.6 * ahead - 0.75 * aside,
            0.6 * ahead + 0.75 * aside,
        ];
        painter.add(Shape::convex_polygon(
            corners.map(|to| centre + to).into(),
            color,
            Stroke::NONE,
        ));
        painter.circle(centre, radius, DARK, Stroke::new(2.0 * theme.scale, color));
        painter.text(centre, Align2::CENTER_CENTER, text, theme.font(size), LIGHT);
    }
}

/// The targets that cannot be seen. The pen is one unless both of its flags can.
fn hidden(game: &Game, projector: &Projector) -> Vec<(Target, Vec2)> {
    let is_hidden = |at, height_m| projector.visible(at, height_m).is_none();
    let gate = game.level().gate;
    let is_pen_hidden = [gate.start, gate.end]
        .iter()
        .any(|&at| is_hidden(at, 0.0) || is_hidden(at, FLAG_M));
    let wolves = game.wolves().filter(|wolf| wolf.is_busy);
    let breaking_out = game
        .stallion()
        .filter(|&(_, state)| state != StallionState::Calm);
    let horses = game.horses().enumerate().filter(|(_, horse)| !horse.penned);
    let horses = horses.map(|(index, horse)| {
        let leads = breaking_out.is_some_and(|(stallion, _)| stallion == index);
        (
            if leads {
                Target::Stallion
            } else {
                Target::Horses
            },
            horse.motion.position,
        )
    });
    let animals = wolves
        .map(|wolf| (Target::Wolf, wolf.motion.position))
        .chain(horses);
    let pen = is_pen_hidden.then_some((Target::Pen, gate.middle()));
    pen.into_iter()
        .chain(animals.filter(|&(_, at)| is_hidden(at, HORSE_M)))
        .collect()
}

/// Targets of one kind that lie the same way share an arrow. Other arrows move in, out of its way.
fn arrows(game: &Game, projector: &Projector, radius: f32) -> Vec<Arrow> {
    let track = projector.field.shrink((TIP + 0.2) * radius);
    let spacing = (TIP + 1.1) * radius;
    let mut arrows: Vec<Arrow> = Vec::new();
    for (target, at) in hidden(game, projector) {
        let bearing = projector.bearing(at);
        let reach = (track.size().abs() / 2.0 / bearing.abs()).min_elem();
        let centre = track.center() + bearing * reach;
        let is_alike = |arrow: &&mut Arrow| {
            arrow.target == target && arrow.centre.distance(centre) < 2.0 * spacing
        };
        match arrows.iter_mut().find(is_alike) {
            Some(arrow) => arrow.count += 1,
            None => arrows.push(Arrow {
                target,
                count: 1,
                bearing,
                centre,
            }),
        }
    }
    for index in 1..arrows.len() {
        let (placed, rest) = arrows.split_at_mut(index);
        let arrow = &mut rest[0];
        while placed
            .iter()
            .any(|other| other.centre.distance(arrow.centre) < spacing)
        {
            arrow.centre -= arrow.bearing * 2.0;
        }
    }
    arrows
}

#[cfg(test)]
mod tests {
    use bevy::math::{Mat4, Vec3};
    use bevy_egui::egui::{Rect, pos2};
    use horsepower_game::Level;

    use super::*;
    use crate::scene::Landscape;

    /// A camera over the middle of the field, with the bottom fifth of its picture under cards.
    fn looking(way: Vec2) -> Projector {
        let eye = Vec3::Y * 15.0;
        let view = Mat4::look_at_rh(eye, Vec3::new(way.x, 0.0, way.y) * 25.0, Vec3::Y);
        Projector {
            clip_from_world: Mat4::perspective_infinite_reverse_rh(0.8, 1.6, 0.3) * view,
            landscape: Landscape::default(),
            screen: Rect::from_min_max(Pos2::ZERO, pos2(800.0, 500.0)),
            field: Rect::from_min_max(Pos2::ZERO, pos2(800.0, 400.0)),
        }
    }

    #[test]
    fn the_pen_and_every_horse_are_in_view_or_pointed_to_whichever_way_one_looks() {
        for &level in Level::all() {
            let game = Game::new(level);
            for step in 0..12_u8 {
                let projector = looking(Vec2::from_angle(0.52 * f32::from(step)));
                let arrows = arrows(&game, &projector, RADIUS);
                let pointed = |target| arrows.iter().filter(move |arrow| arrow.target == target);
                let seen = game
                    .horses()
                    .filter_map(|horse| projector.visible(horse.motion.position, HORSE_M));
                let counted: usize = pointed(Target::Horses).map(|arrow| arrow.count).sum();
                assert_eq!(seen.count() + counted, level.horse_count());
                assert!(
                    pointed(Target::Pen).count() == 1
                        || projector.visible(level.gate.middle(), 0.0).is_some()
                );
                assert!(
                    arrows
                        .iter()
                        .all(|arrow| projector.field.shrink(RADIUS).contains(arrow.centre)),
                    "{arrows:?}"
                );
            }
        }
    }

    #[test]
    fn an_arrow_points_at_what_is_beside_or_behind_the_view() {
        let north = looking(Vec2::NEG_Y);
        assert!(north.bearing(Vec2::new(60.0, -25.0)).x > 0.9);
        assert!(north.bearing(Vec2::new(-60.0, 20.0)).x < -0.7);
        assert!(north.bearing(Vec2::new(0.0, 40.0)).y > 0.9);
    }
}
