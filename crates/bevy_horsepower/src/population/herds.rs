//! The state of each herd whose models have loaded.

use bevy::prelude::*;
use horsepower_herd::{Clearance, Herd as Simulation, Land};

use super::members::Members;
use crate::core::{CrowdModel, Flight, Herd, HerdSize, Obstacles, Species, Terrain};

/// An animal knows its herd by an index into this, so a herd keeps its slot.
#[derive(Resource, Default)]
pub(crate) struct Herds {
    pub slots: Vec<Option<HerdState>>,
    /// It rises whenever a herd starts afresh, or ends.
    pub restarts: u32,
}

impl Herds {
    pub fn get(&self, slot: u16) -> Option<&HerdState> {
        self.slots.get(usize::from(slot))?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &HerdState> {
        self.slots.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut HerdState> {
        self.slots.iter_mut().flatten()
    }

    pub fn of(&mut self, entity: Entity) -> Option<&mut HerdState> {
        self.iter_mut().find(|state| state.entity == entity)
    }

    /// Those that divide the headcount between them.
    pub fn sharing(&self) -> impl Iterator<Item = &HerdState> {
        self.iter().filter(|state| state.share() > 0.0)
    }

    /// The count that the controller steers, without the animals that are shrinking away.
    pub fn shared_count(&self) -> u32 {
        self.sharing().map(|state| state.members.staying).sum()
    }

    /// Within a [`scope`](Self::scope), puts the herds back for a while. Spawning and despawning run
    /// the game's observers, which may ask about them.
    pub(super) fn in_world<T>(
        &mut self,
        world: &mut World,
        run: impl FnOnce(&mut World) -> T,
    ) -> T {
        std::mem::swap(self, world.resource_mut::<Self>().into_inner());
        let result = run(world);
        std::mem::swap(self, world.resource_mut::<Self>().into_inner());
        result
    }

    /// The herd in a slot that is known to hold one.
    pub(super) fn at(&mut self, slot: u16) -> &mut HerdState {
        (self.slots[usize::from(slot)].as_mut()).expect("only the plugin's systems empty a slot")
    }

    /// Lends the herds beside the world.
    pub(super) fn scope<T>(
        world: &mut World,
        use_them: impl FnOnce(&mut World, &mut Self) -> T,
    ) -> T {
        let mut herds = std::mem::take(&mut *world.resource_mut::<Self>());
        let result = use_them(world, &mut herds);
        *world.resource_mut::<Self>() = herds;
        result
    }
}

pub(crate) struct HerdState {
    pub entity: Entity,
    pub slot: u16,
    /// The herd as it was when its models last all loaded or failed.
    pub config: Herd,
    /// For each of its species. One that failed has none.
    pub models: Vec<Option<CrowdModel>>,
    /// For each of its species, the index in the species table.
    pub table_indices: Vec<u16>,
    pub simulation: Simulation,
    pub members: Members,
    pub size: HerdSize,
    pub obstacles: Option<Obstacles>,
    pub flight: Option<Flight>,
    /// The destination that the leaders last planned for.
    pub planned_for: Option<Vec2>,
    /// Whether they must plan again in this step.
    pub must_replan: bool,
}

impl HerdState {
    pub(super) fn new(
        entity: Entity,
        slot: u16,
        config: Herd,
        models: Vec<Option<CrowdModel>>,
    ) -> Self {
        let breeds = config
            .species
            .iter()
            .zip(&models)
            .map(|(&(_, share), model)| match model {
                Some(model) => (Species::new(model.clone()).breed(), share),
                None => (default(), 0.0),
            });
        Self {
            simulation: Simulation::new(config.seed, config.territory, breeds),
            entity,
            slot,
            config,
            models,
            table_indices: Vec::new(),
            members: default(),
            size: default(),
            obstacles: None,
            flight: None,
            planned_for: None,
            must_replan: false,
        }
    }

    /// Whether any species that has a share has loaded.
    pub(super) fn can_spawn(&self) -> bool {
        self.models[self.simulation.species_of(0)].is_some()
    }

    /// Its share of the headcount.
    pub(super) fn share(&self) -> f64 {
        match self.size {
            HerdSize::Share(share) if share > 0.0 && self.can_spawn() => share.min(f32::MAX).into(),
            _ => 0.0,
        }
    }

    pub fn land<'a>(&'a self, terrain: &'a Terrain) -> impl Land + use<'a> {
        HerdLand {
            terrain: self.flight.is_none().then_some(terrain),
            obstacles: self.obstacles.as_ref(),
        }
    }
}

struct HerdLand<'a> {
    terrain: Option<&'a Terrain>,
    obstacles: Option<&'a Obstacles>,
}

impl Land for HerdLand<'_> {
    fn clearance(&self, at: Vec2) -> Clearance {
        let of_terrain = self
            .terrain
            .map_or(Clearance::OPEN, |terrain| terrain.clearance(at));
        self.obstacles
            .map_or(of_terrain, |own| of_terrain.nearer(own.clearance(at)))
    }
}
