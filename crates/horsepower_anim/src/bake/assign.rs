//! Chooses each role's clip.

use super::roles::is_one_off;
use crate::names::has_word;
use crate::{ImportError, Model, Origin, Overrides, Role};

const FLYING: &[&str] = &["fly", "flying", "flight", "flap", "flapping"];
/// Other ways to travel. They are gaits only for an animal that neither walks nor runs.
const TRAVELLING: &[&str] = &[
    "swim",
    "swimming",
    "crawl",
    "crawling",
    "slither",
    "slithering",
    "hop",
    "hopping",
    "move",
    "moving",
    "locomotion",
];
const FAST: &[&str] = &["fast", "quick"];
const DYING: &[&str] = &["dead", "death", "die", "dying"];
/// The names of a clip that only shows how the model was rigged.
const RIGGING_POSE: &[&str] = &["tpose", "apose", "bind", "bindpose", "restpose"];

/// For each role, an index into the model's clips. `None` if no clip suits it.
pub(super) type Assignment = [Option<(usize, Origin)>; Role::ALL.len()];

struct Candidate<'a> {
    index: usize,
    name: &'a str,
    moves: bool,
}

pub(super) fn assign_roles(
    model: &Model,
    overrides: &Overrides,
) -> Result<Assignment, ImportError> {
    let candidates = candidates(model);
    let any_moves = candidates.iter().any(|clip| clip.moves);
    let mut own = Role::ALL.map(|role| {
        let usable = candidates
            .iter()
            .filter(|clip| clip.moves || !any_moves || !role.is_gait());
        let ranked =
            usable.filter_map(|clip| Some((!clip.moves, role.rank(clip.name)?, clip.index)));
        Some((ranked.min()?.2, Origin::Name))
    });
    for (&role, clip) in &overrides.clips {
        own[role as usize] = Some((model.find_clip(clip)?, Origin::Override));
    }
    let is_taken = |clip: &Candidate| own.iter().flatten().any(|&(taken, _)| taken == clip.index);
    let spare: Vec<_> = candidates.iter().filter(|clip| !is_taken(clip)).collect();
    fill_other_gaits(&mut own, &spare);

    // With no gait by name, the first moving clip that has no other role is the best guess.
    let first =
        |suits: fn(&Candidate) -> bool| spare.iter().find(|clip| suits(clip)).map(|c| c.index);
    let standing = own[..Role::Walk as usize].iter().flatten().next();
    let last_gait = first(|clip| clip.moves && !is_one_off(clip.name))
        .or(standing.map(|&(clip, _)| clip))
        .or(first(|clip| clip.moves && !has_word(clip.name, DYING)))
        .or(first(|clip| !is_one_off(clip.name)));
    Ok(Role::ALL.map(|role| {
        own[role as usize].or_else(|| {
            let fallback = role
                .fallbacks()
                .iter()
                .find_map(|&other| own[other as usize]);
            let clip = fallback.map(|(clip, _)| clip);
            Some((
                clip.or(last_gait.filter(|_| role.is_gait()))?,
                Origin::Fallback,
            ))
        })
    }))
}

/// The clips that show something other than the pose in which the model was rigged.
fn candidates(model: &Model) -> Vec<Candidate<'_>> {
    let clips = model.clips.iter().zip(&model.clip_infos).enumerate();
    clips
        .filter_map(|(index, (clip, info))| {
            let (name, moves) = (info.name.as_str(), clip.moves());
            let is_rigging_pose = clip.channels.is_empty()
                || has_word(name, RIGGING_POSE)
                || has_word(name, &["t", "a", "rest"]) && has_word(name, &["pose"]);
            (moves || !is_rigging_pose).then_some(Candidate { index, name, moves })
        })
        .collect()
}

/// Gives the gaits that have no clip those in which the animal flies, swims or crawls.
fn fill_other_gaits(own: &mut Assignment, spare: &[&Candidate]) {
    let find = |keywords: &[&str], is_fast: bool| {
        let matching = spare.iter().filter(|clip| {
            let name = clip.name;
            clip.moves
                && has_word(name, keywords)
                && has_word(name, FAST) == is_fast
                && !is_one_off(name)
                && Role::Idle.rank(name).is_none()
        });
        let shortest = matching.min_by_key(|clip| clip.name.len());
        shortest.map(|clip| (clip.index, Origin::Name))
    };
    let has_none = |roles: &[Role]| roles.iter().all(|&role| own[role as usize].is_none());
    let (never_runs, never_walks) = (
        has_none(&[Role::Canter, Role::Gallop]),
        has_none(&[Role::Walk, Role::Trot]),
    );
    let [mut slow, mut fast] = [None, find(FLYING, true)];
    if never_runs && never_walks {
        slow = find(TRAVELLING, false).or(find(FLYING, false));
        fast = fast.or(find(TRAVELLING, true));
        own[Role::Walk as usize] = slow;
    }
    if never_runs {
        own[Role::Gallop as usize] = fast.or(find(FLYING, false).filter(|&fly| Some(fly) != slow));
    }
}
