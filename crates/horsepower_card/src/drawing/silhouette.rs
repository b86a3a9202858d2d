//! The outline of a galloping animal, seen from the side.

use glam::{Vec2, vec2};
use horsepower_anim::{Animator, BakedModel, Kernel, Playback, Role};
use horsepower_canvas::{Canvas, Color};

/// An animal that is longer than this many heights is drawn smaller, to take no more room.
const MAX_LENGTH: f32 = 1.6;

/// Triangles in units of the animal's height, with x forward and y down from the ground.
pub(super) struct Silhouette(Vec<[Vec2; 3]>);

impl Silhouette {
    /// The pose at `phase`, from 0 to 1, of a stride, at a level of detail or the nearest to it.
    pub fn galloping(model: &BakedModel, lod: usize, phase: f32) -> Self {
        let playback = Playback {
            clips: [model.clip_for(Role::Gallop); 2],
            phases: [phase; 2],
            blend: 0.0,
        };
        let lod = lod.min(model.lods().len() - 1);
        let mesh = &model.lods()[lod];
        let mut floats = vec![0.0; mesh.block_floats(Kernel::REFERENCE)];
        (Animator::default().pose(Kernel::REFERENCE, model, lod, &[playback]))
            .skin_f32(&mut floats);

        let vertices = floats.as_chunks::<6>().0;
        let size = model.bounds().size();
        let unit_m = size.y.max(size.z / MAX_LENGTH);
        let corner = |index: u32| {
            let [_, up, forward, ..] = vertices[index as usize];
            vec2(forward, -up) / unit_m
        };
        let triangles = mesh.indices().as_chunks().0.iter();
        Self(
            triangles
                .map(|triangle| triangle.map(|index| corner(index)))
                .collect(),
        )
    }

    /// Draws it standing at `at`, on ground that falls by `slope` pixels in each to the right.
    pub fn draw(&self, canvas: &mut Canvas, at: Vec2, slope: f32, height: f32, color: Color) {
        let turn = vec2(1.0, slope).normalize() * height;
        let place = |corner: Vec2| (at + turn.rotate(corner)).to_array();
        canvas.triangles(self.0.iter().map(|triangle| triangle.map(place)), color);
    }
}
