// The valley: land, water and sky, all coloured by their vertices.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::lighting
#ifdef MOVING
#import bevy_pbr::mesh_functions::get_world_from_local
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> daylight: lighting::Daylight;

// Behind the mountains.
const SKY_RADIUS_M: f32 = 40000.0;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(5) color: vec4<f32>,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) color: vec3<f32>,
#ifdef FULL_LIGHTING
    @location(1) position: vec3<f32>,
    @location(2) normal: vec3<f32>,
#endif
}

// Water shows its depths from above, and the sky at a glancing angle.
fn mirror(depths: vec3<f32>, normal: vec3<f32>, to_eye: vec3<f32>) -> vec3<f32> {
    let facing = saturate(dot(normal, to_eye));
    let sky = mix(vec3(0.56, 0.66, 0.76), vec3(0.17, 0.36, 0.66), saturate(facing * 7.0));
    return mix(depths, sky, 0.85 * pow(1.0 - facing, 4.0));
}

fn hazy(color: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    return mix(color, daylight.haze.rgb, lighting::haze_share(daylight, distance(position, view.world_position)));
}

@vertex
fn vertex(vertex: Vertex) -> Varyings {
    var out: Varyings;
    var position = vertex.position;
    var normal = vertex.normal;
#ifdef SKY
    position = view.world_position + position * SKY_RADIUS_M;
#else ifdef MOVING
    let world_from_local = get_world_from_local(vertex.instance);
    position = (world_from_local * vec4(position, 1.0)).xyz;
    normal = normalize((world_from_local * vec4(normal, 0.0)).xyz);
#endif
    out.clip = view.clip_from_world * vec4(position, 1.0);
    out.color = vertex.color.rgb;
#ifdef FULL_LIGHTING
    out.position = position;
    out.normal = normal;
#else ifdef LAND
    out.color = hazy(lighting::soften_highlights(out.color * lighting::irradiance(daylight, normal)), position);
#else ifdef WATER
    out.color = hazy(mirror(out.color, normal, normalize(view.world_position - position)), position);
#endif
    return out;
}

#ifdef FULL_LIGHTING
fn speckle(cell: vec2<f32>) -> f32 {
    let bits = bitcast<vec2<u32>>(vec2<i32>(cell)) * vec2(0x9E3779B1u, 0x85EBCA77u);
    let mixed = (bits.x ^ bits.y ^ (bits.y >> 15u)) * 0x2C1B3C6Du;
    return f32(mixed >> 16u) / 32768.0 - 1.0;
}

// Smooth noise from -1 to 1, which fades out where it is finer than a pixel.
fn mottle(at: vec2<f32>) -> f32 {
    let cell = floor(at);
    let eased = smoothstep(vec2(0.0), vec2(1.0), at - cell);
    let near = mix(speckle(cell), speckle(cell + vec2(1.0, 0.0)), eased.x);
    let far = mix(speckle(cell + vec2(0.0, 1.0)), speckle(cell + 1.0), eased.x);
    return mix(near, far, eased.y) * saturate(1.4 - length(fwidth(at)));
}
#endif

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
#ifdef FULL_LIGHTING
    let at = in.position.xz;
#ifdef WATER
    let drift = globals.time * vec2(0.35, 0.2);
    let ripple = vec3(mottle(at * 0.7 + drift), 0.0, mottle(at * vec2(0.25, 0.6) - drift));
    let normal = normalize(in.normal + 0.04 * ripple);
    return vec4(hazy(mirror(in.color, normal, normalize(view.world_position - in.position)), in.position), 1.0);
#else
    let albedo = in.color * (1.0 + 0.1 * mottle(at * 0.23) + 0.12 * mottle(at * 1.1) + 0.13 * mottle(at * 6.0));
    return lighting::light_fully(lighting::Surface(albedo, 1.0, 0.0, 1.0, in.position, normalize(in.normal)), in.clip);
#endif
#else
    return vec4(in.color, 1.0);
#endif
}
