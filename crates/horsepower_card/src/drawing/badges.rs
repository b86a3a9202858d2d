//! The warnings under the score.

use horsepower_canvas::{Color, TextStyle, drawable};

use super::page::Page;
use super::style::{NIGHT, WHITE};
use crate::content::Content;

const WARNING: Color = [255, 214, 74, 255];
/// Text sizes. The first that keeps the badges above the herd is used, or else the last.
const SIZES: [f32; 3] = [21.0, 18.0, 15.0];
const HERD_TOP: f32 = 480.0;

/// Lengths in ems.
const HEIGHT: f32 = 1.6;
const PADDING: f32 = 0.55;
const SIGN_WIDTH: f32 = 1.35;
const GAP: f32 = 0.35;

struct Badge<'a> {
    text: &'a str,
    is_warning: bool,
    row: usize,
    left: f32,
    width: f32,
}

pub(super) fn draw(page: &mut Page, content: &Content, [left, top]: [f32; 2], width: f32) {
    let row_top = |row: usize, em: f32| top + row as f32 * (HEIGHT + GAP) * em;
    let fits = |&em: &f32| {
        (flow(content, em, width).iter())
            .all(|badge| row_top(badge.row, em) + HEIGHT * em <= HERD_TOP)
    };
    let em = SIZES.into_iter().find(fits).unwrap_or(SIZES[2]);
    for badge in flow(content, em, width) {
        let [x, y] = [left + badge.left, row_top(badge.row, em)];
        let (fill, ink) = if badge.is_warning {
            (WARNING, NIGHT)
        } else {
            (WHITE, NIGHT)
        };
        (page.canvas).rounded_rectangle(
            [x, y],
            [x + badge.width, y + HEIGHT * em],
            0.45 * em,
            fill,
        );
        if badge.is_warning {
            warning_sign(page, [x + (PADDING + 0.5) * em, y + HEIGHT / 2.0 * em], em);
        }
        let indent = indent(badge.is_warning) * em;
        let room = badge.width - indent - PADDING * em + 2.0;
        page.text(
            badge.text,
            [x + indent, y + 1.15 * em],
            room,
            style(em, ink),
        );
    }
}

/// Places the badges in rows, as words are wrapped.
fn flow(content: &Content, em: f32, max_width: f32) -> Vec<Badge<'_>> {
    let warnings = content.warnings.iter().map(|text| (text, true));
    let custom = content.custom.iter().map(|text| (text, false));
    let (mut row, mut right) = (0, 0.0);
    let place = |(text, is_warning)| {
        let text = String::as_str(text);
        let margins = (indent(is_warning) + PADDING) * em;
        let width = max_width.min(style(em, NIGHT).width(&drawable(text)) + margins);
        if right + width > max_width {
            (row, right) = (row + 1, 0.0);
        }
        let left = right;
        right += width + GAP * em;
        Badge {
            text,
            is_warning,
            row,
            left,
            width,
        }
    };
    warnings.chain(custom).map(place).collect()
}

fn style(em: f32, ink: Color) -> TextStyle {
    TextStyle::new(em, ink).bold()
}

fn indent(is_warning: bool) -> f32 {
    PADDING + if is_warning { SIGN_WIDTH } else { 0.0 }
}

/// An exclamation mark in a triangle.
fn warning_sign(page: &mut Page, [x, y]: [f32; 2], em: f32) {
    let at = |right: f32, down: f32| [x + right * em, y + down * em];
    (page.canvas).polygon(&[at(0.0, -0.52), at(0.56, 0.45), at(-0.56, 0.45)], NIGHT);
    (page.canvas).line(&[at(0.0, -0.16), at(0.0, 0.1)], 0.11 * em, WARNING);
    page.canvas.circle(at(0.0, 0.29), 0.07 * em, WARNING);
}
