//! The crowd's species, once their models have loaded.

use bevy::prelude::*;
use horsepower_herd::{Breed, Gait};

use super::gait_clips::GaitClips;
use super::model::CrowdModel;

/// The [`Crowd`](crate::Crowd)'s species, in order. It exists from when every model has loaded, and
/// is replaced rather than changed.
#[derive(Resource, Deref)]
pub(crate) struct SpeciesTable(pub Vec<Species>);

pub(crate) struct Species {
    pub model: CrowdModel,
    pub gait_clips: GaitClips,
}

impl Species {
    /// A model's height includes its head; a breed is measured at the shoulder.
    const SHOULDER_SHARE: f32 = 0.72;
    /// Its bounds include a gallop at full stretch.
    const STANDING_SHARE: f32 = 0.78;

    pub fn new(model: CrowdModel) -> Self {
        let gait_clips = GaitClips::of(&model);
        Self { model, gait_clips }
    }

    pub fn length_m(&self) -> f32 {
        self.model.bounds().size().z * Self::STANDING_SHARE
    }

    /// Each gait runs at its clip's own speed, so that the legs keep their natural pace. A gait that
    /// borrows another's clip runs at the speed that suits the animal's size.
    pub fn breed(&self) -> Breed {
        let natural = Breed::from_height(self.model.height_m() * Self::SHOULDER_SHARE);
        let gaits = [Gait::Walk, Gait::Trot, Gait::Canter, Gait::Gallop];
        let speeds = gaits.map(|gait| {
            self.gait_clips
                .own_speed_mps(gait)
                .unwrap_or(natural.speed_mps(gait))
        });
        natural.with_length(self.length_m()).with_speeds(speeds)
    }
}
