//! The asset that a species is made from, and its glTF loader.

use std::io;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use horsepower_anim::{BakedModel, ClipFile, Model, Overrides};

/// An animated glTF model, ready for a crowd: sized, faced, its clips given roles, its levels of
/// detail built.
///
/// Load one with the `AssetServer`, with [`Overrides`] as the loader's settings if a guess is wrong,
/// or add one made from a [`BakedModel`]. [`Overrides::clip_files`] are relative to the model's file.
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

        let mut clips = Vec::new();
        for file in &overrides.clip_files {
            let path = path.resolve_embed(&file.clone().into());
            let bytes = context.read_asset_bytes(path.clone()).await?;
            let read = fetch_external(&bytes, &path, context).await?;
            let file = ClipFile::from_bytes(&stem(&path), &bytes, read);
            clips.push(file.map_err(|error| format!("cannot use {path}: {error}"))?);
        }
        let read = fetch_external(&bytes, &path, context).await?;
        let model = Model::from_bytes_with_clips(&stem(&path), &bytes, &clips, read)?;
        Ok(BakedModel::new(&model, overrides)?.into())
    }
}

/// Fetches the files that a glTF file names, and returns a reader of them. Whether one that cannot
/// be read matters is for the import to say.
async fn fetch_external(
    bytes: &[u8],
    path: &AssetPath<'static>,
    context: &mut LoadContext<'_>,
) -> Result<impl Fn(&str) -> io::Result<Vec<u8>> + use<>> {
    let mut files = HashMap::new();
    for name in Model::external_files(bytes)? {
        let beside = path.resolve_embed(&PathBuf::from(&name).into());
        let contents = context.read_asset_bytes(beside).await;
        files.insert(name, contents.map_err(|error| error.to_string()));
    }
    Ok(move |name: &str| match files.get(name) {
        Some(contents) => contents.clone().map_err(io::Error::other),
        None => Err(io::ErrorKind::NotFound.into()),
    })
}

fn stem(path: &AssetPath) -> String {
    let stem = path.path().file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<CrowdModel>()
        .init_asset_loader::<CrowdModelLoader>();
}
