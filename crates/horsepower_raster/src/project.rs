//! Projects and lights a block's vertices, with one animal in each lane.
//!
//! An animal is small on screen, so its perspective is taken once, at its hooves. Each vertex then
//! needs only an affine transform.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};

use crate::mesh::{BODY_WIDTH, SHADOW_CORNERS, SHADOW_SHIFT};
use crate::{Light, Mesh, Placement, View};

/// The registers of a projected vertex: x and y among the samples, depth, and light.
pub(crate) const VERTEX_FIELDS: usize = 4;

/// A vertex's light is two whole numbers, for the sun and the ambient light, so that one addition
/// sums both. This is their value for 1.
pub(crate) const LIGHT_STEPS: f32 = 4096.0;

type Vector<S> = [<S as Simd>::f32s; 3];

/// Fills `out` with the vertices and then the shadow's corners. `skinned` is what
/// [`Posed::skin`](horsepower_anim::Posed::skin) wrote.
#[inline(always)]
pub(crate) fn project<S: Simd>(
    simd: S,
    view: &View,
    light: &Light,
    mesh: &Mesh,
    animals: &[Placement],
    skinned: &[u32],
    out: &mut [u32],
) {
    let lanes = S::f32s::LEN;
    let stance = Stance::gather(simd, animals);
    let screen = LocalProjection::at(simd, view, stance.position);
    let (body, shadow) = out.split_at_mut(mesh.vertex_count * VERTEX_FIELDS * lanes);
    project_body(simd, view, light, mesh, &stance, &screen, skinned, body);
    project_shadow(light, mesh, &stance, &screen, shadow);
}

/// The placements of a block.
struct Stance<S: Simd> {
    position: Vector<S>,
    heading: [S::f32s; 2],
    slope: [S::f32s; 2],
    size: S::f32s,
}

impl<S: Simd> Stance<S> {
    /// An unused lane has no size, and so draws nothing.
    #[inline(always)]
    fn gather(simd: S, animals: &[Placement]) -> Self {
        let mut fields = [S::f32s::splat(simd, 0.0); 8];
        for (lane, animal) in animals.iter().enumerate() {
            let (at, heading, slope) = (animal.position, animal.heading, animal.slope);
            let values = [
                at.x,
                at.y,
                at.z,
                heading.x,
                heading.y,
                slope.x,
                slope.y,
                animal.size,
            ];
            for (field, value) in fields.iter_mut().zip(values) {
                field.as_mut_slice()[lane] = value;
            }
        }
        Self {
            position: [fields[0], fields[1], fields[2]],
            heading: [fields[3], fields[4]],
            slope: [fields[5], fields[6]],
            size: fields[7],
        }
    }

    /// An offset over the ground, lifted onto the slope.
    #[inline(always)]
    fn along_ground(&self, x: S::f32s, z: S::f32s) -> Vector<S> {
        [x, x.mul_add(self.slope[0], z * self.slope[1]), z]
    }

    /// Left, up and forward. The animal pitches with the ground, and is sheared across a slope.
    #[inline(always)]
    fn axes(&self) -> [Vector<S>; 3] {
        let [x, z] = self.heading;
        let forward = normalize::<S>(self.along_ground(x, z));
        let up = [
            -forward[1] * x,
            forward[2].mul_add(z, forward[0] * x),
            -forward[1] * z,
        ];
        [self.along_ground(z, -x), up, forward]
    }
}

/// For x, y and depth: the value at each animal's position, and its gradient there.
struct LocalProjection<S: Simd> {
    origin: [S::f32s; 3],
    gradient: [Vector<S>; 3],
}

impl<S: Simd> LocalProjection<S> {
    #[inline(always)]
    fn at(simd: S, view: &View, position: Vector<S>) -> Self {
        let per_w = S::f32s::splat(simd, 1.0) / plane(simd, view.w, position);
        let mut origin = [plane(simd, view.depth, position); 3];
        let mut gradient = [splat(simd, view.depth.truncate()); 3];
        for (axis, row) in [view.x, view.y].into_iter().enumerate() {
            origin[axis] = plane(simd, row, position) * per_w;
            for component in 0..3 {
                gradient[axis][component] =
                    origin[axis].mul_add(-view.w[component], row[component]) * per_w;
            }
        }
        Self { origin, gradient }
    }
}

#[inline(always)]
fn project_body<S: Simd>(
    simd: S,
    view: &View,
    light: &Light,
    mesh: &Mesh,
    stance: &Stance<S>,
    screen: &LocalProjection<S>,
    skinned: &[u32],
    out: &mut [u32],
) {
    let lanes = S::f32s::LEN;
    let axes = stance.axes();
    let mut rows = screen.gradient;
    for row in &mut rows {
        *row = scale::<S>(to_model::<S>(&axes, *row), stance.size * mesh.unpack_scale);
    }
    let mut to_eye = stance.position;
    for (axis, value) in to_eye.iter_mut().enumerate() {
        *value = value.mul_add(-view.eye.w, view.eye[axis]);
    }
    let to_eye = to_model::<S>(&axes, normalize::<S>(to_eye));
    let to_sun = to_model::<S>(&axes, splat(simd, light.to_sun * LIGHT_STEPS));
    let sky_steps = light.sky.clamp(0.0, 1.0) * LIGHT_STEPS;
    let to_sky = to_model::<S>(&axes, splat(simd, Vec3::Y * Light::SKY_GAIN * sky_steps));

    let vertices = skinned.chunks_exact(3 * lanes);
    for (words, out) in vertices.zip(out.chunks_exact_mut(VERTEX_FIELDS * lanes)) {
        let [x, y] = halves(simd, &words[..lanes]);
        let [normal_x, normal_y] = halves(simd, &words[lanes..2 * lanes]);
        let [z, normal_z] = halves(simd, &words[2 * lanes..]);
        for (field, row) in rows.iter().enumerate() {
            let value = z.mul_add(row[2], screen.origin[field]);
            let value = x.mul_add(row[0], y.mul_add(row[1], value));
            value
                .to_bits()
                .store_slice(&mut out[field * lanes..][..lanes]);
        }

        let normal = normalize::<S>([normal_x, normal_y, normal_z]);
        let sun = dot::<S>(normal, to_sun).max(0.0);
        let rim = -dot::<S>(normal, to_eye).abs() + 1.0;
        let sky = dot::<S>(normal, to_sky) + LIGHT_STEPS;
        let ambient = (rim * rim).mul_add(rim * (Light::RIM_GAIN * sky_steps), sky);
        let both = sun.to_int::<S::i32s>() << 16 | ambient.to_int::<S::i32s>();
        both.cast_unsigned().store_slice(&mut out[3 * lanes..]);
    }
}

/// The body's oval, measured along and across the light, and drawn out away from the sun.
#[inline(always)]
fn project_shadow<S: Simd>(
    light: &Light,
    mesh: &Mesh,
    stance: &Stance<S>,
    screen: &LocalProjection<S>,
    out: &mut [u32],
) {
    let lanes = S::f32s::LEN;
    let (away, heights) = light.shadow();
    let thrown_m = heights * mesh.height_m;
    let facing = stance.heading[0].mul_add(away.x, stance.heading[1] * away.y);
    let narrowing = (facing * facing) * (1.0 - BODY_WIDTH * BODY_WIDTH);
    let long_m = (narrowing + BODY_WIDTH * BODY_WIDTH).sqrt();
    let long_m = long_m.mul_add(mesh.half_length_m, 0.5 * thrown_m);
    let wide_m = (-narrowing + 1.0).sqrt() * mesh.half_length_m;
    let along = stance.along_ground(stance.size * away.x, stance.size * away.y);
    let across = stance.along_ground(stance.size * -away.y, stance.size * away.x);

    for field in 0..3 {
        let along = dot::<S>(screen.gradient[field], along);
        let middle = along.mul_add(SHADOW_SHIFT * thrown_m, screen.origin[field]);
        let (along, across) = (
            along * long_m,
            dot::<S>(screen.gradient[field], across) * wide_m,
        );
        for (index, corner) in SHADOW_CORNERS.iter().enumerate() {
            let value = match field {
                // All of it takes its nearest depth, so that the ground hides none of it.
                2 => middle - along.abs() - across.abs(),
                _ => along.mul_add(corner.x, across.mul_add(corner.y, middle)),
            };
            let out = &mut out[(index * VERTEX_FIELDS + field) * lanes..][..lanes];
            value.to_bits().store_slice(out);
        }
    }
}

/// The signed 16-bit halves of each word, low first.
#[inline(always)]
fn halves<S: Simd>(simd: S, words: &[u32]) -> [S::f32s; 2] {
    let words = S::u32s::from_slice(simd, words).cast_signed();
    [((words << 16) >> 16).to_float(), (words >> 16).to_float()]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, Vec3 { x, y, z }: Vec3) -> Vector<S> {
    [x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)]
}

#[inline(always)]
fn plane<S: Simd>(simd: S, plane: Vec4, point: Vector<S>) -> S::f32s {
    dot::<S>(point, splat(simd, plane.truncate())) + plane.w
}

#[inline(always)]
fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> S::f32s {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
fn scale<S: Simd>([x, y, z]: Vector<S>, factor: S::f32s) -> Vector<S> {
    [x * factor, y * factor, z * factor]
}

#[inline(always)]
fn normalize<S: Simd>(vector: Vector<S>) -> Vector<S> {
    scale::<S>(vector, (dot::<S>(vector, vector) + 1e-12).sqrt().recip())
}

#[inline(always)]
fn to_model<S: Simd>([left, up, forward]: &[Vector<S>; 3], vector: Vector<S>) -> Vector<S> {
    [
        dot::<S>(*left, vector),
        dot::<S>(*up, vector),
        dot::<S>(*forward, vector),
    ]
}
