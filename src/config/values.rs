//! Parsers for flags' values. Each refusal names the limit.

use bevy::math::UVec2;
use bevy_horsepower::Role;
use horsepower_settings::parse::within;

/// Every adapter that wgpu supports renders at least this large.
const LONGEST_SIDE: u32 = 8192;

pub const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Copy)]
pub enum Seed {
    Given(u64),
    Random,
}

pub fn seed(text: &str) -> Result<Seed, String> {
    if text.trim().eq_ignore_ascii_case("random") {
        return Ok(Seed::Random);
    }
    let seed = within(0, u64::MAX)(text);
    seed.map(Seed::Given)
        .map_err(|why| format!("{why}, or `random`"))
}

pub fn percent(text: &str) -> Result<f64, String> {
    within(0.0, 100.0)(text.trim_end_matches('%'))
}

pub fn size(text: &str) -> Result<UVec2, String> {
    let side = |side| within(1, LONGEST_SIDE)(side).ok();
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(UVec2::from).ok_or_else(|| {
        format!("must be WIDTHxHEIGHT, such as 1280x720, each from 1 to {LONGEST_SIDE}")
    })
}

/// `ROLE=VALUE`.
pub fn for_role<T>(
    value: impl Fn(&str) -> Result<T, String> + Clone,
) -> impl Fn(&str) -> Result<(Role, T), String> + Clone {
    move |text| {
        let (role, rest) = text
            .split_once('=')
            .ok_or("must be a role, `=` and its value, such as walk=…")?;
        Ok((
            role.trim().parse().map_err(|error| format!("{error}"))?,
            value(rest)?,
        ))
    }
}
