//! Which of a model's clips plays each gait.

use horsepower_anim::{BakedModel, Role};
use horsepower_herd::Gait;

/// Every gait with its role, in the order of their discriminants.
const ROLES: [(Gait, Role); 7] = [
    (Gait::Idle, Role::Idle),
    (Gait::Graze, Role::Graze),
    (Gait::Alert, Role::Alert),
    (Gait::Walk, Role::Walk),
    (Gait::Trot, Role::Trot),
    (Gait::Canter, Role::Canter),
    (Gait::Gallop, Role::Gallop),
];

/// The clip that plays a gait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GaitClip {
    pub clip: u32,
    pub seconds: f32,
    /// The ground that an adult covers in a cycle; 0 for a clip that is played by the clock.
    pub stride_m: f32,
}

/// A species' clip for each gait.
pub(crate) struct GaitClips(pub [GaitClip; ROLES.len()]);

impl GaitClips {
    pub fn of(model: &BakedModel) -> Self {
        Self(ROLES.map(|(gait, role)| {
            let clip = model.clip_for(role);
            let cycle = model.cycle(clip);
            let stride_m = if gait >= Gait::Walk {
                cycle.speed_mps * cycle.seconds
            } else {
                0.0
            };
            GaitClip {
                clip,
                seconds: cycle.seconds,
                stride_m,
            }
        }))
    }

    pub fn get(&self, gait: Gait) -> GaitClip {
        self.0[gait as usize]
    }

    /// The speed of a gait's clip, if it travels and no other gait shares it.
    pub fn own_speed_mps(&self, gait: Gait) -> Option<f32> {
        let own = self.get(gait);
        let users = self.0.iter().filter(|other| other.clip == own.clip).count();
        (users == 1 && own.stride_m > 0.0).then(|| own.stride_m / own.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_are_listed_in_the_order_of_gaits() {
        assert!(
            ROLES
                .iter()
                .enumerate()
                .all(|(index, &(gait, _))| gait as usize == index)
        );
    }
}
