//! The far field: the pool rasterises the animals that are small on screen, into a layer that the
//! GPU blends into the picture. The rasteriser itself is `horsepower_raster`.

mod coat;
mod dust;
mod layer;
mod material;
mod meshes;

use bevy::prelude::*;

pub(super) use self::layer::FarLayer;
pub(super) use self::material::FarFieldMaterial;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FarLayer>()
        .add_plugins(material::plugin);
}
