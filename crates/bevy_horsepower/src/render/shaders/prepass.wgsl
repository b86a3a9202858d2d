// The animals in shadow maps, and in the depth, normal and motion prepasses.

#import bevy_pbr::{mesh_view_bindings::view, prepass_bindings::previous_view_uniforms}
#import bevy_render::globals::Globals
#import horsepower::animal::{Instance, along_ground, speed_of}
#import horsepower::skin

#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#endif

@group(0) @binding(1) var<uniform> globals: Globals;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) normal: vec3<f32>,
    @location(1) position: vec3<f32>,
    @location(2) last_position: vec3<f32>,
    @location(3) unclipped_depth: f32,
}

@vertex
fn vertex(animal: Instance, vertex: skin::Vertex) -> Varyings {
    let placed = skin::place(animal, vertex);
    var clip = view.clip_from_world * vec4(placed.position, 1.0);
    let unclipped_depth = clip.z;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    clip.z = min(clip.z, 1.0);
#endif
    // Last frame's pose is not kept, so motion vectors follow the body and not the limbs.
    let moved = along_ground(animal, animal.heading_and_slope.xy) * speed_of(animal) * globals.delta_time;
    return Varyings(clip, placed.normal, placed.position, placed.position - moved, unclipped_depth);
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Varyings) -> FragmentOutput {
    var out: FragmentOutput;
#ifdef NORMAL_PREPASS
    out.normal = vec4(normalize(in.normal) * 0.5 + 0.5, 1.0);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
#ifdef MOTION_VECTOR_PREPASS
    let now = view.unjittered_clip_from_world * vec4(in.position, 1.0);
    let before = previous_view_uniforms.clip_from_world * vec4(in.last_position, 1.0);
    out.motion_vector = (now.xy / now.w - before.xy / before.w) * vec2(0.5, -0.5);
#endif
    return out;
}
#endif
