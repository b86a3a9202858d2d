// What the scenery's shaders share: their bindings, their vertices and their light.
#define_import_path horsepower::scenery

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::lighting
#ifdef FULL_LIGHTING
#import bevy_pbr::shadows::fetch_directional_shadow
#endif

// Mirrors `SkyUniform` in Rust.
struct Sky {
    horizon: vec3<f32>,
    zenith: vec3<f32>,
    shadow_reach_m: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> daylight: lighting::Daylight;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> sky: Sky;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var picture_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var detail: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var detail_sampler: sampler;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
#ifdef VERTEX_UVS_A
    @location(2) uv: vec2<f32>,
#endif
    // `a` is the height above the ground.
    @location(5) color: vec4<f32>,
}

fn hazy(color: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    return mix(color, daylight.haze.rgb, lighting::haze_share(daylight, distance(position, view.world_position)));
}

// The share of the sun's light that passes the clouds.
fn unclouded(position: vec3<f32>) -> f32 {
    return lighting::sun_share(daylight, position, distance(position, view.world_position), globals.time);
}

// A texel of a map that goes round the valley.
fn ring_texel(map: texture_2d<f32>, uv: vec2<f32>) -> vec4<f32> {
#ifndef UNFILTERED
    return textureSampleLevel(map, picture_sampler, uv, 0.0);
#else
    let inside = vec2(fract(uv.x), saturate(uv.y)) * 0.99999;
    return textureLoad(map, vec2<i32>(inside * vec2<f32>(textureDimensions(map))), 0);
#endif
}

// A colour that already has its haze, as the picture takes it.
fn finish(color: vec3<f32>, frag_coord: vec4<f32>) -> vec4<f32> {
#ifdef FULL_LIGHTING
    return lighting::finish_fully(color, view.world_position + vec3(0.0, 0.0, 0.01), frag_coord);
#else
    return vec4(color, 1.0);
#endif
}

#ifdef FULL_LIGHTING
// From 1 where the shadow maps hold to 0 where they end.
fn mapped_share(position: vec3<f32>) -> f32 {
    let depth_m = -(view.view_from_world * vec4(position, 1.0)).z;
    return saturate(5.0 - 5.0 * depth_m / max(sky.shadow_reach_m, 1e-3));
}

// The share of the sun's light that the shadow maps let through.
fn unshadowed(position: vec3<f32>, normal: vec3<f32>, frag_coord: vec4<f32>) -> f32 {
    let share = mapped_share(position);
    if share == 0.0 {
        return 1.0;
    }
    let view_z = (view.view_from_world * vec4(position, 1.0)).z;
    return mix(1.0, fetch_directional_shadow(0u, vec4(position, 1.0), normal, view_z, frag_coord.xy), share);
}
#endif

// The clear sky in a direction, with the glow about the sun. It mirrors `Sunlight::sky` in Rust.
fn clear_sky(way: vec3<f32>) -> vec3<f32> {
    let low = mix(daylight.haze.rgb, sky.horizon, smoothstep(0.2, 0.29, way.y));
    let sunward = saturate(dot(way, daylight.to_sun));
    let glow = 0.16 * pow(sunward, 6.0) * smoothstep(0.2, 0.29, way.y);
    return mix(low, sky.zenith, pow(smoothstep(0.24, 0.6, way.y), 0.7)) + glow * daylight.sun;
}

// The clouds' picture goes round the sky three times, and drifts by its width in ten minutes.
fn cloud_uv(way: vec3<f32>) -> vec2<f32> {
    let turns = atan2(way.x, -way.z) / 6.2831853;
    return vec2(3.0 * turns + 0.31 - globals.time / 600.0, (way.y - 0.255) / 0.34);
}

// The sun's direction to the right, up, and toward the eye, for a cloud in this direction.
fn sun_on_cloud(way: vec3<f32>) -> vec3<f32> {
    let ahead = normalize(way.xz + vec2(0.0, -1e-4));
    let to_sun = daylight.to_sun;
    return vec3(dot(to_sun.xz, vec2(-ahead.y, ahead.x)), to_sun.y, -dot(to_sun.xz, ahead));
}

// `texel` is from `Texture::clouds`.
fn with_cloud(behind: vec3<f32>, texel: vec4<f32>, to_sun: vec3<f32>) -> vec3<f32> {
    let facing = saturate(0.55 + 0.25 * to_sun.z + 0.6 * dot(2.0 * texel.rg - 1.0, to_sun.xy));
    let shade = mix(daylight.ambient * 1.2, behind, 0.3);
    let cloud = shade * (0.8 + 0.25 * texel.b) + daylight.sun * (0.035 + 0.36 * facing * texel.b);
    return mix(behind, lighting::soften_highlights(cloud), texel.a);
}
