//! The four gaits. In each the left hind lands at phase 0, and the fast ones lead with the right.

use super::gait::{Gait, LegMotion, Oscillation};

pub const GAITS: [Gait; 4] = [WALK, TROT, CANTER, GALLOP];

const fn oscillation(mean: f64, amplitude: f64, peak: f64) -> Oscillation {
    Oscillation {
        mean,
        amplitude,
        peak,
    }
}

/// The hoof flicks up first, then the knee folds, and the forearm rises last.
const FORE_FOLD_PEAK: [f64; 6] = [0.6, 0.45, 0.56, 0.44, 0.36, 0.34];
const HIND_FOLD_PEAK: [f64; 5] = [0.55, 0.46, 0.5, 0.36, 0.34];
const REACHING: [f64; 2] = [0.55, 1.0];
const TRAILING: [f64; 2] = [0.0, 0.55];

const WALK: Gait = Gait {
    name: "walk",
    speed_mps: 1.5,
    stride_seconds: 1.04,
    cycles_per_stride: 2.0,
    height_m: oscillation(-0.035, 0.004, 0.3),
    pitch_degrees: oscillation(0.0, 1.9, 0.31),
    pelvis_degrees: oscillation(-1.0, 1.0, 0.3),
    neck_degrees: oscillation(19.0, 5.5, 0.03),
    head_degrees: oscillation(-14.0, 1.5, 0.3),
    sway_degrees: 3.0,
    wind: 0.03,
    fore: LegMotion {
        touchdown: [0.25, 0.75],
        duty: 0.61,
        centre_m: [-0.06; 2],
        sink_degrees: 4.0,
        fold_degrees: [0.0, 6.0, -26.0, 54.0, 24.0, 10.0],
        fold_peak: FORE_FOLD_PEAK,
        stretch_degrees: [0.0; 6],
        stretch_span: REACHING,
        splay_degrees: -1.5,
    },
    hind: LegMotion {
        touchdown: [0.0, 0.5],
        duty: 0.61,
        centre_m: [0.04; 2],
        sink_degrees: 4.0,
        fold_degrees: [-12.0, 20.0, -30.0, 34.0, 10.0],
        fold_peak: HIND_FOLD_PEAK,
        stretch_degrees: [0.0; 5],
        stretch_span: TRAILING,
        splay_degrees: -1.5,
    },
};

const TROT: Gait = Gait {
    name: "trot",
    speed_mps: 3.6,
    stride_seconds: 0.7,
    cycles_per_stride: 2.0,
    height_m: oscillation(-0.04, 0.032, 0.44),
    pitch_degrees: oscillation(0.0, 0.5, 0.1),
    pelvis_degrees: oscillation(-1.0, 1.0, 0.2),
    neck_degrees: oscillation(7.0, 2.0, 0.3),
    head_degrees: oscillation(-5.0, 1.5, 0.05),
    sway_degrees: 1.5,
    wind: 0.4,
    fore: LegMotion {
        touchdown: [0.5, 0.0],
        duty: 0.37,
        centre_m: [-0.06; 2],
        sink_degrees: 20.0,
        fold_degrees: [-3.0, 8.0, -52.0, 88.0, 36.0, 14.0],
        fold_peak: FORE_FOLD_PEAK,
        stretch_degrees: [0.0, -2.0, 2.0, -4.0, -6.0, 0.0],
        stretch_span: REACHING,
        splay_degrees: -2.5,
    },
    hind: LegMotion {
        touchdown: [0.0, 0.5],
        duty: 0.37,
        centre_m: [0.02; 2],
        sink_degrees: 18.0,
        fold_degrees: [-19.0, 31.0, -52.0, 50.0, 14.0],
        fold_peak: HIND_FOLD_PEAK,
        stretch_degrees: [2.0, -6.0, 8.0, 6.0, 0.0],
        stretch_span: TRAILING,
        splay_degrees: -0.5,
    },
};

const CANTER: Gait = Gait {
    name: "canter",
    speed_mps: 5.8,
    stride_seconds: 0.555,
    cycles_per_stride: 1.0,
    height_m: oscillation(-0.05, 0.05, 0.95),
    pitch_degrees: oscillation(0.0, 5.5, 0.72),
    pelvis_degrees: oscillation(-4.0, 7.0, 0.54),
    neck_degrees: oscillation(13.0, 6.0, 0.66),
    head_degrees: oscillation(-13.0, 5.0, 0.1),
    sway_degrees: 1.5,
    wind: 0.72,
    fore: LegMotion {
        touchdown: [0.29, 0.58],
        duty: 0.35,
        centre_m: [-0.10, -0.05],
        sink_degrees: 24.0,
        fold_degrees: [-4.0, 8.0, -52.0, 96.0, 38.0, 14.0],
        fold_peak: FORE_FOLD_PEAK,
        stretch_degrees: [-2.0, -4.0, 8.0, -4.0, -6.0, 0.0],
        stretch_span: REACHING,
        splay_degrees: -2.8,
    },
    hind: LegMotion {
        touchdown: [0.0, 0.29],
        duty: 0.35,
        centre_m: [0.06, 0.10],
        sink_degrees: 22.0,
        fold_degrees: [-17.0, 30.0, -52.0, 52.0, 14.0],
        fold_peak: HIND_FOLD_PEAK,
        stretch_degrees: [6.0, -14.0, 16.0, 0.0, 0.0],
        stretch_span: TRAILING,
        splay_degrees: 0.8,
    },
};

const GALLOP: Gait = Gait {
    name: "gallop",
    speed_mps: 10.5,
    stride_seconds: 0.45,
    cycles_per_stride: 1.0,
    height_m: oscillation(-0.055, 0.04, 0.92),
    pitch_degrees: oscillation(0.5, 4.5, 0.7),
    pelvis_degrees: oscillation(-4.0, 10.0, 0.44),
    neck_degrees: oscillation(23.0, 7.0, 0.66),
    head_degrees: oscillation(-27.0, 5.0, 0.1),
    sway_degrees: 1.0,
    wind: 1.0,
    fore: LegMotion {
        touchdown: [0.44, 0.59],
        duty: 0.23,
        centre_m: [-0.08, -0.08],
        sink_degrees: 28.0,
        fold_degrees: [-5.0, 8.0, -55.0, 108.0, 42.0, 14.0],
        fold_peak: FORE_FOLD_PEAK,
        stretch_degrees: [-2.0, -5.0, 16.0, -6.0, -6.0, 0.0],
        stretch_span: REACHING,
        splay_degrees: -3.0,
    },
    hind: LegMotion {
        touchdown: [0.0, 0.12],
        duty: 0.23,
        centre_m: [0.06, 0.02],
        sink_degrees: 26.0,
        fold_degrees: [-16.0, 32.0, -56.0, 56.0, 14.0],
        fold_peak: [0.65, 0.55, 0.58, 0.36, 0.34],
        stretch_degrees: [14.0, -24.0, 28.0, 0.0, 0.0],
        stretch_span: TRAILING,
        splay_degrees: 1.5,
    },
};
