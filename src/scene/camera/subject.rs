//! Chooses the horse for a close shot, and the side to film it from.

use bevy::prelude::*;
use bevy_horsepower::{Gait, Movement};
use horsepower_valley::APEX;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::orbit::OrbitCamera;
use super::shots::{Framing, Stance};
use super::surroundings::Surroundings;

/// Subjects are this near the apex, so that the way to them is short.
const RANGE_M: f32 = 130.0;
/// This many are drawn, and the one with the clearest view is taken.
const DRAWS: usize = 24;
/// No adult is as small as this.
const MAX_FOAL_SIZE: f32 = 0.8;
/// A foal further than this from its mother has strayed.
const BESIDE_M: f32 = 3.2;

#[derive(Clone, Copy)]
pub struct Subject {
    pub horse: Entity,
    pub stance: Stance,
    framing: Framing,
    /// 1 or -1.
    side: f32,
}

impl Subject {
    /// A horse that canters or gallops. The shot is to be seen from `seconds[0]` to `seconds[1]` from now.
    pub fn runner(
        surroundings: &Surroundings,
        seconds: [f32; 2],
        rng: &mut SmallRng,
    ) -> Option<Self> {
        let runners = surroundings
            .horses_near(APEX, RANGE_M)
            .filter(|(.., movement)| {
                movement.gait >= Gait::Canter && movement.size > MAX_FOAL_SIZE
            });
        let both_sides = runners.flat_map(|(horse, _, movement)| {
            [1.0, -1.0].map(|side| Self::new(horse, movement, Framing::GALLOP, side))
        });
        Self::clearest(&both_sides.collect::<Vec<_>>(), surroundings, seconds, rng)
    }

    /// A foal that stands or walks, from the side that its mother is not on.
    pub fn foal(
        surroundings: &Surroundings,
        seconds: [f32; 2],
        rng: &mut SmallRng,
    ) -> Option<Self> {
        let foals = surroundings
            .horses_near(APEX, RANGE_M)
            .filter(|(.., movement)| movement.gait <= Gait::Walk && movement.size < MAX_FOAL_SIZE);
        let with_mothers = foals.filter_map(|(horse, animal, movement)| {
            let mothers_id = animal.id()?.checked_sub(1);
            let (.., mother) = surroundings
                .horses_near(movement.position, BESIDE_M)
                .find(|(_, other, _)| other.id() == mothers_id)?;
            let side = movement
                .heading
                .perp_dot(movement.position - mother.position)
                .signum();
            Some(Self::new(horse, movement, Framing::FOAL, side))
        });
        Self::clearest(
            &with_mothers.collect::<Vec<_>>(),
            surroundings,
            seconds,
            rng,
        )
    }

    fn new(horse: Entity, movement: &Movement, framing: Framing, side: f32) -> Self {
        Self {
            horse,
            stance: Stance::of(movement),
            framing,
            side,
        }
    }

    /// The view at a `share` of the shot's time.
    pub fn view(&self, surroundings: &Surroundings, share: f32) -> OrbitCamera {
        self.framing.view(
            &surroundings.landscape,
            surroundings.scale(),
            self.stance,
            self.side,
            share,
        )
    }

    fn clearest(
        all: &[Self],
        surroundings: &Surroundings,
        seconds: [f32; 2],
        rng: &mut SmallRng,
    ) -> Option<Self> {
        let drawn = all
            .sample(rng, DRAWS)
            .map(|subject| (subject.cost(surroundings, seconds), *subject));
        drawn
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, subject)| subject)
    }

    /// It grows with the horses and trees in the way, and as the view turns from the valley.
    fn cost(&self, surroundings: &Surroundings, [start_s, end_s]: [f32; 2]) -> f32 {
        const SHARES: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
        const ROOM_M: f32 = 3.0;
        let cost_at = |share: f32| {
            // Its neighbours keep pace with it, so they are counted where they are now.
            let now = self.view(surroundings, share);
            let in_front = now.eye().lerp(now.focus, 0.2).xz();
            let horses = surroundings.horses_near(in_front, ROOM_M).count();

            let stance = self.stance.after(start_s.lerp(end_s, share));
            let then = Self { stance, ..*self }.view(surroundings, share);
            let under_trees_m = surroundings.over_scenery(then.eye().xz()) - then.eye().y;
            horses as f32 + 0.3 * under_trees_m.max(0.0) - then.yaw_rad.cos()
        };
        SHARES.map(cost_at).iter().sum()
    }
}
