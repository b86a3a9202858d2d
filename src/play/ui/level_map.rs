//! A level seen from above, for the menu.

use bevy::math::Vec2;
use bevy_egui::egui::{Color32, Painter, Rect, Stroke, vec2};
use horsepower_game::{Game, Level, ObstacleKind, River};

use super::theme::{BLUE, FADED, LIGHT, ORANGE, RED};

const GRASS: Color32 = Color32::from_rgb(58, 84, 44);
const STRAW: Color32 = Color32::from_rgb(190, 160, 86);
const WATER: Color32 = Color32::from_rgb(56, 110, 160);
const SHALLOWS: Color32 = Color32::from_rgb(128, 160, 160);
const TREE: Color32 = Color32::from_rgb(26, 52, 28);

pub fn paint(painter: &Painter, rect: Rect, level: &Level) {
    const MARGIN_M: f32 = 6.0;
    let size_m = 2.0 * (level.half_size_m + MARGIN_M);
    let per_m = (rect.size() / vec2(size_m.x, size_m.y)).min_elem();
    let place = |at: Vec2| rect.center() + vec2(at.x, at.y) * per_m;
    let dot = rect.height() / 80.0;
    painter.rect_filled(rect, 3.0 * dot, GRASS);

    if let Some(river) = level.river() {
        let (ford, width) = (river.ford(), 2.0 * River::HALF_WIDTH_M * per_m);
        painter.line(
            river.course().map(place).collect(),
            Stroke::new(width, WATER),
        );
        painter.line_segment(
            [ford.start, ford.end].map(place),
            Stroke::new(width, SHALLOWS),
        );
    }
    for obstacle in level.obstacles {
        let color = match obstacle.kind {
            ObstacleKind::Pond => WATER,
            ObstacleKind::Rock => FADED,
            ObstacleKind::Tree => TREE,
        };
        painter.circle_filled(
            place(obstacle.centre),
            (obstacle.radius_m * per_m).max(1.5 * dot),
            color,
        );
    }
    painter.rect_filled(
        Rect::from_min_max(place(level.pen.min), place(level.pen.max)),
        0.0,
        STRAW,
    );
    for fence in level.fences() {
        painter.line_segment(
            [fence.start, fence.end].map(place),
            Stroke::new(0.6 * dot, LIGHT),
        );
    }

    let game = Game::new(*level);
    for horse in game.horses() {
        painter.circle_filled(place(horse.motion.position), per_m.max(0.5 * dot), ORANGE);
    }
    let wolves = game.wolves().map(|wolf| wolf.motion.position);
    for at in wolves {
        painter.circle_filled(place(at), 1.3 * dot, RED);
    }
    painter.circle_filled(place(game.rider().motion.position), 1.6 * dot, BLUE);
}
