//! Writes the mesh, the skeleton and the clips as binary glTF.

use std::borrow::Cow;

use bytemuck::Pod;
use glam::{Mat4, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use crate::animation::Clip;
use crate::meshing::{SkinnedMesh, Vertex};
use crate::skeleton::{self, BODY, JOINT_COUNT};

const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

trait Component: Pod {
    /// glTF's `componentType`.
    const CODE: u32;
}

impl Component for u8 {
    const CODE: u32 = 5121;
}

impl Component for u16 {
    const CODE: u32 = 5123;
}

impl Component for f32 {
    const CODE: u32 = 5126;
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    /// Where the latest view begins.
    view_start: usize,
}

impl Buffer {
    /// Begins a view, which takes everything pushed until the next one.
    fn begin_view(&mut self, target: Option<u32>) -> &mut Self {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.view_start = self.bytes.len();
        let mut view = json!({"buffer": 0, "byteOffset": self.view_start});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self
    }

    /// Appends `items` and returns their accessor.
    fn push<T: Component, const N: usize>(&mut self, items: impl Iterator<Item = [T; N]>) -> usize {
        let items: Vec<_> = items.collect();
        let view = self.views.len() - 1;
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        self.accessors.push(json!({
            "bufferView": view,
            "byteOffset": self.bytes.len() - self.view_start,
            "componentType": T::CODE,
            "count": items.len(),
            "type": kind,
        }));
        self.bytes
            .extend_from_slice(bytemuck::cast_slice(items.as_flattened()));
        self.views[view]["byteLength"] = (self.bytes.len() - self.view_start).into();
        self.accessors.len() - 1
    }

    fn attribute<T: Component, const N: usize>(
        &mut self,
        mesh: &SkinnedMesh,
        value: impl Fn(&Vertex) -> [T; N],
    ) -> usize {
        self.begin_view(Some(VERTEX_BUFFER))
            .push(mesh.vertices.iter().map(value))
    }

    fn set_bounds(&mut self, accessor: usize, min: &[f32], max: &[f32]) {
        self.accessors[accessor]["min"] = min.into();
        self.accessors[accessor]["max"] = max.into();
    }

    fn primitive(&mut self, mesh: &SkinnedMesh) -> Value {
        let positions = self.attribute(mesh, |v| v.position.as_vec3().to_array());
        let points = || mesh.vertices.iter().map(|v| v.position.as_vec3());
        self.set_bounds(
            positions,
            &points().fold(Vec3::MAX, Vec3::min).to_array(),
            &points().fold(Vec3::MIN, Vec3::max).to_array(),
        );
        let normals = self.attribute(mesh, |v| v.normal.as_vec3().to_array());
        // Eight bits of linear colour would be too coarse for the dark points.
        let colours = self.attribute(mesh, |v| {
            v.coloring
                .colour
                .extend(v.ambient_occlusion)
                .to_array()
                .map(|x| (x * 65535.0).round() as u16)
        });
        let coat = self.attribute(mesh, |Vertex { coloring, .. }| {
            [
                coloring.points,
                coloring.hair,
                coloring.marking,
                coloring.fixed,
            ]
            .map(|x| (x * 255.0).round() as u8)
        });
        let joints = self.attribute(mesh, |v| v.influences.joints.map(|joint| joint as u8));
        let weights = self.attribute(mesh, |v| v.influences.weights);
        for accessor in [colours, coat, weights] {
            self.accessors[accessor]["normalized"] = true.into();
        }
        let indices = self
            .begin_view(Some(INDEX_BUFFER))
            .push(mesh.triangles.as_flattened().iter().map(|&v| [v as u16]));
        json!({
            "attributes": {
                "POSITION": positions,
                "NORMAL": normals,
                "COLOR_0": colours,
                "_COAT": coat,
                "JOINTS_0": joints,
                "WEIGHTS_0": weights,
            },
            "indices": indices,
            "material": 0,
        })
    }

    fn animation(&mut self, clip: &Clip) -> Value {
        let last = clip.keys.len() - 1;
        let times = self
            .begin_view(None)
            .push((0..=last).map(|key| [(key as f64 / last as f64 * clip.seconds) as f32]));
        self.set_bounds(times, &[0.0], &[clip.seconds as f32]);
        let root = clip.keys.iter().map(|pose| {
            (skeleton::offset(BODY) + pose.root_offset)
                .as_vec3()
                .to_array()
        });
        let mut tracks = vec![(BODY, "translation", self.push(root))];
        // Still joints get a track too, or a viewer would keep the previous clip's rotation.
        for joint in 0..JOINT_COUNT {
            let rotations = clip
                .keys
                .iter()
                .map(|pose| pose.rotations[joint].to_array().map(|x| x as f32));
            tracks.push((joint, "rotation", self.push(rotations)));
        }
        let (samplers, channels): (Vec<_>, Vec<_>) = tracks
            .into_iter()
            .enumerate()
            .map(|(sampler, (node, path, output))| {
                (
                    json!({"input": times, "output": output}),
                    json!({"sampler": sampler, "target": {"node": node, "path": path}}),
                )
            })
            .unzip();
        json!({"name": clip.name, "samplers": samplers, "channels": channels, "extras": {"speed_mps": clip.speed_mps}})
    }
}

fn joint_node(joint: usize) -> Value {
    let mut node = json!({"name": skeleton::name(joint), "translation": skeleton::offset(joint).as_vec3().to_array()});
    let children: Vec<_> = (0..JOINT_COUNT)
        .filter(|&child| skeleton::parent(child) == Some(joint))
        .collect();
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

pub fn encode(mesh: &SkinnedMesh, clips: &[Clip]) -> anyhow::Result<Vec<u8>> {
    let mut buffer = Buffer::default();
    let primitive = buffer.primitive(mesh);
    let inverse_binds = (0..JOINT_COUNT).map(|joint| {
        Mat4::from_translation(-skeleton::rest_position(joint).as_vec3()).to_cols_array()
    });
    let inverse_binds = buffer.begin_view(None).push(inverse_binds);
    let animations: Vec<_> = clips.iter().map(|clip| buffer.animation(clip)).collect();
    let nodes: Vec<_> = (0..JOINT_COUNT)
        .map(joint_node)
        .chain([json!({"name": "horse", "mesh": 0, "skin": 0})])
        .collect();
    let mut document = json!({
        "asset": {"version": "2.0", "generator": "horsepower_sculpt"},
        "scene": 0,
        "scenes": [{"nodes": [BODY, JOINT_COUNT]}],
        "nodes": nodes,
        "meshes": [{"name": "horse", "primitives": [primitive]}],
        "materials": [{"name": "coat", "pbrMetallicRoughness": {"metallicFactor": 0.0, "roughnessFactor": 0.6}}],
        "skins": [{"joints": Vec::from_iter(0..JOINT_COUNT), "skeleton": BODY, "inverseBindMatrices": inverse_binds}],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.bytes.len()}],
    });
    // The order of keys would otherwise depend on which features other crates ask of `serde_json`.
    document.sort_all_objects();
    let glb = Glb {
        // `to_vec` works out the length.
        header: Header {
            magic: *b"glTF",
            version: 2,
            length: 0,
        },
        json: Cow::Owned(serde_json::to_vec(&document)?),
        bin: Some(Cow::Owned(buffer.bytes)),
    };
    Ok(glb.to_vec()?)
}
