//! Tells each herd where its [`Destination`] is now.

use bevy::prelude::*;

use super::herds::Herds;
use crate::core::{Destination, Movement};

/// Resting bands are roused when the destination has moved this far.
const REPLAN_AFTER_M: f32 = 2.0;

pub(super) fn follow(
    mut herds: ResMut<Herds>,
    destinations: Query<&Destination>,
    places: Query<AnyOf<(&Movement, &GlobalTransform)>>,
) {
    let locate = |destination: &Destination| match *destination {
        Destination::Place(place) => Some(place),
        Destination::Entity(entity) => match places.get(entity).ok()? {
            (Some(movement), _) => Some(movement.position),
            (None, transform) => Some(transform?.translation().xz()),
        },
    };
    for state in herds.iter_mut() {
        let place = destinations.get(state.entity).ok().and_then(locate);
        let place = place.filter(|place| place.is_finite());
        state.simulation.set_destination(place);
        let has_moved = match (place, state.planned_for) {
            (Some(place), Some(before)) => place.distance(before) > REPLAN_AFTER_M,
            (place, before) => place != before,
        };
        if has_moved {
            (state.planned_for, state.must_replan) = (place, true);
        }
    }
}
