// Blends the far field's layer into the picture, behind whatever is nearer.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::animal::daylight
#import horsepower::lighting
#import horsepower::pixel::{Pixel, TILE_SIZE, unpack_pixel}
#import horsepower::unpack::crowd_words

// A pixel has one depth, and is brought this much nearer, so that the ground does not cut its hooves.
const DEPTH_SHARE: f32 = 0.988;

// Mirrors `TileInstance` in Rust.
struct Tile {
    @location(0) corner: vec2<u32>,
    @location(1) layer_size: vec2<u32>,
    @location(2) first_word: u32,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    // In pixels of the layer, from the tile's corner.
    @location(0) at: vec2<f32>,
    // In view space, the point at a depth is `origin + depth * ray`.
    @location(1) origin_and_ray: vec4<f32>,
    @location(2) @interpolate(flat) first_word_and_taps: vec2<u32>,
}

@vertex
fn vertex(tile: Tile, @builtin(vertex_index) index: u32) -> Varyings {
    // The bits are the x and the y of two triangles' corners.
    let corner = (vec2(0x32u, 0x2cu) >> vec2(index)) & vec2(1u);
    let at = min(corner * TILE_SIZE, tile.layer_size - tile.corner);
    let ndc = vec2<f32>(tile.corner + at) / vec2<f32>(tile.layer_size) * vec2(2.0, -2.0) + vec2(-1.0, 1.0);

    let near = view.view_from_clip * vec4(ndc, 1.0, 1.0);
    let is_orthographic = view.clip_from_view[3].w == 1.0;
    let origin_and_ray = select(vec4(0.0, 0.0, near.xy / -near.z), vec4(near.xy / near.w, 0.0, 0.0), is_orthographic);
    let is_scaled = any(tile.layer_size != vec2<u32>(view.main_pass_viewport.zw));
    return Varyings(vec4(ndc, 0.0, 1.0), vec2<f32>(at), origin_and_ray, vec2(tile.first_word, select(1u, 4u, is_scaled)));
}

fn load(first_word: u32, at: vec2<f32>) -> u32 {
    let pixel = min(vec2<u32>(max(at, vec2(0.0))), TILE_SIZE - 1u);
    return crowd_words[first_word + pixel.y * TILE_SIZE.x + pixel.x];
}

// A bilinear sample, with the nearest depth. It does not reach into the next tile.
fn filter_four(first_word: u32, at: vec2<f32>) -> Pixel {
    var sum = Pixel(vec3(0.0), 0.0, 1e9);
    let share = fract(at - 0.5);
    for (var tap = 0u; tap < 4u; tap++) {
        let side = vec2(f32(tap & 1u), f32(tap >> 1u));
        let pixel = unpack_pixel(load(first_word, at - 0.5 + side));
        let weights = mix(1.0 - share, share, side);
        let weight = weights.x * weights.y * pixel.opacity;
        sum = Pixel(sum.color + weight * pixel.color, sum.opacity + weight, min(sum.depth_m, pixel.depth_m));
    }
    return Pixel(sum.color / max(sum.opacity, 1e-6), sum.opacity, sum.depth_m);
}

struct Output {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(in: Varyings) -> Output {
    var pixel: Pixel;
    if in.first_word_and_taps.y == 1u {
        pixel = unpack_pixel(load(in.first_word_and_taps.x, in.at));
    } else {
        pixel = filter_four(in.first_word_and_taps.x, in.at);
    }
    if pixel.opacity == 0.0 {
        discard;
    }
    let depth_m = pixel.depth_m * DEPTH_SHARE;
    let position = vec4(in.origin_and_ray.xy + depth_m * in.origin_and_ray.zw, -depth_m, 1.0);
    let clip = view.clip_from_view * position;
    let world_position = (view.world_from_view * position).xyz;
    let distance_m = length(position.xyz);
    let lit = pixel.color * lighting::cloud_shade(daylight, world_position, distance_m, globals.time);
#ifdef FULL_LIGHTING
    let color = lighting::finish_fully(lit, world_position, in.clip).rgb;
#else
    let haze = lighting::haze_share(daylight, distance_m);
    let color = mix(lighting::soften_highlights(lit), daylight.haze.rgb, haze);
#endif
    return Output(vec4(color, pixel.opacity), clip.z / clip.w);
}
