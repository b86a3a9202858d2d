//! The rules of Horsepower's herding game: ride behind a band of horses and drive it into a pen.
//!
//! A [`Game`] depends only on its [`Level`] and on one [`Input`] for each tick, so it plays the
//! same at any frame rate and beside any ambient herd. That herd may read [`Game::threats`], but
//! cannot affect the game. Positions are on the ground plane: a `Vec2` is (x, z) in metres.
//!
//! ```
//! use std::time::Duration;
//! use horsepower_game::{Autopilot, Game, Level, Outcome};
//!
//! let level = Level::all()[0];
//! let (mut game, mut pilot) = (Game::new(level), Autopilot::new(level));
//! while game.outcome().is_none() {
//!     game.advance(Duration::from_secs(1) / 30, &mut pilot);
//! }
//! assert_eq!(game.outcome(), Some(Outcome::Won));
//!
//! let mut replay = Game::new(level);
//! while replay.outcome().is_none() {
//!     replay.advance(Duration::from_secs(1) / 144, game.recording());
//! }
//! assert_eq!(replay.state_hash(), game.state_hash());
//! ```

mod autopilot;
mod compat;
mod dog;
mod feature_state;
mod flow_field;
mod ford;
mod game;
mod gate;
mod herder;
mod input;
mod journey;
mod level;
mod levels;
mod marked_herd;
mod marked_horse;
mod math;
mod medal;
mod pen;
mod pilot;
mod recording;
mod rider;
mod river;
mod runner;
mod shapes;
mod snapshot;
mod stallion;
mod surroundings;
mod tick;
mod tutorial;
mod wolf;

pub use autopilot::Autopilot;
#[expect(deprecated, reason = "the old names stay public")]
pub use compat::Figure;
pub use game::{Game, Outcome};
pub use gate::GateState;
pub use input::Input;
pub use journey::Journey;
pub use level::Level;
pub use medal::Medal;
pub use pilot::Pilot;
pub use recording::Recording;
pub use river::River;
pub use shapes::{Obstacle, ObstacleKind, Rect, Segment};
pub use snapshot::{CanineSnapshot, HorseSnapshot};
pub use stallion::StallionState;
pub use tutorial::Lesson;
