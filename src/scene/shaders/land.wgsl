// The ground, what stands on it, and the flat shadows of that.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::lighting
#import horsepower::scenery::{Vertex, daylight, detail, detail_sampler, hazy, unclouded}
#ifdef FULL_LIGHTING
#import horsepower::scenery::{mapped_share, unshadowed}
#endif
#ifdef MOVING
#import bevy_pbr::mesh_functions::get_world_from_local
#endif

const DOWNWIND = vec3(0.94, 0.0, 0.34);
// Rocks and fences are lower than this, and so stand still.
const STIFF_M: f32 = 2.3;

// Under MSAA a pixel's centre may lie far outside a small triangle. `centroid` keeps values inside it.
struct Varyings {
    @builtin(position) clip: vec4<f32>,
#ifdef FULL_LIGHTING
    @location(0) @interpolate(perspective, centroid) color: vec3<f32>,
    @location(1) position: vec3<f32>,
    @location(2) @interpolate(perspective, centroid) normal: vec3<f32>,
#else
    @location(0) color: vec3<f32>,
#endif
}

// How far the wind moves a point that is this high on a plant. Gusts run downwind, and twigs flutter.
fn sway(position: vec3<f32>, height_m: f32) -> vec3<f32> {
    let along = dot(position, DOWNWIND);
    let phases = vec4(along / 47.0, along / 13.0 + position.z / 19.0, dot(position, vec3(0.31, 0.43, 0.37)), dot(position, vec3(-0.53, 0.29, 0.47)));
    let wave = lighting::waves(phases - vec4(0.15, 0.4, 0.95, 1.35) * globals.time);
    let gust = 0.55 + 0.45 * wave.x;
    let bend = DOWNWIND * gust * (0.6 + 0.4 * wave.y);
    let flutter = vec3(wave.z, 0.5 * wave.w, wave.w) * gust;
#ifdef GROUND
    return (0.5 * bend + 0.08 * flutter) * height_m;
#else
    let supple_m = max(height_m - STIFF_M, 0.0);
    return 0.065 * supple_m * bend + 0.04 * min(supple_m, 2.0) * flutter;
#endif
}

// Slides a point along the sunlight to the ground, which has this normal.
fn lay_flat(position: vec3<f32>, height_m: f32, normal: vec3<f32>) -> vec3<f32> {
    const LONGEST: f32 = 3.5;
    let under = position - vec3(0.0, height_m, 0.0);
    let to_sun = daylight.to_sun;
    let thrown = -to_sun.xz * height_m / max(dot(to_sun, normal) / normal.y, 1.0 / LONGEST);
    let laid = under + vec3(thrown.x, -dot(thrown, normal.xz) / normal.y, thrown.y);

    // Lifted along the line of sight, to stay above ground that curves or is drawn coarser.
    let to_eye = view.world_position - laid;
    let lift_m = 0.13 + 0.012 * length(thrown) + 0.002 * length(to_eye);
    return laid + to_eye * min(lift_m / max(dot(to_eye, normal), 0.01), 0.07);
}

fn light(normal: vec3<f32>, sunlit: f32) -> vec3<f32> {
    let facing = dot(normal, daylight.to_sun);
#ifdef GROUND
    // Blades stand up, so grass catches a sun that only grazes the ground.
    return daylight.ambient + daylight.sun * sunlit * saturate(0.2 + 0.72 * facing);
#else
    // Leaves let some light through.
    return daylight.ambient * (1.1 + 0.3 * normal.y) + daylight.sun * sunlit * saturate(0.15 + 0.7 * facing);
#endif
}

@vertex
fn vertex(vertex: Vertex) -> Varyings {
    var position = vertex.position;
    var normal = vertex.normal;
#ifdef MOVING
    let world_from_local = get_world_from_local(vertex.instance);
    position = (world_from_local * vec4(position, 1.0)).xyz;
    normal = normalize((world_from_local * vec4(normal, 0.0)).xyz);
#else ifdef FLAT_SHADOW
    position = lay_flat(position, vertex.color.a, normal);
#else
    position += sway(position, vertex.color.a);
#endif
    let clip = view.clip_from_world * vec4(position, 1.0);
#ifdef FULL_LIGHTING
    return Varyings(clip, vertex.color.rgb, position, normal);
#else
#ifdef FLAT_SHADOW
    let sunlit = 0.1;
#else
    let sunlit = unclouded(position);
#endif
    return Varyings(clip, hazy(lighting::soften_highlights(vertex.color.rgb * light(normal, sunlit)), position));
#endif
}

#ifdef FULL_LIGHTING
// Detail that is finer than the ground's vertices: blades, tussocks, and dry or lush patches.
fn mottle(color: vec3<f32>, at: vec2<f32>) -> vec3<f32> {
    let near = textureSampleBias(detail, detail_sampler, at / 7.0, -1.0) - 0.5;
    let far = textureSampleBias(detail, detail_sampler, (0.8 * at + vec2(0.6, -0.6) * at.yx) / 130.0, -1.5) - 0.5;
    return color * (1.0 + 0.9 * near.r + 0.6 * far.r + (0.6 * near.g + far.g) * vec3(0.9, 0.4, 0.3));
}
#endif

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
#ifdef FULL_LIGHTING
#ifdef GROUND
    let albedo = mottle(in.color, in.position.xz);
#else
    let albedo = in.color;
#endif
    let normal = normalize(in.normal);
    var sunlit = unshadowed(in.position, normal, in.clip);
#ifdef FLAT_SHADOW
    // It takes over from the shadow maps where they end.
    let mapped = mapped_share(in.position);
    if mapped == 1.0 {
        discard;
    }
    sunlit = mapped * max(sunlit - 1.0 + mapped, 0.0);
#endif
    sunlit = (0.1 + 0.9 * sunlit) * unclouded(in.position);
    return lighting::finish_fully(albedo * light(normal, sunlit), in.position, in.clip);
#else
    return vec4(in.color, 1.0);
#endif
}
