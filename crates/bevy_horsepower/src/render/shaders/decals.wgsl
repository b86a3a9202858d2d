// An animal's blob shadow: a soft disc that needs no geometry.

#import bevy_pbr::mesh_view_bindings::view
#import horsepower::animal::{Instance, along_ground, altitude_of, species, daylight, size_of}
#import horsepower::lighting

struct Disc {
    @builtin(position) clip: vec4<f32>,
    @location(0) corner: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

fn blob(animal: Instance, corner: vec2<f32>) -> Disc {
    let heading = animal.heading_and_slope.xy;
    let reach = min(0.8 / max(daylight.to_sun.y, 0.01), 1.5) * species.height_m;
    let thrown = -daylight.to_sun.xz * reach;
    let away = normalize(thrown + vec2(1e-4, 0.0));
    let aside = vec2(away.y, -away.x);

    // The body's oval, measured along and across the light, then drawn out away from the sun.
    let body = vec2(1.0, 0.42) * species.half_length_m;
    let turn = vec2(dot(heading, away), dot(heading, aside));
    let half_size = vec2(length(body * turn) + 0.5 * length(thrown), length(body * turn.yx));
    let offset = 0.45 * thrown + away * corner.y * half_size.x + aside * corner.x * half_size.y;
    let position = animal.position + along_ground(animal, offset * size_of(animal));

    // Lifted along the line of sight, to stay above ground that is drawn coarser than it is.
    let to_eye = view.world_position - position;
    let distance_m = length(to_eye);
    let lift = min((0.05 + 0.0012 * distance_m) / max(to_eye.y - dot(to_eye.xz, animal.heading_and_slope.zw), 0.01), 0.05);
    let clip = view.clip_from_world * vec4(position + to_eye * lift, 1.0);
    let opacity = 0.62 / (1.0 + 0.2 * abs(altitude_of(animal)) / species.height_m);
    return Disc(clip, corner, vec4(daylight.ambient * 0.03, opacity * (1.0 - lighting::haze_share(daylight, distance_m))));
}

@vertex
fn vertex(animal: Instance, @builtin(vertex_index) index: u32) -> Disc {
    let corner = vec2(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    return blob(animal, corner);
}

@fragment
fn fragment(in: Disc) -> @location(0) vec4<f32> {
    let inside = saturate(1.0 - dot(in.corner, in.corner));
    return vec4(in.color.rgb, in.color.a * saturate(1.7 * inside));
}
