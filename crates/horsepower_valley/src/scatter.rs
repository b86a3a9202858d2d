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
    /// An oak.
    Broadleaf,
    Birch,
    Poplar,
    /// A spruce.
    Conifer,
    Pine,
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
        let coniferous = smoothstep(-40.0, 70.0, terrain::hillside_m(at));
        // One draw decides both, so it is split into its first digits and the rest.
        let draw = rng.next_f32();
        let kind = match (draw < coniferous, (draw * 1024.0) as u32 % 8) {
            (true, 0 | 1) => PropKind::Pine,
            (true, _) => PropKind::Conifer,
            (false, 0..=2) => PropKind::Birch,
            (false, 3) => PropKind::Poplar,
            (false, _) => PropKind::Broadleaf,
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

/// The height of a roof over the props near a point. It slopes down to the ground all round each,
/// so that whatever stays above it rises and falls without a jump.
pub(crate) fn roof_height(at: Vec2, field: Option<PlayingField>) -> f32 {
    const SLOPE: f32 = 1.5;
    /// Any roof has reached the ground within this many cells.
    const REACH: i32 = 2;
    let roof = |prop: Prop| {
        let (reach, height) = match prop.kind {
            PropKind::Rock => (1.3, 1.1),
            PropKind::Broadleaf => (6.6, 11.5),
            _ => (5.6, 17.0),
        };
        let beyond_m = (at.distance(prop.at) - reach * prop.radius_m).max(0.0);
        terrain::height(prop.at) + height * prop.radius_m - SLOPE * beyond_m
    };
    let centre = (at / CELL_M).floor().as_ivec2();
    (-REACH..=REACH)
        .flat_map(|x| (-REACH..=REACH).map(move |y| centre.wrapping_add(IVec2::new(x, y))))
        .filter_map(|cell| prop_in(cell, field))
        .map(roof)
        .fold(f32::MIN, f32::max)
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
