//! Seeded random numbers and value noise over the ground plane.

use glam::{FloatExt, IVec2, Vec2, Vec3};

/// A stream of random numbers that belongs to one cell of a grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellRng(u32);

impl CellRng {
    /// Each use of a cell passes its own `layer`, and so gets its own stream.
    pub(crate) fn at(cell: IVec2, layer: u32) -> Self {
        let cell = cell.as_uvec2();
        Self(
            cell.x.wrapping_mul(0x9E37_79B1)
                ^ cell.y.wrapping_mul(0x85EB_CA77).rotate_left(13)
                ^ layer.wrapping_mul(0xC2B2_AE3D),
        )
    }

    /// From 0 to 1.
    pub(crate) fn next_f32(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x6D2B_79F5);
        let mixed = (self.0 ^ (self.0 >> 15)).wrapping_mul(0x2C1B_3C6D);
        let mixed = (mixed ^ (mixed >> 13)).wrapping_mul(0x297A_2D39);
        (mixed >> 8) as f32 / (1 << 24) as f32
    }

    pub(crate) fn range(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.next_f32())
    }

    pub(crate) fn in_square(&mut self) -> Vec2 {
        Vec2::new(self.next_f32(), self.next_f32())
    }

    /// From -1 to 1 along each axis.
    pub(crate) fn in_cube(&mut self) -> Vec3 {
        self.in_square().extend(self.next_f32()) * 2.0 - 1.0
    }
}

/// Smooth noise from -1 to 1 whose features are about `size_m` across.
pub(crate) fn value_noise(at: Vec2, size_m: f32, layer: u32) -> f32 {
    // Rotated, so that the lattice does not line up with the valley or with the tiles.
    let at = Vec2::new(0.8, 0.6).rotate(at) / size_m;
    let cell = at.floor();
    let within = at - cell;
    let eased = within * within * (3.0 - 2.0 * within);
    let corner =
        |x, y| CellRng::at(cell.as_ivec2().wrapping_add(IVec2::new(x, y)), layer).next_f32();
    let near = corner(0, 0).lerp(corner(1, 0), eased.x);
    let far = corner(0, 1).lerp(corner(1, 1), eased.x);
    near.lerp(far, eased.y) * 2.0 - 1.0
}

/// Noise from about -1 to 1, with features of unit size. It shows its lattice less than
/// [`value_noise`] does.
pub(crate) fn gradient_noise(at: Vec2, layer: u32) -> f32 {
    lattice_noise(at, |cell| CellRng::at(cell, layer))
}

/// The same, repeating after `period` along both axes.
pub(crate) fn tiling_noise(at: Vec2, period: i32, layer: u32) -> f32 {
    lattice_noise(at, |cell| {
        CellRng::at(cell.rem_euclid(IVec2::splat(period)), layer)
    })
}

fn lattice_noise(at: Vec2, rng_of: impl Fn(IVec2) -> CellRng) -> f32 {
    let (cell, within) = split(at);
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |x, y| {
        let step = IVec2::new(x, y);
        (rng_of(cell + step).in_square() - 0.5).dot(within - step.as_vec2())
    };
    let near = corner(0, 0).lerp(corner(1, 0), eased.x);
    let far = corner(0, 1).lerp(corner(1, 1), eased.x);
    3.4 * near.lerp(far, eased.y)
}

/// The cell that holds a point, and the place within it. `floor` is a slow call without SSE4.
pub(crate) fn split(at: Vec2) -> (IVec2, Vec2) {
    let cell = at.as_ivec2() - IVec2::from(at.cmplt(Vec2::ZERO));
    (cell, at - cell.as_vec2())
}

/// Eases from 0 at `from` to 1 at `to`.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
