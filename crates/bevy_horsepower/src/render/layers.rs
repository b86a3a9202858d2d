//! Numbers the different `RenderLayers` that animals have. Each number has bins of its own.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use super::draw_state::DrawState;

/// A set of groups, with a bit for each.
#[derive(Clone, Copy, Default)]
pub(super) struct GroupMask(u64);

impl GroupMask {
    pub fn contains(self, group: u8) -> bool {
        self.0 >> group & 1 == 1
    }
}

/// Group 0 is the default layer.
#[derive(Resource, Deref)]
pub(super) struct LayerGroups(Vec<RenderLayers>);

impl Default for LayerGroups {
    fn default() -> Self {
        Self(vec![default()])
    }
}

impl LayerGroups {
    const MAX: usize = u64::BITS as usize;

    /// The groups that a camera sees.
    pub fn seen_by(&self, camera: &RenderLayers) -> GroupMask {
        let seen = self
            .iter()
            .enumerate()
            .filter(|(_, layers)| layers.intersects(camera));
        GroupMask(seen.map(|(group, _)| 1 << group).sum())
    }
}

pub(super) fn assign_groups(
    mut groups: ResMut<LayerGroups>,
    mut animals: Query<(Ref<RenderLayers>, &mut DrawState)>,
) {
    for (layers, mut state) in &mut animals {
        if !layers.is_changed() && !state.is_added() {
            continue;
        }
        if !groups.contains(&layers) && groups.len() < LayerGroups::MAX {
            groups.0.push(RenderLayers::clone(&layers));
        }
        state.group = groups
            .iter()
            .position(|group| *group == *layers)
            .unwrap_or_else(|| {
                warn_once!(
                    "animals may have only {} different `RenderLayers`",
                    LayerGroups::MAX
                );
                0
            }) as u8;
    }
}

pub(super) fn reset_group(event: On<Remove, RenderLayers>, mut animals: Query<&mut DrawState>) {
    if let Ok(mut state) = animals.get_mut(event.entity) {
        state.group = 0;
    }
}
