//! Which of the game's screens is up, and what each key does on it.

use bevy::prelude::*;
use horsepower_game::Level;

use super::round_config::RoundConfig;

/// What the player can ask for, by a key or a button.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Ride to a level's field, and play it.
    Play(RoundConfig),
    /// Skip the ride to the field, or take over from the autopilot.
    Proceed,
    Resume,
    Restart,
    NextLevel,
    Levels,
    ToggleKeys,
    /// Back to the demo.
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Levels,
    /// A round, or the ride to its field.
    Riding,
    Paused,
    Results {
        offers_next: bool,
    },
}

impl Screen {
    /// Its buttons, from the top.
    pub fn choices(self) -> &'static [Choice] {
        use Choice::{Leave, Levels, NextLevel, Restart, Resume, ToggleKeys};
        match self {
            Self::Levels | Self::Riding => &[],
            Self::Paused => &[Resume, Restart, NextLevel, Levels, ToggleKeys, Leave],
            Self::Results { offers_next: true } => &[NextLevel, Restart, Levels],
            Self::Results { offers_next: false } => &[Restart, Levels],
        }
    }
}

/// It exists while the game is open.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Session {
    pub screen: Screen,
    /// The level or the button that Enter takes.
    pub selected: usize,
    /// Whether the list of keys is up, in place of the screen's menu.
    pub shows_keys: bool,
}

impl Session {
    pub fn on(screen: Screen) -> Self {
        Self {
            screen,
            selected: 0,
            shows_keys: false,
        }
    }

    pub fn is_riding(&self) -> bool {
        self.screen == Screen::Riding && !self.shows_keys
    }

    /// Whether time passes in the field. After a round it does, so that the horses settle.
    pub fn is_running(&self) -> bool {
        self.is_riding() || matches!(self.screen, Screen::Results { .. })
    }

    /// `is_at_stake` says whether the player has a round to lose. If so, a key that would discard it
    /// only pauses, with that choice selected.
    pub fn press(&mut self, key: KeyCode, is_at_stake: bool) -> Option<Choice> {
        let is_enter = matches!(key, KeyCode::Enter | KeyCode::NumpadEnter);
        if key == KeyCode::F1 || (self.shows_keys && (is_enter || key == KeyCode::Escape)) {
            return Some(Choice::ToggleKeys);
        }
        match (self.screen, key) {
            _ if self.shows_keys => None,
            _ if is_enter => self.enter(is_at_stake),
            (Screen::Levels, KeyCode::Escape) => Some(Choice::Leave),
            (Screen::Riding, KeyCode::Escape | KeyCode::KeyP) => self.pause_at(Choice::Resume),
            (Screen::Paused, KeyCode::Escape | KeyCode::KeyP) => Some(Choice::Resume),
            (Screen::Results { .. }, KeyCode::Escape) => Some(Choice::Levels),
            (_, KeyCode::KeyR) => self.ask_for(Choice::Restart, is_at_stake),
            (_, KeyCode::KeyN) => self.ask_for(Choice::NextLevel, is_at_stake),
            (_, KeyCode::ArrowUp | KeyCode::KeyW) => self.move_selection(-1),
            (_, KeyCode::ArrowDown | KeyCode::KeyS) => self.move_selection(1),
            _ => None,
        }
    }

    fn selected_choice(&self) -> Option<Choice> {
        self.screen.choices().get(self.selected).copied()
    }

    fn enter(&self, is_at_stake: bool) -> Option<Choice> {
        match self.screen {
            Screen::Levels => Some(Choice::Play(RoundConfig {
                level: self.selected,
                autopilot: false,
            })),
            Screen::Riding => (!is_at_stake).then_some(Choice::Proceed),
            Screen::Paused | Screen::Results { .. } => self.selected_choice(),
        }
    }

    fn ask_for(&mut self, choice: Choice, is_at_stake: bool) -> Option<Choice> {
        if self.screen == Screen::Levels {
            None
        } else if is_at_stake && self.selected_choice() != Some(choice) {
            self.pause_at(choice)
        } else {
            Some(choice)
        }
    }

    fn pause_at(&mut self, choice: Choice) -> Option<Choice> {
        self.screen = Screen::Paused;
        self.selected = (self.screen.choices().iter()).position(|&listed| listed == choice)?;
        None
    }

    fn move_selection(&mut self, step: isize) -> Option<Choice> {
        let count = match self.screen {
            Screen::Levels => Level::all().len(),
            screen => screen.choices().len(),
        };
        self.selected = (self.selected + count)
            .checked_add_signed(step)?
            .checked_rem(count)?;
        None
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::*;

    use super::*;

    fn choices(screen: Screen, keys: &[KeyCode], is_at_stake: bool) -> Vec<Choice> {
        let mut session = Session::on(screen);
        let each = keys
            .iter()
            .filter_map(|&key| session.press(key, is_at_stake));
        each.collect()
    }

    #[test]
    fn no_single_key_discards_a_round_even_while_it_is_paused() {
        let keys = [
            Escape,
            Enter,
            NumpadEnter,
            Space,
            F1,
            KeyR,
            KeyN,
            KeyP,
            KeyW,
            KeyS,
        ];
        for screen in [Screen::Riding, Screen::Paused] {
            for key in keys {
                let made = choices(screen, &[key], true);
                assert!(
                    matches!(made[..], [] | [Choice::Resume | Choice::ToggleKeys]),
                    "{key:?} on {screen:?}"
                );
            }
        }
    }

    #[test]
    fn a_restart_is_confirmed_only_if_there_is_a_round_to_lose() {
        let riding = |keys, is_at_stake| choices(Screen::Riding, keys, is_at_stake);
        assert_eq!(riding(&[KeyR], false), [Choice::Restart]);
        assert_eq!(riding(&[KeyR, KeyR], true), [Choice::Restart]);
        assert_eq!(riding(&[KeyR, Enter], true), [Choice::Restart]);
        assert_eq!(riding(&[KeyR, KeyN], true), []);
        assert_eq!(riding(&[KeyN, Escape], true), [Choice::Resume]);
    }

    #[test]
    fn the_level_menu_wraps() {
        let last = RoundConfig {
            level: Level::all().len() - 1,
            autopilot: false,
        };
        let made = choices(Screen::Levels, &[ArrowUp, Enter], false);
        assert_eq!(made, [Choice::Play(last)]);
    }
}
