//! The mesh at rest: its size as a workload, its topology, and its coat masks.

use std::collections::HashSet;

use glam::Vec3;
use horsepower_sculpt::preview::Vertex;

use crate::{COMMITTED, horse};

#[test]
fn the_workload_has_its_stated_size() {
    let file = gltf::Gltf::from_slice(COMMITTED).unwrap();
    assert_eq!(file.meshes().flat_map(|mesh| mesh.primitives()).count(), 1);
    let joints = file.skins().next().unwrap().joints().count();
    assert!((42..=46).contains(&joints), "{joints} joints");

    let vertices = horse().vertices;
    assert!(
        (2_100..=2_400).contains(&vertices.len()),
        "{} vertices",
        vertices.len()
    );
    let influences = vertices
        .iter()
        .flat_map(|v| v.weights)
        .filter(|&weight| weight > 0.0)
        .count();
    let mean = influences as f32 / vertices.len() as f32;
    println!(
        "{} vertices, {joints} joints, {mean:.3} influences",
        vertices.len()
    );
    assert!((2.0..=2.2).contains(&mean), "{mean} influences a vertex");

    let used: HashSet<_> = vertices
        .iter()
        .flat_map(|v| v.joints.into_iter().zip(v.weights))
        .filter_map(|(joint, weight)| (weight > 0.0).then_some(joint))
        .collect();
    assert_eq!(used.len(), joints, "a joint moves no vertex");
}

#[test]
fn the_skin_is_one_closed_surface() {
    let horse = horse();
    let places: HashSet<_> = horse
        .vertices
        .iter()
        .map(|v| v.position.to_array().map(f32::to_bits))
        .collect();
    assert_eq!(places.len(), horse.vertices.len(), "two vertices coincide");

    let edges: HashSet<_> = horse
        .triangles
        .iter()
        .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
        .collect();
    assert_eq!(
        edges.len(),
        3 * horse.triangles.len(),
        "an edge has more than two faces"
    );
    assert!(
        edges.iter().all(|&(a, b)| edges.contains(&(b, a))),
        "the skin has a hole"
    );

    let mut reached = HashSet::from([0]);
    while reached.len() < horse.vertices.len() {
        let next: Vec<_> = edges
            .iter()
            .filter(|(a, b)| reached.contains(a) && !reached.contains(b))
            .collect();
        assert!(!next.is_empty(), "the skin is in pieces");
        reached.extend(next.iter().map(|(_, b)| b));
    }
    // Euler's formula for a surface with no tunnel through it.
    assert_eq!(
        horse.vertices.len() + horse.triangles.len(),
        edges.len() / 2 + 2
    );
}

#[test]
fn no_triangle_faces_inward() {
    let horse = horse();
    for triangle in &horse.triangles {
        let [a, b, c] = triangle.map(|v| horse.vertices[v]);
        let facing = (b.position - a.position).cross(c.position - a.position);
        assert!(
            facing.dot(a.normal + b.normal + c.normal) > 0.0,
            "at {}",
            a.position
        );
    }
}

#[test]
fn it_stands_on_the_ground_in_metres_facing_z() {
    let points: Vec<_> = horse().vertices.iter().map(|v| v.position).collect();
    assert_eq!(points.iter().map(|p| p.y).fold(f32::MAX, f32::min), 0.0);
    let withers_m = points
        .iter()
        .filter(|p| (0.2..0.36).contains(&p.z))
        .map(|p| p.y)
        .fold(0.0, f32::max);
    assert!((1.5..1.6).contains(&withers_m), "withers at {withers_m} m");
    let ear_tip = points.iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    assert!(ear_tip.z > 1.0, "ear at {ear_tip}");
}

#[test]
fn the_coat_masks_cover_what_they_name() {
    let vertices = horse().vertices;
    let near = |point: [f32; 3]| {
        let distance = |v: &&Vertex| v.position.distance(point.into());
        vertices
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap()
            .coat
    };
    assert_eq!(
        near([0.3, 1.15, 0.0]).to_array(),
        [0.0; 4],
        "the barrel is plain"
    );
    assert_eq!(near([0.17, 0.3, 0.5]).x, 1.0, "a cannon is a dark point");
    assert_eq!(near([0.0, 0.9, -1.15]).y, 1.0, "the tail is hair");
    assert_eq!(near([0.0, 1.95, 0.8]).y, 1.0, "the mane is hair");
    assert_eq!(near([0.14, 0.0, 0.64]).w, 1.0, "a hoof keeps its colour");
    let [pastern, cannon] = [0.11, 0.35].map(|y| near([0.18, y, 0.5]).z);
    assert!(pastern > cannon && cannon > 0.0, "a sock grows upward");
    let face = Vec3::new(0.0, 1.74, 1.40);
    assert!(
        near(face.into()).z > near(face.with_x(0.07).into()).z,
        "a blaze grows outward"
    );
}
