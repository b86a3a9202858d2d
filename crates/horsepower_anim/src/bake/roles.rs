//! The roles that clips play, and matching a clip to a role by its name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::UnknownName;
use crate::error::parse_name;
use crate::names::words;

/// Something that an animal in a herd does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Standing.
    Idle,
    /// Standing with the head down.
    Graze,
    /// Standing and watching.
    Alert,
    /// The slowest gait.
    Walk,
    /// The second gait.
    Trot,
    /// The third gait.
    Canter,
    /// The fastest gait.
    Gallop,
}

/// Words that mark a clip as a one-off or a variant, such as `Gallop_Jump` or `Walk_Back`.
const OTHER_ACTIONS: &[&str] = &[
    "attack",
    "back",
    "backward",
    "backwards",
    "dead",
    "death",
    "die",
    "end",
    "hit",
    "jump",
    "left",
    "right",
    "start",
    "stop",
    "strafe",
    "to",
    "turn",
];

impl Role {
    /// Every role, in the order of their discriminants.
    pub const ALL: [Self; 7] = [
        Self::Idle,
        Self::Graze,
        Self::Alert,
        Self::Walk,
        Self::Trot,
        Self::Canter,
        Self::Gallop,
    ];

    /// The role's name in lower case.
    pub fn name(self) -> &'static str {
        self.keywords()[0]
    }

    /// Whether the animal travels.
    pub fn is_gait(self) -> bool {
        self >= Self::Walk
    }

    /// The words that name this role, best first.
    fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &[
                "idle",
                "idling",
                "stand",
                "standing",
                "breathe",
                "breathing",
            ],
            Self::Graze => &[
                "graze", "grazing", "eat", "eating", "feed", "feeding", "headlow",
            ],
            Self::Alert => &["alert", "survey", "look", "looking", "listen", "listening"],
            Self::Walk => &["walk", "walking"],
            Self::Trot => &["trot", "trotting", "jog", "jogging"],
            Self::Canter => &["canter", "cantering", "lope"],
            Self::Gallop => &["gallop", "galloping", "run", "running", "sprint"],
        }
    }

    /// The roles whose clips may replace this one's, best first. A slowed run looks
    /// better than a hurried walk.
    pub(super) fn fallbacks(self) -> &'static [Self] {
        match self {
            Self::Idle => &[Self::Alert, Self::Graze],
            Self::Graze => &[Self::Idle, Self::Alert],
            Self::Alert => &[Self::Idle, Self::Graze],
            Self::Walk => &[Self::Trot, Self::Canter, Self::Gallop],
            Self::Trot => &[Self::Canter, Self::Gallop, Self::Walk],
            Self::Canter => &[Self::Gallop, Self::Trot, Self::Walk],
            Self::Gallop => &[Self::Canter, Self::Trot, Self::Walk],
        }
    }

    /// A horse's speed in this role, in heights a second, for a clip that shows none.
    pub(super) fn typical_heights_per_second(self) -> f32 {
        match self {
            Self::Idle | Self::Graze | Self::Alert => 0.0,
            Self::Walk => 0.8,
            Self::Trot => 1.9,
            Self::Canter => 2.8,
            Self::Gallop => 5.5,
        }
    }

    /// How well a name suits this role. Lower is better: a whole word beats part of one, and then
    /// the name with the fewest other words wins.
    pub(super) fn rank(self, name: &str) -> Option<(bool, usize, usize)> {
        let keywords = self.keywords();
        let rank_part = |part: &str| {
            let words = words(part);
            let whole = keywords
                .iter()
                .position(|keyword| words.iter().any(|word| word == keyword));
            // Short keywords also occur inside other words, as `eat` does in `defeat`.
            let is_inside = |word: &String, keyword: &str| {
                (keyword == self.name() || keyword == "run")
                    && (word.ends_with(keyword) || word.starts_with(keyword) && keyword.len() > 3)
            };
            let inside = || {
                keywords
                    .iter()
                    .position(|k| words.iter().any(|word| is_inside(word, k)))
            };
            Some((whole.is_none(), words.len(), whole.or_else(inside)?))
        };
        parts(name)
            .filter_map(rank_part)
            .min()
            .filter(|_| !is_one_off(name))
            // `Idle_Eating` is a way to graze, and the last choice for standing.
            .map(|(is_partial, words, keyword)| {
                let grazes = self == Self::Idle && Self::Graze.rank(name).is_some();
                (is_partial || grazes, words, keyword)
            })
    }
}

pub(super) fn is_one_off(name: &str) -> bool {
    parts(name)
        .flat_map(words)
        .any(|word| OTHER_ACTIONS.contains(&word.as_str()))
}

/// The first of several parts, as in `Armature|Walk|Layer`, names the armature and is left out.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split('|').skip(usize::from(name.contains('|')))
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Role {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        parse_name(word, "a role", Self::ALL.map(|role| (role.name(), role)))
    }
}
