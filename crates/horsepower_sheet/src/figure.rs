//! Draws one posed animal, with no perspective.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use horsepower_anim::{Animator, BakedModel, Kernel, Playback, Vertex};
use horsepower_canvas::Canvas;

/// Samples along each side of a pixel.
const SAMPLES: usize = 3;
const TO_LIGHT: Vec3 = Vec3::new(0.36, 0.72, 0.59);

/// Where and how an animal is drawn.
#[derive(Clone, Copy)]
pub(crate) struct View {
    /// From the model's axes to the picture's: x right, y up and z toward the viewer.
    pub rotation: Mat3,
    pub pixels_per_m: f32,
    /// The pixel of the model's origin.
    pub origin: Vec2,
    /// The corners of the pixels that may be drawn on.
    pub clip: [Vec2; 2],
}

impl View {
    /// A pixel, and a depth that grows toward the viewer.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let turned = self.rotation * point * self.pixels_per_m;
        (self.origin + Vec2::new(turned.x, -turned.y)).extend(turned.z)
    }
}

/// Which mesh, in which pose.
#[derive(Clone, Copy)]
pub(crate) struct Figure<'a> {
    pub model: &'a BakedModel,
    pub lod: usize,
    pub clip: u32,
    pub phase: f32,
}

struct Corner<'a> {
    at: Vec3,
    normal: Vec3,
    vertex: &'a Vertex,
}

impl Figure<'_> {
    /// Each vertex's position and normal.
    pub fn skin(&self) -> Vec<[Vec3; 2]> {
        let playback = Playback {
            clips: [self.clip; 2],
            phases: [self.phase; 2],
            blend: 0.0,
        };
        let mut floats = vec![0.0; self.model.lods()[self.lod].block_floats(Kernel::REFERENCE)];
        (Animator::default().pose(Kernel::REFERENCE, self.model, self.lod, &[playback]))
            .skin_f32(&mut floats);
        let vertices = floats.as_chunks::<6>().0.iter();
        vertices
            .map(|six| [&six[..3], &six[3..]].map(Vec3::from_slice))
            .collect()
    }

    pub fn draw(&self, canvas: &mut Canvas, view: View) {
        let (lod, skin) = (&self.model.lods()[self.lod], self.skin());
        let mut target = Target::new(view.clip);
        let fronts = lod
            .indices()
            .as_chunks()
            .0
            .iter()
            .map(|&triangle| (triangle, 1.0));
        for (triangle, side) in fronts.chain(lod.back_faces().map(|triangle| (triangle, -1.0))) {
            let corners = triangle.map(|index| {
                let [position, normal] = skin[index as usize];
                Corner {
                    at: view.project(position),
                    normal: view.rotation * normal * side,
                    vertex: &lod.vertices()[index as usize],
                }
            });
            target.fill(corners.each_ref().map(|c| c.at), |weights| {
                self.shade(&corners, weights)
            });
        }
        target.resolve(canvas);
    }

    /// A linear colour, or `None` where a mask cuts the surface away.
    fn shade(&self, corners: &[Corner; 3], weights: Vec3) -> Option<Vec3> {
        let mix = |value: fn(&Corner) -> Vec3| {
            let [a, b, c] = corners.each_ref().map(value);
            Mat3::from_cols(a, b, c) * weights
        };
        let mut albedo = mix(|corner| Vec3::from_slice(&corner.vertex.color));
        if let Some(texture) = self.model.textures().get(corners[0].vertex.layer as usize) {
            albedo *= texture.sample(mix(|c| Vec2::from(c.vertex.uv).extend(0.0)).xy().into())?;
        }
        let normal = mix(|corner| corner.normal).normalize_or_zero();
        Some(albedo * (0.45 + 0.15 * normal.y + 0.8 * normal.dot(TO_LIGHT).max(0.0)))
    }
}

/// The nearest depth and its colour, for each sample of a rectangle of pixels.
struct Target {
    corner: Vec2,
    width: usize,
    height: usize,
    samples: Vec<Option<(f32, Vec3)>>,
}

impl Target {
    fn new([min, max]: [Vec2; 2]) -> Self {
        let [width, height] = (max - min).to_array().map(|side| side as usize * SAMPLES);
        Self {
            corner: min.floor(),
            width,
            height,
            samples: vec![None; width * height],
        }
    }

    /// Fills a triangle that faces the viewer. `shade` is given its corners' weights.
    fn fill(&mut self, corners: [Vec3; 3], shade: impl Fn(Vec3) -> Option<Vec3>) {
        let [a, b, c] = corners.map(|corner| (corner.xy() - self.corner) * SAMPLES as f32);
        let area = (b - a).perp_dot(c - a);
        if area >= 0.0 {
            return;
        }
        let (min, max) = (a.min(b).min(c), a.max(b).max(c).ceil());
        for y in min.y as usize..self.height.min(max.y as usize) {
            for x in min.x as usize..self.width.min(max.x as usize) {
                let at = Vec2::new(x as f32, y as f32) + 0.5;
                let weights =
                    [(b, c), (c, a), (a, b)].map(|(p, q)| (q - p).perp_dot(at - p) / area);
                let weights = Vec3::from(weights);
                let depth = weights.dot(corners.map(|corner| corner.z).into());
                let sample = &mut self.samples[y * self.width + x];
                if weights.min_element() >= 0.0
                    && sample.is_none_or(|(nearest, _)| depth > nearest)
                    && let Some(color) = shade(weights)
                {
                    *sample = Some((depth, color));
                }
            }
        }
    }

    fn resolve(&self, canvas: &mut Canvas) {
        for (x, y) in grid(self.width / SAMPLES, self.height / SAMPLES) {
            let pixel = [
                self.corner.x as u32 + x as u32,
                self.corner.y as u32 + y as u32,
            ];
            let behind = Vec3::from(canvas.pixel(pixel).unwrap_or_default().map(f32::from));
            let colors = grid(SAMPLES, SAMPLES).map(|(dx, dy)| {
                let sample = self.samples[(y * SAMPLES + dy) * self.width + x * SAMPLES + dx];
                sample.map_or(behind, |(_, color)| {
                    255.0 * color.min(Vec3::ONE).powf(1.0 / 2.2)
                })
            });
            let mean = colors.sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
            canvas.set_pixel(pixel, mean.round().to_array().map(|value| value as u8));
        }
    }
}

fn grid(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}
