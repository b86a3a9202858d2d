//! The game's menus, and what it draws over the field.

mod hints;
mod keys;
mod labels;
mod level_map;
mod level_menu;
mod pause_menu;
mod pointers;
mod projector;
mod results;
mod status_bar;
mod theme;

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use self::projector::Projector;
use self::theme::Theme;
use crate::play::ghost::Ghost;
use crate::play::records::Records;
use crate::play::round::Round;
use crate::play::session::{Screen, Session};
use crate::scene::Landscape;

pub fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    round: Option<Res<Round>>,
    records: Res<Records>,
    ghosts: Query<&Ghost>,
    camera: Single<(&Camera, &Transform), With<Camera3d>>,
    landscape: Res<Landscape>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    let (theme, session) = (&Theme::new(ctx), &mut *session);
    let choice = match (session.screen, round.as_deref()) {
        _ if session.shows_keys => keys::show(theme),
        (Screen::Levels, _) | (_, None) => level_menu::show(theme, session, &records),
        (Screen::Paused, Some(round)) => pause_menu::show(theme, session, round),
        (Screen::Results { .. }, Some(round)) => results::show(theme, session, round, &records),
        (Screen::Riding, Some(round)) => {
            let (ghost, lesson) = (ghosts.iter().next(), hints::lesson(round, &records));
            // The cards are all at the bottom, and the field is what is left above them.
            let mut field = ctx.content_rect();
            if round.journey.is_none() {
                field.max.y = status_bar::show(theme, round, ghost, &records).top();
            }
            if let Some(card) = hints::show(theme, round, lesson.map(|lesson| lesson.0), field) {
                field.max.y = card.top();
            }
            if round.journey.is_none() {
                let projector =
                    Projector::new(camera.0, camera.1, *landscape, ctx.content_rect(), field);
                labels::show(
                    theme,
                    &projector,
                    round,
                    ghost,
                    lesson.map(|lesson| lesson.1),
                );
                pointers::show(theme, &projector, round);
            }
            None
        }
    };
    if let Some(choice) = choice {
        commands.trigger(choice);
    }
    Ok(())
}
