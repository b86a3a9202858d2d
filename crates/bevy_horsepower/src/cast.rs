//! The [`Crowd`] with its models loaded: what the systems of a frame work from.

use bevy::prelude::*;
use horsepower_herd::{Breed, Gait, Herd};

use crate::roster::Roster;
use crate::stride::Repertoire;
use crate::{Crowd, CrowdModel};

pub(crate) struct Species {
    pub model: CrowdModel,
    pub repertoire: Repertoire,
}

/// It exists from when every model has loaded, and is replaced rather than changed.
#[derive(Resource)]
pub(crate) struct Cast {
    pub species: Vec<Species>,
    pub seed: u64,
}

/// The herd's shared state. It comes and goes with the [`Cast`].
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Herding(Herd);

/// Follows the [`Crowd`] and its models. The old cast stays until the new one has loaded.
pub(crate) fn recast(
    mut commands: Commands,
    crowd: Option<Res<Crowd>>,
    cast: Option<Res<Cast>>,
    models: Res<Assets<CrowdModel>>,
    mut model_events: MessageReader<AssetEvent<CrowdModel>>,
    mut outdated: Local<bool>,
) {
    let Some(crowd) = crowd else {
        if cast.is_some() {
            commands.remove_resource::<Cast>();
            commands.remove_resource::<Herding>();
            commands.queue(Roster::dismiss_all);
        }
        return;
    };
    *outdated |= crowd.is_changed();
    for event in model_events.read() {
        *outdated |= crowd
            .species
            .iter()
            .any(|(model, _)| event.is_modified(model));
    }
    if !*outdated
        || !crowd
            .species
            .iter()
            .all(|(model, _)| models.contains(model))
    {
        return;
    }
    *outdated = false;

    let loaded = crowd
        .species
        .iter()
        .filter_map(|(model, _)| models.get(model));
    let species: Vec<_> = loaded
        .map(|model| Species {
            model: model.clone(),
            repertoire: Repertoire::of(model),
        })
        .collect();
    let shares = crowd.species.iter().map(|&(_, share)| share);
    let breeds = species.iter().map(Species::breed).zip(shares);
    commands.insert_resource(Herding(Herd::new(crowd.seed, crowd.territory, breeds)));
    commands.insert_resource(Cast {
        species,
        seed: crowd.seed,
    });
    commands.queue(Roster::dismiss_all);
}

impl Species {
    /// A model's height includes its head; a breed is measured at the shoulder.
    const SHOULDER_SHARE: f32 = 0.72;
    /// Its bounds include a gallop at full stretch.
    const STANDING_SHARE: f32 = 0.78;

    pub fn length_m(&self) -> f32 {
        self.model.bounds().size().z * Self::STANDING_SHARE
    }

    /// Each gait runs at its clip's own speed, so that the legs keep their natural pace. A gait that
    /// borrows another's clip runs at the speed that suits the animal's size.
    fn breed(&self) -> Breed {
        let natural = Breed::from_height(self.model.height_m() * Self::SHOULDER_SHARE);
        let gaits = [Gait::Walk, Gait::Trot, Gait::Canter, Gait::Gallop];
        let speeds = gaits.map(|gait| {
            self.repertoire
                .own_speed_mps(gait)
                .unwrap_or(natural.speed_mps(gait))
        });
        natural.with_length(self.length_m()).with_speeds(speeds)
    }
}
