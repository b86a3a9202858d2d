// Mirrors `Pixel` in `encoding.rs`.
struct Pixel {
    color: vec3<f32>,
    opacity: f32,
    depth_m: f32,
}

fn unpack_pixel(word: u32) -> Pixel {
    let roots = vec3<f32>((vec3(word) >> vec3(11u, 5u, 0u)) & vec3(31u, 63u, 31u)) / vec3(31.0, 63.0, 31.0);
    let depth_m = bitcast<f32>(0x47000000u - ((word >> 20u) << 15u));
    return Pixel(roots * roots * 2.0, f32((word >> 16u) & 15u) / 15.0, depth_m);
}
