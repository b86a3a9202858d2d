//! [`GridRecorder`]: fills the neighbour grid one animal at a time.

use crate::{Agent, Breed, Motion, breed::breed_of, grid::GridWriter, neighbour::Neighbour};

/// Takes every animal's place at the start of a step, from any threads. It comes from
/// [`Herd::begin_step`](crate::Herd::begin_step).
///
/// Record each member's id and each visitor's index once. Any others are ignored.
pub struct GridRecorder<'a> {
    pub(crate) writer: GridWriter<'a>,
    pub(crate) breeds: &'a [Breed],
    pub(crate) members: u32,
    pub(crate) per_longest_m: f32,
}

impl GridRecorder<'_> {
    /// An animal of the herd.
    #[inline]
    pub fn member(&self, agent: &Agent, motion: &Motion) {
        if agent.id < self.members {
            let length = breed_of(self.breeds, agent).length_m() * motion.size * self.per_longest_m;
            self.writer
                .record(agent.id, Neighbour::pack(agent, motion, length));
        }
    }

    /// An id whose animal is gone, or is away from its band. Its followers find their own way.
    pub fn absent(&self, id: u32) {
        if id < self.members {
            self.writer.record(id, Neighbour::ABSENT);
        }
    }

    /// Some other animal, which members keep clear of. `length_m` is at a size of 1.
    pub fn visitor(&self, index: u32, motion: &Motion, length_m: f32) {
        let entry = Neighbour::visitor(motion, length_m * motion.size * self.per_longest_m);
        self.writer
            .record(self.members.saturating_add(index), entry);
    }
}
