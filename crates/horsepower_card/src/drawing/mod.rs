//! Lays a card out: the score at the left, any panel at the right, and a herd at dusk behind.

mod axis;
mod backdrop;
mod badges;
mod curve;
mod page;
mod panel;
mod silhouette;
mod style;
#[cfg(test)]
mod tests;

use horsepower_canvas::{Align, Canvas, TextStyle, drawable};

use self::page::Page;
use self::style::{GOLD, HEIGHT, MARGIN, MUTED, SOFT, WHITE, WIDTH};
use crate::content::Content;

/// The width of the score's column.
const COLUMN: f32 = 528.0;
/// The width that the footer keeps for the version and the date.
const STAMP: f32 = 170.0;

const WORDMARK: TextStyle = TextStyle::new(23.0, GOLD).bold().spaced(0.2);
const TITLE: TextStyle = TextStyle::new(23.0, SOFT);
const CPU: TextStyle = TextStyle::new(46.0, WHITE).bold().spaced(0.01);
const LONG_CPU: TextStyle = TextStyle::new(27.0, WHITE).bold();
const DETAIL: TextStyle = TextStyle::new(24.0, SOFT);
const LABEL: TextStyle = TextStyle::new(22.0, GOLD);
const NUMBER: TextStyle = TextStyle::new(120.0, WHITE).bold();
const UNIT: TextStyle = TextStyle::new(32.0, GOLD).bold().spaced(0.01);
const SETUP: TextStyle = TextStyle::new(21.0, SOFT);
const SMALL_PRINT: TextStyle = TextStyle::new(19.0, MUTED);

pub(crate) fn draw(content: &Content) -> Canvas {
    let mut page = Page::new();
    let ceiling = (content.panel.as_ref()).map(|panel| panel::area(panel).bottom);
    let has_badges = !content.warnings.is_empty() || content.custom.is_some();
    backdrop::draw(&mut page.canvas, ceiling, has_badges);
    lay_out(&mut page, content);
    page.finish()
}

fn lay_out(page: &mut Page, content: &Content) {
    header(page, content);
    score(page, content);
    if let Some(panel) = &content.panel {
        panel::draw(page, panel);
    }
    footer(page, content);
}

fn header(page: &mut Page, content: &Content) {
    let indent = page.text("HORSEPOWER", [MARGIN, 58.0], COLUMN, WORDMARK) + 14.0;
    page.text(
        &content.title,
        [MARGIN + indent, 58.0],
        COLUMN - indent,
        TITLE,
    );
    let width = if content.panel.is_some() {
        COLUMN
    } else {
        WIDTH - 2.0 * MARGIN
    };
    cpu_name(page, &content.cpu, width);
    page.text(&content.cores, [MARGIN, 148.0], width, DETAIL);
    page.text(&content.label, [MARGIN, 178.0], width, LABEL);
}

/// A name that would be too small in one line takes two.
fn cpu_name(page: &mut Page, name: &str, width: f32) {
    let name = drawable(name);
    let spaces = name.match_indices(' ').map(|(index, _)| index);
    let middle = spaces.min_by_key(|index| index.abs_diff(name.len() / 2));
    if let Some(middle) = middle.filter(|_| !Page::fits(&name, width, CPU)) {
        page.text(&name[..middle], [MARGIN, 90.0], width, LONG_CPU);
        page.text(&name[middle..], [MARGIN, 119.0], width, LONG_CPU);
    } else {
        page.text(&name, [MARGIN, 113.0], width, CPU);
    }
}

fn score(page: &mut Page, content: &Content) {
    let headline = &content.headline;
    let baseline = if content.label.is_empty() {
        274.0
    } else {
        292.0
    };
    page.text(&headline.number, [MARGIN - 3.0, baseline], COLUMN, NUMBER);
    page.text(&headline.unit, [MARGIN, baseline + 57.0], COLUMN, UNIT);
    page.text(
        &headline.interval,
        [MARGIN, baseline + 89.0],
        COLUMN,
        DETAIL,
    );
    badges::draw(page, content, [MARGIN, baseline + 104.0], COLUMN);
}

fn footer(page: &mut Page, content: &Content) {
    let width = WIDTH - 2.0 * MARGIN - STAMP - 16.0;
    let lines = [
        (&content.setup, &content.version, SETUP, HEIGHT - 50.0),
        (
            &content.conditions,
            &content.date,
            SMALL_PRINT,
            HEIGHT - 22.0,
        ),
    ];
    for (text, stamp, style, y) in lines {
        page.text(text, [MARGIN, y], width, style);
        page.text(
            stamp,
            [WIDTH - MARGIN, y],
            STAMP,
            style.aligned(Align::Right),
        );
    }
}
