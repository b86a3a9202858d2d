//! Makes the animals that are large on screen gallop in and off when the count changes.
//!
//! The herd's ids must stay contiguous, so an animal cannot outstay its id. A copy with no id
//! gallops off in its place.

mod gallop;

use bevy::prelude::*;

use self::gallop::{Gallop, Purpose};
use crate::core::{
    AgentState, Animal, Clips, Coat, Crowd, CrowdSettings, CrowdSystems, GaitBlend, Movement,
    SpeciesTable, Terrain,
};
use crate::population::{HerdState, Population};
use crate::render::{DrawState, Views};

/// An animal gallops if it is taller than this share of the picture. A few hundred are.
const LARGE_SHARE: f32 = 1.0 / 36.0;
/// They are steered on the main thread.
const MAX_GALLOPS: usize = 400;
/// A new herd is simply there. Its first count takes about this long to find.
const OPENING_FRAMES: u32 = 90;

#[derive(Resource, Default)]
struct Gallops {
    running: Vec<Gallop>,
    /// The count in the last frame.
    count: u32,
    /// The frames since the herd began.
    frames: u32,
}

pub(crate) fn plugin(app: &mut App) {
    let is_wanted = |settings: Res<CrowdSettings>, gallops: Res<Gallops>| {
        settings.gallops_in_and_off || !gallops.running.is_empty()
    };
    app.init_resource::<Gallops>().add_systems(
        Update,
        (
            end_with_the_herd,
            (begin, advance)
                .chain()
                .run_if(resource_exists::<HerdState>),
        )
            .chain()
            .run_if(is_wanted)
            .after(CrowdSystems::Steer),
    );
}

fn end_with_the_herd(
    mut commands: Commands,
    mut gallops: ResMut<Gallops>,
    species: Option<Res<SpeciesTable>>,
) {
    if species.is_none_or(|species| species.is_changed()) {
        gallops.frames = 0;
        for gallop in gallops.running.drain(..) {
            if gallop.purpose == Purpose::Leave {
                commands.entity(gallop.entity).try_despawn();
            }
        }
    }
}

fn begin(
    mut commands: Commands,
    mut gallops: ResMut<Gallops>,
    mut animals: Query<(&Animal, &AgentState, &Movement, &mut DrawState)>,
    looks: Query<(&Clips, &GaitBlend, &Coat)>,
    population: Res<Population>,
    species: Res<SpeciesTable>,
    settings: Res<CrowdSettings>,
    crowd: Option<Res<Crowd>>,
    views: Res<Views>,
    terrain: Res<Terrain>,
) {
    let now = population.staying();
    let before = std::mem::replace(&mut gallops.count, now);
    gallops.frames = gallops.frames.saturating_add(1);
    let is_on = settings.gradual
        && settings.gallops_in_and_off
        && gallops.frames > OPENING_FRAMES
        && crowd.is_some_and(|crowd| crowd.uses_herd_behaviour);
    let Some(view) = views.only().filter(|_| is_on) else {
        return;
    };
    for &entity in population.entities(before.min(now)..before.max(now)) {
        let Ok((animal, agent, movement, mut state)) = animals.get_mut(entity) else {
            continue;
        };
        let (at, kind) = (movement.position, &species[usize::from(animal.species())]);
        // The first test spares nearly every animal the terrain's height.
        if view.share_of_height(at, kind.model.height_m()) < LARGE_SHARE {
            continue;
        }
        gallops.running.retain(|gallop| gallop.entity != entity);
        let Some(way_out) = view.way_out(at.extend(terrain.height(at)).xzy()) else {
            continue;
        };
        if gallops.running.len() >= MAX_GALLOPS {
            continue;
        }
        if now > before {
            let gallop = Gallop::arrive(entity, agent.0, movement.0, kind.breed(), way_out);
            gallops.running.push(gallop);
        } else if let Ok((&clips, &blend, &coat)) = looks.get(entity) {
            state.fade_by(-1.0);
            let copy = (Animal::new(animal.species()), *movement, clips, blend, coat);
            let copy = commands.spawn(copy).id();
            let gallop = Gallop::leave(copy, agent.0, movement.0, kind.breed(), way_out);
            gallops.running.push(gallop);
        }
    }
}

fn advance(
    mut commands: Commands,
    mut gallops: ResMut<Gallops>,
    mut animals: Query<(&mut Movement, Option<&mut AgentState>)>,
    state: Res<HerdState>,
    terrain: Res<Terrain>,
    time: Res<Time>,
) {
    gallops.running.retain_mut(|gallop| {
        let Ok((mut movement, agent)) = animals.get_mut(gallop.entity) else {
            return false;
        };
        let goes_on = gallop.step(&state.herd, &terrain, time.delta());
        movement.0 = gallop.motion();
        if let Some(mut agent) = agent {
            agent.0 = gallop.agent;
        }
        if !goes_on && gallop.purpose == Purpose::Leave {
            commands.entity(gallop.entity).despawn();
        }
        goes_on
    });
}
