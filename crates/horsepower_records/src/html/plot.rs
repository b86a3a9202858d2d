//! Line plots, as SVG.

use std::fmt;

use html_escape::encode_text;

use crate::{
    Outcome, RunResult,
    text::{plural, with_commas},
};

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 340.0;
/// The edges of the data area, which leave room for the axes' labels.
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = HEIGHT - 46.0;
/// An axis has at most about this many steps.
const STEPS: f64 = 6.0;
/// Labels are no closer together than this.
const X_LABEL_GAP: f64 = 26.0;
const LINE_HEIGHT: f64 = 16.0;
/// A series with more dots than this has small ones, so that they do not merge.
const MAX_LARGE_DOTS: usize = 64;
/// The style sheet has this many colours for series. Further series are dashed.
const COLOURS: usize = 6;

/// One value.
pub(crate) struct Dot {
    pub x: f64,
    pub value: f64,
    pub interval: [f64; 2],
    /// Whether the value can be trusted. If not, the dot is hollow.
    pub is_ok: bool,
    pub tooltip: String,
}

impl Dot {
    /// How to read dots that were made [from scores](Self::of_score).
    pub const LEGEND: &str =
        "Upright strokes are 95% intervals. A hollow dot is a score whose outcome is not “ok”.";

    /// A result's score against its thread count.
    pub fn of_score(result: &RunResult) -> Option<Self> {
        let (horses, threads) = (result.score()?, result.setup.threads);
        Some(Self {
            x: threads as f64,
            value: horses.into(),
            interval: result.interval.unwrap_or([horses; 2]).map(f64::from),
            is_ok: result.outcome == Outcome::Ok,
            tooltip: format!("{}. {}", plural(threads, "thread"), result.headline()),
        })
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            interval: self.interval.map(|end| end * factor),
            ..self
        }
    }
}

/// Dots joined by a line.
pub(crate) struct Series {
    /// Its entry in the legend.
    pub name: Option<String>,
    /// From left to right.
    pub dots: Vec<Dot>,
}

/// A dashed straight line to judge the dots by.
pub(crate) struct Guide {
    pub at_zero: f64,
    pub slope: f64,
}

/// An upright line with a name.
pub(crate) struct Mark<'a> {
    pub x: f64,
    pub name: &'a str,
}

/// Where the horizontal axis has its labels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ticks {
    AtDots,
    Regular,
}

pub(crate) struct Plot<'a> {
    pub title: &'a str,
    pub series: Vec<Series>,
    pub x_title: &'a str,
    pub x_ticks: Ticks,
    /// The vertical axis starts at a round number at or under this.
    pub y_from: f64,
    pub y_label: fn(f64) -> String,
    pub guide: Option<Guide>,
    pub marks: &'a [Mark<'a>],
}

/// Maps data to the picture.
struct Scale {
    max_x: f64,
    min_y: f64,
    y_step: f64,
    y_steps: u32,
}

impl Scale {
    fn fitting(plot: &Plot) -> Self {
        let highest = plot
            .dots()
            .map(|dot| dot.value.max(dot.interval[1]))
            .fold(plot.y_from + 1.0, f64::max);
        let range = (highest - plot.y_from) * 1.05;
        let y_step = round_step(range / STEPS);
        let min_y = (plot.y_from / y_step).floor() * y_step;
        let last_x = plot.dots().map(|dot| dot.x).fold(1.0, f64::max);
        Self {
            max_x: (last_x + 0.5).max(last_x * 1.01),
            min_y,
            y_step,
            y_steps: ((plot.y_from + range - min_y) / y_step).ceil() as u32,
        }
    }

    fn x(&self, x: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * x / self.max_x
    }

    fn y(&self, value: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * (value - self.min_y) / (self.y_step * f64::from(self.y_steps))
    }
}

/// The first of 1, 2, 5, 10, 20… that is at least `min`.
fn round_step(min: f64) -> f64 {
    let power = 10_f64.powf(min.log10().floor().max(0.0));
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    steps
        .into_iter()
        .find(|&step| step >= min)
        .unwrap_or(10.0 * power)
}

/// The classes that give a series its look.
fn series_class(index: usize) -> String {
    let dashed = if index < COLOURS { "" } else { " dashed" };
    format!("series-{}{dashed}", index % COLOURS)
}

impl<'a> Plot<'a> {
    /// Horses against threads, from zero.
    pub fn by_threads(title: &'a str, series: Vec<Series>) -> Self {
        Self {
            title,
            series,
            x_title: "threads",
            x_ticks: Ticks::AtDots,
            y_from: 0.0,
            y_label: |horses| with_commas(horses as u32),
            guide: None,
            marks: &[],
        }
    }

    fn dots(&self) -> impl Iterator<Item = &Dot> {
        self.series.iter().flat_map(|series| &series.dots)
    }

    fn axes(&self, f: &mut fmt::Formatter<'_>, scale: &Scale) -> fmt::Result {
        for value in (0..=scale.y_steps).map(|step| scale.min_y + f64::from(step) * scale.y_step) {
            let (x, y, label) = (LEFT - 8.0, scale.y(value), (self.y_label)(value));
            writeln!(f, r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/>"#)?;
            writeln!(f, r#"<text class="y" x="{x}" y="{y:.1}">{label}</text>"#)?;
        }
        let mut ticks: Vec<f64> = match self.x_ticks {
            Ticks::AtDots => self.dots().map(|dot| dot.x).collect(),
            Ticks::Regular => {
                let step = round_step(scale.max_x / (2.0 * STEPS));
                (0..=(scale.max_x / step) as u32)
                    .map(|tick| f64::from(tick) * step)
                    .collect()
            }
        };
        ticks.sort_by(f64::total_cmp);
        // From the right, so that the largest always has its label.
        let mut last_x = f64::INFINITY;
        for tick in ticks.into_iter().rev() {
            let (x, y) = (scale.x(tick), BOTTOM + 20.0);
            if last_x - x >= X_LABEL_GAP {
                writeln!(f, r#"<text class="x" x="{x:.1}" y="{y}">{tick}</text>"#)?;
                last_x = x;
            }
        }
        let (x, y, title) = (LEFT.midpoint(RIGHT), HEIGHT - 6.0, self.x_title);
        writeln!(f, r#"<text class="x" x="{x}" y="{y}">{title}</text>"#)
    }

    fn marks(&self, f: &mut fmt::Formatter<'_>, scale: &Scale) -> fmt::Result {
        for (mark, row) in self.marks.iter().zip(0..) {
            let x = scale.x(mark.x);
            if x > RIGHT {
                continue;
            }
            let y = BOTTOM - 8.0 - LINE_HEIGHT * f64::from(row);
            let name = encode_text(mark.name);
            let (anchor, dx) = if x < WIDTH * 0.75 {
                ("start", 6)
            } else {
                ("end", -6)
            };
            writeln!(f, r#"<path class="mark" d="M{x:.1} {TOP}V{BOTTOM}"/>"#)?;
            writeln!(
                f,
                r#"<text class="mark" x="{x:.1}" y="{y}" dx="{dx}" text-anchor="{anchor}">{name} →</text>"#
            )?;
        }
        Ok(())
    }

    fn legend(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, series) in self.series.iter().enumerate() {
            if let Some(name) = &series.name {
                let (class, name) = (series_class(index), encode_text(name));
                writeln!(f, r#"<span class="legend {class}">{name}</span>"#)?;
            }
        }
        Ok(())
    }
}

impl Guide {
    fn draw(&self, f: &mut fmt::Formatter<'_>, scale: &Scale) -> fmt::Result {
        // A nested picture clips the line to the data area.
        let (width, height) = (RIGHT - LEFT, BOTTOM - TOP);
        let [from, to] = [0.0, scale.max_x].map(|x| scale.y(self.at_zero + self.slope * x) - TOP);
        writeln!(
            f,
            r#"<svg x="{LEFT}" y="{TOP}" width="{width}" height="{height}"><path class="ideal" d="M0 {from:.1}L{width} {to:.1}"/></svg>"#
        )
    }
}

impl Series {
    fn draw(&self, f: &mut fmt::Formatter<'_>, scale: &Scale) -> fmt::Result {
        let place = |dot: &Dot| (scale.x(dot.x), scale.y(dot.value));
        let corners = Vec::from_iter(
            self.dots
                .iter()
                .map(place)
                .map(|(x, y)| format!("{x:.1},{y:.1}")),
        );
        writeln!(
            f,
            r#"<polyline class="data" points="{}"/>"#,
            corners.join(" ")
        )?;
        for dot in &self.dots {
            let ((x, y), [low, high]) = (place(dot), dot.interval.map(|value| scale.y(value)));
            let class = if dot.is_ok { "dot" } else { "dot doubtful" };
            let radius = if dot.is_ok && self.dots.len() > MAX_LARGE_DOTS {
                0.5
            } else {
                4.0
            };
            let tooltip = encode_text(&dot.tooltip);
            writeln!(f, r#"<path class="data" d="M{x:.1} {low:.1}V{high:.1}"/>"#)?;
            writeln!(
                f,
                r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius}"><title>{tooltip}</title></circle>"#
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Plot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scale, title, x_title) = (Scale::fitting(self), self.title, self.x_title);
        writeln!(f, "<h2>{title}</h2>")?;
        self.legend(f)?;
        writeln!(
            f,
            r#"<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title} against {x_title}">"#
        )?;
        self.axes(f, &scale)?;
        self.marks(f, &scale)?;
        if let Some(guide) = &self.guide {
            guide.draw(f, &scale)?;
        }
        for (index, series) in self.series.iter().enumerate() {
            writeln!(f, r#"<g class="{}">"#, series_class(index))?;
            series.draw(f, &scale)?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}
