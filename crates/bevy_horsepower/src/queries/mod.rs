//! Lets a game ask where animals are.

mod animals;

pub use self::animals::{AnimalHit, Animals};
