//! Plots a value against thread count, as SVG.

use std::fmt;

use html_escape::encode_text;

use super::Annotation;

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 340.0;
/// The edges of the data area, which leave room for the axes' labels.
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = HEIGHT - 46.0;
/// An axis has at most about this many steps.
const Y_STEPS: f64 = 6.0;
/// Thread counts are labelled no closer together than this.
const X_LABEL_GAP: f64 = 26.0;
const LINE_HEIGHT: f64 = 16.0;

/// One thread count's value.
pub(super) struct DataPoint {
    pub threads: usize,
    pub value: f64,
    pub interval: [f64; 2],
    /// Whether the outcome is `ok`. If not, the dot is hollow.
    pub is_ok: bool,
    pub tooltip: String,
}

/// Dots joined by a line, over a dashed line for perfect scaling.
pub(super) struct Plot<'a> {
    pub title: &'a str,
    /// By thread count; at least one.
    pub dots: Vec<DataPoint>,
    /// The value that perfect scaling would give a thread count. It must be a straight line.
    pub ideal: &'a dyn Fn(f64) -> f64,
    pub label: fn(f64) -> String,
    pub marks: &'a [Annotation<'a>],
}

/// Maps data to the picture. Both axes start at zero.
struct Scale {
    max_threads: f64,
    y_step: f64,
    y_steps: u32,
}

impl Scale {
    fn fitting(dots: &[DataPoint]) -> Self {
        let highest = dots.iter().map(|dot| dot.interval[1]).fold(1.0, f64::max) * 1.05;
        let y_step = round_step(highest / Y_STEPS);
        Self {
            max_threads: dots.last().map_or(1.0, |dot| dot.threads as f64) + 0.5,
            y_step,
            y_steps: (highest / y_step).ceil() as u32,
        }
    }

    fn x(&self, threads: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * threads / self.max_threads
    }

    fn y(&self, value: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * value / (self.y_step * f64::from(self.y_steps))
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

impl Plot<'_> {
    fn axes(&self, f: &mut fmt::Formatter<'_>, scale: &Scale) -> fmt::Result {
        for value in (0..=scale.y_steps).map(|step| f64::from(step) * scale.y_step) {
            let (x, y, label) = (LEFT - 8.0, scale.y(value), (self.label)(value));
            writeln!(f, r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/>"#)?;
            writeln!(f, r#"<text class="y" x="{x}" y="{y:.1}">{label}</text>"#)?;
        }
        // From the right, so that the largest count always has its label.
        let mut last_x = f64::INFINITY;
        for &DataPoint { threads, .. } in self.dots.iter().rev() {
            let (x, y) = (scale.x(threads as f64), BOTTOM + 20.0);
            if last_x - x >= X_LABEL_GAP {
                writeln!(f, r#"<text class="x" x="{x:.1}" y="{y}">{threads}</text>"#)?;
                last_x = x;
            }
        }
        let (x, y) = (LEFT.midpoint(RIGHT), HEIGHT - 6.0);
        writeln!(f, r#"<text class="x" x="{x}" y="{y}">threads</text>"#)
    }

    fn marks(&self, f: &mut fmt::Formatter<'_>, scale: &Scale) -> fmt::Result {
        for (mark, row) in self.marks.iter().zip(0..) {
            // Between the last count without such a CPU and the first with one.
            let x = scale.x(mark.threads as f64 - 0.5);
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

    fn data(&self, f: &mut fmt::Formatter<'_>, scale: &Scale) -> fmt::Result {
        // A nested picture clips the ideal line to the data area.
        let (width, height) = (RIGHT - LEFT, BOTTOM - TOP);
        let [from, to] =
            [0.0, scale.max_threads].map(|threads| scale.y((self.ideal)(threads)) - TOP);
        writeln!(
            f,
            r#"<svg x="{LEFT}" y="{TOP}" width="{width}" height="{height}"><path class="ideal" d="M0 {from:.1}L{width} {to:.1}"/></svg>"#
        )?;

        let place = |dot: &DataPoint| (scale.x(dot.threads as f64), scale.y(dot.value));
        let corners: Vec<_> = self
            .dots
            .iter()
            .map(place)
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        writeln!(
            f,
            r#"<polyline class="data" points="{}"/>"#,
            corners.join(" ")
        )?;
        for dot in &self.dots {
            let ((x, y), [low, high]) = (place(dot), dot.interval.map(|value| scale.y(value)));
            let class = if dot.is_ok { "dot" } else { "dot doubtful" };
            let tooltip = encode_text(&dot.tooltip);
            writeln!(f, r#"<path class="data" d="M{x:.1} {low:.1}V{high:.1}"/>"#)?;
            writeln!(
                f,
                r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="4"><title>{tooltip}</title></circle>"#
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Plot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scale, title) = (Scale::fitting(&self.dots), self.title);
        writeln!(f, "<h2>{title}</h2>")?;
        writeln!(
            f,
            r#"<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title} against threads">"#
        )?;
        self.axes(f, &scale)?;
        self.marks(f, &scale)?;
        self.data(f, &scale)?;
        writeln!(f, "</svg>")
    }
}
