//! The directions in which an animal is blocked, as one bit for each of 32 sectors around it.
//!
//! Repulsion forces from two neighbours can cancel, which deadlocks a crowd. Choosing the nearest
//! open sector finds a gap if there is one, and a way round if there is not.
//!
//! Directions are in the animal's own frame, x ahead. A bearing is measured along a diamond rather
//! than a circle, which takes one division: 0 ahead, ±8 to the sides, ±16 behind.

use glam::Vec2;

pub(crate) const SECTORS_PER_QUARTER: f32 = 8.0;
/// Added to a bearing and rounded down, this gives its sector.
pub(crate) const SECTOR_OFFSET: f32 = 16.5;
const FORWARD_SECTOR: i32 = SECTOR_OFFSET as i32;
/// How far a turn in progress shifts the preferred sector.
const TURN_BIAS_SECTORS_PER_RAD_PER_S: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BlockedSectors(pub(crate) u32);

impl BlockedSectors {
    /// Also blocks every direction that leads towards a wall, which lies opposite to `away`.
    pub(crate) fn with_wall(self, away: Vec2) -> Self {
        /// Seven sectors to each side of sector 0, which leaves the directions along the wall open.
        const NEARLY_HALF: u32 = 0x7fff_u32.rotate_right(7);
        Self(self.0 | NEARLY_HALF.rotate_left(sector(-away) as u32))
    }

    /// `course` if it is open, or else the nearest open direction; `None` if all are blocked.
    #[inline]
    pub(crate) fn nearest_open(self, course: Vec2, turn_rad_per_s: f32) -> Option<Vec2> {
        let wanted = sector(course);
        let around = self.0.rotate_right(wanted as u32);
        let (up, down) = (
            around.trailing_ones() as i32,
            around.leading_ones() as i32 + 1,
        );
        // The side that it is already turning to costs less, so that it does not oscillate.
        let lean = FORWARD_SECTOR + (turn_rad_per_s * TURN_BIAS_SECTORS_PER_RAD_PER_S) as i32;
        let cost = |detour: i32| detour.abs() + (((wanted + detour) & 31) - lean).abs();
        let detour = if cost(up) <= cost(-down) { up } else { -down };
        let way = if up == 0 {
            course
        } else {
            direction(wanted + detour)
        };
        (self.0 != u32::MAX).then_some(way)
    }
}

#[inline]
fn sector(way: Vec2) -> i32 {
    let slope = way.y / (way.x.abs() + way.y.abs());
    let half_turn = if way.y < 0.0 { -2.0 } else { 2.0 };
    let quarters = if way.x < 0.0 {
        half_turn - slope
    } else {
        slope
    };
    (quarters * SECTORS_PER_QUARTER + SECTOR_OFFSET) as i32 & 31
}

#[inline]
fn direction(sector: i32) -> Vec2 {
    let bearing = (sector & 31) - FORWARD_SECTOR;
    let ahead = SECTORS_PER_QUARTER as i32 - bearing.abs();
    let aside = (SECTORS_PER_QUARTER as i32 - ahead.abs()) * bearing.signum();
    Vec2::new(ahead as f32, aside as f32).normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sector_is_found_again_from_its_direction() {
        for index in 0..32 {
            assert_eq!(sector(direction(index)), index);
        }
    }

    #[test]
    fn an_open_course_is_kept_exactly() {
        let course = Vec2::new(0.6, -0.8);
        assert_eq!(
            BlockedSectors(1 << FORWARD_SECTOR).nearest_open(course, 0.0),
            Some(course)
        );
    }

    #[test]
    fn the_only_gap_is_found_and_a_closed_ring_has_none() {
        for gap in 0..32 {
            assert_eq!(
                BlockedSectors(!(1 << gap)).nearest_open(Vec2::X, 0.0),
                Some(direction(gap))
            );
        }
        assert_eq!(BlockedSectors(u32::MAX).nearest_open(Vec2::X, 0.0), None);
    }

    #[test]
    fn a_wall_turns_a_course_along_itself() {
        let way = BlockedSectors(0)
            .with_wall(Vec2::NEG_X)
            .nearest_open(Vec2::new(0.8, 0.6), 0.0);
        assert_eq!(way, Some(Vec2::Y));
    }
}
