//! Writes values as people read them.

/// A whole number with its thousands grouped: `1,234,567`.
pub fn count(value: u64) -> String {
    let mut text = value.to_string();
    for position in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// A count and its noun: `1 job`, `2,000 jobs`.
pub fn plural(value: usize, noun: &str) -> String {
    let ending = if value == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", count(value as u64))
}

pub(crate) fn on_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}
