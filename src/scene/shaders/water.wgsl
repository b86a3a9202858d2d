// Water: its bed from above, the sky at a glancing angle, and foam along its edge.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::lighting
#import horsepower::scenery::{Vertex, clear_sky, cloud_uv, daylight, detail, detail_sampler, finish, hazy, picture, picture_sampler, sun_on_cloud, unclouded, with_cloud}

// The red of a bed at the water's edge. See `bed_color` in Rust.
const EDGE_RED: f32 = 0.2;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) bed: vec3<f32>,
    @location(1) position: vec3<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Varyings {
    return Varyings(view.clip_from_world * vec4(vertex.position, 1.0), vertex.color.rgb, vertex.position);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let at = in.position.xz;
    let drift = globals.time / 60.0;
    let ripples = textureSample(detail, detail_sampler, at / vec2(23.0, 11.0) + vec2(drift, 0.0)).ba
        + textureSample(detail, detail_sampler, at / vec2(9.0, 6.0) - vec2(drift, 2.0 * drift)).ab - 1.0;
    let normal = normalize(vec3(0.05 * ripples.x, 1.0, 0.07 * ripples.y));
    let to_eye = normalize(view.world_position - in.position);
    let mirrored = reflect(-to_eye, normal);

    // A true reflection would show the bowl's sides, so it is tipped up to the sky.
    let height = 0.29 + 0.42 * saturate(mirrored.y);
    let way = vec3(normalize(mirrored.xz + 1e-5) * sqrt(1.0 - height * height), height).xzy;
    let cloud = textureSampleLevel(picture, picture_sampler, cloud_uv(way), 0.0);
    let sky = with_cloud(clear_sky(way), cloud, sun_on_cloud(way));

    let sun = daylight.sun * unclouded(in.position);
    let light = daylight.ambient + sun * daylight.to_sun.y;
    let shallowness = saturate(in.bed.r / EDGE_RED);
    let grazing = 1.0 - saturate(dot(normal, to_eye));
    let gloss = (0.25 + 0.65 * grazing * grazing) * (1.0 - 0.75 * shallowness);
    var color = mix(in.bed * light * (1.0 + 0.6 * ripples.x), sky, gloss);
    color += sun * pow(saturate(dot(mirrored, daylight.to_sun)), 300.0);

    let lapping = 0.07 * sin(globals.time * 1.2566371 + 0.4 * (at.x + at.y));
    let foam = 1.0 - smoothstep(0.0, 0.09, abs(shallowness - 0.84 + lapping + 0.25 * ripples.y));
    return finish(hazy(lighting::soften_highlights(mix(color, 0.6 * light, 0.4 * foam)), in.position), in.clip);
}
