// The mountains, whose colour and relief are in two maps.

#import bevy_pbr::mesh_view_bindings::view
#import horsepower::lighting
#import horsepower::scenery::{Vertex, daylight, detail, finish, picture, ring_texel}

const SNOW = vec3(0.62, 0.64, 0.68);
// The peaks stand above the mist, in air of this density.
const CLEAR_AIR_PER_M: f32 = 0.00004;
const MIST_TOP_M: f32 = 650.0;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // The sun's part along the ring, over its height, and the haze's share.
    @location(1) slant_and_haze: vec2<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Varyings {
    let outward = normalize(vertex.position.xz);
    let slant = dot(daylight.to_sun.xz, vec2(-outward.y, outward.x)) / daylight.to_sun.y;
    let distance_m = distance(vertex.position, view.world_position);
    let above_mist = daylight.haze.a * (1.0 - exp(-distance_m * (CLEAR_AIR_PER_M + 0.025 * daylight.haze_per_m)));
    let haze = mix(lighting::haze_share(daylight, distance_m), above_mist, saturate(vertex.color.a / MIST_TOP_M));
    return Varyings(view.clip_from_world * vec4(vertex.position, 1.0), vertex.uv, vec2(slant, haze));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let cover = ring_texel(picture, in.uv);
    let relief = ring_texel(detail, in.uv);
    let albedo = mix(cover.rgb * cover.rgb, SNOW, saturate(14.0 * cover.a - 6.5));

    let level = 2.0 * relief.rg - 1.0;
    let normal = vec3(level.x, sqrt(saturate(1.0 - dot(level, level))), level.y);
    let slant = in.slant_and_haze.x;
    let sunlit = saturate(5.0 - 4.5 * abs(slant) * select(relief.b, relief.a, slant > 0.0));
    let light = daylight.ambient + daylight.sun * sunlit * saturate(0.06 + 0.8 * dot(normal, daylight.to_sun));
    return finish(mix(albedo * light, daylight.haze.rgb, in.slant_and_haze.y), in.clip);
}
