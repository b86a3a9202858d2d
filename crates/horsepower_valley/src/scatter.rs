//! Where trees and rocks stand. Each cell of a grid has at most one, found by hashing the cell.

use glam::{IVec2, Vec2};
use horsepower_herd::Clearance;

use crate::noise::{CellRng, smoothstep, value_noise};
use crate::playing_field::PlayingField;
use crate::terrain;

pub(crate) const CELL_M: f32 = 16.0;

/// Props keep this far from their cell's edge, which leaves a way between any two.
const MARGIN_M: f32 = 3.0;

/// No prop blocks a larger circle.
const MAX_RADIUS_M: f32 = 2.0;

/// No tree stands this near the apex or the origin, where it would fill a camera's view.
const CLEARING_M: f32 = 75.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PropKind {
    Broadleaf,
    Conifer,
    Rock,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prop {
    pub(crate) kind: PropKind,
    pub(crate) at: Vec2,
    /// The radius that animals keep out of. The prop's mesh is scaled by it.
    pub(crate) radius_m: f32,
    /// For the details of its shape and colour.
    pub(crate) rng: CellRng,
}

/// The share of cells that hold a tree: groves on the floor, woods on the sides.
pub(crate) fn tree_cover(at: Vec2) -> f32 {
    let woods = value_noise(at, 120.0, 30);
    let hillside = smoothstep(-22.0, 15.0, terrain::hillside_m(at));
    let cover = 0.012
        + 0.45 * smoothstep(0.62, 0.88, woods)
        + 0.9 * hillside * smoothstep(-0.55, 0.15, woods);
    let distance_m = at.length().min(at.distance(terrain::APEX));
    cover * smoothstep(CLEARING_M, CLEARING_M + 20.0, distance_m)
}

pub(crate) fn prop_in(cell: IVec2, field: Option<PlayingField>) -> Option<Prop> {
    const ROCK_SHARE: f32 = 0.05;
    let mut rng = CellRng::at(cell, 31);
    let at = cell.as_vec2() * CELL_M + MARGIN_M + rng.in_square() * (CELL_M - 2.0 * MARGIN_M);
    let draw = rng.next_f32();
    let (kind, radius_m) = if draw > 1.0 - ROCK_SHARE {
        (PropKind::Rock, rng.range(0.6, MAX_RADIUS_M))
    } else if draw < tree_cover(at) {
        let conifer = rng.next_f32() < smoothstep(-40.0, 70.0, terrain::hillside_m(at));
        let kind = if conifer {
            PropKind::Conifer
        } else {
            PropKind::Broadleaf
        };
        (kind, rng.range(0.8, 1.3))
    } else {
        return None;
    };
    let beside_field = field.is_some_and(|field| field.clearance(at).distance_m < 12.0);
    (terrain::shore_distance_m(at) > 2.0 && !beside_field).then_some(Prop {
        kind,
        at,
        radius_m,
        rng,
    })
}

pub(crate) fn prop_clearance(at: Vec2, field: Option<PlayingField>) -> Clearance {
    // Any prop outside the four nearest cells is at least this far away.
    let mut nearest = Clearance {
        distance_m: CELL_M / 2.0 + MARGIN_M - MAX_RADIUS_M,
        away: Vec2::ZERO,
    };
    let first = (at / CELL_M - 0.5).floor().as_ivec2();
    for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
        let Some(prop) = prop_in(first.wrapping_add(step), field) else {
            continue;
        };
        let distance_m = at.distance(prop.at) - prop.radius_m;
        if distance_m < nearest.distance_m {
            let away = (at - prop.at).normalize_or(Vec2::X);
            nearest = Clearance { distance_m, away };
        }
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clearance_never_overstates_the_distance_to_a_prop() {
        let cells = (0..20).flat_map(|x| (-20..0).map(move |y| IVec2::new(x, y)));
        let props: Vec<Prop> = cells.filter_map(|cell| prop_in(cell, None)).collect();
        assert!(props.len() > 40, "only {} props", props.len());

        let mut rng = CellRng::at(IVec2::ZERO, 0);
        for _ in 0..2000 {
            let at = rng.in_square() * Vec2::new(300.0, -300.0);
            let clearance_m = prop_clearance(at, None).distance_m;
            for prop in &props {
                assert!(clearance_m <= at.distance(prop.at) - prop.radius_m + 1e-3);
            }
        }
    }
}
