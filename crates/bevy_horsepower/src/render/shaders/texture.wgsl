// Samples a model's texture array, with each layer's own wrapping, filter and alpha mask.
#define_import_path horsepower::texture

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var layers: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var layer_sampler: sampler;

const REPEAT = 0u;
const MIRROR = 2u;

struct Texel {
    color: vec3<f32>,
    is_cut_away: bool,
}

// `word` is from `layer_word` in Rust. `uv.xy` lies inside the triangle. `uv.zw` is at the pixel's
// centre, as derivatives need.
fn texel_at(word: u32, uv: vec4<f32>) -> Texel {
    let layer = extractBits(word, 0u, 16u);
    let cutoff = f32(extractBits(word, 16u, 8u)) / 255.0;
    let wrap = vec2(extractBits(word, 24u, 2u), extractBits(word, 26u, 2u));
    let is_nearest = extractBits(word, 28u, 1u) == 1u;
    let has_mipmaps = f32(extractBits(word, 29u, 1u));

    let size = vec2<f32>(textureDimensions(layers));
    let along_x = dpdx(uv.zw) * has_mipmaps;
    let along_y = dpdy(uv.zw) * has_mipmaps;
    let level = log2(max(max(length(along_x * size), length(along_y * size)), 1.0));

    // The sampler repeats, so the other modes stay far enough from the edge not to blend across it.
    let margin = min(0.5 * exp2(ceil(level)) / size, vec2(0.5));
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv.xy) - 1.0);
    let inside = clamp(select(uv.xy, mirrored, wrap == vec2(MIRROR)), margin, 1.0 - margin);
    var at = select(inside, uv.xy, wrap == vec2(REPEAT));
    if is_nearest && level == 0.0 {
        at = (floor(at * size) + 0.5) / size;
    }
    // Anisotropic filtering would reach past that margin, and past the nearest texel.
    let texel = textureSampleLevel(layers, layer_sampler, at, layer, level);

    // A mipmap's alpha is the share that is kept. Comparing it with noise keeps that share of the
    // pixels, where the cutoff would drop thin strands altogether.
    let noise = fract(0.5 + dot(floor(at * size / exp2(floor(level))), vec2(0.7548777, 0.5698403)));
    let threshold = mix(cutoff - 0.001, clamp(noise, 0.01, 0.99), saturate(level));
    let color = select(vec3(1.0), texel.rgb, layer < textureNumLayers(layers));
    return Texel(color, cutoff > 0.0 && texel.a < threshold);
}
