// The rings of a stampede: lines of light, and a wall of dust. Their vertices are in world space.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::billows::billows
#import horsepower::lighting

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> daylight: lighting::Daylight;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    // The lumps so far round, the share of the way up, and how much it billows.
    @location(0) shares: vec3<f32>,
    @location(1) color: vec4<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) shares: vec3<f32>, @location(5) color: vec4<f32>) -> Varyings {
    // The wall thins as it passes the camera, which it would otherwise blind.
    let clear = mix(1.0, smoothstep(4.0, 30.0, distance(position, view.world_position)), shares.z);
    let lit = mix(color.rgb, lighting::soften_highlights(color.rgb * (daylight.ambient + 0.7 * daylight.sun)), shares.z);
    return Varyings(view.clip_from_world * vec4(position, 1.0), shares, vec4(lit, color.a * clear));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let up = in.shares.y;
    let lumps = in.shares.z * billows(vec2(in.shares.x, 0.9 * up - 0.5 * globals.time));
    let density = (1.0 - up) * (1.0 + 0.9 * lumps) - 0.25 * in.shares.z;
    let foot = mix(1.0, smoothstep(0.0, 0.1, up), in.shares.z);
    return vec4(in.color.rgb * (1.0 + 0.25 * lumps), in.color.a * foot * smoothstep(0.0, 0.55, density));
}
