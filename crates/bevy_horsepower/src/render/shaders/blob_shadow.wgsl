// An animal's shadow where there is no shadow map: that of a body, a neck and legs, on one quad.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::animal::{Instance, along_ground, altitude_of, species, daylight, size_of}
#import horsepower::lighting

// As (half lengths forward, heights up).
const RUMP = vec2(-0.42, 0.55);
const CHEST = vec2(0.2, 0.55);
const HEAD = vec2(0.72, 0.85);
// In heights.
const BODY_RADIUS: f32 = 0.15;
const NECK_RADIUS: f32 = 0.075;
const LEG_RADIUS: f32 = 0.04;
const BLUR: f32 = 0.045;

// Points are in heights, as the sun sees them: x is across its light, and y is up.
struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) at: vec2<f32>,
    // Half a length forward, then the y of one height up, then the opacity.
    @location(1) @interpolate(flat) axes_and_opacity: vec4<f32>,
}

fn seen(point: vec2<f32>, axes: vec3<f32>) -> vec2<f32> {
    return point.x * axes.xy + vec2(0.0, point.y * axes.z);
}

@vertex
fn vertex(animal: Instance, @builtin(vertex_index) index: u32) -> Varyings {
    // Mirrors `Light::shadow` in the rasteriser.
    let thrown = -daylight.to_sun.xz * min(0.8 / max(daylight.to_sun.y, 0.01), 1.5);
    let away = normalize(thrown + vec2(1e-4, 0.0));
    let aside = vec2(away.y, -away.x);
    let stretch = sqrt(1.0 + dot(thrown, thrown));
    let forward = animal.heading_and_slope.xy * species.half_length_m / species.height_m;
    let axes = vec3(dot(forward, aside), vec2(dot(forward, away), length(thrown)) / stretch);

    let ends = mat4x2(RUMP.x * axes.xy, CHEST.x * axes.xy, seen(RUMP, axes), seen(HEAD, axes));
    let margins = vec4(LEG_RADIUS, LEG_RADIUS, BODY_RADIUS, NECK_RADIUS) + BLUR;
    let corner = vec2(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    var reach = corner * seen(CHEST, axes) + BODY_RADIUS + BLUR;
    for (var end = 0; end < 4; end++) {
        reach = max(reach, corner * ends[end] + margins[end]);
    }
    let at = corner * reach;
    let offset = (aside * at.x + away * at.y * stretch) * species.height_m * size_of(animal);
    let position = animal.position + along_ground(animal, offset);

    // Lifted along the line of sight, to stay above ground that is drawn coarser than it is.
    let to_eye = view.world_position - position;
    let distance_m = length(to_eye);
    let lift = min((0.05 + 0.0012 * distance_m) / max(to_eye.y - dot(to_eye.xz, animal.heading_and_slope.zw), 0.01), 0.05);
    let clip = view.clip_from_world * vec4(position + to_eye * lift, 1.0);

    let sunlit = lighting::sun_share(daylight, animal.position, distance_m, globals.time);
    let opacity = (0.2 + 0.42 * sunlit) / (1.0 + 0.2 * abs(altitude_of(animal)) / species.height_m);
    return Varyings(clip, at, vec4(axes, opacity * (1.0 - lighting::haze_share(daylight, distance_m))));
}

fn distance_to_segment(at: vec2<f32>, start: vec2<f32>, end: vec2<f32>) -> f32 {
    let along = end - start;
    return length(at - start - along * saturate(dot(at - start, along) / (dot(along, along) + 1e-6)));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let axes = in.axes_and_opacity.xyz;
    let rump = seen(RUMP, axes);
    let chest = seen(CHEST, axes);
    let body = distance_to_segment(in.at, rump, chest) - BODY_RADIUS;
    let neck = distance_to_segment(in.at, chest, seen(HEAD, axes)) - NECK_RADIUS;
    let hind_legs = distance_to_segment(in.at, RUMP.x * axes.xy, rump);
    let legs = min(hind_legs, distance_to_segment(in.at, CHEST.x * axes.xy, chest)) - LEG_RADIUS;
    let inside = saturate(0.5 - min(min(body, neck), legs) / (2.0 * BLUR));
    return vec4(daylight.ambient * 0.03, in.axes_and_opacity.w * inside);
}
