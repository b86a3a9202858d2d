//! Evaluates a glTF file straight from the specification, in `f64`. It shares no code with the
//! import: even the accessors are read by other means.

use std::path::Path;

use glam::{DMat4, DQuat, DVec3, DVec4, Mat4, Vec3, Vec4};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Channel, Interpolation, Property};
use gltf::scene::Transform;
use gltf::{Document, Gltf, Node};
use horsepower_anim::{Kernel, Model};

pub struct Oracle {
    document: Document,
    buffers: Vec<gltf::buffer::Data>,
}

impl Oracle {
    pub fn new(bytes: &[u8], folder: &Path) -> Self {
        let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).unwrap();
        let buffers = gltf::import_buffers(&document, Some(folder), blob).unwrap();
        Self { document, buffers }
    }

    /// The largest distance between `model`'s OBJ and the specification's answer, as a fraction of the
    /// diagonal at rest.
    pub fn error(&self, model: &Model, kernel: Kernel, clip: Option<usize>, seconds: f32) -> f64 {
        let rest = self.skin(&self.world(None, 0.0));
        let corner = |pick: fn(DVec3, DVec3) -> DVec3| rest.iter().copied().reduce(pick).unwrap();
        let diagonal = corner(DVec3::max).distance(corner(DVec3::min));
        let expected = self.skin(&self.world(clip, seconds.into()));
        let found = obj_positions(model, kernel, clip, seconds);
        assert_eq!(found.len(), expected.len());
        let distances = found
            .iter()
            .zip(expected)
            .map(|(a, b)| a.as_dvec3().distance(b));
        distances.max_by(f64::total_cmp).unwrap() / diagonal
    }

    /// The vertices of each node's primitives in turn, given every node's transform.
    pub fn skin(&self, world: &[DMat4]) -> Vec<DVec3> {
        let data = |buffer: gltf::Buffer| Some(&self.buffers[buffer.index()][..]);
        let mut posed = Vec::new();
        for node in self.document.nodes() {
            for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
                let reader = primitive.reader(data);
                let positions = reader
                    .read_positions()
                    .unwrap()
                    .map(|p| Vec3::from(p).as_dvec3());
                let Some(skin) = node.skin() else {
                    posed.extend(positions.map(|p| world[node.index()].transform_point3(p)));
                    continue;
                };
                let mut inverse_binds = skin.reader(data).read_inverse_bind_matrices();
                let matrices: Vec<DMat4> = (skin.joints())
                    .map(
                        |joint| match inverse_binds.as_mut().and_then(Iterator::next) {
                            Some(inverse) => world[joint.index()] * widen(&inverse),
                            None => world[joint.index()],
                        },
                    )
                    .collect();
                let joints = reader.read_joints(0).unwrap().into_u16();
                let weights = reader.read_weights(0).unwrap().into_f32();
                for ((position, joints), weights) in positions.zip(joints).zip(weights) {
                    let total: f64 = weights.into_iter().map(f64::from).sum();
                    let pulls = joints.into_iter().zip(weights).map(|(joint, weight)| {
                        matrices[usize::from(joint)].transform_point3(position) * f64::from(weight)
                    });
                    posed.push(pulls.sum::<DVec3>() / total);
                }
            }
        }
        posed
    }

    /// Every node's transform, in the file's space and order.
    pub fn world(&self, clip: Option<usize>, seconds: f64) -> Vec<DMat4> {
        let animation = clip.map(|clip| self.document.animations().nth(clip).unwrap());
        let mut channels = vec![Vec::new(); self.document.nodes().len()];
        for channel in animation.iter().flat_map(gltf::Animation::channels) {
            channels[channel.target().node().index()].push(channel);
        }
        let children: Vec<usize> = self
            .document
            .nodes()
            .flat_map(|node| node.children())
            .map(|n| n.index())
            .collect();
        let roots = self
            .document
            .nodes()
            .filter(|node| !children.contains(&node.index()));
        let mut pending: Vec<_> = roots.map(|root| (root, DMat4::IDENTITY)).collect();
        let mut world = vec![DMat4::IDENTITY; channels.len()];
        while let Some((node, parent)) = pending.pop() {
            let matrix = parent * self.local(&node, &channels[node.index()], seconds);
            world[node.index()] = matrix;
            pending.extend(node.children().map(|child| (child, matrix)));
        }
        world
    }

    fn local(&self, node: &Node, channels: &[Channel], seconds: f64) -> DMat4 {
        let (translation, rotation, scale) = match node.transform() {
            Transform::Matrix { matrix } if channels.is_empty() => return widen(&matrix),
            transform => transform.decomposed(),
        };
        let value = |property, rest: Vec4| {
            let channel = channels
                .iter()
                .find(|channel| channel.target().property() == property);
            channel.map_or(rest.as_dvec4(), |channel| self.sample(channel, seconds))
        };
        DMat4::from_scale_rotation_translation(
            value(Property::Scale, Vec3::from(scale).extend(0.0)).truncate(),
            DQuat::from_vec4(value(Property::Rotation, rotation.into()).normalize()),
            value(Property::Translation, Vec3::from(translation).extend(0.0)).truncate(),
        )
    }

    fn sample(&self, channel: &Channel, seconds: f64) -> DVec4 {
        let reader = channel.reader(|buffer| Some(&self.buffers[buffer.index()][..]));
        let times: Vec<f64> = reader.read_inputs().unwrap().map(f64::from).collect();
        let values: Vec<DVec4> = match reader.read_outputs().unwrap() {
            ReadOutputs::Rotations(all) => {
                all.into_f32().map(|q| Vec4::from(q).as_dvec4()).collect()
            }
            ReadOutputs::Translations(all) | ReadOutputs::Scales(all) => {
                all.map(|v| Vec3::from(v).as_dvec3().extend(0.0)).collect()
            }
            ReadOutputs::MorphTargetWeights(_) => unreachable!("only transforms are asked for"),
        };
        let interpolation = channel.sampler().interpolation();
        let is_cubic = interpolation == Interpolation::CubicSpline;
        let value = |key: usize| values[if is_cubic { 3 * key + 1 } else { key }];
        let key = match times.iter().rposition(|&time| time <= seconds) {
            None => return value(0),
            Some(last) if last + 1 == times.len() => return value(last),
            Some(key) => key,
        };
        let span = times[key + 1] - times[key];
        let t = (seconds - times[key]) / span;
        let (a, b) = (value(key), value(key + 1));
        match interpolation {
            Interpolation::Step => a,
            Interpolation::Linear if channel.target().property() == Property::Rotation => {
                DQuat::from_vec4(a.normalize())
                    .slerp(DQuat::from_vec4(b.normalize()), t)
                    .into()
            }
            Interpolation::Linear => a * (1.0 - t) + b * t,
            Interpolation::CubicSpline => {
                let (t2, t3) = (t * t, t * t * t);
                (2.0 * t3 - 3.0 * t2 + 1.0) * a
                    + span * (t3 - 2.0 * t2 + t) * values[3 * key + 2]
                    + (-2.0 * t3 + 3.0 * t2) * b
                    + span * (t3 - t2) * values[3 * key + 3]
            }
        }
    }
}

fn widen(matrix: &[[f32; 4]; 4]) -> DMat4 {
    Mat4::from_cols_array_2d(matrix).as_dmat4()
}

pub fn obj_positions(
    model: &Model,
    kernel: Kernel,
    clip: Option<usize>,
    seconds: f32,
) -> Vec<Vec3> {
    let mut obj = Vec::new();
    model.write_obj(clip, seconds, kernel, &mut obj).unwrap();
    let obj = String::from_utf8(obj).unwrap();
    let vertices = obj.lines().filter_map(|line| line.strip_prefix("v "));
    let numbers = |line: &str| {
        line.split(' ')
            .map(|n| n.parse().unwrap())
            .collect::<Vec<f32>>()
    };
    vertices
        .map(|line| Vec3::from_slice(&numbers(line)))
        .collect()
}
