//! Merges every primitive of every node into one mesh.

use bytemuck::Zeroable;
use glam::{Affine3A, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{Accessor, Index, Root, Skin};

use super::accessor::{self, Accessors, attribute};
use super::document::lookup;
use super::material::Material;
use super::nodes::NodeOrder;
use super::notes::Notes;
use super::skins::{Joints, read_influences};
use crate::error::check_limit;
use crate::skeleton::{Node, Skeleton};
use crate::vertex::Mesh;
use crate::{ImportError, Vertex, limits};

/// The most morph targets with a non-zero default weight that are applied.
const MAX_MORPHS: usize = 64;

/// One primitive on one node.
pub(super) struct Part<'a> {
    pub primitive: &'a Primitive,
    node: usize,
    skin: Option<Index<Skin>>,
    morph_weights: &'a [f32],
    /// `None` for points, lines and unknown modes.
    shape: Option<Shape>,
}

struct Shape {
    mode: Mode,
    positions: Index<Accessor>,
    vertex_count: usize,
    index_count: usize,
}

/// The parts of the default scene or, if that has no skin, of the whole file.
pub(super) fn parts<'a>(
    root: &'a Root,
    nodes: &[Node],
    order: &NodeOrder,
) -> Result<Vec<Part<'a>>, ImportError> {
    let mut shown = vec![false; nodes.len()];
    let scene = root
        .scene
        .map(|scene| lookup("scene", &root.scenes, scene))
        .transpose()?;
    for &node in scene
        .or(root.scenes.first())
        .iter()
        .flat_map(|scene| &scene.nodes)
    {
        shown[order.skeleton_index(node)?] = true;
    }
    for (index, node) in nodes.iter().enumerate() {
        shown[index] |= node.parent.is_some_and(|parent| shown[parent]);
    }
    for shown in [shown, vec![true; nodes.len()]] {
        let parts = parts_of(root, order, &shown)?;
        if parts
            .iter()
            .any(|part| part.skin.is_some() && part.shape.is_some())
        {
            return Ok(parts);
        }
    }
    Err(ImportError::NoSkin)
}

fn parts_of<'a>(
    root: &'a Root,
    order: &NodeOrder,
    shown: &[bool],
) -> Result<Vec<Part<'a>>, ImportError> {
    let mut parts = Vec::new();
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    for (node, &skeleton_index) in root.nodes.iter().zip(order.skeleton_indices()) {
        let Some(mesh) = node.mesh.filter(|_| shown[skeleton_index]) else {
            continue;
        };
        let mesh = lookup("mesh", &root.meshes, mesh)?;
        for primitive in &mesh.primitives {
            let shape = shape_of(root, primitive)?;
            if let Some(Shape {
                mode,
                vertex_count,
                index_count,
                ..
            }) = shape
            {
                let corners_each = if mode == Mode::Triangles { 3 } else { 1 };
                vertices = vertices.saturating_add(vertex_count);
                triangles = triangles.saturating_add(index_count / corners_each);
                check_limit("vertices", vertices, limits::VERTICES)?;
                check_limit("triangles", triangles, limits::TRIANGLES)?;
            }
            check_limit("primitives", parts.len(), limits::NODES)?;
            parts.push(Part {
                primitive,
                node: skeleton_index,
                skin: node
                    .skin
                    .filter(|_| attribute(primitive, Semantic::Joints(0)).is_some()),
                morph_weights: node
                    .weights
                    .as_deref()
                    .or(mesh.weights.as_deref())
                    .unwrap_or(&[]),
                shape,
            });
        }
    }
    Ok(parts)
}

fn shape_of(root: &Root, primitive: &Primitive) -> Result<Option<Shape>, ImportError> {
    let Valid(mode) = primitive.mode else {
        return Ok(None);
    };
    let has_area = matches!(
        mode,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan
    );
    let Some(positions) = attribute(primitive, Semantic::Positions).filter(|_| has_area) else {
        return Ok(None);
    };
    let vertex_count = accessor::count(root, positions)?;
    let index_count = accessor::count(root, primitive.indices.unwrap_or(positions))?;
    Ok((index_count >= 3).then_some(Shape {
        mode,
        positions,
        vertex_count,
        index_count,
    }))
}

pub(super) struct MeshParts {
    pub mesh: Mesh,
    pub joint_count: usize,
    pub has_coats: bool,
}

pub(super) struct Builder<'a> {
    accessors: &'a Accessors<'a>,
    order: &'a NodeOrder,
    joints: Joints<'a>,
    notes: &'a mut Notes,
    mesh: Mesh,
    has_coats: bool,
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
        }
    }

    pub fn finish(self) -> MeshParts {
        MeshParts {
            mesh: self.mesh,
            joint_count: self.joints.count(),
            has_coats: self.has_coats,
        }
    }

    pub fn add(&mut self, part: &Part, material: &Material) -> Result<(), ImportError> {
        let Some(shape) = &part.shape else {
            self.notes.add(match part.primitive.mode {
                Valid(_) => {
                    "Primitives with no triangles, such as points and lines, were left out."
                }
                Invalid => "Primitives with an unknown mode were left out.",
            });
            return Ok(());
        };
        let mut mesh = self.read_shape(part, shape)?;
        self.read_colors(part.primitive, material, &mut mesh.vertices)?;

        let set = match part.skin {
            Some(skin) => {
                let set = self.joints.skin(self.accessors, self.order, skin)?;
                let vertices = &mut mesh.vertices;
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

        let first = self.mesh.vertices.len() as u32;
        self.mesh
            .indices
            .extend(mesh.indices.iter().map(|index| first + index));
        self.mesh.vertices.append(&mut mesh.vertices);
        Ok(())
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
                self.notes.add("A mesh has no normals: they were computed.");
            }
        }
        Ok(mesh)
    }

    fn read_colors(
        &mut self,
        primitive: &Primitive,
        material: &Material,
        vertices: &mut [Vertex],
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

        for (index, vertex) in vertices.iter_mut().enumerate() {
            let own = colors
                .as_ref()
                .map_or(Vec4::ONE, |colors| colors[index].into());
            let ambient_occlusion = if coats.is_some() { own.w } else { 1.0 };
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
