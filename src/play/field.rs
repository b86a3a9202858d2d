//! A level's field: its fences and water, its gate, and its light.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use horsepower_game::{GateState, Level};
use horsepower_valley::{Valley, gate_leaf, paddock, ponds};

use super::props::{facing, movable};
use super::round::{InRound, Round};
use crate::scene::{HourOverride, Landscape, Materials, spawn_props, to_bevy};

/// The hours between which the light fails, on a level at dusk.
const DUSK_HOURS: (f32, f32) = (18.3, 20.0);
/// The gate's leaves take this long to swing.
const SWING_S: f32 = 1.2;

/// One leaf of a gate that shuts, with its turn in each state.
#[derive(Component)]
pub struct GateLeaf {
    open: Quat,
    shut: Quat,
}

pub fn spawn(world: &mut World, level: &Level) {
    let valley = Valley::with_field(level.reserved_half_size_m());
    if world.resource::<Landscape>().0 != valley {
        world.insert_resource(Landscape(valley));
    }
    spawn_props(world, paddock(level)).insert(InRound);
    let water = ponds(level);
    if !water.indices.is_empty() {
        let material = world.resource::<Materials>().water.clone();
        let mesh = Mesh3d(world.add_asset(to_bevy(water)));
        world.spawn((mesh, material, NotShadowCaster, InRound));
    }
    if level.has_timed_gate() {
        let gate = level.gate;
        let mesh = movable(world, gate_leaf(gate.start.distance(gate.middle())));
        for hinge in [gate.start, gate.end] {
            let leaf = GateLeaf {
                open: facing(level.into_pen()),
                shut: facing(gate.middle() - hinge),
            };
            let place = Transform::from_translation(Landscape(valley).point(hinge));
            world.spawn((mesh.clone(), leaf, place, InRound));
        }
    }
}

pub fn swing_gate(mut leaves: Query<(&GateLeaf, &mut Transform)>, round: Res<Round>) {
    let shut_share = match round.game.gate() {
        GateState::Closing(left) => 1.0 - left.as_secs_f32() / SWING_S,
        GateState::Shut(left) => left.as_secs_f32() / SWING_S,
        _ => 0.0,
    };
    for (leaf, mut transform) in &mut leaves {
        transform.rotation = leaf
            .open
            .slerp(leaf.shut, SmoothStepCurve.sample_clamped(shut_share));
    }
}

pub fn set_hour(mut hour: ResMut<HourOverride>, round: Option<Res<Round>>) {
    let darkness = round.and_then(|round| round.game.darkness());
    hour.set_if_neq(HourOverride(
        darkness.map(|darkness| DUSK_HOURS.0.lerp(DUSK_HOURS.1, darkness)),
    ));
}
