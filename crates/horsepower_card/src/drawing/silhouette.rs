//! The outline of a galloping horse, seen from the side.

use std::sync::LazyLock;

use glam::{Vec2, vec2};
use horsepower_canvas::{Canvas, Color};

const UNITS_PER_HEIGHT: f32 = 1000.0;

/// Closed outlines, with x forward and y down from the ground.
type Pose = Vec<Vec<[f32; 2]>>;

/// One stride, starting at full stretch. The `trace_horse` example writes the file.
static GALLOP: LazyLock<Vec<Pose>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/gallop.json")).expect("the file is built in")
});

pub(super) struct Silhouette(&'static Pose);

impl Silhouette {
    /// The pose of one horse of a row. The first is at full stretch, and no neighbours are in step.
    pub fn in_row(index: u32) -> Self {
        Self(&GALLOP[5 * index as usize % GALLOP.len()])
    }

    /// Draws it standing at `at`, on ground that falls by `slope` pixels in each to the right.
    pub fn draw(&self, canvas: &mut Canvas, at: Vec2, slope: f32, height: f32, color: Color) {
        let turn = vec2(1.0, slope).normalize() * height / UNITS_PER_HEIGHT;
        let place = |&corner: &[f32; 2]| (at + turn.rotate(corner.into())).to_array();
        let outlines = self.0.iter().map(|outline| outline.iter().map(place));
        canvas.polygons(outlines, color);
    }
}
