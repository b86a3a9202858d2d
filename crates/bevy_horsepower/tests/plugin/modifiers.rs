//! The step between pose and skin.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_horsepower::prelude::*;
use bevy_horsepower::state_hash;

use crate::common::{entities, herd};

/// Raises each head by this many metres, and notes whose it was.
struct RaiseHeads(f32, Arc<Mutex<BTreeSet<Entity>>>);

impl PoseModifier for RaiseHeads {
    fn modify(&self, pose: &mut AnimalPose) {
        let head = pose.model().find_joint("head").unwrap();
        let before = pose.joint_position(head).unwrap();
        pose.transform_joint(head, Affine3A::from_translation(Vec3::Y * self.0));
        let rise = pose.joint_position(head).unwrap() - before;
        assert!(rise.abs_diff_eq(Vec3::Y * self.0, 0.005), "{rise}");
        self.1.lock().unwrap().insert(pose.entity());
    }
}

#[test]
fn a_modifier_changes_every_skinned_mesh_until_it_is_removed() {
    let mut app = herd(70, 2);
    let seen = Arc::<Mutex<_>>::default();
    let mut hash_with = |change: &dyn Fn(&mut PoseModifiers)| {
        change(&mut app.world_mut().resource_mut());
        state_hash(app.world_mut()).unwrap()
    };
    let plain = hash_with(&|_| {});
    let raised = hash_with(&|all| all.insert(RaiseHeads(0.1, Arc::clone(&seen))));
    assert_ne!(raised, plain);
    let replaced = hash_with(&|all| all.insert(RaiseHeads(0.1, default())));
    assert_eq!(replaced, raised);
    assert_eq!(hash_with(&|all| all.remove::<RaiseHeads>()), plain);
    assert_eq!(
        *seen.lock().unwrap(),
        BTreeSet::from_iter(entities(&mut app))
    );
}
