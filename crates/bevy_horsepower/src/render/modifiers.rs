//! Runs the built-in pose modifiers for the animals that are large on screen.
//!
//! Only those few have springs, so the springs are kept here and not in a component. A skinning job
//! reads the last frame's, and lists the new ones for its thread.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use horsepower_anim::{Corrections, Posed};
use horsepower_modifiers::{Attention, Modifiers, Quadruped, Springs, Subject};
use horsepower_pool::PerThread;

use super::visible::{Row, VisibleAnimals};
use crate::behaviour::{FearSource, FearWave};
use crate::core::{Altitude, CrowdSettings, Species, SpeciesTable, Terrain};

/// An animal looks at a source of fear from this many times as far as it fears it.
const NOTICED_RADII: f32 = 3.0;

#[derive(Default)]
struct ThreadState {
    corrections: Corrections,
    springs: Vec<(Entity, Springs)>,
}

#[derive(Resource, Default)]
pub(super) struct BuiltInModifiers {
    switches: Modifiers,
    /// For each species.
    joints: Vec<Option<Quadruped>>,
    /// Each with the distance at which it is noticed.
    threats: Vec<(Vec2, f32)>,
    dt_s: f32,
    last_springs: EntityHashMap<Springs>,
    by_thread: PerThread<ThreadState>,
}

pub(super) fn prepare_modifiers(
    modifiers: ResMut<BuiltInModifiers>,
    settings: Res<CrowdSettings>,
    species: Res<SpeciesTable>,
    sources: Query<(&FearSource, &GlobalTransform)>,
    waves: Query<(&FearWave, &GlobalTransform)>,
    terrain: Res<Terrain>,
    time: Res<Time>,
) {
    let this = modifiers.into_inner();
    (this.switches, this.dt_s) = (settings.modifiers, time.delta_secs());
    if species.is_changed() {
        this.joints = (species.iter().map(|each| Quadruped::find(&each.model))).collect();
    }
    this.last_springs.clear();
    for thread in this.by_thread.iter_mut() {
        this.last_springs.extend(thread.springs.drain(..));
    }

    let sources = sources.iter().filter(|(source, _)| source.strength > 0.0);
    let sources = sources.filter_map(|(source, place)| {
        let noticed = FearSource {
            radius_m: NOTICED_RADII * source.radius_m,
            ..*source
        };
        let threat = noticed.threat(place.translation(), &terrain)?;
        Some((threat.position, threat.radius_m))
    });
    let waves = (waves.iter()).map(|(wave, place)| {
        let noticed_m = NOTICED_RADII * wave.noticed_within_m();
        (place.translation().xz(), noticed_m)
    });
    this.threats.clear();
    this.threats.extend(sources.chain(waves));
}

impl BuiltInModifiers {
    /// `rows` are the animals of the block, by lane.
    pub fn apply(
        &self,
        posed: &mut Posed,
        (index, species): (usize, &Species),
        visible: &VisibleAnimals,
        rows: &[Row],
        terrain: &Terrain,
    ) {
        let Some(Some(joints)) = self.joints.get(index) else {
            return;
        };
        let lanes = rows.iter().map(|row| visible.locate(row)).enumerate();
        let mut lanes = lanes
            .filter(|&(_, (table, row))| {
                table.takes_modifiers && self.switches.affect(table.states[row].height_px.into())
            })
            .peekable();
        if lanes.peek().is_none() {
            return;
        }
        self.by_thread.with(|thread| {
            let out = &mut thread.corrections;
            out.clear();
            for (lane, (table, row)) in lanes {
                let (entity, state) = (table.entities[row], &table.states[row]);
                let motion = &*table.movements[row];
                let mut springs = (self.last_springs.get(&entity).copied())
                    .unwrap_or_else(|| Springs::new(motion.heading, motion.speed_mps));
                let threat = Attention::strongest(motion.position, self.threats.iter().copied());
                springs.update(motion.heading, motion.speed_mps, threat, self.dt_s);
                thread.springs.push((entity, springs));

                let plane = (state.ground.point(motion.position).y, state.ground.slope);
                let frame = species.frame_on(motion, Altitude::default(), plane);
                let subject = Subject::new(frame, state.height_px.into(), springs);
                let ground = |at| terrain.height(at);
                joints.modify(self.switches, &subject, ground, posed, lane, out);
            }
            posed.correct(out);
        });
    }
}
