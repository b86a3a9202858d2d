//! The animal that the herd is made of: the built-in horse, or the user's model.

use std::path::Path;

use anyhow::{Context, Result};
use bevy::prelude::{Assets, Handle, Resource, World};
use bevy_horsepower::{BakedModel, Crowd, CrowdModel, Model, Overrides, Territory};

const HORSE: &[u8] = include_bytes!("../../assets/horse.glb");

/// From nose to tail, at full stretch.
const HORSE_LENGTH_M: f32 = 3.1;
const AREA_PER_HORSE_M2: f32 = 17.0;

#[derive(Resource, Clone)]
pub struct HerdModel {
    pub summary: horsepower_records::Model,
    /// Its length over a horse's, by which pastures and the camera are scaled.
    pub scale: f32,
    /// The user's corrections, for a result's settings.
    pub overrides: Overrides,
    model: CrowdModel,
}

/// The file, or else the horse, which takes the same import.
pub fn import(file: Option<&Path>) -> Result<Model> {
    match file {
        Some(file) => Model::open(file).with_context(|| format!("cannot use {}", file.display())),
        None => Ok(Model::from_bytes("horse", HORSE, |_| {
            Err(std::io::ErrorKind::NotFound.into())
        })?),
    }
}

impl HerdModel {
    pub fn load(file: Option<&Path>, overrides: Overrides) -> Result<Self> {
        let model = import(file)?;
        let baked = BakedModel::new(&model, &overrides)
            .with_context(|| format!("cannot use {}", model.name()))?;
        let is_horse = file.is_none() && overrides.height_m.is_none();
        Ok(Self {
            summary: horsepower_records::Model {
                name: model.name().into(),
                vertices: model.vertex_count(),
                joints: model.joint_count(),
            },
            scale: if is_horse {
                1.0
            } else {
                baked.bounds().size().max_element() / HORSE_LENGTH_M
            },
            overrides,
            model: baked.into(),
        })
    }

    /// Starts a herd of these, in place of any other.
    pub fn spawn_herd(&self, world: &mut World, territory: Territory, seed: u64) {
        let model: Handle<CrowdModel> = world
            .resource_mut::<Assets<CrowdModel>>()
            .add(self.model.clone());
        let territory = territory.with_area_per_animal(AREA_PER_HORSE_M2 * self.scale * self.scale);
        world.insert_resource(Crowd::new(model, territory).with_seed(seed));
    }
}
