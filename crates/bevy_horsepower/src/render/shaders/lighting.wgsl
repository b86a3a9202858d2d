// The two ways of lighting a surface. A game's own materials may import them to match the crowd.
#define_import_path horsepower::lighting

#ifdef FULL_LIGHTING
#import bevy_pbr::{
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    mesh_view_bindings::view,
    pbr_functions,
    pbr_types,
}
#endif

// Mirrors `Daylight` in Rust.
struct Daylight {
    to_sun: vec3<f32>,
    sun: vec3<f32>,
    ambient: vec3<f32>,
    haze: vec4<f32>,
    haze_per_m: f32,
    cloud_shadows: f32,
}

// The light that falls on a matte surface.
fn irradiance(daylight: Daylight, normal: vec3<f32>) -> vec3<f32> {
    return daylight.ambient + daylight.sun * max(dot(normal, daylight.to_sun), 0.0);
}

// Four waves from -1 to 1, with a period of 1. They cost a software adapter less than `sin`.
fn waves(phases: vec4<f32>) -> vec4<f32> {
    let saw = 2.0 * fract(phases) - 1.0;
    return 4.0 * saw * (abs(saw) - 1.0);
}

// The share of the sun's light that passes the clouds. Each wave has a whole number of periods in
// an hour, after which Bevy's `globals.time` wraps.
fn sun_share(daylight: Daylight, position: vec3<f32>, distance_m: f32, time_s: f32) -> f32 {
    let at = vec3(position.xz / 1000.0, time_s / 3600.0);
    let bends = waves(vec4(3.1, -5.3, 9.7, 1.3) * at.x + vec4(4.3, 2.3, -3.7, -11.3) * at.y + vec4(-73.0, 131.0, -211.0, -9.0) * at.z);
    let phases = vec4(1.9, 0.7, -1.3, 3.7) * at.x + vec4(0.9, -2.3, -3.1, -2.9) * at.y + vec4(-53.0, -7.0, 47.0, -83.0) * at.z;
    let cloud = dot(waves(phases + 0.09 * bends + vec4(0.69, 0.93, 0.45, 0.61)), vec4(1.0, 1.0, 0.8, 0.6));
    // Far away, many shadows are seen at once, and would show their pattern.
    let nearness = saturate(1.8 - distance_m / 1500.0);
    return 1.0 - daylight.cloud_shadows * nearness * smoothstep(0.45, 1.1, cloud);
}

// What those shadows multiply a lit colour by, on the average side of an animal.
fn cloud_shade(daylight: Daylight, position: vec3<f32>, distance_m: f32, time_s: f32) -> vec3<f32> {
    if daylight.cloud_shadows == 0.0 {
        return vec3(1.0);
    }
    let sun = 0.4 * daylight.sun;
    return 1.0 - (1.0 - sun_share(daylight, position, distance_m, time_s)) * sun / (daylight.ambient + sun + 1e-6);
}

// How much of a colour the haze replaces at this distance.
fn haze_share(daylight: Daylight, distance_m: f32) -> f32 {
    return daylight.haze.a * (1.0 - exp(-distance_m * daylight.haze_per_m));
}

// Rolls highlights off toward 1 and leaves the rest alone, in place of a tone mapper.
fn soften_highlights(color: vec3<f32>) -> vec3<f32> {
    let over = max(max(color.r, max(color.g, color.b)) - 0.7, 0.0);
    return color / (1.0 + over * over / (over + 0.35));
}

#ifdef FULL_LIGHTING
struct Surface {
    albedo: vec3<f32>,
    roughness: f32,
    reflectance: f32,
    occlusion: f32,
    position: vec3<f32>,
    normal: vec3<f32>,
}

// Bevy leaves its lighting out of a prepass that has a fragment shader. That includes the shadow
// maps, on an adapter without depth clip control.
#ifndef PREPASS_FRAGMENT
// Bevy's own lights, shadows, fog and tone mapping.
fn light_fully(surface: Surface, frag_coord: vec4<f32>) -> vec4<f32> {
    var pbr = pbr_types::pbr_input_new();
    pbr.material.base_color = vec4(surface.albedo, 1.0);
    pbr.material.perceptual_roughness = surface.roughness;
    pbr.material.reflectance = vec3(surface.reflectance);
    pbr.material.flags |= pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    pbr.diffuse_occlusion = vec3(surface.occlusion);
    pbr.flags = MESH_FLAGS_SHADOW_RECEIVER_BIT;
    pbr.frag_coord = frag_coord;
    pbr.world_position = vec4(surface.position, 1.0);
    pbr.world_normal = surface.normal;
    pbr.N = surface.normal;
    pbr.is_orthographic = view.clip_from_view[3].w == 1.0;
    pbr.V = pbr_functions::calculate_view(pbr.world_position, pbr.is_orthographic);
    return pbr_functions::main_pass_post_lighting_processing(pbr, pbr_functions::apply_pbr_lighting(pbr));
}

// Bevy's own fog and tone mapping, for a colour that is already lit.
fn finish_fully(color: vec3<f32>, position: vec3<f32>, frag_coord: vec4<f32>) -> vec4<f32> {
    var pbr = pbr_types::pbr_input_new();
    pbr.material.flags |= pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    pbr.frag_coord = frag_coord;
    pbr.world_position = vec4(position, 1.0);
    return pbr_functions::main_pass_post_lighting_processing(pbr, vec4(color, 1.0));
}
#endif
#endif
