//! A small orthographic rasteriser: one sun, a sky, and a shadow on the ground.

use glam::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgb, RgbImage};

use super::playback::Vertex;

/// Samples a pixel along each axis.
const SUPERSAMPLING: u32 = 3;
const BACKGROUND: Vec3 = Vec3::new(0.86, 0.84, 0.78);
const SHADOW: Vec3 = Vec3::new(0.62, 0.61, 0.56);
/// In the camera's space, so that every view is lit alike.
const TO_SUN: Vec3 = Vec3::new(0.42, 0.68, 0.6);

/// Where a picture is taken from.
#[derive(Clone, Copy)]
pub struct Camera {
    /// 0 faces the horse; 90 sees its right side, so that it runs to the right.
    pub azimuth_degrees: f32,
    pub elevation_degrees: f32,
    pub target: Vec3,
    /// The height of the view.
    pub height_m: f32,
}

struct Canvas {
    size: UVec2,
    colours: Vec<Vec3>,
    nearness: Vec<f32>,
}

impl Canvas {
    /// Fills a front-facing triangle, given in pixels, calling `shade` with barycentric weights.
    fn fill(&mut self, [a, b, c]: [Vec3; 3], shade: impl Fn(Vec3) -> Vec3) {
        let area = (c - a).xy().perp_dot((b - a).xy());
        if area <= 0.0 {
            return;
        }
        let min = a.min(b).min(c).xy().as_uvec2();
        let max = (a.max(b).max(c).xy().as_uvec2() + 1).min(self.size);
        for y in min.y..max.y {
            for x in min.x..max.x {
                let [to_a, to_b, to_c] =
                    [a, b, c].map(|corner| corner.xy() - UVec2::new(x, y).as_vec2() - 0.5);
                let weights = Vec3::new(
                    to_c.perp_dot(to_b),
                    to_a.perp_dot(to_c),
                    to_b.perp_dot(to_a),
                ) / area;
                let nearness = weights.dot(Vec3::new(a.z, b.z, c.z));
                let index = (y * self.size.x + x) as usize;
                if weights.min_element() >= 0.0 && nearness > self.nearness[index] {
                    self.nearness[index] = nearness;
                    self.colours[index] = shade(weights);
                }
            }
        }
    }

    fn resolve(&self) -> RgbImage {
        RgbImage::from_fn(
            self.size.x / SUPERSAMPLING,
            self.size.y / SUPERSAMPLING,
            |x, y| {
                let samples = (0..SUPERSAMPLING * SUPERSAMPLING).map(|i| {
                    self.colours[((y * SUPERSAMPLING + i / SUPERSAMPLING) * self.size.x
                        + x * SUPERSAMPLING
                        + i % SUPERSAMPLING) as usize]
                });
                let mean = samples.sum::<Vec3>() / (SUPERSAMPLING * SUPERSAMPLING) as f32;
                Rgb((mean.powf(1.0 / 2.2) * 255.0)
                    .to_array()
                    .map(|channel| channel as u8))
            },
        )
    }
}

fn light(albedo: Vec3, ambient_occlusion: f32, normal: Vec3) -> Vec3 {
    let sun = Vec3::new(1.15, 1.05, 0.9) * normal.dot(TO_SUN).max(0.0);
    let sky = Vec3::new(0.42, 0.46, 0.55) * (0.75 + 0.35 * normal.y);
    let sheen = 0.05 * normal.dot((TO_SUN + Vec3::Z).normalize()).max(0.0).powi(18);
    (albedo * (sun + sky) + sheen) * ambient_occlusion
}

pub fn render(
    vertices: &[Vertex],
    triangles: &[[usize; 3]],
    camera: Camera,
    size: UVec2,
) -> RgbImage {
    let size = size * SUPERSAMPLING;
    let samples = size.element_product() as usize;
    let mut canvas = Canvas {
        size,
        colours: vec![BACKGROUND; samples],
        nearness: vec![f32::MIN; samples],
    };
    let view = Quat::from_rotation_x(camera.elevation_degrees.to_radians())
        * Quat::from_rotation_y(camera.azimuth_degrees.to_radians());
    let scale = Vec2::new(1.0, -1.0) * size.y as f32 / camera.height_m;
    let project = |point: Vec3| {
        let seen = view * (point - camera.target);
        (seen.xy() * scale + size.as_vec2() / 2.0).extend(seen.z)
    };
    for triangle in triangles {
        let corners = triangle.map(|v| vertices[v]);
        canvas.fill(
            corners.map(|v| project(v.position.with_y(0.0)).with_z(-100.0)),
            |_| SHADOW,
        );
        let [a, b, c] = corners;
        canvas.fill(corners.map(|v| project(v.position)), |w| {
            let colour = a.colour * w.x + b.colour * w.y + c.colour * w.z;
            light(
                colour.truncate(),
                colour.w,
                view * (a.normal * w.x + b.normal * w.y + c.normal * w.z).normalize(),
            )
        });
    }
    canvas.resolve()
}
