//! [`Animals`]: searches by place, and one animal's herd, model and joints.

use bevy::ecs::system::SystemParam;
use bevy::math::bounding::{Aabb3d, RayCast3d};
use bevy::prelude::*;
use horsepower_anim::{Animator, BakedModel};

use crate::animation::Bodies;
use crate::core::{AgentState, Animal, IsControlled};
use crate::population::{HerdState, Herds};

/// The grids hold where animals were when the step began. None has moved further than this since.
const STEP_MARGIN_M: f32 = 6.0;
/// A ray is searched in pieces of this length, so that it stops at the first hit.
const RAY_PIECE_M: f32 = 32.0;
const MAX_RAY_M: f32 = 20_000.0;

/// Finds animals by place, from their herds' own grids. It reads [`Movement`](crate::Movement),
/// [`Clips`](crate::Clips) and [`Altitude`](crate::Altitude), so a system that writes those needs a
/// `ParamSet`.
///
/// An ambient animal that the game has just moved far is found there after the next step.
#[derive(SystemParam)]
pub struct Animals<'w, 's> {
    herds: Res<'w, Herds>,
    bodies: Bodies<'w, 's>,
    /// They are in no grid.
    outsiders: Query<'w, 's, Entity, (With<Animal>, Or<(Without<AgentState>, IsControlled)>)>,
}

/// Where a ray meets an animal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimalHit {
    /// The animal.
    pub entity: Entity,
    /// How far along the ray.
    pub distance_m: f32,
}

impl Animals<'_, '_> {
    /// The animals whose feet are within a sphere, in no particular order.
    pub fn within(&self, centre: Vec3, radius_m: f32) -> impl Iterator<Item = Entity> {
        let area = Rect::from_center_half_size(centre.xz(), Vec2::splat(radius_m.max(0.0)));
        self.standing_in(area).filter(move |&animal| {
            self.position(animal)
                .is_some_and(|at| at.distance(centre) <= radius_m)
        })
    }

    /// The first animal along a ray, by the box that holds its body. Nothing else stops the ray, so
    /// give the distance to whatever would. It goes at most 20 km.
    pub fn pick(&self, ray: Ray3d, max_m: f32) -> Option<AnimalHit> {
        let sizes_m = self
            .bodies
            .all_species()
            .iter()
            .map(|species| species.model.bounds().size().length());
        let (reach_m, max_m) = (sizes_m.fold(0.0, f32::max), max_m.min(MAX_RAY_M));
        let nearest = |a: &AnimalHit, b: &AnimalHit| a.distance_m.total_cmp(&b.distance_m);
        let mut best = self
            .ungridded()
            .filter_map(|animal| self.hit(animal, ray, max_m))
            .min_by(nearest);
        let mut start_m = 0.0;
        while start_m < best.map_or(max_m, |hit| hit.distance_m) {
            let [from, to] =
                [start_m, start_m + RAY_PIECE_M].map(|distance_m| ray.get_point(distance_m).xz());
            let animals = self.in_grids(Rect::from_corners(from, to).inflate(reach_m));
            best = animals
                .filter_map(|animal| self.hit(animal, ray, max_m))
                .chain(best)
                .min_by(nearest);
            start_m += RAY_PIECE_M;
        }
        best
    }

    /// The point in the world between an animal's feet.
    pub fn position(&self, animal: Entity) -> Option<Vec3> {
        Some(self.bodies.frame(animal)?.translation.into())
    }

    /// A joint's place in the world, with the axes that it has in the model's file and the animal's
    /// size as its scale. Each call poses the animal, which takes a few microseconds.
    pub fn joint(&self, animal: Entity, name: &str) -> Option<Transform> {
        self.bodies.joint(&mut Animator::default(), animal, name)
    }

    /// An animal's model, once it has loaded.
    pub fn model(&self, animal: Entity) -> Option<&BakedModel> {
        Some(&self.bodies.species(animal)?.model)
    }

    /// The [`Herd`](crate::Herd) entity of an ambient animal.
    pub fn herd_of(&self, animal: Entity) -> Option<Entity> {
        Some(self.herds.get(self.bodies.info(animal)?.0.herd)?.entity)
    }

    /// A herd's animals, in order of id.
    pub fn in_herd(&self, herd: Entity) -> impl Iterator<Item = Entity> {
        let herds = self.herds.iter().filter(move |state| state.entity == herd);
        let members = herds.flat_map(|state| state.members.entities());
        members.filter(|&animal| self.bodies.info(animal).is_some())
    }

    fn standing_in(&self, area: Rect) -> impl Iterator<Item = Entity> {
        let is_inside = move |&animal: &Entity| self.is_inside(animal, area);
        self.in_grids(area)
            .chain(self.ungridded().filter(is_inside))
    }

    fn is_inside(&self, animal: Entity, area: Rect) -> bool {
        self.bodies
            .info(animal)
            .is_some_and(|(_, movement)| area.contains(movement.position))
    }

    fn in_grids(&self, area: Rect) -> impl Iterator<Item = Entity> {
        let Rect { min, max } = area.inflate(STEP_MARGIN_M);
        let animals = self.herds.iter().flat_map(move |state| {
            let ids = state
                .simulation
                .members_in(min, max)
                .filter(|&id| id < state.members.len());
            ids.filter_map(|id| state.members.get(id))
        });
        animals
            .filter(move |&animal| self.is_inside(animal, area) && !self.outsiders.contains(animal))
    }

    fn ungridded(&self) -> impl Iterator<Item = Entity> {
        let of_herds = self.herds.iter().flat_map(|state: &HerdState| {
            let members = &state.members;
            let gridless = if state.config.uses_herd_behaviour {
                0
            } else {
                members.len()
            };
            members
                .in_range(0..gridless)
                .chain(members.outliers.values().map(|&(entity, _)| entity))
        });
        of_herds
            .filter(|&animal| !self.outsiders.contains(animal))
            .chain(&self.outsiders)
    }

    fn hit(&self, entity: Entity, ray: Ray3d, max_m: f32) -> Option<AnimalHit> {
        let (model, to_model) = (self.model(entity)?, self.bodies.frame(entity)?.inverse());
        // The model's bounds hold every frame of every clip, so they are loose.
        let (bounds, height_m) = (model.bounds(), model.height_m());
        let body = Aabb3d {
            min: (bounds.min * vec3(0.8, 1.0, 0.8)).into(),
            max: (bounds.max * 0.8).with_y(height_m).into(),
        };
        let (way, scale) = Dir3::new_and_length(to_model.transform_vector3(*ray.direction)).ok()?;
        let cast = RayCast3d::new(to_model.transform_point3(ray.origin), way, max_m * scale);
        let distance_m = cast.aabb_intersection_at(&body)? / scale;
        Some(AnimalHit { entity, distance_m })
    }
}
