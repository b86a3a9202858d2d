//! Hashes of the valley in the workload `scene-2`.
//!
//! The scene score draws this landscape, so a change to one of these hashes needs a new workload
//! name. The heights and obstacles, on which the herd depends, are the same on every system. What is
//! only drawn uses the system's `sin` and `cos`, whose last bits differ, so it is checked on one.

use glam::{Vec2, Vec3, vec2, vec3};
use horsepower_game::Level;
use horsepower_herd::Land;
use horsepower_valley::{Detail, Mesh, Mountains, Texture, Tile, Valley};
use xxhash_rust::xxh3::Xxh3Default;

fn hash(words: impl IntoIterator<Item = u32>) -> u64 {
    let mut hasher = Xxh3Default::new();
    for word in words {
        hasher.update(&word.to_le_bytes());
    }
    hasher.digest()
}

fn hash_meshes(meshes: impl IntoIterator<Item = Mesh>) -> u64 {
    hash(meshes.into_iter().flat_map(|mesh| {
        let vectors = [mesh.positions, mesh.normals, mesh.colors]
            .into_iter()
            .flatten();
        vectors
            .flat_map(|vector| vector.to_array().map(f32::to_bits))
            .chain(mesh.indices)
    }))
}

/// A fine grid around the origin, and a coarse one that covers the lakes and hills.
fn sample_points() -> impl Iterator<Item = Vec2> {
    let grid = (-40..40).flat_map(|x| (-60..20).map(move |z| vec2(x as f32, z as f32)));
    grid.flat_map(|point| [2.3 * point, 37.0 * point])
}

#[test]
fn heights_are_unchanged() {
    let heights = sample_points().map(|at| Valley::default().height(at).to_bits());
    assert_eq!(hash(heights), 0x82f1_6bba_049a_529b);
}

#[test]
fn obstacles_are_unchanged() {
    let hashes = [Valley::default(), Valley::with_field(vec2(45.0, 32.0))].map(|valley| {
        hash(sample_points().flat_map(|at| {
            let clearance = valley.clearance(at);
            [clearance.distance_m, clearance.away.x, clearance.away.y].map(f32::to_bits)
        }))
    });
    assert_eq!(hashes, [0xb0d3_f478_e0bc_0bb8, 0xe999_9696_1822_a750]);
}

#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "pinned on x86-64 Linux"
)]
fn tiles_are_unchanged_at_every_detail() {
    let tiles = Tile::around(vec3(-20.0, 8.0, -70.0));
    let hashes = [Detail::LOW, Detail::MEDIUM, Detail::HIGH].map(|detail| {
        hash_meshes(
            tiles
                .iter()
                .map(|&tile| Valley::default().tile_mesh(tile, detail)),
        )
    });
    assert_eq!(
        hashes,
        [
            0xfe5e_3064_8159_aa39,
            0x777f_3133_ec46_e0a3,
            0x04b2_c915_945d_8b6d
        ]
    );
}

#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "pinned on x86-64 Linux"
)]
fn the_backdrop_is_unchanged() {
    use horsepower_valley::{lakes, mountains, sky};
    assert_eq!(
        hash_meshes([sky(), mountains(), lakes()]),
        0x73a3_191d_45e0_db99
    );
}

#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "pinned on x86-64 Linux"
)]
fn the_textures_are_unchanged() {
    let mountains = Mountains::generate();
    let textures = [
        mountains.color_map(),
        mountains.normal_map(),
        Texture::clouds(),
        Texture::noise(),
    ];
    let texels = textures.into_iter().flat_map(|texture| texture.texels);
    assert_eq!(hash(texels.map(u32::from_le_bytes)), 0x14a4_a1ad_5a90_3de3);
}

#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "pinned on x86-64 Linux"
)]
fn the_meshes_of_the_game_are_unchanged() {
    use horsepower_valley::{marker, paddock, ponds, rider};
    let levels = Level::all()
        .iter()
        .flat_map(|level| [paddock(level), ponds(level)]);
    assert_eq!(
        hash_meshes(levels.chain([rider(), marker(Vec3::X)])),
        0x8e32_0889_a3f6_176c
    );
}
