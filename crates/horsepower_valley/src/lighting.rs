//! The sun, the sky's colours and the haze, through the day.

use glam::{FloatExt, Vec3, vec3};

use crate::noise::smoothstep;

/// The direction to the sun at [`Sunlight::FIXED_HOUR`]: to the left of the valley's view and a
/// little behind it.
pub const TO_SUN: Vec3 = vec3(-0.8192, 0.4226, 0.3877);

/// The colour of the far distance at [`Sunlight::FIXED_HOUR`], in linear RGB.
pub const HAZE: Vec3 = vec3(0.42, 0.53, 0.7);

/// The light at one time of day. Colours are in linear RGB, as they appear on a white surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sunlight {
    /// The direction to the sun.
    pub to_sun: Vec3,
    /// The sun's light, on a surface that faces it.
    pub sun: Vec3,
    /// The sky's light.
    pub ambient: Vec3,
    /// The colour of the far distance.
    pub haze: Vec3,
    /// The density of the haze on the valley's floor.
    pub haze_per_m: f32,
    /// The sky just above the mountains.
    pub horizon: Vec3,
    /// The sky overhead.
    pub zenith: Vec3,
}

/// The light at some hours. The sun rises on the right of the wide view and passes behind it. It
/// never sinks under the bowl's sides, so that the herd is always lit.
const KEYS: [(f32, Sunlight); 7] = [
    (
        5.0,
        Sunlight {
            to_sun: vec3(0.96, 0.2, 0.15),
            sun: vec3(0.75, 0.36, 0.3),
            ambient: vec3(0.25, 0.28, 0.46),
            haze: vec3(0.46, 0.4, 0.54),
            haze_per_m: 0.000_9,
            horizon: vec3(0.75, 0.43, 0.42),
            zenith: vec3(0.08, 0.12, 0.33),
        },
    ),
    (
        6.5,
        Sunlight {
            to_sun: vec3(0.93, 0.26, 0.24),
            sun: vec3(2.8, 1.8, 1.0),
            ambient: vec3(0.36, 0.4, 0.56),
            haze: vec3(0.88, 0.73, 0.62),
            haze_per_m: 0.000_7,
            horizon: vec3(0.95, 0.68, 0.52),
            zenith: vec3(0.17, 0.3, 0.6),
        },
    ),
    (
        9.0,
        Sunlight {
            to_sun: vec3(0.76, 0.52, 0.39),
            sun: vec3(1.85, 1.65, 1.3),
            ambient: vec3(0.31, 0.39, 0.54),
            haze: vec3(0.48, 0.6, 0.76),
            haze_per_m: 0.000_2,
            horizon: vec3(0.5, 0.66, 0.86),
            zenith: vec3(0.07, 0.23, 0.64),
        },
    ),
    (
        12.5,
        Sunlight {
            to_sun: vec3(0.0, 0.84, 0.54),
            sun: vec3(1.35, 1.27, 1.08),
            ambient: vec3(0.3, 0.38, 0.52),
            haze: vec3(0.4, 0.55, 0.76),
            haze_per_m: 0.000_11,
            horizon: vec3(0.42, 0.62, 0.87),
            zenith: vec3(0.05, 0.2, 0.62),
        },
    ),
    (
        Sunlight::FIXED_HOUR,
        Sunlight {
            to_sun: TO_SUN,
            sun: vec3(2.3, 1.86, 1.28),
            ambient: vec3(0.3, 0.37, 0.52),
            haze: HAZE,
            haze_per_m: 0.000_12,
            horizon: vec3(0.55, 0.66, 0.8),
            zenith: vec3(0.06, 0.21, 0.6),
        },
    ),
    (
        18.5,
        Sunlight {
            to_sun: vec3(-0.93, 0.25, 0.25),
            sun: vec3(3.4, 1.85, 0.62),
            ambient: vec3(0.27, 0.28, 0.42),
            haze: vec3(0.62, 0.45, 0.38),
            haze_per_m: 0.000_15,
            horizon: vec3(1.0, 0.6, 0.28),
            zenith: vec3(0.11, 0.2, 0.47),
        },
    ),
    (
        20.0,
        Sunlight {
            to_sun: vec3(-0.96, 0.2, 0.15),
            sun: vec3(1.5, 0.46, 0.17),
            ambient: vec3(0.19, 0.19, 0.37),
            haze: vec3(0.24, 0.17, 0.28),
            haze_per_m: 0.000_2,
            horizon: vec3(0.8, 0.27, 0.16),
            zenith: vec3(0.035, 0.055, 0.2),
        },
    ),
];

impl Sunlight {
    /// The hour that scores are drawn at.
    pub const FIXED_HOUR: f32 = 16.5;

    /// The light at an hour from 5 to 20. Any other number gives the nearer end.
    pub fn at(hour: f32) -> Self {
        let next = KEYS
            .partition_point(|&(key, _)| key < hour)
            .clamp(1, KEYS.len() - 1);
        let [(start, from), (end, to)] = [KEYS[next - 1], KEYS[next]];
        let share = if hour > start {
            ((hour - start) / (end - start)).min(1.0)
        } else {
            0.0
        };
        Self {
            to_sun: from.to_sun.lerp(to.to_sun, share).normalize(),
            sun: from.sun.lerp(to.sun, share),
            ambient: from.ambient.lerp(to.ambient, share),
            haze: from.haze.lerp(to.haze, share),
            // Mist burns off quickly.
            haze_per_m: from.haze_per_m.ln().lerp(to.haze_per_m.ln(), share).exp(),
            horizon: from.horizon.lerp(to.horizon, share),
            zenith: from.zenith.lerp(to.zenith, share),
        }
    }

    /// The clear sky at a height, which is the sine of the elevation. The demo's shader mirrors it.
    pub(crate) fn sky(&self, height: f32) -> Vec3 {
        let low = self.haze.lerp(self.horizon, smoothstep(0.2, 0.29, height));
        low.lerp(self.zenith, smoothstep(0.24, 0.6, height).powf(0.7))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_light_changes_without_a_jump_and_the_sun_stays_up() {
        let day: Vec<_> = (400..2100)
            .map(|step| Sunlight::at(step as f32 / 100.0))
            .collect();
        for [before, after] in day.array_windows() {
            assert!(before.to_sun.distance(after.to_sun) < 0.01);
            assert!(before.sun.distance(after.sun) < 0.02);
            assert!(after.to_sun.y > 0.19);
        }
        assert_eq!(Sunlight::at(f32::NAN), Sunlight::at(5.0));
    }

    #[test]
    fn dawn_is_misty_and_evening_is_low_and_gold() {
        let [dawn, noon, evening] = [6.0, 12.5, 18.5].map(Sunlight::at);
        assert!(dawn.haze_per_m > 5.0 * noon.haze_per_m);
        assert!(evening.to_sun.y < 0.3 && evening.sun.x > 4.0 * evening.sun.z);
    }
}
