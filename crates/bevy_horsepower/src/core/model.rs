//! The asset that a species is made from, and its glTF loader.

use std::io;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use horsepower_anim::{BakedModel, Model, Overrides};

/// A skinned glTF model, ready for a crowd: sized, faced, its clips given roles, its levels of
/// detail built.
///
/// Load one with the `AssetServer`, with [`Overrides`] as the loader's settings if a guess is wrong,
/// or add one made from a [`BakedModel`].
#[derive(Asset, TypePath, Clone)]
pub struct CrowdModel(Arc<BakedModel>);

impl CrowdModel {
    /// Whether the two are clones of one model. A file that is loaded again gives another.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for CrowdModel {
    type Target = BakedModel;

    fn deref(&self) -> &BakedModel {
        &self.0
    }
}

impl From<BakedModel> for CrowdModel {
    fn from(model: BakedModel) -> Self {
        Self(Arc::new(model))
    }
}

/// It claims no extension, so untyped loads of glTF files stay with Bevy's own loader.
#[derive(Default, TypePath)]
struct CrowdModelLoader;

impl AssetLoader for CrowdModelLoader {
    type Asset = CrowdModel;
    type Settings = Overrides;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        overrides: &Overrides,
        context: &mut LoadContext<'_>,
    ) -> Result<CrowdModel> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let path = context.path().clone();

        // Whether a file that cannot be read matters is for the import to say.
        let mut files = HashMap::new();
        for name in Model::external_files(&bytes)? {
            let beside = path.resolve_embed(&PathBuf::from(&name).into());
            let contents = context.read_asset_bytes(beside).await;
            files.insert(name, contents.map_err(|error| error.to_string()));
        }
        let read_external = |name: &str| match files.get(name) {
            Some(contents) => contents.clone().map_err(io::Error::other),
            None => Err(io::ErrorKind::NotFound.into()),
        };
        let name = path
            .path()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let model = Model::from_bytes(&name, &bytes, read_external)?;
        Ok(BakedModel::new(&model, overrides)?.into())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<CrowdModel>()
        .init_asset_loader::<CrowdModelLoader>();
}
