//! Which round to play, and where the game opens.

use horsepower_game::Level;

/// A round to begin, or the one being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoundConfig {
    /// An index into [`Level::all`].
    pub level: usize,
    pub autopilot: bool,
}

impl RoundConfig {
    /// The same rider on the next level. The first comes after the last.
    pub(super) fn next(self) -> Self {
        let level = (self.level + 1) % Level::all().len();
        Self { level, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum GameStart {
    LevelMenu,
    Round(RoundConfig),
}
