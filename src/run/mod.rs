//! What every run of the herd shares, drawn or not: its set-up, its measuring and its end.

mod ending;
mod ingredients;
mod meter;
pub mod score;

pub use self::ending::{Conclusion, Ending, conclude, interrupted};
pub use self::ingredients::{
    Heading, Ingredients, Witness, sample, share_threads, stay_on_one_thread,
};
pub use self::meter::Plan;
