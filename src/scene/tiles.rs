//! Keeps the ground's tiles fitted to the camera. They are built in the background.

use bevy::light::NotShadowCaster;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy_horsepower::Handoff;
use horsepower_valley::{Detail, Tile, Valley};

use super::convert::standing_to_bevy;
use super::landscape::Landscape;
use super::props::PropMeshes;
use super::surfaces::Materials;
use crate::graphics::SceneQuality;

/// A quarter of the smallest tile: the camera cannot outrun the fine ground in less.
const UPDATE_AFTER_M: f32 = 4.0;

/// What a set of tiles is built from.
#[derive(Clone, Copy, PartialEq)]
struct TileSource {
    valley: Valley,
    detail: Detail,
}

#[derive(Resource, Default)]
pub struct Tiles {
    shown: HashMap<Tile, Vec<Entity>>,
    /// What the latest set was asked for.
    requested: Option<(TileSource, Vec3)>,
    building: bool,
    /// A hand-off can return after Bevy has found what is visible, so its tiles wait for `Update`.
    built: Option<TileUpdate>,
}

/// One change of tiles, which is applied at once so that the ground never has a hole.
struct TileUpdate {
    kept: HashSet<Tile>,
    added: Vec<(Tile, Mesh, PropMeshes)>,
}

pub fn update_tiles(
    mut commands: Commands,
    mut tiles: ResMut<Tiles>,
    camera: Single<&Transform, With<Camera3d>>,
    landscape: Res<Landscape>,
    quality: Res<SceneQuality>,
    handoff: Res<Handoff>,
) {
    if let Some(update) = tiles.built.take() {
        return commands.queue(|world: &mut World| update.apply(world));
    }
    let eye = camera.translation;
    let source = TileSource {
        valley: landscape.0,
        detail: quality.scenery,
    };
    let last = tiles.requested;
    let last_eye = last.filter(|(last, _)| *last == source).map(|(_, eye)| eye);
    if tiles.building || last_eye.is_some_and(|last| last.distance(eye) < UPDATE_AFTER_M) {
        return;
    }
    tiles.requested = Some((source, eye));
    tiles.building = true;

    let reusable = tiles
        .shown
        .keys()
        .copied()
        .filter(|_| last_eye.is_some())
        .collect();
    let build = move || TileUpdate::build(source, eye, &reusable);
    if last.is_none() {
        // The first frame should already have its ground.
        commands.queue(move |world: &mut World| build().apply(world));
    } else {
        handoff.run("build ground", build, |update, world| {
            world.resource_mut::<Tiles>().built = Some(update);
        });
    }
}

impl TileUpdate {
    fn build(source: TileSource, eye: Vec3, reusable: &HashSet<Tile>) -> Self {
        let (kept, missing): (Vec<_>, Vec<_>) = Tile::around(eye)
            .into_iter()
            .partition(|tile| reusable.contains(tile));
        let mesh = |tile| {
            let parts = source.valley.tile_parts(tile, source.detail);
            (
                tile,
                standing_to_bevy(parts.ground),
                PropMeshes::new(parts.props, parts.shadows),
            )
        };
        Self {
            kept: kept.into_iter().collect(),
            added: missing.into_iter().map(mesh).collect(),
        }
    }

    fn apply(self, world: &mut World) {
        let material = world.resource::<Materials>().ground.clone();
        world.resource_scope(|world, mut tiles: Mut<Tiles>| {
            let stale = tiles.shown.extract_if(|tile, _| !self.kept.contains(tile));
            for entity in stale.flat_map(|(_, entities)| entities) {
                world.despawn(entity);
            }
            for (tile, ground, props) in self.added {
                // The shadow of a hill would end where the shadow maps do, and that of grass is streaks.
                let ground = (
                    Mesh3d(world.add_asset(ground)),
                    material.clone(),
                    NotShadowCaster,
                );
                let ground = world.spawn(ground).id();
                tiles
                    .shown
                    .insert(tile, props.spawn(world).chain([ground]).collect());
            }
            tiles.building = false;
        });
    }
}

#[cfg(test)]
mod tests {
    use bevy::camera::primitives::Aabb;
    use bevy_horsepower::{CrowdPool, CrowdSystems};

    use super::*;
    use crate::config::RunConfig;
    use crate::graphics::{Purpose, build_app};

    #[test]
    fn tiles_that_are_built_late_in_a_frame_leave_no_hole_in_it() {
        let config = RunConfig::from_args("--simulate-gpu integrated --quality low", default());
        let mut app = build_app(&config, Purpose::Score).unwrap();
        let finish_building = |pool: Res<CrowdPool>| pool.wait_for_background();
        app.add_plugins(crate::scene::plugin)
            .add_systems(PostUpdate, finish_building.in_set(CrowdSystems::Animate));
        app.finish();
        app.cleanup();
        let mut all = HashSet::new();
        for frame in 0..8 {
            if frame == 2 {
                app.world_mut().resource_mut::<SceneQuality>().scenery = Detail::MEDIUM;
            }
            app.update();
            for entities in app.world().resource::<Tiles>().shown.values() {
                let has_bounds = |&part| app.world().get::<Aabb>(part).is_some();
                assert!(entities.iter().all(has_bounds), "frame {frame}");
                all.insert(entities[0]);
            }
        }
        assert_eq!(all.len(), 2 * app.world().resource::<Tiles>().shown.len());
    }
}
