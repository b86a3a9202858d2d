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

// The animal pitches with the ground. Across a slope it stays upright, and is sheared so that
// its downhill hooves still reach the ground.
fn basis_of(animal: Instance) -> mat3x3<f32> {
    let heading = animal.heading_and_slope.xy;
    let forward = normalize(along_ground(animal, heading));
    let left = vec2(heading.y, -heading.x);
    let up = cross(forward, vec3(left.x, 0.0, left.y));
    return mat3x3(along_ground(animal, left), up, forward);
}

// Four random numbers from 0 to 1, which stay the same for this animal.
fn random_of(animal: Instance) -> vec4<f32> {
    return fract(f32(animal.lane_and_coat.w) * vec4(0.618034, 0.754878, 0.56984, 0.414214));
}
