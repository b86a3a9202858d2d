//! Merges every primitive of every node into one mesh.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{Accessor, Index};

use super::accessor::{self, Accessors, attribute};
use super::material::Material;
use super::nodes::NodeOrder;
use super::notes::Notes;
use super::parts::{Part, Shape};
use super::skins::{Joints, read_influences};
use crate::skeleton::Skeleton;
use crate::vertex::{Mesh, Surface};
use crate::{ImportError, Vertex};

/// The most morph targets with a non-zero default weight that are applied.
const MAX_MORPHS: usize = 64;

pub(super) struct MeshParts {
    pub mesh: Mesh,
    pub joint_count: usize,
    pub has_coats: bool,
    /// The triangles that the file gives no normals.
    pub flat_triangles: Vec<Range<usize>>,
}

/// Where a part's vertices went.
pub(super) struct Placement {
    pub vertices: Range<usize>,
    /// What was applied to directions.
    pub linear: Mat3A,
}

pub(super) struct Builder<'a> {
    accessors: &'a Accessors<'a>,
    order: &'a NodeOrder,
    joints: Joints<'a>,
    notes: &'a mut Notes,
    mesh: Mesh,
    has_coats: bool,
    flat_triangles: Vec<Range<usize>>,
    /// Vertices with a weight that is NaN or infinite.
    badly_weighted: usize,
}

impl<'a> Builder<'a> {
    pub fn new(
        accessors: &'a Accessors,
        order: &'a NodeOrder,
        skeleton: &'a mut Skeleton,
        notes: &'a mut Notes,
    ) -> Self {
        let joints = Joints::new(skeleton);
        Self {
            accessors,
            order,
            joints,
            notes,
            mesh: Mesh::default(),
            has_coats: false,
            flat_triangles: Vec::new(),
            badly_weighted: 0,
        }
    }

    pub fn finish(self) -> Result<MeshParts, ImportError> {
        match self.badly_weighted {
            0 => {}
            most if 2 * most > self.mesh.vertices.len() => {
                return Err(ImportError::NotFinite(
                    "WEIGHTS, at most vertices".to_owned(),
                ));
            }
            few => self.notes.add(format!(
                "Weights that are NaN or infinite were taken as zero, at {few} of the vertices."
            )),
        }
        Ok(MeshParts {
            mesh: self.mesh,
            joint_count: self.joints.count(),
            has_coats: self.has_coats,
            flat_triangles: self.flat_triangles,
        })
    }

    /// `None` if the part has no triangles.
    pub fn add(
        &mut self,
        part: &Part,
        material: &Material,
    ) -> Result<Option<Placement>, ImportError> {
        let Some(shape) = &part.shape else {
            self.notes.add(match part.primitive.mode {
                Valid(_) => {
                    "Primitives with no triangles, such as points and lines, were left out."
                }
                Invalid => "Primitives with an unknown mode were left out.",
            });
            return Ok(None);
        };
        let mut mesh = self.read_shape(part, shape)?;
        self.read_colors(part.primitive, material, &mut mesh)?;

        let set = match part.skin {
            Some(skin) => {
                let set = self.joints.skin(self.accessors, self.order, skin)?;
                let vertices = &mut mesh.vertices;
                self.badly_weighted +=
                    read_influences(self.accessors, part.primitive, set, vertices, self.notes)?;
                set
            }
            None => {
                let set = self.joints.rigid(part.node)?;
                for vertex in &mut mesh.vertices {
                    (vertex.joints[0], vertex.weights[0]) = (set.first, 1.0);
                }
                set
            }
        };
        transform(&mut mesh, set.to_common_space);

        let first = self.mesh.vertices.len();
        self.mesh.append(&mesh);
        Ok(Some(Placement {
            vertices: first..self.mesh.vertices.len(),
            linear: set.to_common_space.matrix3,
        }))
    }

    /// An attribute that a mesh can do without. One of an unknown type is left out, with a note.
    fn optional_attribute(
        &mut self,
        primitive: &Primitive,
        semantic: Semantic,
    ) -> Option<Index<Accessor>> {
        let index = attribute(primitive, semantic.clone())?;
        // An index that is out of range is reported when, and if, the attribute is read.
        if let Ok(false) = accessor::has_known_type(self.accessors.root, index) {
            let name = semantic.to_string();
            self.notes.add(format!(
                "{name} was left out: its accessor type is unknown."
            ));
            return None;
        }
        Some(index)
    }

    fn indices(&self, primitive: &Primitive, shape: &Shape) -> Result<Vec<u32>, ImportError> {
        let count = shape.vertex_count;
        let mut listed = match primitive.indices {
            Some(indices) => self
                .accessors
                .integers::<1>("indices", indices, shape.index_count)?
                .into_flattened(),
            None => (0..count as u32).collect(),
        };
        if let Some(index) = listed
            .iter()
            .map(|&index| index as usize)
            .find(|&i| i >= count)
        {
            return Err(ImportError::OutOfRange {
                what: "vertex",
                index,
                count,
            });
        }
        let threes = listed.array_windows();
        Ok(match shape.mode {
            Mode::TriangleStrip => threes
                .enumerate()
                .flat_map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            Mode::TriangleFan => threes.flat_map(|&[_, b, c]| [b, c, listed[0]]).collect(),
            _ => {
                listed.truncate(listed.len() / 3 * 3);
                listed
            }
        })
    }

    /// Triangles, positions and normals, with morph targets at their default weights.
    fn read_shape(&mut self, part: &Part, shape: &Shape) -> Result<Mesh, ImportError> {
        let normals = self.optional_attribute(part.primitive, Semantic::Normals);
        let read = |what, index| {
            self.accessors
                .floats::<3>(what, index, shape.vertex_count, 3..=3)
        };
        let mut positions = read("POSITION", shape.positions)?;
        let mut normals = normals.map(|normals| read("NORMAL", normals)).transpose()?;

        let targets = part
            .primitive
            .targets
            .iter()
            .flatten()
            .zip(part.morph_weights);
        for (target, &weight) in targets
            .filter(|&(_, &weight)| weight != 0.0)
            .take(MAX_MORPHS)
        {
            for (values, offsets) in [
                (Some(&mut positions), target.positions),
                (normals.as_mut(), target.normals),
            ] {
                let (Some(values), Some(offsets)) = (values, offsets) else {
                    continue;
                };
                for (value, offset) in values.iter_mut().zip(read("a morph target", offsets)?) {
                    *value = (Vec3::from(*value) + weight * Vec3::from(offset)).into();
                }
            }
        }

        let vertex = |position| Vertex {
            position,
            ..Vertex::zeroed()
        };
        let mut mesh = Mesh {
            vertices: positions.into_iter().map(vertex).collect(),
            surfaces: Vec::new(),
            indices: self.indices(part.primitive, shape)?,
        };
        match normals {
            Some(normals) => {
                mesh.vertices
                    .iter_mut()
                    .zip(normals)
                    .for_each(|(v, normal)| v.normal = normal);
            }
            None => {
                mesh.compute_normals();
                let first = self.mesh.triangles().len();
                self.flat_triangles
                    .push(first..first + mesh.triangles().len());
            }
        }
        Ok(mesh)
    }

    fn read_colors(
        &mut self,
        primitive: &Primitive,
        material: &Material,
        Mesh {
            vertices, surfaces, ..
        }: &mut Mesh,
    ) -> Result<(), ImportError> {
        let (accessors, count) = (self.accessors, vertices.len());
        let colors = self
            .optional_attribute(primitive, Semantic::Colors(0))
            .map(|colors| accessors.fractions::<4>("COLOR_0", colors, count, 3..=4))
            .transpose()?;
        let coats = self
            .optional_attribute(primitive, Semantic::Extras("COAT".to_owned()))
            .map(|coats| accessors.fractions::<4>("_COAT", coats, count, 4..=4))
            .transpose()?;
        let uvs = self
            .optional_attribute(primitive, Semantic::TexCoords(material.uv_set))
            .filter(|_| material.layer != Vertex::NO_LAYER)
            .map(|uvs| accessors.floats::<2>("TEXCOORD", uvs, count, 2..=2))
            .transpose()?;
        self.has_coats |= coats.is_some();
        if uvs.is_none() && material.layer != Vertex::NO_LAYER {
            self.notes.add(format!(
                "A texture was left off a mesh that has no TEXCOORD_{}.",
                material.uv_set
            ));
        }

        for (index, vertex) in vertices.iter_mut().enumerate() {
            let own = colors
                .as_ref()
                .map_or(Vec4::ONE, |colors| colors[index].into());
            let (ambient_occlusion, alpha) = match coats {
                Some(_) => (own.w, 1.0),
                None => (1.0, own.w),
            };
            surfaces.push(Surface {
                is_double_sided: material.is_double_sided,
                is_transparent: material.alpha_cutoff.is_some_and(|cutoff| alpha < cutoff),
            });
            let color = (own.truncate() * material.color).extend(ambient_occlusion);
            vertex.color = color.clamp(Vec4::ZERO, Vec4::ONE).into();
            vertex.coat = coats.as_ref().map_or([0.0; 4], |coats| coats[index]);
            vertex.layer = Vertex::NO_LAYER;
            if let Some(uvs) = &uvs {
                vertex.uv = material
                    .uv_transform
                    .transform_point2(Vec2::from(uvs[index]))
                    .into();
                vertex.layer = material.layer;
            }
        }
        Ok(())
    }
}

fn transform(mesh: &mut Mesh, transform: Affine3A) {
    let for_normals = transform.matrix3.inverse().transpose();
    for vertex in &mut mesh.vertices {
        vertex.position = transform.transform_point3(vertex.position.into()).into();
        vertex.normal = for_normals
            .mul_vec3(vertex.normal.into())
            .normalize_or(Vec3::Y)
            .into();
    }
    if transform.matrix3.determinant() < 0.0 {
        mesh.indices
            .as_chunks_mut::<3>()
            .0
            .iter_mut()
            .for_each(|triangle| triangle.swap(1, 2));
    }
}
