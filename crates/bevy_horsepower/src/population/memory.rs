//! How many animals memory can hold. Running out of it would abort the process.

use bevy::prelude::*;
use horsepower_topology::AvailableMemory;

/// The measured peak for an animal's components and its share of the grid, rounded up.
const ANIMAL_BYTES: u64 = 300;

/// A table doubles its capacity as it grows, and the unused half takes address space only.
const GROWTH_FACTOR: u64 = 2;

/// Left for the rest of the program, or half of what is free if that is less.
const RESERVED_BYTES: u64 = 256 << 20;

#[derive(Resource, Default)]
pub(crate) struct MemoryCap {
    /// `None` until a crowd has loaded, or if the OS does not say.
    pub animals: Option<u32>,
    /// What the renderer adds for each animal.
    pub render_bytes: u64,
}

impl MemoryCap {
    /// The `existing` animals are already allocated.
    pub(super) fn measure(&mut self, existing: u32) {
        let available = AvailableMemory::detect();
        let more = self.room_in(available.physical, available.address_space);
        self.animals = more.map(|more| more.saturating_add(existing));
    }

    /// What one more animal takes. Dividing the bytes in use by the count would also share out
    /// the fixed costs, and what a larger herd left allocated.
    #[cfg(feature = "egui")]
    pub fn bytes_per_animal(&self) -> u64 {
        ANIMAL_BYTES + self.render_bytes
    }

    fn room_in(&self, physical: Option<u64>, address_space: Option<u64>) -> Option<u32> {
        let room = |bytes: Option<u64>, animal_bytes| {
            let usable = bytes.map(|bytes| bytes - RESERVED_BYTES.min(bytes / 2))?;
            Some(u32::try_from(usable / (animal_bytes + self.render_bytes)).unwrap_or(u32::MAX))
        };
        [
            room(physical, ANIMAL_BYTES),
            room(address_space, GROWTH_FACTOR * ANIMAL_BYTES),
        ]
        .into_iter()
        .flatten()
        .min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::Headcount;

    #[test]
    fn the_scarcer_kind_of_memory_sets_the_cap() {
        const GIB: u64 = 1 << 30;
        let room = |physical, address_space| MemoryCap::default().room_in(physical, address_space);
        assert_eq!(room(None, None), None);
        assert_eq!(room(Some(0), None), Some(0));
        assert!(room(Some(8 * GIB), None) > Some(Headcount::MAX));
        assert_eq!(room(Some(GIB), Some(u64::MAX)), Some(2_684_354));
        assert_eq!(room(Some(8 * GIB), Some(GIB)), Some(1_342_177));
    }
}
