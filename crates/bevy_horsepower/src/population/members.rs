//! Which entity has each id of a herd.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use bevy::prelude::*;

use crate::core::FADE;

#[derive(Default)]
pub(crate) struct Members {
    /// A vacant id has a placeholder.
    pub(super) by_id: Vec<Entity>,
    /// The animals from this id up are shrinking away.
    pub staying: u32,
    /// The counts of the last [`FADE`] that no later one has reached, and when each was last held.
    peaks: VecDeque<(Duration, u32)>,
    /// The ids whose animals the game has removed, each with the time until it is filled, if ever.
    pub vacancies: BTreeMap<u32, Option<Duration>>,
    /// The animals past the end of `by_id` that the game held when their ids were shed, each with
    /// the time that it has left once it is let go.
    pub outliers: BTreeMap<u32, (Entity, Duration)>,
}

impl Members {
    /// The ids in use, vacant or not.
    pub fn len(&self) -> u32 {
        self.by_id.len() as u32
    }

    /// The animals that exist, without those that are shrinking away.
    pub fn alive(&self) -> u32 {
        self.staying + self.outliers.len() as u32
            - self.vacancies.range(..self.staying).count() as u32
    }

    pub fn get(&self, id: u32) -> Option<Entity> {
        let entity = self
            .by_id
            .get(id as usize)
            .or_else(|| Some(&self.outliers.get(&id)?.0))?;
        Some(*entity).filter(|&entity| entity != Entity::PLACEHOLDER)
    }

    /// The animals that have these ids, without any outliers.
    pub fn in_range(&self, ids: Range<u32>) -> impl Iterator<Item = Entity> {
        let end = ids.end.min(self.len());
        let entities = self.by_id[ids.start.min(end) as usize..end as usize].iter();
        entities
            .copied()
            .filter(|&entity| entity != Entity::PLACEHOLDER)
    }

    /// Every animal, in order of id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let outliers = self.outliers.values().map(|&(entity, _)| entity);
        self.in_range(0..self.len()).chain(outliers)
    }

    pub fn bytes(&self) -> usize {
        self.by_id.capacity() * size_of::<Entity>()
    }

    pub(super) fn vacate(&mut self, id: u32, refill_after: Option<Duration>) {
        if let Some(entity) = self.by_id.get_mut(id as usize) {
            *entity = Entity::PLACEHOLDER;
        }
        self.outliers.remove(&id);
        self.vacancies.insert(id, refill_after);
    }

    /// How many ids must be in use for the recent leavers to shrink away, or `most` of them.
    pub(super) fn with_leavers(&mut self, now: Duration, most: u32) -> u32 {
        self.peaks
            .retain(|&(held, count)| count > self.staying && now.saturating_sub(held) < FADE);
        self.peaks.push_back((now, self.staying));
        self.peaks[0].1.min(self.staying.saturating_add(most))
    }
}
