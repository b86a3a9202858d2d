//! Turns text into outlines, in the overlay's font.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use tiny_skia::{Path, PathBuilder};

use crate::Color;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the font is built in")
});

/// The text as one line, with `?` for each character that the font lacks, and one space for each
/// run of white space and control characters.
pub fn drawable(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    (words.join(" ")).replace(|letter| FONT.glyph_id(letter).0 == 0, "?")
}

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
    spacing_em: f32,
}

impl TextStyle {
    /// Text with an em of `size` pixels, aligned left.
    pub const fn new(size: f32, color: Color) -> Self {
        Self {
            size,
            color,
            align: Align::Left,
            is_bold: false,
            spacing_em: 0.0,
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

    /// The same, with this many ems added after each letter.
    pub const fn spaced(self, spacing_em: f32) -> Self {
        Self { spacing_em, ..self }
    }

    /// The same, made smaller if `text` is wider than `width`, but no smaller than `min_size`.
    pub fn shrunk_to_fit(self, text: &str, width: f32, min_size: f32) -> Self {
        // A pixel is spared, so that rounding cannot leave the text too wide.
        let fitting = self.size * (width - 1.0) / self.width(text);
        Self {
            size: fitting.max(min_size).min(self.size),
            ..self
        }
    }

    /// The em, in pixels.
    pub const fn size(&self) -> f32 {
        self.size
    }

    /// Where a line of text starts, if it is drawn at `x`.
    pub fn left(&self, text: &str, x: f32) -> f32 {
        match self.align {
            Align::Left => x,
            Align::Centre => x - self.width(text) / 2.0,
            Align::Right => x - self.width(text),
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
        FONT.h_advance_unscaled(FONT.glyph_id(letter)) * self.scale()
            + self.thickening() / 2.0
            + self.spacing_em * self.size
    }

    pub(crate) fn outline(&self, text: &str, [x, baseline]: [f32; 2]) -> Option<Path> {
        let mut pen = self.left(text, x);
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
