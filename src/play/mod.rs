//! The herding game in the valley. Its rules are `horsepower_game`'s.

mod field;
mod hud;
mod reins;
mod round;
mod signpost;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_horsepower::{CrowdOverlay, CrowdSystems, OverlayAction};
use horsepower_game::{Autopilot, Level};
use horsepower_overlay::Action;

use self::round::{Round, Seat};
use crate::camera::{Director, MoveCamera};
use crate::scene::Landscape;

const PLAY: &str = "Play";

/// A round to begin.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Start {
    /// An index into [`Level::ALL`].
    pub level: usize,
    pub autopilot: bool,
}

/// It is despawned when the round ends.
#[derive(Component, Clone, Default)]
struct OfRound;

pub fn add_to(app: &mut App, start: Option<Start>) {
    let playing = resource_exists::<Round>;
    app.add_plugins(round::plugin)
        .add_systems(
            Update,
            (
                reins::take_reins.before(CrowdSystems::Populate),
                (field::move_figures, field::follow_rider)
                    .after(CrowdSystems::Steer)
                    .before(MoveCamera),
                hud::keep_time.after(CrowdSystems::Steer),
            )
                // Each asks for itself, because the reins can end the round in mid-frame.
                .distributive_run_if(playing),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (signpost::show, hud::show).chain().run_if(playing),
        );
    if let Some(mut overlay) = app.world_mut().get_resource_mut::<CrowdOverlay>() {
        overlay.add_button(PLAY, "Drive a band of horses into a pen");
        app.add_systems(Update, press_play);
    }
    if let Some(start) = start {
        app.add_systems(Startup, move |world: &mut World| start.begin(world));
    }
}

fn press_play(mut commands: Commands, mut actions: MessageReader<OverlayAction>) {
    if actions
        .read()
        .any(|action| **action == Action::Button(PLAY))
    {
        commands.queue(|world: &mut World| {
            world.resource_mut::<CrowdOverlay>().set_visible(false);
            Start {
                level: 0,
                autopilot: false,
            }
            .begin(world);
        });
    }
}

impl Start {
    fn begin(self, world: &mut World) {
        clear(world);
        let level = Level::ALL[self.level];
        let seat = if self.autopilot {
            Seat::Script(Box::new(Autopilot::new(level)))
        } else {
            Seat::Waiting
        };
        Round::begin(world, level, seat);
        field::lay_out(world, &level);
        hud::begin(world, self);
        world.insert_resource(self);
        world.insert_resource(Director::Game);
    }

    /// The same rider on a level `steps` further on, round the list.
    fn skip(self, steps: isize) -> Self {
        let level = (self.level as isize + steps).rem_euclid(Level::ALL.len() as isize) as usize;
        Self { level, ..self }
    }
}

fn clear(world: &mut World) {
    let leftovers: Vec<_> = world
        .query_filtered::<Entity, With<OfRound>>()
        .iter(world)
        .collect();
    for entity in leftovers {
        world.despawn(entity);
    }
    world.remove_resource::<Round>();
}

/// Back to the demo.
fn leave(world: &mut World) {
    clear(world);
    world.insert_resource(Landscape::default());
    world.insert_resource(Director::Cinema);
    if let Some(mut overlay) = world.get_resource_mut::<CrowdOverlay>() {
        overlay.set_visible(true);
    }
}
