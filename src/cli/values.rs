//! Parsers for flags' values. Each refusal names the limit.

use std::fmt::Display;
use std::str::FromStr;

use bevy::math::UVec2;
use bevy_horsepower::Role;
use horsepower_pool::MAX_THREADS;

/// Every adapter that wgpu supports renders at least this large.
const LONGEST_SIDE: u32 = 8192;

/// A number from `least` to `most`. NaN is in no range.
pub fn within<T>(least: T, most: T) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Copy,
{
    move |text| {
        let value = text
            .trim()
            .parse()
            .ok()
            .filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("must be a number from {least} to {most}"))
    }
}

pub fn threads() -> impl Fn(&str) -> Result<usize, String> + Clone {
    within(1, MAX_THREADS)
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
