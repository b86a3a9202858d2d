//! Corrections to the model, on their way from the Model panel to the herd.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_horsepower::{Handoff, Model, Overrides};

use super::notice::notify;
use crate::config::HerdModel;

/// The newest corrections, until the herd has them.
#[derive(Resource)]
struct PendingEdit {
    source: Arc<Model>,
    overrides: Overrides,
    is_baking: bool,
}

/// What the user has asked of the model in use, whether or not the herd shows it yet.
pub fn wanted(world: &World) -> &Overrides {
    pending(world).map_or(&world.resource::<HerdModel>().overrides, |edit| {
        &edit.overrides
    })
}

/// A dropped file may have replaced the model that was being corrected.
fn pending(world: &World) -> Option<&PendingEdit> {
    let edit = world.get_resource::<PendingEdit>()?;
    Arc::ptr_eq(&edit.source, &world.resource::<HerdModel>().source).then_some(edit)
}

pub fn want(world: &mut World, overrides: Overrides) {
    if overrides != *wanted(world) {
        let source = world.resource::<HerdModel>().source.clone();
        world.insert_resource(PendingEdit {
            source,
            overrides,
            is_baking: false,
        });
    }
}

/// Bakes what is wanted, in the background. The herd runs on meanwhile.
pub fn apply(world: &mut World) {
    let Some(edit) = pending(world).filter(|edit| !edit.is_baking) else {
        return;
    };
    let (model, overrides) = (
        world.resource::<HerdModel>().clone(),
        edit.overrides.clone(),
    );
    world.resource_mut::<PendingEdit>().is_baking = true;
    let bake = move || (model.corrected(overrides.clone()), overrides);
    world
        .resource::<Handoff>()
        .run("correct model", bake, |(baked, overrides), world| {
            if pending(world).is_none_or(|newest| newest.overrides != overrides) {
                return;
            }
            world.remove_resource::<PendingEdit>();
            match baked {
                Ok(model) => world.insert_resource(model),
                Err(error) => notify(world, format!("{error:#}")),
            }
        });
}

#[cfg(test)]
mod tests {
    use bevy_horsepower::{CrowdPlugin, CrowdPool, Role};

    use super::*;

    /// The horse's height after each of `edits` is applied in one frame.
    fn height_after(edits: &[fn(&mut Overrides)]) -> f32 {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, CrowdPlugin))
            .insert_resource(HerdModel::load(None, default()).unwrap());
        app.update();
        for edit in edits {
            let mut overrides = wanted(app.world()).clone();
            edit(&mut overrides);
            want(app.world_mut(), overrides);
            apply(app.world_mut());
        }
        app.update();
        app.world().resource::<CrowdPool>().wait_for_background();
        app.update();
        let model = app.world().resource::<HerdModel>();
        assert_eq!(*wanted(app.world()), model.overrides);
        model.report().height_m
    }

    #[test]
    fn the_last_edit_wins_and_a_bad_one_leaves_the_model() {
        assert_eq!(
            height_after(&[|o| o.height_m = Some(3.0), |o| o.height_m = Some(0.5)]),
            0.5
        );
        let bad = |overrides: &mut Overrides| {
            overrides.height_m = Some(3.0);
            overrides.clips.insert(Role::Walk, "no such clip".into());
        };
        assert_eq!(height_after(&[bad]), height_after(&[]));
    }
}
