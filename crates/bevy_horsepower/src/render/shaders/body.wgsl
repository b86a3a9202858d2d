// The animals' main pass.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::animal::{Instance, daylight, random_of, tint_and_lean_of}
#import horsepower::{coat, lighting, skin}
#ifdef TEXTURED
#import horsepower::texture::texel_at
#endif

// Under MSAA a pixel's centre may lie far outside a small triangle. `centroid` keeps values inside it.
struct Varyings {
    @builtin(position) clip: vec4<f32>,
    // `a` is positive inside a white marking.
    @location(0) @interpolate(perspective, centroid) color: vec4<f32>,
#ifdef FULL_LIGHTING
    @location(1) @interpolate(perspective, centroid) position: vec3<f32>,
    @location(2) @interpolate(perspective, centroid) normal_and_openness: vec4<f32>,
    @location(5) @interpolate(flat) tint: vec3<f32>,
#else
    @location(1) @interpolate(perspective, centroid) light_and_haze: vec4<f32>,
#endif
#ifdef TEXTURED
    @location(3) @interpolate(perspective, centroid) uv: vec2<f32>,
    @location(4) @interpolate(flat) layer: u32,
    @location(8) centre_uv: vec2<f32>,
#endif
}

@vertex
fn vertex(animal: Instance, vertex: skin::Vertex) -> Varyings {
    let placed = skin::place(animal, vertex);
    var out: Varyings;
    out.clip = view.clip_from_world * vec4(placed.position, 1.0);
#ifdef COATS
    out.color = coat::paint(animal.lane_and_coat.z, random_of(animal), vertex.color.rgb, vertex.coat, vertex.rest);
    // A model with coats keeps its ambient occlusion in the colour's alpha.
    let openness = vertex.color.a;
#else
    out.color = vec4(vertex.color.rgb, -1.0);
    let openness = 1.0;
#endif
    let to_eye = view.world_position - placed.position;
    let distance_m = length(to_eye);
    let tint = tint_and_lean_of(animal).rgb * lighting::cloud_shade(daylight, animal.position, distance_m, globals.time);
#ifdef FULL_LIGHTING
    out.position = placed.position;
    out.tint = tint;
    out.normal_and_openness = vec4(placed.normal, openness);
#else
    // Brighter toward the sky and along the outline, which gives shape to the side in shade.
    let rim = 1.0 - abs(dot(placed.normal, to_eye)) / distance_m;
    let sky = daylight.ambient * (0.35 * placed.normal.y + 0.8 * rim * rim * rim);
    let light = (lighting::irradiance(daylight, placed.normal) + sky) * openness * tint;
    out.light_and_haze = vec4(light, lighting::haze_share(daylight, distance_m));
#endif
#ifdef TEXTURED
    out.uv = vertex.uv;
    out.centre_uv = vertex.uv;
    out.layer = vertex.layer;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    var albedo = mix(in.color.rgb, coat::WHITE, saturate(in.color.a * 25.0));
#ifdef TEXTURED
    let texel = texel_at(in.layer, vec4(in.uv, in.centre_uv));
    albedo *= texel.color;
#ifdef MAY_DISCARD
    if texel.is_cut_away {
        discard;
    }
#endif
#endif
#ifdef FULL_LIGHTING
    let normal = normalize(in.normal_and_openness.xyz);
    let openness = in.normal_and_openness.w;
    return lighting::light_fully(lighting::Surface(albedo * in.tint, 0.55, 0.35, openness, in.position, normal), in.clip);
#else
    let lit = lighting::soften_highlights(albedo * in.light_and_haze.rgb);
    return vec4(mix(lit, daylight.haze.rgb, in.light_and_haze.a), 1.0);
#endif
}
