//! Plays one clip by name, in place of an animal's gait.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_anim::Playback;

use super::phase::{next_phase, stronger};
use crate::core::{AnimalInfo, Clips, GaitBlend, Movement, SpeciesTable};

/// Fades an animal into a clip, and plays that once. It then triggers [`ClipEnded`], fades back to
/// the animal's gait, and removes itself.
///
/// It does not stop the animal moving. [`Steered`](crate::Steered) and
/// [`Animal::leave_herd`](crate::Animal::leave_herd) do.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
pub struct PlayClip {
    name: String,
    fade: Duration,
    holds: bool,
    /// The time since it began, once it has.
    elapsed_s: Option<f32>,
}

impl PlayClip {
    /// The clip with this name in the model's file, with a fade of 0.2 s.
    pub fn once(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            fade: Duration::from_millis(200),
            holds: false,
            elapsed_s: None,
        }
    }

    /// Sets the time that each fade takes.
    #[must_use]
    pub fn with_fade(self, fade: Duration) -> Self {
        Self { fade, ..self }
    }

    /// Stays on the last frame, as for a death, until the game removes the component.
    #[must_use]
    pub fn and_hold(self) -> Self {
        Self {
            holds: true,
            ..self
        }
    }

    fn faded(&self, time_s: f32) -> f32 {
        // `min` takes the NaN of no time and no fade for 1.
        (time_s / self.fade.as_secs_f32()).min(1.0)
    }
}

/// Triggered on an animal when its [`PlayClip`] reaches its last frame. If the model has no such
/// clip, it is triggered at once, with a warning.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ClipEnded {
    /// The animal.
    pub entity: Entity,
    /// The clip's name.
    pub clip: String,
}

pub(super) fn play_clips(
    mut commands: Commands,
    mut animals: Query<(
        Entity,
        &AnimalInfo,
        &Movement,
        &mut PlayClip,
        &mut Clips,
        Option<&mut GaitBlend>,
    )>,
    table: Res<SpeciesTable>,
    time: Res<Time>,
) {
    for (entity, info, movement, mut play, mut clips, gait_blend) in &mut animals {
        let Some(species) = table.get(usize::from(info.species)) else {
            continue;
        };
        let ended = |play: &PlayClip| ClipEnded {
            entity,
            clip: play.name.clone(),
        };
        let Some(clip) = species.model.find_clip(&play.name) else {
            let names = species.model.clip_names();
            warn_once!(
                "animal {entity} has no clip {:?}. It has {names:?}.",
                play.name
            );
            commands.entity(entity).try_remove::<PlayClip>();
            commands.trigger(ended(&play));
            continue;
        };
        let before_s = play.elapsed_s.unwrap_or_else(|| {
            let from = stronger(&clips);
            (clips.clips[0], clips.phases[0]) = (clips.clips[from], clips.phases[from]);
            0.0
        });
        let now_s = *play.elapsed_s.insert(before_s + time.delta_secs());
        let length_s = species.model.cycle(clip).seconds;

        match gait_blend.filter(|_| before_s >= length_s && !play.holds) {
            None => {
                (clips.clips[1], clips.phases[1]) = (clip, (now_s / length_s).min(1.0));
                clips.blend = play.faded(now_s);
            }
            Some(mut gait_blend) => {
                let gait = species.gait_clips.get(movement.gait);
                let phase = next_phase(clips.phases[1], gait, movement, time.delta_secs());
                clips.0 = Playback {
                    clips: [clip, gait.clip],
                    phases: [1.0, phase],
                    blend: play.faded(now_s - length_s),
                };
                if clips.blend == 1.0 {
                    gait_blend.fade = Some([movement.gait; 2]);
                    commands.entity(entity).try_remove::<PlayClip>();
                }
            }
        }
        if before_s < length_s && now_s >= length_s {
            commands.trigger(ended(&play));
        }
    }
}
