// Enlarges the top left corner of a texture to fill the picture.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(1) var scene_sampler: sampler;
@group(0) @binding(2) var<uniform> scene_size: vec2<f32>;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let texel = min(in.uv * scene_size, scene_size - 0.5);
    return textureSampleLevel(scene, scene_sampler, texel / vec2<f32>(textureDimensions(scene)), 0.0);
}
