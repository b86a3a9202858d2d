//! The levels that each add something to the plain rules.

use std::time::Duration;

use glam::vec2;

use super::shorthand::{obstacle, polyline, rect, segment};
use crate::{
    level::{Features, Level},
    river::River,
    shapes::ObstacleKind::{Pond, Rock, Tree},
};

#[rustfmt::skip]
pub(super) const FORD: Level = Level {
    name: "The Ford",
    half_size_m: vec2(45.0, 44.0),
    pen: rect(vec2(8.0, -44.0), vec2(28.0, -30.0)),
    gate: segment(vec2(13.0, -30.0), vec2(23.0, -30.0)),
    obstacles: &[
        obstacle(Tree, -24.0, -14.0, 1.2),
        obstacle(Tree, 30.0, -13.0, 1.0),
        obstacle(Rock, -22.0, 28.0, 1.7),
    ],
    time_limit: Duration::from_secs(180),
    fence_lines: &[&polyline([
        (13, -30), (8, -30), (8, -44), (28, -44), (28, -30), (23, -30), (40, -18), (40, 32),
        (28, 44), (-28, 44), (-40, 32), (-40, -12), (-28, -24), (3, -24), (13, -30),
    ])],
    bands: &[(vec2(18.0, 27.0), 14)],
    rider_start: vec2(-8.0, 36.0),
    wildness: 0.3,
    briefing: "The river is shallow only between the stakes. Horses balk at the water, so press them hard.",
    medal_seconds: (56, 85),
    features: Features {
        river: Some(River {
            reaches: [
                &polyline([(-42, 11), (-34, 9), (-26, 5), (-19, 3)]),
                &polyline([(1, 3), (10, 4), (20, 7), (31, 8), (42, 6)]),
            ],
        }),
        ..Features::NONE
    },
};

#[rustfmt::skip]
pub(super) const SWING_GATE: Level = Level {
    name: "The Swing Gate",
    half_size_m: vec2(45.0, 44.0),
    pen: rect(vec2(-11.0, -44.0), vec2(11.0, -29.0)),
    gate: segment(vec2(-5.0, -29.0), vec2(5.0, -29.0)),
    obstacles: &[
        obstacle(Tree, -12.0, 26.0, 1.2),
        obstacle(Tree, 31.0, 27.0, 1.1),
        obstacle(Rock, -30.0, 24.0, 1.8),
    ],
    time_limit: Duration::from_secs(240),
    fence_lines: &[&polyline([
        (-5, -29), (-11, -29), (-11, -44), (11, -44), (11, -29), (5, -29), (16, -20), (35, -18),
        (45, -8), (45, 28), (33, 40), (-33, 40), (-45, 28), (-45, -8), (-35, -18), (-16, -20),
        (-5, -29),
    ])],
    bands: &[(vec2(-26.0, 2.0), 6), (vec2(6.0, 19.0), 6), (vec2(27.0, 0.0), 6)],
    rider_start: vec2(-20.0, 33.0),
    wildness: 0.2,
    briefing: "The gate swings shut soon after the first horse goes in. Gather the bands before you pen them.",
    medal_seconds: (120, 170),
    features: Features { has_timed_gate: true, ..Features::NONE },
};

#[rustfmt::skip]
pub(super) const STALLION: Level = Level {
    name: "The Stallion",
    half_size_m: vec2(45.0, 44.0),
    pen: rect(vec2(-33.0, -44.0), vec2(-11.0, -28.0)),
    gate: segment(vec2(-27.0, -28.0), vec2(-17.0, -28.0)),
    obstacles: &[
        obstacle(Pond, 27.0, -8.0, 6.5),
        obstacle(Tree, -25.0, 22.0, 1.3),
        obstacle(Tree, -31.0, 14.0, 1.0),
        obstacle(Rock, -4.0, 31.0, 1.6),
    ],
    time_limit: Duration::from_secs(240),
    fence_lines: &[&polyline([
        (-27, -28), (-33, -28), (-33, -44), (-11, -44), (-11, -28), (-17, -28), (-4, -21), (18, -18),
        (26, -13), (33, -6), (45, 8), (45, 32), (33, 44), (-33, 44), (-45, 32), (-45, -10),
        (-27, -28),
    ])],
    bands: &[(vec2(20.0, 22.0), 20)],
    rider_start: vec2(-12.0, 38.0),
    wildness: 0.3,
    briefing: "Near the pen the stallion breaks out, and takes others with him. Gallop at him to head him off.",
    medal_seconds: (58, 90),
    features: Features { has_stallion: true, ..Features::NONE },
};

#[rustfmt::skip]
pub(super) const GOOD_DOG: Level = Level {
    name: "Good Dog",
    half_size_m: vec2(45.0, 44.0),
    pen: rect(vec2(-12.0, -44.0), vec2(12.0, -27.0)),
    gate: segment(vec2(-6.0, -27.0), vec2(6.0, -27.0)),
    obstacles: &[
        obstacle(Tree, 1.0, 17.0, 1.3),
        obstacle(Rock, -15.0, 12.0, 1.6),
        obstacle(Tree, 16.0, 9.0, 1.0),
    ],
    time_limit: Duration::from_secs(240),
    fence_lines: &[&polyline([
        (-6, -27), (-12, -27), (-12, -44), (12, -44), (12, -27), (6, -27), (34, -15), (45, -4),
        (45, 32), (33, 44), (-33, 44), (-45, 32), (-45, -4), (-34, -15), (-6, -27),
    ])],
    bands: &[
        (vec2(-31.0, 0.0), 6), (vec2(-25.0, 29.0), 6), (vec2(25.0, 29.0), 6), (vec2(31.0, 0.0), 6),
    ],
    rider_start: vec2(0.0, 37.0),
    wildness: 0.5,
    briefing: "Four bands are too many for one rider. Send the dog to drive one while you drive another.",
    medal_seconds: (70, 105),
    features: Features { has_dog: true, ..Features::NONE },
};

#[rustfmt::skip]
pub(super) const WOLF_COUNTRY: Level = Level {
    name: "Wolf Country",
    half_size_m: vec2(50.0, 64.0),
    pen: rect(vec2(4.0, -64.0), vec2(32.0, -43.0)),
    gate: segment(vec2(11.0, -43.0), vec2(25.0, -43.0)),
    obstacles: &[
        obstacle(Tree, -33.0, -8.0, 1.3),
        obstacle(Tree, -27.0, -17.0, 1.0),
        obstacle(Tree, 35.0, 22.0, 1.2),
        obstacle(Rock, 31.0, 2.0, 2.0),
        obstacle(Rock, 18.0, 46.0, 1.5),
    ],
    time_limit: Duration::from_secs(270),
    fence_lines: &[&polyline([
        (11, -43), (4, -43), (4, -64), (32, -64), (32, -43), (25, -43), (46, -22), (46, 48),
        (30, 64), (-30, 64), (-46, 48), (-46, -14), (-32, -28), (-6, -32), (11, -43),
    ])],
    bands: &[(vec2(-16.0, 37.0), 40)],
    rider_start: vec2(10.0, 57.0),
    wildness: 0.3,
    briefing: "Wolves scatter the herd. Ride at one, or send the dog, and it stays away for longer.",
    medal_seconds: (72, 108),
    features: Features {
        has_dog: true,
        wolf_dens: &polyline([(-49, 4), (49, -6), (-20, -34)]),
        ..Features::NONE
    },
};

#[rustfmt::skip]
pub(super) const LAST_LIGHT: Level = Level {
    name: "Last Light",
    half_size_m: vec2(50.0, 64.0),
    pen: rect(vec2(-34.0, -64.0), vec2(-2.0, -38.0)),
    gate: segment(vec2(-26.0, -38.0), vec2(-10.0, -38.0)),
    obstacles: &[
        obstacle(Pond, 36.0, -8.0, 11.0),
        obstacle(Tree, -2.0, 38.0, 1.3),
        obstacle(Tree, -35.0, 8.0, 1.1),
        obstacle(Rock, 2.0, 14.0, 1.8),
    ],
    time_limit: Duration::from_secs(300),
    fence_lines: &[&polyline([
        (-26, -38), (-34, -38), (-34, -64), (-2, -64), (-2, -38), (-10, -38), (10, -26), (30, -16),
        (44, -2), (50, 12), (50, 48), (34, 64), (-34, 64), (-50, 48), (-50, -14), (-26, -38),
    ])],
    bands: &[(vec2(-25.0, 37.0), 35), (vec2(25.0, 34.0), 35)],
    rider_start: vec2(0.0, 58.0),
    wildness: 0.3,
    briefing: "As the light fails they lose sight of each other, and a gallop startles them from afar. Ride quietly.",
    medal_seconds: (75, 112),
    features: Features {
        has_dog: true,
        dusk: Some(Duration::from_secs(60)),
        ..Features::NONE
    },
};

#[rustfmt::skip]
pub(super) const GREAT_DRIVE: Level = Level {
    name: "The Great Drive",
    half_size_m: vec2(50.0, 92.0),
    pen: rect(vec2(-24.0, -92.0), vec2(24.0, -50.0)),
    gate: segment(vec2(-12.0, -50.0), vec2(12.0, -50.0)),
    obstacles: &[
        obstacle(Tree, -37.0, -7.0, 1.3),
        obstacle(Tree, 33.0, 70.0, 1.1),
        obstacle(Rock, 33.0, -14.0, 1.8),
    ],
    time_limit: Duration::from_secs(420),
    fence_lines: &[&polyline([
        (-12, -50), (-24, -50), (-24, -92), (24, -92), (24, -50), (12, -50), (44, -18), (44, 74),
        (26, 92), (-26, 92), (-44, 74), (-44, -18),
        (-12, -50),
    ])],
    bands: &[(vec2(0.0, 50.0), 200)],
    rider_start: vec2(-22.0, 85.0),
    wildness: 0.1,
    briefing: "Two hundred horses, a river, a stallion and a wolf. Sweep from side to side, and keep the dog busy.",
    medal_seconds: (145, 220),
    features: Features {
        river: Some(River {
            reaches: [
                &polyline([(-47, 24), (-38, 11), (-24, -2)]),
                &polyline([(24, -2), (37, 10), (47, 24)]),
            ],
        }),
        has_stallion: true,
        has_dog: true,
        wolf_dens: &polyline([(42, -30)]),
        ..Features::NONE
    },
};
