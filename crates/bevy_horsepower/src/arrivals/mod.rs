//! Makes the animals that are large on screen gallop in and off when the count changes.
//!
//! The herd's ids must stay contiguous, so an animal cannot outstay its id. A copy with no id
//! gallops off in its place.

mod gallop;

use bevy::prelude::*;

use self::gallop::{Gallop, Purpose};
use crate::core::{
    AgentState, Animal, AnimalInfo, AnimalModel, Clips, Coat, CrowdSettings, CrowdSystems,
    GaitBlend, IsControlled, IsHeld, Movement, SpeciesTable, Terrain,
};
use crate::population::Herds;
use crate::render::{DrawState, Views};

/// An animal gallops if it is taller than this share of the picture. A few hundred are.
const LARGE_SHARE: f32 = 1.0 / 36.0;
/// They are steered on the main thread.
const MAX_GALLOPS: usize = 400;
/// A new herd is simply there. Its first count takes about this long to find.
const OPENING_FRAMES: u32 = 90;

#[derive(Resource, Default)]
struct Gallops {
    /// Each with its herd's slot.
    running: Vec<(u16, Gallop)>,
    /// Each herd's count in the last frame.
    counts: Vec<u32>,
    /// The herds' restarts, as of the last frame.
    restarts: u32,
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
                .run_if(resource_exists::<SpeciesTable>),
        )
            .chain()
            .run_if(is_wanted)
            .after(CrowdSystems::Steer),
    );
}

fn end_with_the_herd(mut commands: Commands, mut gallops: ResMut<Gallops>, herds: Res<Herds>) {
    if std::mem::replace(&mut gallops.restarts, herds.restarts) != herds.restarts {
        gallops.frames = 0;
        for (_, gallop) in gallops.running.drain(..) {
            if gallop.purpose == Purpose::Leave {
                commands.entity(gallop.entity).try_despawn();
            }
        }
    }
}

fn begin(
    mut commands: Commands,
    mut gallops: ResMut<Gallops>,
    mut animals: Query<(&Animal, &AnimalInfo, &AgentState, &Movement, &mut DrawState)>,
    looks: Query<(&Clips, &GaitBlend, &Coat)>,
    held: Query<(), IsHeld>,
    herds: Res<Herds>,
    species: Res<SpeciesTable>,
    settings: Res<CrowdSettings>,
    views: Res<Views>,
    terrain: Res<Terrain>,
) {
    gallops.counts.resize(herds.slots.len(), 0);
    gallops.frames = gallops.frames.saturating_add(1);
    let is_on = settings.gradual && settings.gallops_in_and_off && gallops.frames > OPENING_FRAMES;
    for herd in herds.iter() {
        let now = herd.members.staying;
        let before = std::mem::replace(&mut gallops.counts[usize::from(herd.slot)], now);
        let can_gallop = is_on && herd.config.uses_herd_behaviour && herd.flight.is_none();
        let Some(view) = views.only().filter(|_| can_gallop) else {
            continue;
        };
        for entity in herd.members.in_range(before.min(now)..before.max(now)) {
            let Ok((animal, info, agent, movement, mut state)) = animals.get_mut(entity) else {
                continue;
            };
            let at = movement.position;
            // The first test spares nearly every animal the terrain's height.
            let kind = species.get(usize::from(info.species));
            let Some(kind) =
                kind.filter(|kind| view.share_of_height(at, kind.model.height_m()) >= LARGE_SHARE)
            else {
                continue;
            };
            gallops
                .running
                .retain(|(_, gallop)| gallop.entity != entity);
            let way_out = view.way_out(at.extend(terrain.height(at)).xzy());
            let Some(way_out) =
                way_out.filter(|_| gallops.running.len() < MAX_GALLOPS && !held.contains(entity))
            else {
                continue;
            };
            if now > before {
                let gallop = Gallop::arrive(entity, agent.0, movement.0, kind.breed(), way_out);
                gallops.running.push((herd.slot, gallop));
            } else if let Ok((&clips, &blend, &coat)) = looks.get(entity) {
                state.fade_by(-1.0);
                let model =
                    AnimalModel(herd.config.species[usize::from(animal.species())].0.clone());
                let copy = (
                    Animal::new(animal.species()),
                    model,
                    *movement,
                    clips,
                    blend,
                    coat,
                );
                let copy = commands.spawn(copy).id();
                let gallop = Gallop::leave(copy, agent.0, movement.0, kind.breed(), way_out);
                gallops.running.push((herd.slot, gallop));
            }
        }
    }
}

fn advance(
    mut commands: Commands,
    mut gallops: ResMut<Gallops>,
    mut animals: Query<(&mut Movement, Option<&mut AgentState>)>,
    controlled: Query<(), IsControlled>,
    herds: Res<Herds>,
    terrain: Res<Terrain>,
    time: Res<Time>,
) {
    gallops.running.retain_mut(|(slot, gallop)| {
        let (Ok((mut movement, agent)), Some(herd)) =
            (animals.get_mut(gallop.entity), herds.get(*slot))
        else {
            return false;
        };
        // The game may have taken it on its way in.
        if gallop.purpose == Purpose::Arrive
            && (agent.is_none() || controlled.contains(gallop.entity))
        {
            return false;
        }
        let goes_on = gallop.step(herd, &terrain, time.delta());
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
