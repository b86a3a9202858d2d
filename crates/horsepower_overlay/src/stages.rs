//! Each stage's colour and meaning. Both go by its name alone, so they are the same in every
//! panel and every run.

use egui::Color32;
use horsepower_profile::Category;

use crate::{Readings, theme};

struct KnownStage {
    name: &'static str,
    color: Color32,
    meaning: &'static str,
}

const fn known(name: &'static str, color: Color32, meaning: &'static str) -> KnownStage {
    KnownStage {
        name,
        color,
        meaning,
    }
}

/// The stages of `bevy_horsepower`, in the order of a frame. Neighbours differ most in colour.
const KNOWN: [KnownStage; 11] = [
    known(
        "spawn",
        Color32::from_rgb(205, 160, 130),
        "Making new animals",
    ),
    known(
        "neighbours",
        Color32::from_rgb(190, 150, 240),
        "Finding which animals are near each other",
    ),
    known("steer", theme::TEAL, "Deciding where each animal goes"),
    known(
        "fly",
        Color32::from_rgb(170, 220, 250),
        "Moving the animals that fly",
    ),
    known(
        "positions",
        Color32::from_rgb(215, 120, 210),
        "Telling the game where its animals are",
    ),
    known(
        "gaits",
        Color32::from_rgb(235, 225, 140),
        "Choosing walk, trot or gallop, and keeping the legs in step with the ground",
    ),
    known(
        "visibility",
        Color32::from_rgb(240, 140, 165),
        "Finding which animals are on screen, and how much detail each needs",
    ),
    known(
        "sort",
        Color32::from_rgb(165, 210, 110),
        "Grouping the animals that are drawn together",
    ),
    known(
        "far herd",
        theme::BLUE,
        "Posing the animals that are small on screen, and drawing them on the CPU",
    ),
    known(
        "near herd",
        theme::ACCENT,
        "Posing the animals that the GPU draws",
    ),
    known(
        "animate",
        Color32::from_rgb(235, 120, 80),
        "Posing every animal in full detail, seen or not",
    ),
];

/// For a game's own stages.
const OTHER_COLORS: [Color32; 6] = [
    Color32::from_rgb(90, 190, 120),
    Color32::from_rgb(140, 130, 250),
    Color32::from_rgb(250, 200, 190),
    Color32::from_rgb(60, 170, 215),
    Color32::from_rgb(200, 185, 60),
    Color32::from_rgb(225, 95, 130),
];

/// For scopes that are not stages: greyer, so that the stages stand out.
const SCOPE_COLORS: [Color32; 4] = [
    Color32::from_rgb(128, 140, 162),
    Color32::from_rgb(126, 152, 148),
    Color32::from_rgb(152, 138, 160),
    Color32::from_rgb(160, 148, 128),
];

fn find(name: &str) -> Option<&'static KnownStage> {
    KNOWN.iter().find(|stage| stage.name == name)
}

fn by_hash(name: &str, colors: &[Color32]) -> Color32 {
    colors[name.bytes().map(usize::from).sum::<usize>() % colors.len()]
}

pub(crate) fn color(name: &str) -> Color32 {
    find(name).map_or_else(|| by_hash(name, &OTHER_COLORS), |stage| stage.color)
}

/// The colour of each of [`Readings::stages`].
pub(crate) fn colors(readings: &Readings) -> Vec<Color32> {
    readings.stages.iter().map(|name| color(name)).collect()
}

/// What a stage does. It is empty for a game's own.
pub(crate) fn meaning(name: &str) -> &'static str {
    find(name).map_or("", |stage| stage.meaning)
}

/// A job has its stage's colour, and so has a scope with a stage's name.
pub(crate) fn span_color(readings: &Readings, name: &str, category: Category) -> Color32 {
    if category == Category::Job || readings.stages.contains(&name) {
        color(name)
    } else {
        by_hash(name, &SCOPE_COLORS)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_other_stage_has_the_colour_of_a_known_one() {
        let known = KNOWN.iter().map(|stage| color(stage.name));
        let colors: HashSet<_> = known.chain(OTHER_COLORS).collect();
        assert_eq!(colors.len(), KNOWN.len() + OTHER_COLORS.len());
    }
}
