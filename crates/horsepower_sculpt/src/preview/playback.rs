//! Plays a generated file back, so that pictures and tests show what was written.

use anyhow::{Context, Result};
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::Semantic;
use gltf::accessor::Iter;
use gltf::animation::util::ReadOutputs;

/// A vertex of the horse, at rest or posed.
#[derive(Clone, Copy)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Linear RGB, then ambient occlusion.
    pub colour: Vec4,
    /// The `_COAT` masks: dark points, hair, white markings, and what keeps its colour.
    pub coat: Vec4,
    /// The joints that move it, heaviest first.
    pub joints: [u16; 4],
    /// How much each of them does.
    pub weights: [f32; 4],
}

struct Joint {
    name: String,
    parent: Option<usize>,
    offset: Vec3,
    inverse_bind: Mat4,
}

/// One animation. It relies on the generator's layout: even keys, and a track for every joint.
struct Animation {
    name: String,
    root_positions: Vec<Vec3>,
    rotations: Vec<Vec<Quat>>,
}

/// The contents of a file from [`generate`](crate::generate).
pub struct Horse {
    /// The mesh at rest.
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise, seen from outside.
    pub triangles: Vec<[usize; 3]>,
    joints: Vec<Joint>,
    animations: Vec<Animation>,
}

impl Horse {
    /// Reads binary glTF as the generator lays it out.
    pub fn read(glb: &[u8]) -> Result<Self> {
        let file = gltf::Gltf::from_slice(glb)?;
        let blob = |_: gltf::Buffer| file.blob.as_deref();
        let primitive = file
            .meshes()
            .flat_map(|mesh| mesh.primitives())
            .next()
            .context("no mesh")?;
        let mesh = primitive.reader(blob);
        let coat = primitive
            .get(&Semantic::Extras("COAT".into()))
            .and_then(|masks| Iter::<[u8; 4]>::new(masks, blob));
        let vertices = (mesh.read_positions().context("no positions")?)
            .zip(mesh.read_normals().context("no normals")?)
            .zip(mesh.read_colors(0).context("no colours")?.into_rgba_f32())
            .zip(mesh.read_joints(0).context("no joints")?.into_u16())
            .zip(mesh.read_weights(0).context("no weights")?.into_f32())
            .zip(coat.context("no coat masks")?)
            .map(
                |(((((position, normal), colour), joints), weights), coat)| Vertex {
                    position: position.into(),
                    normal: normal.into(),
                    colour: colour.into(),
                    coat: coat.map(|mask| f32::from(mask) / 255.0).into(),
                    joints,
                    weights,
                },
            )
            .collect();
        let indices: Vec<_> = mesh
            .read_indices()
            .context("no indices")?
            .into_u32()
            .map(|i| i as usize)
            .collect();

        let skin = file.skins().next().context("no skin")?;
        let joints: Vec<_> = skin
            .joints()
            .zip(
                skin.reader(blob)
                    .read_inverse_bind_matrices()
                    .context("no bind pose")?,
            )
            .map(|(node, inverse_bind)| Joint {
                name: node.name().unwrap_or_default().to_owned(),
                parent: skin
                    .joints()
                    .position(|other| other.children().any(|child| child.index() == node.index())),
                offset: node.transform().decomposed().0.into(),
                inverse_bind: Mat4::from_cols_array_2d(&inverse_bind),
            })
            .collect();

        let mut animations = Vec::new();
        for source in file.animations() {
            let mut animation = Animation {
                name: source.name().unwrap_or_default().to_owned(),
                root_positions: Vec::new(),
                rotations: vec![Vec::new(); joints.len()],
            };
            for channel in source.channels() {
                match channel.reader(blob).read_outputs() {
                    Some(ReadOutputs::Translations(keys)) => {
                        animation.root_positions = keys.map(Vec3::from).collect()
                    }
                    Some(ReadOutputs::Rotations(keys)) => {
                        animation.rotations[channel.target().node().index()] =
                            keys.into_f32().map(Quat::from_array).collect()
                    }
                    _ => anyhow::bail!("a track that is neither rotation nor translation"),
                }
            }
            animations.push(animation);
        }
        Ok(Self {
            vertices,
            triangles: indices.as_chunks().0.to_vec(),
            joints,
            animations,
        })
    }

    /// The index of the joint called `name`.
    pub fn joint(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    /// The skinned mesh at `phase`, from 0 to 1, of the clip called `clip`.
    pub fn posed(&self, clip: &str, phase: f32) -> Result<Vec<Vertex>> {
        let animation = self
            .animations
            .iter()
            .find(|a| a.name == clip)
            .with_context(|| format!("no clip called {clip}"))?;
        let at = phase.rem_euclid(1.0) * (animation.root_positions.len() - 1) as f32;
        let (before, after, t) = (at as usize, at.ceil() as usize, at.fract());
        let mut placed: Vec<Mat4> = Vec::new();
        for (joint, keys) in self.joints.iter().zip(&animation.rotations) {
            let rotation = keys[before].slerp(keys[after], t);
            placed.push(match joint.parent {
                Some(parent) => {
                    placed[parent] * Mat4::from_rotation_translation(rotation, joint.offset)
                }
                None => Mat4::from_rotation_translation(
                    rotation,
                    animation.root_positions[before].lerp(animation.root_positions[after], t),
                ),
            });
        }
        let matrices: Vec<_> = placed
            .iter()
            .zip(&self.joints)
            .map(|(placed, joint)| *placed * joint.inverse_bind)
            .collect();
        let skin = |vertex: &Vertex| {
            let matrix: Mat4 = vertex
                .joints
                .iter()
                .zip(vertex.weights)
                .map(|(&joint, weight)| matrices[usize::from(joint)] * weight)
                .sum();
            Vertex {
                position: matrix.transform_point3(vertex.position),
                normal: matrix.transform_vector3(vertex.normal).normalize(),
                ..*vertex
            }
        };
        Ok(self.vertices.iter().map(skin).collect())
    }
}
