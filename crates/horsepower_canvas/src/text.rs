//! Turns text into outlines, in the overlay's font.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use tiny_skia::{Path, PathBuilder};

use crate::Color;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the font is built in")
});

/// Which point of a line of text its position names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// How text is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    size: f32,
    pub(crate) color: Color,
    align: Align,
    is_bold: bool,
}

impl TextStyle {
    /// Text with an em of `size` pixels, aligned left.
    pub const fn new(size: f32, color: Color) -> Self {
        Self {
            size,
            color,
            align: Align::Left,
            is_bold: false,
        }
    }

    /// The same, with another alignment.
    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// The same, in bold.
    pub const fn bold(self) -> Self {
        Self {
            is_bold: true,
            ..self
        }
    }

    /// The width of a line of text.
    pub fn width(&self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    /// The text, cut with an ellipsis if it is wider than `width`.
    pub fn fit(&self, text: &str, width: f32) -> String {
        if self.width(text) <= width {
            return text.to_owned();
        }
        let mut left = width - self.advance('…');
        let fitting = text.chars().take_while(|&letter| {
            left -= self.advance(letter);
            left >= 0.0
        });
        fitting.chain(['…']).collect()
    }

    /// The font has one light weight, so its outlines are stroked to give them body.
    pub(crate) fn thickening(&self) -> f32 {
        self.size * if self.is_bold { 0.055 } else { 0.015 }
    }

    fn scale(&self) -> f32 {
        self.size / FONT.units_per_em().unwrap_or(1000.0)
    }

    fn advance(&self, letter: char) -> f32 {
        FONT.h_advance_unscaled(FONT.glyph_id(letter)) * self.scale() + self.thickening() / 2.0
    }

    pub(crate) fn outline(&self, text: &str, [x, baseline]: [f32; 2]) -> Option<Path> {
        let mut pen = match self.align {
            Align::Left => x,
            Align::Centre => x - self.width(text) / 2.0,
            Align::Right => x - self.width(text),
        };
        let (mut path, scale) = (PathBuilder::new(), self.scale());
        for letter in text.chars() {
            let place = |point: Point| [pen + point.x * scale, baseline - point.y * scale];
            let outline = FONT.outline(FONT.glyph_id(letter));
            for curve in outline.iter().flat_map(|outline| &outline.curves) {
                // Each kind of curve is a cubic one, with the right control points.
                let [from, first, second, to] = match *curve {
                    OutlineCurve::Line(a, b) => [a, a, b, b].map(place),
                    OutlineCurve::Cubic(a, b, c, d) => [a, b, c, d].map(place),
                    OutlineCurve::Quad(a, b, c) => {
                        let [a, b, c] = [a, b, c].map(place);
                        let towards_b = |end: [f32; 2]| [0, 1].map(|i| (end[i] + 2.0 * b[i]) / 3.0);
                        [a, towards_b(a), towards_b(c), c]
                    }
                };
                if path.last_point().map(|last| [last.x, last.y]) != Some(from) {
                    path.move_to(from[0], from[1]);
                }
                path.cubic_to(first[0], first[1], second[0], second[1], to[0], to[1]);
            }
            pen += self.advance(letter);
        }
        path.finish()
    }
}
