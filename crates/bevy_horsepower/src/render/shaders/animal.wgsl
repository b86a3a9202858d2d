// What every pass knows of one animal.
#define_import_path horsepower::animal

#import horsepower::lighting::Daylight

// Mirrors `SpeciesUniform` in Rust.
struct SpeciesUniform {
    unpack_scale: f32,
    height_m: f32,
    half_length_m: f32,
    dust: vec4<f32>,
}

@group(2) @binding(1) var<uniform> daylight: Daylight;
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> species: SpeciesUniform;

// Mirrors `Instance` in Rust.
struct Instance {
    @location(0) position: vec3<f32>,
    @location(1) block_start: u32,
    @location(2) heading_and_slope: vec4<f32>,
    @location(3) size_and_speed: vec2<f32>,
    // Lane, lanes in the block, coat, and a number that varies the coat.
    @location(4) lane_and_coat: vec4<u32>,
    // Tint and lean, the sines of pitch and bank, and the height above `position`.
    @location(14) extras: vec3<u32>,
}

fn size_of(animal: Instance) -> f32 {
    return animal.size_and_speed.x * 16.0;
}

fn speed_of(animal: Instance) -> f32 {
    return animal.size_and_speed.y * 64.0;
}

// An offset over the ground, lifted onto the slope that the animal stands on.
fn along_ground(animal: Instance, offset: vec2<f32>) -> vec3<f32> {
    return vec3(offset.x, dot(offset, animal.heading_and_slope.zw), offset.y);
}

fn tint_and_lean_of(animal: Instance) -> vec4<f32> {
    return unpack4x8unorm(animal.extras.x) * (255.0 / 64.0);
}

fn altitude_of(animal: Instance) -> f32 {
    return bitcast<f32>(animal.extras.z);
}

// The animal pitches with the ground, as far as it leans. Across a slope it stays upright, and is
// sheared so that its downhill hooves still reach the ground. Mirrors `Species::body_frame` in Rust.
fn basis_of(animal: Instance) -> mat3x3<f32> {
    let heading = animal.heading_and_slope.xy;
    let lean = vec3(1.0, tint_and_lean_of(animal).w, 1.0);
    let forward = normalize(along_ground(animal, heading) * lean);
    let level_left = vec2(heading.y, -heading.x);
    let left = along_ground(animal, level_left) * lean;
    let up = cross(forward, vec3(level_left.x, 0.0, level_left.y));

    let sines = unpack2x16snorm(animal.extras.y);
    let cosines = sqrt(saturate(1.0 - sines * sines));
    let pitched_up = up * cosines.x - forward * sines.x;
    return mat3x3(
        left * cosines.y + pitched_up * sines.y,
        pitched_up * cosines.y - left * sines.y,
        forward * cosines.x + up * sines.x,
    );
}

// Four random numbers from 0 to 1, which stay the same for this animal.
fn random_of(animal: Instance) -> vec4<f32> {
    return fract(f32(animal.lane_and_coat.w) * vec4(0.618034, 0.754878, 0.56984, 0.414214));
}
