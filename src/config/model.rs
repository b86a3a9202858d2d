//! The animal that the herd is made of: the built-in horse, or the user's model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bevy::prelude::{Assets, Handle, Resource, World};
use bevy_horsepower::{
    BakedModel, ClipFile, Crowd, CrowdModel, ImportError, Model, Overrides, Territory,
};
use horsepower_anim::Report;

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
    /// `None` for the horse.
    pub file: Option<PathBuf>,
    /// As it was imported, so that a correction need not read the files again.
    pub source: Arc<Model>,
    model: CrowdModel,
}

/// The file, or else the horse, which takes the same import.
pub fn import(file: Option<&Path>, clip_files: &[PathBuf]) -> Result<Model> {
    let cannot_use = |file: &Path| format!("cannot use {}", file.display());
    let clips = (clip_files.iter())
        .map(|file| ClipFile::open(file).with_context(|| cannot_use(file)))
        .collect::<Result<Vec<_>>>()?;
    let Some(file) = file else {
        let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
        return Ok(Model::from_bytes_with_clips(
            "horse", HORSE, &clips, no_files,
        )?);
    };
    Model::open_with_clips(file, &clips).with_context(|| cannot_use(file))
}

impl HerdModel {
    pub fn load(file: Option<&Path>, overrides: Overrides) -> Result<Self> {
        let model = import(file, &overrides.clip_files)?;
        Self::bake(file.map(Path::to_owned), Arc::new(model), overrides)
    }

    /// The same model and clips, with other corrections.
    pub fn corrected(&self, overrides: Overrides) -> Result<Self> {
        Self::bake(self.file.clone(), self.source.clone(), overrides)
    }

    /// The model in `file` or, if that has no mesh, this one with the file's clips.
    pub fn replaced_or_extended_by(&self, file: &Path) -> Result<Self> {
        match Self::load(Some(file), Overrides::default()) {
            Err(error) if matches!(error.downcast_ref(), Some(ImportError::NoMesh)) => {
                let mut overrides = self.overrides.clone();
                overrides.clip_files.push(file.to_owned());
                Self::load(self.file.as_deref(), overrides)
            }
            loaded => loaded,
        }
    }

    pub fn report(&self) -> &Report {
        self.model.report()
    }

    fn bake(file: Option<PathBuf>, model: Arc<Model>, overrides: Overrides) -> Result<Self> {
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
            file,
            source: model,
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
