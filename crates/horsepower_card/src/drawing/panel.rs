//! The box beside the score: a row of figures over a chart.

use horsepower_canvas::{Align, TextStyle};
use horsepower_records::with_commas;

use super::curve;
use super::page::{Area, Page};
use super::style::{GOLD, MARGIN, NIGHT, ORANGE, SOFT, WHITE, WIDTH, with_alpha};
use crate::content::{Bar, Chart, Figure, Panel};

const LEFT: f32 = 608.0;
const PADDING: f32 = 24.0;
const FIGURE_GAP: f32 = 28.0;
const NOTE_HEIGHT: f32 = 26.0;

const CAPTION: TextStyle = TextStyle::new(20.0, SOFT);
const NOTE: TextStyle = TextStyle::new(18.0, SOFT);
const BAR_NAME: TextStyle = TextStyle::new(22.0, SOFT);
const BAR_NUMBER: TextStyle = TextStyle::new(28.0, WHITE).bold().aligned(Align::Right);

pub(super) fn area(panel: &Panel) -> Area {
    let bottom = match panel.chart {
        Chart::Bars(_) => 310.0,
        Chart::Curve(_) => 404.0,
    };
    Area {
        left: LEFT,
        top: 32.0,
        right: WIDTH - MARGIN,
        bottom,
    }
}

pub(super) fn draw(page: &mut Page, panel: &Panel) {
    let outer = area(panel);
    (page.canvas).rounded_rectangle(
        [outer.left, outer.top],
        [outer.right, outer.bottom],
        20.0,
        with_alpha(NIGHT, 165),
    );
    let mut rest = Area {
        left: outer.left + PADDING,
        top: outer.top + PADDING,
        right: outer.right - PADDING,
        bottom: outer.bottom - PADDING / 2.0,
    };
    rest.top += figures(page, panel, rest);
    for note in panel.notes.iter().rev() {
        page.text(note, [rest.left, rest.bottom - 6.0], rest.width(), NOTE);
        rest.bottom -= NOTE_HEIGHT;
    }
    match &panel.chart {
        Chart::Bars(both) => bars(page, both, rest),
        Chart::Curve(data) => curve::draw(page, data, rest),
    }
}

/// Draws them in a row, at one size and with equal gaps. Returns their height.
fn figures(page: &mut Page, panel: &Panel, area: Area) -> f32 {
    let size = match (&panel.chart, panel.figures.len()) {
        (Chart::Bars(_), _) => 72.0,
        (_, ..=2) => 46.0,
        _ => 30.0,
    };
    let gaps = panel.figures.len().saturating_sub(1) as f32;
    let numbers: String = panel.figures.iter().map(|figure| &*figure.number).collect();
    let style = TextStyle::new(size, GOLD).bold().shrunk_to_fit(
        &numbers,
        area.width() - gaps * FIGURE_GAP,
        15.0,
    );
    let width = |figure: &Figure| {
        style
            .width(&figure.number)
            .max(CAPTION.width(&figure.caption))
    };
    let spare = area.width() - panel.figures.iter().map(width).sum::<f32>();
    let gap = (spare / gaps.max(1.0)).clamp(FIGURE_GAP / 4.0, 2.0 * FIGURE_GAP);
    let baseline = area.top + 0.72 * size;
    let mut x = area.left;
    for figure in &panel.figures {
        let room = area.right - x + 2.0;
        page.text(&figure.number, [x, baseline], room, style);
        page.text(
            &figure.caption,
            [x, baseline + 21.0 + 0.18 * size],
            room,
            CAPTION,
        );
        x += width(figure) + gap;
    }
    0.9 * size + 32.0
}

fn bars(page: &mut Page, bars: &[Bar; 2], area: Area) {
    let most = bars[0].horses.max(bars[1].horses).max(1);
    for (bar, (y, color)) in bars
        .iter()
        .zip([(area.top + 30.0, ORANGE), (area.top + 98.0, GOLD)])
    {
        let taken = page.text(
            &with_commas(bar.horses),
            [area.right, y],
            area.width() / 2.0,
            BAR_NUMBER,
        );
        page.text(
            &bar.name,
            [area.left, y],
            area.width() - taken - 16.0,
            BAR_NAME,
        );
        let share = bar.horses as f32 / most as f32;
        for (share, color) in [(1.0, with_alpha(WHITE, 26)), (share, color)] {
            let right = area.left + (area.width() * share).max(2.0);
            (page.canvas).rounded_rectangle([area.left, y + 12.0], [right, y + 32.0], 6.0, color);
        }
    }
}
