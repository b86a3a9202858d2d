//! Things that stand on the ground, such as trees, rocks and fences, and their flat shadows.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use horsepower_valley::StandingMesh;

use super::convert::standing_to_bevy;
use super::surfaces::Materials;

/// The shader throws a shadow up to this many heights from its caster.
const LONGEST_SHADOW: f32 = 3.5;

/// The meshes of some props and of their shadows, either of which may have nothing to draw.
pub struct PropMeshes {
    props: Option<Mesh>,
    shadows: Option<(Mesh, Aabb)>,
}

impl PropMeshes {
    pub fn new(props: StandingMesh, shadows: StandingMesh) -> Self {
        let [props, shadows] =
            [props, shadows].map(|part| Some(part).filter(|part| !part.mesh.indices.is_empty()));
        let with_bounds = |shadows: StandingMesh| {
            let mut bounds = Aabb::enclosing(&shadows.mesh.positions)?;
            let tallest_m = shadows.heights_m.iter().copied().fold(0.0, f32::max);
            bounds.half_extents += LONGEST_SHADOW * tallest_m;
            Some((standing_to_bevy(shadows), bounds))
        };
        Self {
            props: props.map(standing_to_bevy),
            shadows: shadows.and_then(with_bounds),
        }
    }

    /// Returns their entities.
    pub fn spawn(self, world: &mut World) -> impl Iterator<Item = Entity> + use<> {
        let materials = world.resource::<Materials>();
        let (land, flat_shadow) = (materials.land.clone(), materials.flat_shadow.clone());
        let props = self.props.map(|mesh| {
            let mesh = Mesh3d(world.add_asset(mesh));
            world.spawn((mesh, land)).id()
        });
        let shadows = self.shadows.map(|(mesh, bounds)| {
            let mesh = Mesh3d(world.add_asset(mesh));
            world
                .spawn((mesh, flat_shadow, bounds, NoAutoAabb, NotShadowCaster))
                .id()
        });
        props.into_iter().chain(shadows)
    }
}

/// Spawns a mesh that is in world space, and its shadow, as the children of one entity.
pub fn spawn_props(world: &mut World, mesh: horsepower_valley::Mesh) -> EntityWorldMut<'_> {
    /// About that of the ground's vertices, as the game's camera sees it.
    const SPACING_M: f32 = 3.0;
    let shadows = StandingMesh::shadow_of(&mesh, SPACING_M);
    let parts: Vec<_> = PropMeshes::new(StandingMesh::new(mesh), shadows)
        .spawn(world)
        .collect();
    let mut parent = world.spawn((Transform::default(), Visibility::default()));
    parent.add_children(&parts);
    parent
}
