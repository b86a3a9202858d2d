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
}

// The light that falls on a matte surface.
fn irradiance(daylight: Daylight, normal: vec3<f32>) -> vec3<f32> {
    return daylight.ambient + daylight.sun * max(dot(normal, daylight.to_sun), 0.0);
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
