//! The four gaits. In each the left hind lands at phase 0, and the fast ones lead with the right.

use super::gait::{Action, Gait, Swing};

pub const GAITS: [Gait; 4] = [WALK, TROT, CANTER, GALLOP];

const fn swing(mean: f64, amplitude: f64, peak: f64) -> Swing {
    Swing { mean, amplitude, peak }
}

/// The hoof flicks up first, then the knee folds, and the forearm rises last.
const FORE_FOLD_PEAK: [f64; 6] = [0.6, 0.45, 0.56, 0.44, 0.36, 0.34];
const HIND_FOLD_PEAK: [f64; 5] = [0.55, 0.46, 0.5, 0.36, 0.34];

const WALK: Gait = Gait {
    name: "walk",
    speed_mps: 1.5,
    stride_seconds: 1.04,
    beats: 2.0,
    height_m: swing(-0.035, 0.004, 0.3),
    pitch_degrees: swing(0.0, 1.9, 0.31),
    pelvis_degrees: swing(-1.0, 1.0, 0.3),
    neck_degrees: swing(19.0, 5.5, 0.03),
    head_degrees: swing(-14.0, 1.5, 0.3),
    wind: 0.03,
    fore: Action {
        touchdown: [0.25, 0.75],
        duty: 0.61,
        centre_m: [-0.06; 2],
        sink_degrees: 4.0,
        fold_degrees: [0.0, 6.0, -26.0, 54.0, 24.0, 10.0],
        fold_peak: FORE_FOLD_PEAK,
    },
    hind: Action {
        touchdown: [0.0, 0.5],
        duty: 0.61,
        centre_m: [0.04; 2],
        sink_degrees: 4.0,
        fold_degrees: [-14.0, 26.0, -32.0, 34.0, 10.0],
        fold_peak: HIND_FOLD_PEAK,
    },
};

const TROT: Gait = Gait {
    name: "trot",
    speed_mps: 3.6,
    stride_seconds: 0.7,
    beats: 2.0,
    height_m: swing(-0.04, 0.032, 0.44),
    pitch_degrees: swing(0.0, 0.5, 0.1),
    pelvis_degrees: swing(-1.0, 1.0, 0.2),
    neck_degrees: swing(7.0, 2.0, 0.3),
    head_degrees: swing(-5.0, 1.5, 0.05),
    wind: 0.4,
    fore: Action {
        touchdown: [0.5, 0.0],
        duty: 0.37,
        centre_m: [-0.06; 2],
        sink_degrees: 20.0,
        fold_degrees: [-3.0, 8.0, -52.0, 88.0, 36.0, 14.0],
        fold_peak: FORE_FOLD_PEAK,
    },
    hind: Action {
        touchdown: [0.0, 0.5],
        duty: 0.37,
        centre_m: [0.02; 2],
        sink_degrees: 18.0,
        fold_degrees: [-22.0, 42.0, -56.0, 50.0, 14.0],
        fold_peak: HIND_FOLD_PEAK,
    },
};

const CANTER: Gait = Gait {
    name: "canter",
    speed_mps: 5.8,
    stride_seconds: 0.555,
    beats: 1.0,
    height_m: swing(-0.05, 0.05, 0.95),
    pitch_degrees: swing(0.0, 5.5, 0.72),
    pelvis_degrees: swing(-4.0, 7.0, 0.54),
    neck_degrees: swing(13.0, 6.0, 0.66),
    head_degrees: swing(-13.0, 5.0, 0.1),
    wind: 0.72,
    fore: Action {
        touchdown: [0.29, 0.58],
        duty: 0.35,
        centre_m: [-0.10, -0.05],
        sink_degrees: 24.0,
        fold_degrees: [-4.0, 8.0, -56.0, 94.0, 38.0, 14.0],
        fold_peak: FORE_FOLD_PEAK,
    },
    hind: Action {
        touchdown: [0.0, 0.29],
        duty: 0.35,
        centre_m: [0.06, 0.10],
        sink_degrees: 22.0,
        fold_degrees: [-20.0, 42.0, -56.0, 52.0, 14.0],
        fold_peak: HIND_FOLD_PEAK,
    },
};

const GALLOP: Gait = Gait {
    name: "gallop",
    speed_mps: 10.5,
    stride_seconds: 0.45,
    beats: 1.0,
    height_m: swing(-0.055, 0.04, 0.92),
    pitch_degrees: swing(0.5, 4.5, 0.7),
    pelvis_degrees: swing(-4.0, 11.0, 0.44),
    neck_degrees: swing(27.0, 6.5, 0.66),
    head_degrees: swing(-33.0, 5.0, 0.1),
    wind: 1.0,
    fore: Action {
        touchdown: [0.45, 0.59],
        duty: 0.22,
        centre_m: [-0.08, -0.08],
        sink_degrees: 28.0,
        fold_degrees: [-6.0, 8.0, -62.0, 104.0, 42.0, 14.0],
        fold_peak: FORE_FOLD_PEAK,
    },
    hind: Action {
        touchdown: [0.0, 0.11],
        duty: 0.22,
        centre_m: [0.10, 0.08],
        sink_degrees: 26.0,
        fold_degrees: [-22.0, 48.0, -64.0, 56.0, 14.0],
        fold_peak: [0.65, 0.55, 0.58, 0.36, 0.34],
    },
};
