// The animals in shadow maps, and in the depth, normal and motion prepasses.

#import bevy_pbr::{mesh_view_bindings::view, prepass_bindings::previous_view_uniforms}
#import bevy_render::globals::Globals
#import horsepower::animal::{Instance, along_ground, speed_of}
#import horsepower::skin

#ifdef MAY_DISCARD
#import horsepower::texture::texel_at
#endif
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
#ifdef MAY_DISCARD
    @location(4) @interpolate(perspective, centroid) uv: vec2<f32>,
    @location(5) centre_uv: vec2<f32>,
    @location(6) @interpolate(flat) layer: u32,
#endif
}

@vertex
fn vertex(animal: Instance, vertex: skin::Vertex) -> Varyings {
    let placed = skin::place(animal, vertex);
    var out: Varyings;
    out.clip = view.clip_from_world * vec4(placed.position, 1.0);
    out.unclipped_depth = out.clip.z;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.clip.z = min(out.clip.z, 1.0);
#endif
    out.normal = placed.normal;
    out.position = placed.position;
    // Last frame's pose is not kept, so motion vectors follow the body and not the limbs.
    let moved = along_ground(animal, animal.heading_and_slope.xy) * speed_of(animal) * globals.delta_time;
    out.last_position = placed.position - moved;
#ifdef MAY_DISCARD
    out.uv = vertex.uv;
    out.centre_uv = vertex.uv;
    out.layer = vertex.layer;
#endif
    return out;
}

fn apply_mask(in: Varyings) {
#ifdef MAY_DISCARD
    if texel_at(in.layer, vec4(in.uv, in.centre_uv)).is_cut_away {
        discard;
    }
#endif
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Varyings) -> FragmentOutput {
    apply_mask(in);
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
#else
@fragment
fn fragment(in: Varyings) {
    apply_mask(in);
}
#endif
