//! The order of the crowd's systems in a frame.

use bevy::prelude::*;

/// The crowd's part of a frame, in order. These systems stay on the main thread and hand their
/// work to the [`CrowdPool`](crate::CrowdPool).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CrowdSystems {
    /// In `Update`: spawns and despawns animals to match the [`Headcount`](crate::Headcount).
    Populate,
    /// In `Update`: moves the herd. A game's own behaviour goes here.
    Steer,
    /// In `PostUpdate`, before transforms propagate: sets altitudes, and copies to and from the
    /// `Transform`s of the animals that ask.
    // A released variant keeps its number.
    Place = 4,
    /// In `PostUpdate`: advances clips, then poses and skins. See [`AnimationSystems`].
    Animate = 2,
    /// In `Last`: publishes [`CrowdStats`](crate::CrowdStats) and chooses the next frame's count.
    Measure,
}

/// The steps of [`CrowdSystems::Animate`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnimationSystems {
    /// Chooses and advances each animal's [`Clips`](crate::Clips).
    Clips,
    /// Empty, for a game's systems that update its [`PoseModifiers`](crate::PoseModifiers).
    Modifiers,
    /// Moves the entities that are [`AttachedTo`](crate::AttachedTo) joints.
    Attach,
    /// Culls, and then poses, modifies and skins each block of animals in one job.
    Skin,
}

pub(super) fn plugin(app: &mut App) {
    use AnimationSystems::*;
    app.configure_sets(
        Update,
        (CrowdSystems::Populate, CrowdSystems::Steer).chain(),
    )
    .configure_sets(
        PostUpdate,
        CrowdSystems::Place
            .before(TransformSystems::Propagate)
            .before(CrowdSystems::Animate),
    )
    .configure_sets(
        PostUpdate,
        (Clips, Modifiers, Attach, Skin)
            .chain()
            .in_set(CrowdSystems::Animate),
    );
}
