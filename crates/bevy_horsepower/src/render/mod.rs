//! Draws the crowd with a few instanced calls a species.
//!
//! ```text
//! main world     census -> fill ------------> a mapped buffer and a list of draws
//! render world                    upload -> draw, in Bevy's own passes
//! ```
//!
//! Each species has three stand-in entities, for bodies, blob shadows and dust. Their materials let
//! Bevy specialise and queue them in every pass like any mesh; their draw functions are ours.

mod census;
mod daylight;
mod display;
mod draw;
mod fill;
mod footing;
mod layout;
mod material;
mod ring;
mod upload;
mod views;
mod wardrobe;

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

pub use daylight::Daylight;
pub(crate) use views::Views;

use crate::cast::Cast;
use crate::{Animal, CrowdSystems, pacing};

pub(crate) fn plugin(app: &mut App) {
    app.register_required_components::<Animal, footing::Footing>();
    app.init_resource::<Daylight>()
        .init_resource::<Views>()
        .init_resource::<census::Census>()
        .init_resource::<wardrobe::Wardrobe>()
        .add_plugins((material::plugin, upload::plugin, draw::plugin))
        .add_systems(First, pacing::time_gap_between_frames)
        .add_systems(Update, wardrobe::dress.after(CrowdSystems::Steer))
        .add_systems(
            PostUpdate,
            (
                (
                    daylight::gather_daylight,
                    views::gather_views,
                    display::watch_display,
                ),
                (census::take_census, fill::fill)
                    .chain()
                    .run_if(resource_exists::<Cast>),
            )
                .chain()
                .after(VisibilitySystems::UpdateFrusta)
                .after(crate::full_detail::animate_in_full)
                .in_set(CrowdSystems::Animate),
        );
}
