//! The five levels with no features. Their rules are those of version 0.1.0.

use std::time::Duration;

use glam::vec2;

use super::shorthand::{obstacle, polyline, rect, segment};
use crate::{
    level::{Features, Level},
    shapes::ObstacleKind::{Pond, Rock, Tree},
};

#[rustfmt::skip]
pub(super) const HOME_PADDOCK: Level = Level {
    name: "Home Paddock",
    half_size_m: vec2(42.0, 32.0),
    pen: rect(vec2(14.0, -32.0), vec2(30.0, -21.0)),
    gate: segment(vec2(17.0, -21.0), vec2(27.0, -21.0)),
    obstacles: &[obstacle(Tree, -20.0, -4.0, 1.1), obstacle(Rock, 24.0, 18.0, 1.5)],
    time_limit: Duration::from_secs(120),
    fence_lines: &[&polyline([
        (17, -21), (14, -21), (14, -32), (30, -32), (30, -21), (27, -21), (42, -6), (42, 20),
        (30, 32), (-32, 32), (-42, 22), (-42, -2), (-30, -14), (7, -14), (17, -21),
    ])],
    bands: &[(vec2(-20.0, 14.0), 5)],
    rider_start: vec2(-35.0, 24.0),
    wildness: 0.0,
    briefing: "Horses move away from you. Get behind them, and drive them between the flags.",
    medal_seconds: (22, 35),
    features: Features::NONE,
};

#[rustfmt::skip]
pub(super) const MILLPOND: Level = Level {
    name: "The Millpond",
    half_size_m: vec2(45.0, 32.0),
    pen: rect(vec2(-39.0, -32.0), vec2(-23.0, -21.0)),
    gate: segment(vec2(-35.0, -21.0), vec2(-27.0, -21.0)),
    obstacles: &[
        obstacle(Pond, -2.0, -1.0, 11.0),
        obstacle(Pond, 4.0, -12.0, 9.0),
        obstacle(Tree, -30.0, 20.0, 1.2),
        obstacle(Rock, 30.0, 19.0, 1.6),
    ],
    time_limit: Duration::from_secs(150),
    fence_lines: &[&polyline([
        (-35, -21), (-39, -21), (-39, -32), (-23, -32), (-23, -21), (-27, -21), (-18, -14),
        (-4, -14), (12, -19), (22, -28), (35, -28), (45, -18), (45, 20), (33, 32), (-33, 32),
        (-45, 20), (-45, -10), (-35, -21),
    ])],
    bands: &[(vec2(29.0, -6.0), 7)],
    rider_start: vec2(30.0, -24.0),
    wildness: 0.2,
    briefing: "The pond is in the way. Take the band round it, and keep to its outer side.",
    medal_seconds: (38, 58),
    features: Features::NONE,
};

#[rustfmt::skip]
pub(super) const TWO_BANDS: Level = Level {
    name: "Two Bands",
    half_size_m: vec2(45.0, 32.0),
    pen: rect(vec2(-8.0, -32.0), vec2(8.0, -21.0)),
    gate: segment(vec2(-4.0, -21.0), vec2(4.0, -21.0)),
    obstacles: &[
        obstacle(Tree, -15.0, 3.0, 1.2),
        obstacle(Tree, -22.0, -3.0, 1.0),
        obstacle(Tree, 4.0, 14.0, 1.3),
        obstacle(Rock, 17.0, 1.0, 2.2),
        obstacle(Rock, 19.5, 2.5, 1.3),
    ],
    time_limit: Duration::from_secs(180),
    fence_lines: &[&polyline([
        (-4, -21), (-8, -21), (-8, -32), (8, -32), (8, -21), (4, -21), (11, -16), (34, -20),
        (45, -9), (45, 21), (34, 32), (-34, 32), (-45, 21), (-45, -9), (-34, -20), (-11, -16),
        (-4, -21),
    ])],
    bands: &[(vec2(-29.0, 16.0), 5), (vec2(31.0, 15.0), 4)],
    rider_start: vec2(-3.0, 27.0),
    wildness: 0.4,
    briefing: "Pen one band and go back for the other, or join them and make one trip.",
    medal_seconds: (70, 105),
    features: Features::NONE,
};

#[rustfmt::skip]
pub(super) const NARROWS: Level = Level {
    name: "The Narrows",
    half_size_m: vec2(45.0, 32.0),
    pen: rect(vec2(22.0, -32.0), vec2(38.0, -21.0)),
    gate: segment(vec2(26.0, -21.0), vec2(33.0, -21.0)),
    obstacles: &[
        obstacle(Pond, 2.0, 4.0, 8.0),
        obstacle(Rock, 29.0, 3.0, 2.0),
        obstacle(Tree, -25.0, 11.0, 1.2),
        obstacle(Tree, 22.0, 19.0, 1.0),
    ],
    time_limit: Duration::from_secs(210),
    fence_lines: &[
        &polyline([
            (26, -21), (22, -21), (22, -32), (38, -32), (38, -21), (33, -21), (45, -12), (45, 20),
            (33, 32), (14, 32), (2, 26), (-10, 32), (-33, 32), (-45, 20), (-45, -22), (-35, -32),
            (-10, -32), (2, -20), (2, -10), (26, -21),
        ]),
        &polyline([(2, -10), (2, -4)]),
    ],
    bands: &[(vec2(-16.0, -16.0), 6), (vec2(-33.0, -8.0), 4)],
    rider_start: vec2(-12.0, 24.0),
    wildness: 0.6,
    briefing: "There is one way through, beside the pond. Do not crowd them in it.",
    medal_seconds: (82, 125),
    features: Features::NONE,
};

#[rustfmt::skip]
pub(super) const WILD_ONES: Level = Level {
    name: "The Wild Ones",
    half_size_m: vec2(45.0, 32.0),
    pen: rect(vec2(-45.0, -8.0), vec2(-34.0, 8.0)),
    gate: segment(vec2(-34.0, -3.0), vec2(-34.0, 3.0)),
    obstacles: &[
        obstacle(Pond, 2.0, 0.0, 7.0),
        obstacle(Rock, -15.0, -13.0, 1.8),
        obstacle(Rock, 25.0, 9.0, 1.5),
        obstacle(Tree, -14.0, 14.0, 1.2),
        obstacle(Tree, 18.0, -14.0, 1.1),
        obstacle(Tree, 31.0, -21.0, 1.0),
    ],
    time_limit: Duration::from_secs(240),
    fence_lines: &[&polyline([
        (-34, -3), (-34, -8), (-45, -8), (-45, 8), (-34, 8), (-34, 3), (-30, 9), (-30, 22),
        (-20, 32), (34, 32), (45, 21), (45, -21), (34, -32), (-20, -32), (-30, -22), (-30, -9),
        (-34, -3),
    ])],
    bands: &[(vec2(2.0, -22.0), 4), (vec2(34.0, -4.0), 4), (vec2(12.0, 21.0), 4)],
    rider_start: vec2(-20.0, 24.0),
    wildness: 1.0,
    briefing: "These scatter if you press them. Keep your distance.",
    medal_seconds: (96, 145),
    features: Features::NONE,
};
