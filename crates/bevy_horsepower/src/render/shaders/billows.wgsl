// The lumps of a cloud of dust. A game's own materials may import them to match the crowd's.
#define_import_path horsepower::billows

// A smooth wave from -1 to 1, with a period of 1. A software adapter finds it far cheaper than a sine.
fn wave(phase: vec2<f32>) -> vec2<f32> {
    let ramp = abs(fract(phase) * 2.0 - 1.0);
    return ramp * ramp * (6.0 - 4.0 * ramp) - 1.0;
}

// From about -1 to 1, with lumps about half a unit wide. Each layer of waves bends the next, which
// hides their grid.
fn billows(at: vec2<f32>) -> f32 {
    let turn = mat2x2(1.66, 1.21, -1.21, 1.66);
    let coarse = wave(at + 0.17 * wave(0.63 * at.yx));
    let middle = wave(turn * at + 0.21 * coarse.yx);
    let fine = wave(turn * (turn * at) + 0.24 * middle.yx);
    return 0.29 * (coarse.x + coarse.y) + 0.17 * (middle.x + middle.y) + 0.1 * (fine.x + fine.y);
}
