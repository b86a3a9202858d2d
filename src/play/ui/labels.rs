//! Names over the things in the field that need one, and the lesson's ring.

use std::f32::consts::TAU;

use bevy::math::Vec2;
use bevy_egui::egui::{Align2, Color32, Shape, Stroke, vec2};
use horsepower_game::{GateState, StallionState};

use super::projector::Projector;
use super::theme::{BLUE, DARK, GOLD, GREEN, LIGHT, RED, Theme};
use crate::play::ghost::Ghost;
use crate::play::round::Round;

const OVER_RIDER_M: f32 = 3.0;
const OVER_HORSE_M: f32 = 3.8;
const OVER_CANINE_M: f32 = 1.8;
const OVER_GATE_M: f32 = 3.0;
/// Nearer to the player than this, the ghost's name would seem to be theirs.
const GHOST_APART_M: f32 = 4.0;

pub fn show(
    theme: &Theme,
    projector: &Projector,
    round: &Round,
    ghost: Option<&Ghost>,
    ring: Option<Vec2>,
) {
    if let Some(centre) = ring {
        paint_ring(theme, projector, centre);
    }
    let label =
        |text: &str, color, at, height_m| paint_label(theme, projector, text, color, at, height_m);
    let (game, rider) = (&round.game, round.rider().position);
    let gate = game.level().gate.middle();
    match game.gate() {
        GateState::Closing(left) => label(
            &format!("Shuts in {}", left.as_secs() + 1),
            RED,
            gate,
            OVER_GATE_M,
        ),
        GateState::Shut(left) => label(
            &format!("Opens in {}", left.as_secs() + 1),
            RED,
            gate,
            OVER_GATE_M,
        ),
        _ if round.is_waiting() || ring.is_some() => label("Pen", GOLD, gate, OVER_GATE_M),
        _ => {}
    }
    if round.is_waiting() {
        label("You", LIGHT, rider, OVER_RIDER_M);
    }
    let ghost = ghost.map(|ghost| ghost.game.rider().motion.position);
    if let Some(at) = ghost.filter(|at| at.distance(rider) > GHOST_APART_M) {
        label("Ghost", BLUE, at, OVER_RIDER_M);
    }
    if let Some((index, state)) = game.stallion()
        && let Some(stallion) = game.horses().nth(index)
    {
        let color = if state == StallionState::Calm {
            LIGHT
        } else {
            RED
        };
        label("Stallion", color, stallion.motion.position, OVER_HORSE_M);
    }
    for wolf in game
        .wolves()
        .filter(|wolf| wolf.is_busy || round.is_waiting())
    {
        label("Wolf", RED, wolf.motion.position, OVER_CANINE_M);
    }
    if let Some(dog) = game.dog().filter(|dog| dog.is_busy) {
        label("Dog", GREEN, dog.motion.position, OVER_CANINE_M);
    }
}

fn paint_label(
    theme: &Theme,
    projector: &Projector,
    text: &str,
    color: Color32,
    at: Vec2,
    height_m: f32,
) {
    let Some(tip) = projector.visible(at, height_m) else {
        return;
    };
    let (painter, point) = (theme.painter(), |x, y| tip + vec2(x, y) * theme.scale);
    let galley = painter.layout_no_wrap(text.into(), theme.font(13.0), color);
    let rect = Align2::CENTER_BOTTOM.anchor_size(point(0.0, -7.0), galley.size());
    let corners = vec![tip, point(-4.0, -6.0), point(4.0, -6.0)];
    painter.add(Shape::convex_polygon(corners, DARK, Stroke::NONE));
    painter.rect_filled(
        rect.expand2(vec2(6.0, 2.0) * theme.scale),
        5.0 * theme.scale,
        DARK,
    );
    painter.galley(rect.min, galley, color);
}

fn paint_ring(theme: &Theme, projector: &Projector, centre: Vec2) {
    const POINTS: u8 = 32;
    const PULSES_PER_S: f64 = 0.8;
    let phase = (theme.ctx.input(|input| input.time) * PULSES_PER_S).fract() as f32;
    let radius_m = 2.0 + 0.2 * (phase * TAU).sin();
    let ways = (0..POINTS).map(|step| Vec2::from_angle(TAU * f32::from(step) / f32::from(POINTS)));
    let points: Option<Vec<_>> = ways
        .map(|way| projector.project(centre + way * radius_m, 0.0))
        .collect();
    if let Some(points) = points {
        let (fill, edge) = (
            Color32::from_white_alpha(40),
            Stroke::new(2.5 * theme.scale, Color32::WHITE),
        );
        theme
            .painter()
            .add(Shape::convex_polygon(points, fill, edge));
    }
}
