//! The same picture by plain code: one animal, triangle and sample at a time, in true perspective.
//!
//! The tests compare the SIMD code with it, and the reference kernel draws with it.

use glam::{IVec2, Mat3, UVec3, Vec2, Vec3, Vec3Swizzles};
use horsepower_anim::{Posed, unpack_vertex};

use crate::encoding::{
    BODY, NEARNESS, OPACITY_MAX, PIXEL_NEARNESS, SHADOW_OPACITY, decode_color, encode_color,
    encode_nearness,
};
use crate::mesh::{ALBEDO_MAX, BODY_WIDTH, SHADOW, SHADOW_CORNERS, SHADOW_SHIFT};
use crate::{Light, Mesh, Pixel, Placement, View};

/// A whole layer of samples, with no tiles or fragments.
#[derive(Clone, Debug)]
pub struct Picture {
    view: View,
    light: Light,
    samples: Vec<u32>,
}

impl Picture {
    /// An empty one.
    pub fn new(view: &View, light: &Light) -> Self {
        Self {
            view: *view,
            light: *light,
            samples: vec![0; 4 * view.size().element_product() as usize],
        }
    }

    /// Draws one animal that [`Kernel::REFERENCE`](horsepower_anim::Kernel::REFERENCE) has posed.
    pub fn draw(&mut self, mesh: &Mesh, posed: &Posed, animal: &Placement) {
        let mut skinned = vec![0; 3 * mesh.vertex_count];
        posed.skin(&mut skinned);
        let columns = 2 * self.view.size().x as i32;
        draw(
            &self.view,
            &self.light,
            mesh,
            &skinned,
            animal,
            |at, sample| {
                let nearest = &mut self.samples[(at.y * columns + at.x) as usize];
                *nearest = sample.max(*nearest);
            },
        );
    }

    /// Its pixels, row by row.
    pub fn pixels(&self) -> Vec<Pixel> {
        let columns = 2 * self.view.size().x as usize;
        let rows = self.samples.chunks(2 * columns).flat_map(|two_rows| {
            let (upper, lower) = two_rows.split_at(columns);
            let pairs = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            pairs.map(|(&[a, b], &[c, d])| average([a, b, c, d]))
        });
        rows.collect()
    }
}

/// A projected vertex.
#[derive(Clone, Copy)]
struct Corner {
    at: Vec2,
    depth_m: f32,
    irradiance: Vec3,
}

/// Passes the column, row and value of each covered sample to `emit`.
pub(crate) fn draw(
    view: &View,
    light: &Light,
    mesh: &Mesh,
    skinned: &[u32],
    animal: &Placement,
    mut emit: impl FnMut(IVec2, u32),
) {
    let axes = axes(animal);
    let to_eye = (view.eye.truncate() - animal.position * view.eye.w).normalize();
    let shadow = shadow_corners(view, light, mesh, animal);
    let corner = |index: u32| match (index as usize).checked_sub(mesh.vertex_count) {
        Some(index) => shadow[index],
        None => {
            let (position, normal) =
                unpack_vertex(skinned, 1, 0, index as usize, mesh.unpack_scale);
            Corner {
                irradiance: irradiance(light, axes * normal, to_eye),
                ..project(view, animal.position + axes * position * animal.size)
            }
        }
    };
    let albedos = &mesh.albedos[mesh.first_albedo(animal.coat) as usize..];
    for (triangle, &albedo) in mesh.triangles.iter().zip(albedos) {
        let corners = triangle.map(corner);
        let sample = shade(&corners, albedo);
        cover(view, corners.map(|corner| corner.at), |at| emit(at, sample));
    }
}

fn along_ground(animal: &Placement, offset: Vec2) -> Vec3 {
    Vec3::new(offset.x, offset.dot(animal.slope), offset.y)
}

fn axes(animal: &Placement) -> Mat3 {
    let forward = along_ground(animal, animal.heading).normalize();
    let left = -animal.heading.perp();
    let up = forward.cross(left.extend(0.0).xzy());
    Mat3::from_cols(along_ground(animal, left), up, forward)
}

fn project(view: &View, point: Vec3) -> Corner {
    let point = point.extend(1.0);
    Corner {
        at: Vec2::new(view.x.dot(point), view.y.dot(point)) / view.w.dot(point),
        depth_m: view.depth.dot(point),
        irradiance: Vec3::ZERO,
    }
}

fn irradiance(light: &Light, normal: Vec3, to_eye: Vec3) -> Vec3 {
    let rim = 1.0 - normal.dot(to_eye).abs();
    let sky = Light::SKY_GAIN * normal.y + Light::RIM_GAIN * rim.powi(3);
    light.sun * normal.dot(light.to_sun).max(0.0) + light.ambient * (1.0 + light.sky * sky)
}

fn shadow_corners(view: &View, light: &Light, mesh: &Mesh, animal: &Placement) -> [Corner; 6] {
    let (away, heights) = light.shadow();
    let thrown_m = heights * mesh.height_m;
    let body_m = Vec2::new(1.0, BODY_WIDTH) * mesh.half_length_m;
    let turn = Vec2::new(animal.heading.dot(away), animal.heading.perp_dot(away));
    let half_size_m = Vec2::new(
        (body_m * turn).length() + 0.5 * thrown_m,
        (body_m * turn.perp()).length(),
    );
    let place = |corner: Vec2| {
        let offset_m = away.rotate(corner * half_size_m + Vec2::X * SHADOW_SHIFT * thrown_m);
        project(
            view,
            animal.position + along_ground(animal, offset_m * animal.size),
        )
    };
    let bounds = [Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE, -Vec2::ONE.perp()];
    let depth_m = (bounds.iter()).fold(f32::MAX, |least, &corner| least.min(place(corner).depth_m));
    SHADOW_CORNERS.map(|corner| Corner {
        depth_m,
        ..place(corner)
    })
}

fn shade([a, b, c]: &[Corner; 3], albedo: u32) -> u32 {
    let nearness = encode_nearness((a.depth_m + b.depth_m + c.depth_m) / 3.0);
    if albedo == SHADOW {
        return nearness;
    }
    let albedo = (UVec3::new(albedo >> 20, albedo >> 10, albedo) & ALBEDO_MAX).as_vec3();
    let irradiance = (a.irradiance + b.irradiance + c.irradiance) / 3.0;
    BODY | nearness | encode_color(albedo / ALBEDO_MAX as f32 * irradiance)
}

/// Passes `emit` each sample of the layer that a triangle covers, if it faces the camera.
fn cover(view: &View, [a, b, c]: [Vec2; 3], mut emit: impl FnMut(IVec2)) {
    let is_facing = (c - a).perp_dot(b - a) > 0.0;
    if !is_facing {
        return;
    }
    let last = 2 * view.size().as_ivec2() - 1;
    let (low, high) = (
        a.min(b).min(c).ceil().as_ivec2(),
        a.max(b).max(c).floor().as_ivec2(),
    );
    for y in low.y.max(0)..=high.y.min(last.y) {
        let shear = y >> 1;
        for x in low.x.max(-shear)..=high.x.min(last.x - shear) {
            let point = IVec2::new(x, y).as_vec2();
            let is_inside = |(from, to): (Vec2, Vec2)| (point - from).perp_dot(to - from) >= 0.0;
            if [(a, b), (b, c), (c, a)].into_iter().all(is_inside) {
                emit(IVec2::new(x + shear, y));
            }
        }
    }
}

pub(crate) fn average(samples: [u32; 4]) -> Pixel {
    let opacity = |sample: u32| match sample {
        0 => 0.0,
        BODY.. => 1.0,
        _ => SHADOW_OPACITY,
    };
    let total: f32 = samples.into_iter().map(opacity).sum();
    if total == 0.0 {
        return Pixel(0);
    }
    let color: Vec3 = samples.into_iter().map(decode_color).sum();
    let nearness = samples
        .into_iter()
        .fold(0, |most, sample| most.max(sample & NEARNESS));
    let steps = (total / 4.0 * OPACITY_MAX as f32).round() as u32;
    Pixel(nearness << 1 & PIXEL_NEARNESS | steps << 16 | encode_color(color / total))
}
