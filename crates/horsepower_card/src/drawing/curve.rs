//! Plots horses against threads or time. Both axes start at zero.

use horsepower_canvas::{Align, Color, TextStyle, drawable};

use super::axis::{abbreviated, ticks};
use super::page::{Area, Page};
use super::style::{GOLD, MUTED, NIGHT, ORANGE, SOFT, WHITE, with_alpha};
use crate::content::{Curve, Dot};

/// With more dots than this, only the unreliable ones are drawn on the line.
const MAX_DOTS: usize = 24;
/// The y axis goes this far past the highest dot.
const HEADROOM: f64 = 1.12;
const Y_LABEL_WIDTH: f32 = 52.0;
const ROW_HEIGHT: f32 = 22.0;

const MARK: Color = [196, 212, 255, 255];
const TICK: TextStyle = TextStyle::new(18.0, MUTED);
const LEGEND: TextStyle = TextStyle::new(18.0, SOFT).aligned(Align::Right);
const MARK_NAME: TextStyle = TextStyle::new(17.0, MARK);

struct Plot<'a> {
    curve: &'a Curve,
    /// The data's part of the chart, inside the axes' labels.
    area: Area,
    max_x: f64,
    max_horses: f64,
}

pub(super) fn draw(page: &mut Page, curve: &Curve, area: Area) {
    let xs = (curve.dots.iter().map(|dot| dot.x)).chain(curve.x_labels.iter().copied());
    let horses = curve.dots.iter().map(|dot| f64::from(dot.horses));
    let plot = Plot {
        curve,
        area: Area {
            left: area.left + Y_LABEL_WIDTH,
            top: area.top + 10.0,
            right: area.right - 8.0,
            bottom: area.bottom - 2.0 * ROW_HEIGHT - 6.0,
        },
        max_x: xs.fold(1.0, f64::max),
        max_horses: horses.fold(1.0, f64::max) * HEADROOM,
    };
    plot.y_axis(page);
    plot.x_axis(page);
    plot.marks(page);
    plot.data(page);
    plot.reference(page);
}

impl Plot<'_> {
    fn x(&self, x: f64) -> f32 {
        self.area.left + self.area.width() * (x / self.max_x).max(0.0) as f32
    }

    fn y(&self, horses: f64) -> f32 {
        self.area.bottom - (self.area.bottom - self.area.top) * (horses / self.max_horses) as f32
    }

    fn place(&self, dot: &Dot) -> [f32; 2] {
        [self.x(dot.x), self.y(dot.horses.into())]
    }

    fn y_axis(&self, page: &mut Page) {
        let Area { left, right, .. } = self.area;
        for tick in ticks(self.max_horses, 4) {
            let y = self.y(tick).round() + 0.5;
            let alpha = if tick == 0.0 { 110 } else { 30 };
            (page.canvas).line(&[[left, y], [right, y]], 1.0, with_alpha(WHITE, alpha));
            let style = TICK.aligned(Align::Right);
            page.text(
                &abbreviated(tick),
                [left - 9.0, y + 5.0],
                Y_LABEL_WIDTH,
                style,
            );
        }
    }

    fn x_axis(&self, page: &mut Page) {
        let (style, y) = (TICK.aligned(Align::Centre), self.area.bottom + ROW_HEIGHT);
        let mut values = self.curve.x_labels.clone();
        if values.is_empty() {
            values.extend(ticks(self.max_x, 6));
        }
        // From the right, so that the largest value always has its label.
        let mut free_until = f32::INFINITY;
        for &value in values.iter().rev() {
            let (text, x) = (abbreviated(value), self.x(value));
            if x + style.width(&text) / 2.0 < free_until {
                free_until = x - page.text(&text, [x, y], Y_LABEL_WIDTH, style) / 2.0 - 8.0;
            }
        }
        let at = [self.area.left.midpoint(self.area.right), y + ROW_HEIGHT];
        page.text(self.curve.x_unit, at, self.area.width() / 2.0, style);
    }

    /// Each name has its own row, at the foot of the plot, which a rising curve leaves empty.
    fn marks(&self, page: &mut Page) {
        let Area {
            left,
            top,
            right,
            bottom,
        } = self.area;
        let rows = ((bottom - top) / ROW_HEIGHT) as usize;
        for (row, (x, name)) in self.curve.marks.iter().enumerate().take(rows) {
            let (x, y) = (self.x(*x), bottom - 9.0 - row as f32 * ROW_HEIGHT);
            (page.canvas).line(&[[x, top], [x, bottom]], 1.5, with_alpha(MARK, 130));
            let name = format!("+{name}");
            let (before, after) = (x - left - 7.0, right - x - 7.0);
            if after >= before.min(MARK_NAME.width(&drawable(&name)) * 0.8) {
                page.text(&name, [x + 7.0, y], after, MARK_NAME);
            } else {
                page.text(&name, [x - 7.0, y], before, MARK_NAME.aligned(Align::Right));
            }
        }
    }

    fn data(&self, page: &mut Page) {
        let (dots, Area { top, bottom, .. }) = (&self.curve.dots, self.area);
        let line: Vec<_> = dots.iter().map(|dot| self.place(dot)).collect();
        let feet = [line.last(), line.first()].into_iter().flatten();
        let under: Vec<_> = (line.iter().copied().chain(feet.map(|&[x, _]| [x, bottom]))).collect();
        let fade = [
            (top, with_alpha(ORANGE, 130)),
            (bottom, with_alpha(ORANGE, 8)),
        ];
        page.canvas.gradient(&under, &fade);
        page.canvas.line(&line, 3.5, GOLD);
        for (dot, &at) in dots.iter().zip(&line) {
            if !dot.is_reliable {
                page.canvas.circle(at, 7.0, GOLD);
                page.canvas.circle(at, 4.8, NIGHT);
            } else if dots.len() <= MAX_DOTS {
                page.canvas.circle(at, 5.0, WHITE);
            }
        }
    }

    fn reference(&self, page: &mut Page) {
        let Some(line) = &self.curve.reference else {
            return;
        };
        // It ends where it leaves the plot, at the top or at the right.
        let end = self
            .max_x
            .min((self.max_horses - line.intercept) / line.slope);
        let ends = [0.0, end].map(|x| [self.x(x), self.y(line.intercept + line.slope * x)]);
        let color = with_alpha(WHITE, 190);
        page.canvas.dashed_line(&ends, 1.6, color);

        let [right, y] = [self.area.right + 8.0, self.area.bottom + 2.0 * ROW_HEIGHT];
        let left = right - page.text(line.name, [right, y], self.area.width() / 2.0, LEGEND);
        let sample = [[left - 36.0, y - 5.0], [left - 9.0, y - 5.0]];
        page.canvas.dashed_line(&sample, 1.6, color);
    }
}
