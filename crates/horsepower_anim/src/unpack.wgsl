// Reads the packed form from `crowd_words`. The layout is described in packed.rs.

struct Unpacked {
    position: vec3<f32>,
    // Not normalised.
    normal: vec3<f32>,
}

fn low_halves(words: vec3<u32>) -> vec3<f32> {
    return vec3<f32>(bitcast<vec3<i32>>(words << vec3(16u)) >> vec3(16u));
}

fn high_halves(words: vec3<u32>) -> vec3<f32> {
    return vec3<f32>(bitcast<vec3<i32>>(words) >> vec3(16u));
}

fn three_words(first: u32, lanes: u32) -> vec3<u32> {
    return vec3(crowd_words[first], crowd_words[first + lanes], crowd_words[first + 2u * lanes]);
}

fn unpack_vertex(block_start: u32, lanes: u32, lane: u32, vertex: u32, scale: f32) -> Unpacked {
    let words = three_words(block_start + vertex * 3u * lanes + lane, lanes);
    let low = low_halves(words);
    let high = high_halves(words);
    return Unpacked(vec3(low.x, high.x, low.z) * scale, vec3(low.y, high.y, high.z) * (1.0 / 16380.0));
}

fn unpack_joint(block_start: u32, lanes: u32, lane: u32, joint: u32, scale: f32) -> mat4x3<f32> {
    let first = block_start + joint * 6u * lanes + lane;
    let axes = three_words(first, lanes);
    let others = three_words(first + 3u * lanes, lanes);
    let x = low_halves(axes) * scale;
    let y = high_halves(axes) * scale;
    let low = low_halves(others) * scale;
    let high = high_halves(others) * scale;
    return mat4x3<f32>(
        vec3(x.x, y.x, low.y),
        vec3(x.y, y.y, high.y),
        vec3(x.z, y.z, low.z),
        vec3(low.x, high.x, high.z),
    );
}
