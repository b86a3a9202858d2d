// The sky, its clouds and the sun.

#import bevy_pbr::mesh_view_bindings::view
#import horsepower::scenery::{Vertex, clear_sky, cloud_uv, daylight, finish, picture, ring_texel, sun_on_cloud, with_cloud}

// Behind the mountains.
const RADIUS_M: f32 = 40000.0;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
#ifdef FULL_LIGHTING
    @location(1) way: vec3<f32>,
#else
    @location(1) color: vec3<f32>,
#endif
    @location(2) to_sun: vec3<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Varyings {
    let way = vertex.position;
    let clip = view.clip_from_world * vec4(view.world_position + way * RADIUS_M, 1.0);
#ifdef FULL_LIGHTING
    return Varyings(clip, cloud_uv(way), way, sun_on_cloud(way));
#else
    return Varyings(clip, cloud_uv(way), clear_sky(way), sun_on_cloud(way));
#endif
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
#ifdef FULL_LIGHTING
    let way = normalize(in.way);
    let from_sun = distance(way, daylight.to_sun);
    let disc = 1.0 - smoothstep(0.012, 0.016, from_sun) + 0.4 * exp(-18.0 * from_sun);
    let clear = clear_sky(way) + daylight.sun * disc * smoothstep(0.2, 0.29, way.y);
#else
    let clear = in.color;
#endif
    return finish(with_cloud(clear, ring_texel(picture, in.uv), in.to_sun), in.clip);
}
