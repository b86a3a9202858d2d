//! Builds small glTF files.

use std::f32::consts::TAU;
use std::io;

use base64::Engine;
use bytemuck::Pod;
use glam::{Mat4, Quat, Vec3};
use horsepower_anim::{BakedModel, ImportError, Model, Overrides};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

pub const HORSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/horse.glb");

/// Its corners, and its triangles' indices.
pub const TETRAHEDRON: ([[f32; 3]; 4], [u32; 12]) = (
    [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
);

pub trait Component: Pod {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty = $code:literal),*) => {
        $(impl Component for $type { const CODE: u32 = $code; })*
    };
}
components!(
    i8 = 5120,
    u8 = 5121,
    i16 = 5122,
    u16 = 5123,
    u32 = 5125,
    f32 = 5126
);

#[derive(Clone)]
pub struct TestFile {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl TestFile {
    fn empty() -> Self {
        Self {
            json: json!({"asset": {"version": "2.0"}}),
            bytes: Vec::new(),
        }
    }

    /// Node 0 is a joint at the origin, and node 1 its child one unit up. Node 2 holds a triangle
    /// with a corner on each of them, and one between at (1, 1, 0). Clip 0 lifts node 1 by a unit.
    pub fn triangle() -> Self {
        let mut file = Self::empty();
        let attributes = json!({
            "POSITION": file.accessor(&[[0.0_f32, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 2.0, 0.0]]),
            "JOINTS_0": file.accessor(&[[0_u8, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]]),
            "WEIGHTS_0": file.accessor(&[[1.0_f32, 0., 0., 0.], [0.5, 0.5, 0., 0.], [1., 0., 0., 0.]]),
        });
        let indices = file.accessor(&[[0_u16], [1], [2]]);
        let inverses = [Vec3::ZERO, -Vec3::Y].map(|at| Mat4::from_translation(at).to_cols_array());
        let inverses = file.accessor(&inverses);
        file.push(
            "meshes",
            json!({"primitives": [{"attributes": attributes, "indices": indices}]}),
        );
        file.push(
            "skins",
            json!({"joints": [0, 1], "inverseBindMatrices": inverses}),
        );
        file.json["nodes"] =
            json!([{"children": [1]}, {"translation": [0, 1, 0]}, {"mesh": 0, "skin": 0}]);
        let clip = file.clip("lift");
        let lift = [[0.0_f32, 1.0, 0.0], [0.0, 2.0, 0.0]];
        file.channel(clip, (1, "translation"), "LINEAR", &[0.0, 1.0], &lift);
        file
    }

    /// An animal 1 unit tall that faces +Z. In its one-second `Walk` each foot slides back at 0.8
    /// units a second while it is down, and the left hind lands at 0.25 s. Node 0 is the armature
    /// and node 1 the body, which goes forward by `travel` in the clip.
    pub fn walker(travel: f32) -> Self {
        let mut file = Self::empty();
        let feet =
            [(0.2, -0.5), (0.2, 0.5), (-0.2, -0.5), (-0.2, 0.5)].map(|(x, z)| Vec3::new(x, 0.0, z));
        file.push("nodes", json!({"children": [1]}));
        file.push("nodes", json!({"children": [2, 3, 4, 5]}));
        let clip = file.clip("Armature|Walk");
        let mut positions = Vec::new();
        let mut joints = Vec::new();
        for (leg, foot) in (0_u8..).zip(feet) {
            let node = file.push("nodes", json!({}));
            positions.extend(
                [foot, foot + Vec3::Y, foot.with_y(1.0) - Vec3::Z * 0.1].map(|p| p.to_array()),
            );
            joints.extend([leg + 1, 0, 0].map(|joint| [joint, 0, 0, 0]));
            let times: Vec<f32> = (0..=16).map(|key| key as f32 / 16.0).collect();
            let path = times.iter().map(|time| {
                let phase = (time - 0.25 * f32::from(leg + 1)).rem_euclid(1.0);
                [
                    0.0,
                    0.1 * -(phase * TAU).sin().min(0.0),
                    0.8 * (phase - 0.5).abs() - 0.2,
                ]
            });
            file.channel(
                clip,
                (node, "translation"),
                "LINEAR",
                &times,
                &path.collect::<Vec<_>>(),
            );
        }
        file.channel(
            clip,
            (1, "translation"),
            "LINEAR",
            &[0.0, 1.0],
            &[[0.0; 3], [0.0, 0.0, travel]],
        );
        let attributes = json!({
            "POSITION": file.accessor(&positions),
            "JOINTS_0": file.accessor(&joints),
            "WEIGHTS_0": file.accessor(&[[1.0_f32, 0.0, 0.0, 0.0]; 12]),
        });
        file.push(
            "meshes",
            json!({"primitives": [{"attributes": attributes}]}),
        );
        file.push("skins", json!({"joints": [1, 2, 3, 4, 5]}));
        file.push("nodes", json!({"mesh": 0, "skin": 0}));
        file
    }

    /// Nodes in any order under several roots, with matrices and uneven scales; two skins over some
    /// of them; a rigid part; and two clips with every kind of key at unrelated times.
    pub fn random(seed: u64) -> Self {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut file = Self::empty();
        let mut order: Vec<usize> = (0..random.random_range(2..12)).collect();
        order.shuffle(random);
        file.json["nodes"] = vec![json!({"children": []}); order.len()].into();
        let clips = [file.clip("one"), file.clip("two")];
        for (place, &node) in order.iter().enumerate() {
            if place > 0 && random.random_bool(0.85) {
                let parent = &mut file.json["nodes"][order[random.random_range(..place)]];
                parent["children"].as_array_mut().unwrap().push(node.into());
            }
            let (at, turn, scale) = (point(random), rotation(random), 1.0 + 0.3 * point(random));
            let entry = &mut file.json["nodes"][node];
            if random.random_bool(0.2) {
                let matrix = Mat4::from_scale_rotation_translation(scale, turn, at);
                entry["matrix"] = json!(matrix.to_cols_array());
                continue;
            }
            entry["translation"] = json!(at.to_array());
            entry["rotation"] = json!(turn.to_array());
            entry["scale"] = json!(scale.to_array());
            for clip in clips {
                file.random_channel(random, clip, (node, "rotation"), |r| rotation(r).to_array());
                file.random_channel(random, clip, (node, "translation"), |r| point(r).to_array());
                file.random_channel(random, clip, (node, "scale"), |r| {
                    (1.0 + 0.3 * point(r)).to_array()
                });
            }
        }
        for _ in 0..2 {
            order.shuffle(random);
            let joints = &order[..random.random_range(1..=order.len())];
            let inverse = |_| Mat4::from_rotation_translation(rotation(random), point(random));
            let inverses: Vec<_> = joints
                .iter()
                .map(inverse)
                .map(|m| m.to_cols_array())
                .collect();
            let skin = json!({"joints": joints, "inverseBindMatrices": file.accessor(&inverses)});
            let (skin, mesh) = (
                file.push("skins", skin),
                file.random_mesh(random, joints.len()),
            );
            file.push(
                "nodes",
                json!({"mesh": mesh, "skin": skin, "translation": [9, 9, 9]}),
            );
        }
        file.json["nodes"][order[0]]["mesh"] = file.random_mesh(random, 1).into();
        file
    }

    fn random_channel<const N: usize>(
        &mut self,
        random: &mut Xoshiro256PlusPlus,
        clip: usize,
        target: (usize, &str),
        value: fn(&mut Xoshiro256PlusPlus) -> [f32; N],
    ) {
        let keys = random.random_range(1..5);
        let mut times: Vec<f32> = (0..keys).map(|_| random.random_range(0.0..2.0)).collect();
        times.sort_by(f32::total_cmp);
        let mut values: Vec<_> = (0..keys).map(|_| value(random)).collect();
        let kinds = ["STEP", "LINEAR", "LINEAR", "CUBICSPLINE"];
        let Some(&interpolation) = kinds.get(random.random_range(..8_usize)) else {
            return;
        };
        if interpolation == "CUBICSPLINE" {
            let mut tangent = || [(); N].map(|()| random.random_range(-0.5..0.5));
            values = values
                .into_iter()
                .flat_map(|value| [tangent(), value, tangent()])
                .collect();
        }
        self.channel(clip, target, interpolation, &times, &values);
    }

    fn random_mesh(&mut self, random: &mut Xoshiro256PlusPlus, joint_count: usize) -> usize {
        let joint = |random: &mut Xoshiro256PlusPlus| random.random_range(..joint_count as u16);
        let mut weights = [[0.0_f32; 4]; 12];
        for (vertex, weights) in weights.iter_mut().enumerate() {
            weights[..=vertex % 4].fill_with(|| random.random_range(0.01..1.0));
        }
        let attributes = json!({
            "POSITION": self.accessor(&[(); 12].map(|()| point(random).to_array())),
            "JOINTS_0": self.accessor(&[[(); 4]; 12].map(|four| four.map(|()| joint(random)))),
            "WEIGHTS_0": self.accessor(&weights),
        });
        self.push(
            "meshes",
            json!({"primitives": [{"attributes": attributes}]}),
        )
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, items: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(items.as_flattened()));
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let count = items.len();
        let accessor =
            json!({"bufferView": view, "componentType": T::CODE, "count": count, "type": shape});
        self.push("accessors", accessor)
    }

    pub fn clip(&mut self, name: &str) -> usize {
        self.push(
            "animations",
            json!({"name": name, "samplers": [], "channels": []}),
        )
    }

    pub fn channel<T: Component, const N: usize>(
        &mut self,
        clip: usize,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[T; N]],
    ) {
        let (input, output) = (
            self.accessor(times.as_chunks::<1>().0),
            self.accessor(values),
        );
        let animation = &mut self.json["animations"][clip];
        let samplers = animation["samplers"].as_array_mut().unwrap();
        samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
        let channel =
            json!({"sampler": samplers.len() - 1, "target": {"node": node, "path": path}});
        animation["channels"].as_array_mut().unwrap().push(channel);
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn set_attribute<T: Component, const N: usize>(&mut self, name: &str, items: &[[T; N]]) {
        self.primitive()["attributes"][name] = self.accessor(items).into();
    }

    /// Replaces the mesh with these triangles, all on joint 0.
    pub fn set_mesh(&mut self, points: &[[f32; 3]], indices: &[u32]) {
        self.set_attribute("POSITION", points);
        self.set_attribute("JOINTS_0", &vec![[0_u8; 4]; points.len()]);
        self.set_attribute("WEIGHTS_0", &vec![[1.0_f32, 0.0, 0.0, 0.0]; points.len()]);
        self.primitive()["indices"] = self.accessor(indices.as_chunks::<1>().0).into();
    }

    pub fn set_tetrahedron(&mut self) {
        self.set_mesh(&TETRAHEDRON.0, &TETRAHEDRON.1);
    }

    /// The JSON, with its buffer at `uri`.
    pub fn text(&self, uri: Option<&str>) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bytes.len(), "uri": uri}]);
        serde_json::to_vec_pretty(&json).unwrap()
    }

    pub fn gltf(&self) -> Vec<u8> {
        let encoded = base64::engine::general_purpose::STANDARD.encode(&self.bytes);
        self.text(Some(&format!(
            "data:application/octet-stream;base64,{encoded}"
        )))
    }

    pub fn glb(&self) -> Vec<u8> {
        let header = gltf::binary::Header {
            magic: *b"glTF",
            version: 2,
            length: 0,
        };
        let bin = Some(self.bytes.as_slice().into());
        gltf::Glb {
            header,
            json: self.text(None).into(),
            bin,
        }
        .to_vec()
        .unwrap()
    }

    pub fn model(&self) -> Model {
        import(&self.glb()).unwrap()
    }

    pub fn baked(&self) -> BakedModel {
        BakedModel::new(&self.model(), &Overrides::default()).unwrap()
    }
}

pub fn import(bytes: &[u8]) -> Result<Model, ImportError> {
    Model::from_bytes("test", bytes, |_| Err(io::ErrorKind::NotFound.into()))
}

fn point(random: &mut Xoshiro256PlusPlus) -> Vec3 {
    [(); 3].map(|()| random.random_range(-1.0..1.0)).into()
}

fn rotation(random: &mut Xoshiro256PlusPlus) -> Quat {
    Quat::from_scaled_axis(2.0 * point(random))
}
