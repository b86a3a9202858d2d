//! The layout of a fan with rivers: a series of belts, from the apex outwards.
//!
//! A belt is one river, which is a closed loop. It crosses the fan, turns, and comes back behind a
//! few rows of pastures. More rows lie between it and the next. Lengths are in pasture sides.

use std::f32::consts::PI;

use crate::{
    math::within,
    meander::{self, Polar, SETBACK},
};

/// A river is divided into this many blocks along and across. Their product is the number of bands
/// in a pasture, so that rivers fill in the same order as pastures.
pub(crate) const BLOCKS_ALONG: u32 = 7;
pub(crate) const BLOCKS_ACROSS: u32 = 3;
/// The room that a galloping band takes, across and along the river.
const LANE_WIDTH: f32 = 0.09;
const BAND_PITCH: f32 = 0.21;
/// The first river's near bank, from the apex.
const FIRST_BANK: f32 = 0.036;
/// The open ground between a river and the rows outside it.
const MARGIN: f32 = 0.17;
/// Bending squeezes some rows and columns together, so they start this much further apart.
const BENT_ROW_PITCH: f32 = 1.35;
const COLUMN_PITCH: f32 = 1.08;
/// A shorter straight would take the turns over the corners of the pasture inside.
const MIN_HALF_STRAIGHT: f32 = 0.22;

/// A block of pastures, numbered row by row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows {
    first_pasture: u32,
    rows: u32,
    columns: u32,
    near_radius: f32,
    row_pitch: f32,
    column_pitch_rad: f32,
}

impl Rows {
    fn new(
        first_pasture: u32,
        rows: u32,
        near_radius: f32,
        row_pitch: f32,
        half_angle_rad: f32,
    ) -> Self {
        let first_radius = near_radius + 0.5 * row_pitch;
        let columns = ((2.0 * half_angle_rad * first_radius / COLUMN_PITCH) as u32).max(1);
        Self {
            first_pasture,
            rows,
            columns,
            near_radius,
            row_pitch,
            column_pitch_rad: 2.0 * half_angle_rad / columns as f32,
        }
    }

    /// The pasture after its last.
    pub(crate) fn end(&self) -> u32 {
        self.first_pasture + self.rows * self.columns
    }

    pub(crate) fn far_radius(&self) -> f32 {
        self.near_radius + self.rows as f32 * self.row_pitch
    }

    pub(crate) fn centre_of(&self, pasture: u32) -> Polar {
        let index = pasture - self.first_pasture;
        let from_middle = (index % self.columns) as f32 + 0.5 * (1.0 - self.columns as f32);
        Polar {
            radius: self.near_radius + ((index / self.columns) as f32 + 0.5) * self.row_pitch,
            angle_rad: from_middle * self.column_pitch_rad,
        }
    }

    pub(crate) fn pasture_near(&self, at: Polar) -> u32 {
        let row = (at.radius - self.near_radius) / self.row_pitch;
        let column = at.angle_rad / self.column_pitch_rad + 0.5 * self.columns as f32;
        self.first_pasture
            + (row as u32).min(self.rows - 1) * self.columns
            + (column as u32).min(self.columns - 1)
    }
}

/// A river's middle line: two arcs, joined by half circles. A position on it is the distance from
/// the start of the near arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// Halfway between the arcs.
    radius: f32,
    turn_radius: f32,
    /// Half the angle that the arcs span.
    half_angle_rad: f32,
}

impl Course {
    /// The lengths of the near arc, a turn and the far arc.
    fn lengths(&self) -> [f32; 3] {
        let arc = |radius: f32| 2.0 * self.half_angle_rad * radius * meander::stretch(radius);
        [
            arc(self.radius - self.turn_radius),
            PI * self.turn_radius,
            arc(self.radius + self.turn_radius),
        ]
    }

    pub(crate) fn length(&self) -> f32 {
        let [near, turn, far] = self.lengths();
        near + far + 2.0 * turn
    }

    /// The place at a position, and `outward` from the middle line.
    pub(crate) fn point(&self, along: f32, outward: f32) -> Polar {
        let [near, turn, far] = self.lengths();
        let along = along.rem_euclid(self.length());
        // The second half of the loop is the first, turned about.
        let (side, along, arc) = if along < near + turn {
            (1.0, along, near)
        } else {
            (-1.0, along - near - turn, far)
        };
        let (sin, cos) = libm::sincosf(PI * within((along - arc) / turn, 0.0, 1.0));
        let reach = self.turn_radius + outward;
        let on_arc_rad = self.half_angle_rad * within(2.0 * along / arc - 1.0, -1.0, 1.0);
        Polar {
            radius: self.radius - side * reach * cos,
            angle_rad: side * (on_arc_rad + reach * sin / self.radius),
        }
    }

    /// The position nearest to a place.
    pub(crate) fn along_at(&self, at: Polar) -> f32 {
        let [near, turn, far] = self.lengths();
        let depth = at.radius - self.radius;
        let beyond = (at.angle_rad.abs() - self.half_angle_rad) * self.radius;
        let is_first_half = if beyond > 0.0 {
            at.angle_rad > 0.0
        } else {
            depth < 0.0
        };
        let (side, start, arc) = if is_first_half {
            (1.0, 0.0, near)
        } else {
            (-1.0, near + turn, far)
        };
        if beyond > 0.0 {
            start + arc + turn * libm::atan2f(beyond, -side * depth) / PI
        } else {
            start + 0.5 * arc * (1.0 + side * at.angle_rad / self.half_angle_rad)
        }
    }
}

/// One river, and the pastures inside and beyond it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Belt {
    pub(crate) number: u32,
    pub(crate) course: Course,
    pub(crate) lane_width: f32,
    /// The size of each of the river's blocks, in bands.
    pub(crate) block_lanes: u32,
    pub(crate) block_files: u32,
    /// A cell is one place in every block. They are numbered through all the rivers.
    pub(crate) first_cell: u32,
    pub(crate) rows: [Rows; 2],
}

impl Belt {
    /// Every belt of a fan, without end. Farther ones are wider, so that they can still be seen.
    pub(crate) fn all(half_angle_rad: f32) -> impl Iterator<Item = Self> {
        let first = Self::new(half_angle_rad, 0, SETBACK + FIRST_BANK, 0, 0);
        std::iter::successors(Some(first), move |last| {
            let beyond = &last.rows[1];
            let bank = beyond.far_radius() + MARGIN;
            Some(Self::new(
                half_angle_rad,
                last.number + 1,
                bank,
                beyond.end(),
                last.end_cell(),
            ))
        })
    }

    fn new(
        half_angle_rad: f32,
        number: u32,
        bank: f32,
        first_pasture: u32,
        first_cell: u32,
    ) -> Self {
        let rows = 1 + number / 2;
        let row_pitch = if number == 0 { 1.0 } else { BENT_ROW_PITCH };
        let lane_width = LANE_WIDTH * row_pitch.sqrt();
        let width = (BLOCKS_ACROSS * rows) as f32 * lane_width;
        let half_depth = width + 0.5 * rows as f32 * row_pitch;
        let radius = bank + half_depth;
        let half_width_at = |radius: f32| half_angle_rad * (radius - SETBACK);
        let half_straight = (half_width_at(radius) - half_depth).max(MIN_HALF_STRAIGHT);
        let course = Course {
            radius,
            turn_radius: half_depth - 0.5 * width,
            half_angle_rad: half_straight / radius,
        };
        let inside_rad = (half_straight + MIN_HALF_STRAIGHT) / radius;
        let inside = Rows::new(first_pasture, rows, bank + width, row_pitch, inside_rad);
        let near_radius = radius + half_depth + MARGIN;
        let beyond_radius = near_radius + row_pitch;
        // Rounding the columns down would otherwise leave the fan's edges bare.
        let beyond_rad = (half_width_at(beyond_radius) + 0.25 * COLUMN_PITCH) / beyond_radius;
        Self {
            number,
            course,
            lane_width,
            block_lanes: rows,
            block_files: ((course.length() / (BLOCKS_ALONG as f32 * BAND_PITCH)) as u32).max(1),
            first_cell,
            rows: [
                inside,
                Rows::new(
                    inside.end(),
                    rows.max(2),
                    near_radius,
                    row_pitch,
                    beyond_rad,
                ),
            ],
        }
    }

    /// The cell after its last.
    pub(crate) fn end_cell(&self) -> u32 {
        self.first_cell + self.block_lanes * self.block_files
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_on_a_course_is_found_again_after_the_bending() {
        for Belt { course, .. } in Belt::all(0.6).take(12) {
            for step in 1..200 {
                let along = course.length() * step as f32 / 200.0;
                let offset = course.point(along, 0.1).to_offset();
                let found = course.along_at(Polar::from_offset(offset));
                assert!(
                    (found - along).abs() < 0.02,
                    "{found} for {along} on {course:?}"
                );
            }
        }
    }
}
