//! A model, or a file of clips for it, dropped on the window.

use bevy::prelude::*;
use bevy_horsepower::Handoff;

use super::notice::notify;
use crate::config::HerdModel;

/// Imports in the background. The herd runs on meanwhile, and afterwards too if the file is bad.
pub fn import_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    model: Res<HerdModel>,
    handoff: Res<Handoff>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let (file, model) = (path_buf.clone(), model.clone());
            handoff.run(
                "import model",
                move || model.replaced_or_extended_by(&file),
                use_model,
            );
        }
    }
}

fn use_model(loaded: anyhow::Result<HerdModel>, world: &mut World) {
    match loaded {
        Ok(model) => {
            notify(world, format!("Now showing {}", model.summary));
            world.insert_resource(model);
        }
        Err(error) => notify(world, format!("{error:#}")),
    }
}

#[cfg(test)]
mod tests {
    use bevy_horsepower::{CrowdPlugin, CrowdPool};

    use super::*;

    /// The name of the model in use after `bytes` are dropped as `pony.glb`.
    fn after_dropping(bytes: &[u8]) -> String {
        let folder = tempfile::tempdir().unwrap();
        let path_buf = folder.path().join("pony.glb");
        std::fs::write(&path_buf, bytes).unwrap();

        let mut app = App::new();
        app.add_plugins((MinimalPlugins, CrowdPlugin))
            .insert_resource(HerdModel::load(None, default()).unwrap())
            .add_message::<FileDragAndDrop>()
            .add_systems(Update, import_dropped_files);
        app.world_mut().write_message(FileDragAndDrop::DroppedFile {
            window: Entity::PLACEHOLDER,
            path_buf,
        });
        app.update();
        app.world().resource::<CrowdPool>().wait_for_background();
        app.update();
        app.world().resource::<HerdModel>().summary.name.clone()
    }

    #[test]
    fn a_good_file_replaces_the_model_and_a_bad_one_leaves_it() {
        let horse = include_bytes!("../../assets/horse.glb");
        assert_eq!(after_dropping(horse), "pony");
        assert_eq!(after_dropping(&horse[..1000]), "horse");
    }
}
