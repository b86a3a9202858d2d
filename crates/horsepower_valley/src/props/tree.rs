//! The kinds of tree.

use glam::{Vec3, vec3};

use super::lod::PropLod;
use super::tree_parts::{Ellipsoid, TreeBuilder};
use crate::mesh::outward_at;

const BARK: Vec3 = vec3(0.07, 0.052, 0.035);
const BIRCH_BARK: Vec3 = vec3(0.42, 0.42, 0.38);
const PINE_BARK: Vec3 = vec3(0.15, 0.075, 0.04);

/// A tree whose crown is clumps of leaves on a trunk.
struct Crowned {
    crown: Ellipsoid,
    /// The clumps' radius and half height.
    clump: (f32, f32),
    /// How many clumps it has near the eye.
    clumps: u32,
    trunk_radius: f32,
    bark: Vec3,
    /// Most trees are near the first colour.
    leaves: [Vec3; 2],
}

fn crown(height: f32, radius: f32, half_height: f32) -> Ellipsoid {
    Ellipsoid {
        centre: Vec3::Y * height,
        radius,
        half_height,
    }
}

/// Broad and dark.
pub(super) fn oak(tree: &mut TreeBuilder) {
    let oak = Crowned {
        crown: crown(5.9, 4.7, 3.3),
        clump: (2.05, 1.6),
        clumps: 9,
        trunk_radius: 0.5,
        bark: BARK,
        leaves: [vec3(0.06, 0.14, 0.03), vec3(0.17, 0.19, 0.03)],
    };
    oak.grow(tree);
}

/// Slender and white-barked, with leaves that are turning gold.
pub(super) fn birch(tree: &mut TreeBuilder) {
    let birch = Crowned {
        crown: crown(7.2, 2.8, 3.9),
        clump: (1.4, 1.6),
        clumps: 7,
        trunk_radius: 0.25,
        bark: BIRCH_BARK,
        leaves: [vec3(0.2, 0.27, 0.04), vec3(0.55, 0.3, 0.025)],
    };
    birch.grow(tree);
}

/// A tall column.
pub(super) fn poplar(tree: &mut TreeBuilder) {
    let poplar = Crowned {
        crown: crown(8.2, 1.8, 7.0),
        clump: (1.35, 2.7),
        clumps: 6,
        trunk_radius: 0.32,
        bark: BARK,
        leaves: [vec3(0.09, 0.18, 0.04), vec3(0.2, 0.25, 0.04)],
    };
    poplar.grow(tree);
}

/// A bare red trunk under flat plates of needles.
pub(super) fn pine(tree: &mut TreeBuilder) {
    let pine = Crowned {
        crown: crown(9.6, 3.8, 2.9),
        clump: (1.9, 0.9),
        clumps: 7,
        trunk_radius: 0.36,
        bark: PINE_BARK,
        leaves: [vec3(0.04, 0.105, 0.05), vec3(0.07, 0.13, 0.05)],
    };
    pine.grow(tree);
}

/// A spire of drooping tiers.
pub(super) fn spruce(tree: &mut TreeBuilder) {
    let color = vec3(0.026, 0.08, 0.042) * tree.rng.range(0.75, 1.35);
    let height = tree.rng.range(11.0, 16.0);
    let tiers = tree.lod.pick([13, 7, 3, 1]);
    let lowest = tree.lod.pick([1.5, 1.5, 1.0, -0.5]);
    if tree.lod < PropLod::Middle {
        tree.limb(&[(Vec3::NEG_Y, 0.42), (Vec3::Y * 0.6 * height, 0.1)], BARK);
    }
    for tier in 0..tiers {
        let share = tier as f32 / tiers as f32;
        let skirt = lowest + 0.94 * share * (height - lowest);
        let tip = (skirt + 2.1 * height / tiers as f32).min(height);
        tree.tier(
            skirt,
            tip,
            3.4 * (1.0 - 0.93 * share),
            color * (0.85 + 0.5 * share),
        );
    }
}

impl Crowned {
    fn grow(mut self, tree: &mut TreeBuilder) {
        /// The golden angle, in turns, which spreads clumps evenly.
        const SPIRAL: f32 = 0.382;
        let color = self.leaves[0].lerp(self.leaves[1], tree.rng.next_f32().powi(2));
        let (turn, lean) = (
            tree.rng.next_f32(),
            tree.rng.in_cube() * vec3(0.5, 0.4, 0.5),
        );
        self.crown.centre += lean;
        let (crown, radius) = (self.crown, self.trunk_radius);
        if tree.lod == PropLod::Far {
            // With no trunk to show, the crown sits lower.
            let whole = Ellipsoid {
                centre: crown.centre * 0.6,
                radius: 0.95 * crown.radius,
                ..crown
            };
            return tree.clump(whole, whole, color);
        }
        let fork = (crown.centre.y - 0.9 * crown.half_height) * Vec3::Y - 0.3 * lean;
        let trunk = [
            (Vec3::NEG_Y, 1.7 * radius),
            (0.2 * fork, radius),
            (fork, 0.8 * radius),
            (crown.at(0.5 * Vec3::Y), 0.3 * radius),
        ];
        tree.limb(&trunk, self.bark);

        let (count, swell) = if tree.lod == PropLod::Middle {
            (3, 1.38)
        } else {
            (self.clumps, 1.0)
        };
        let room = Ellipsoid {
            radius: crown.radius - 0.9 * swell * self.clump.0,
            half_height: crown.half_height - 0.8 * swell * self.clump.1,
            ..crown
        };
        for index in 0..count {
            let height = 1.0 - 1.8 * index as f32 / (count - 1) as f32;
            let reach = (1.0 - height.max(0.0).powi(2)).sqrt() * tree.rng.range(0.75, 1.05);
            let size = swell * tree.rng.range(0.85, 1.15);
            let clump = Ellipsoid {
                centre: room
                    .at(outward_at(turn + SPIRAL * index as f32) * reach + Vec3::Y * height),
                radius: size * self.clump.0,
                half_height: size * self.clump.1,
            };
            let tone = tree.rng.range(0.8, 1.2);
            tree.clump(clump, crown, color * tone);
            if tree.lod < PropLod::Middle && index + 4 >= count {
                tree.limb(
                    &[(fork * 0.9, 0.55 * radius), (clump.centre, 0.2 * radius)],
                    self.bark,
                );
            }
        }
    }
}
