//! Spare values, for replacing a shared one without allocating.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Mutex};

use crate::lock::lock;

pub(crate) struct Spares<T>(Mutex<State<T>>);

struct State<T> {
    /// Some are still shared. Those that came in first are the likeliest to be free.
    queue: VecDeque<Arc<T>>,
    reservations: usize,
}

/// Keeps the spares in memory. They are freed with the last reservation.
pub(crate) struct Reservation<'a, T>(&'a Spares<T>);

impl<T: Default> Spares<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(State {
            queue: VecDeque::new(),
            reservations: 0,
        }))
    }

    /// Allocates spares until there are `count`.
    pub(crate) fn reserve(&self, count: usize) -> Reservation<'_, T> {
        let mut state = lock(&self.0);
        state.reservations += 1;
        let count = count.max(state.queue.len());
        state.queue.resize_with(count, Arc::default);
        Reservation(self)
    }

    /// If `value` is shared, swaps it for one that is not. It allocates only if no spare is free.
    pub(crate) fn make_unique(&self, value: &mut Arc<T>) {
        if Arc::get_mut(value).is_some() {
            return;
        }
        let queue = &mut lock(&self.0).queue;
        match (queue.iter_mut()).position(|spare| Arc::get_mut(spare).is_some()) {
            Some(free) => {
                mem::swap(value, &mut queue[free]);
                queue.rotate_left(free + 1);
            }
            None => *value = Arc::default(),
        }
    }
}

impl<T> Drop for Reservation<'_, T> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.0);
        state.reservations -= 1;
        if state.reservations == 0 {
            state.queue = VecDeque::new();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_used_again_only_once_no_one_shares_it() {
        let spares = Spares::new();
        let _reservation = spares.reserve(1);
        let mut value = Arc::new(7);
        let swap = |value: &mut Arc<u8>| {
            let reader = Arc::clone(value);
            spares.make_unique(value);
            reader
        };
        let first_reader = swap(&mut value);
        swap(&mut value);
        assert_eq!((*value, Arc::strong_count(&value)), (0, 1));
        drop(first_reader);
        swap(&mut value);
        assert_eq!((*value, Arc::strong_count(&value)), (7, 1));
    }

    #[test]
    fn the_spares_are_freed_with_the_last_reservation() {
        let spares = Spares::<u8>::new();
        let reservations = [3, 0].map(|count| spares.reserve(count));
        let left = reservations.map(|reservation| {
            drop(reservation);
            lock(&spares.0).queue.len()
        });
        assert_eq!(left, [3, 0]);
    }
}
