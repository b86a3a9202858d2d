//! Turns text into outlines.

use ab_glyph::{OutlineCurve, Point};
use tiny_skia::{Path, PathBuilder};

use crate::{Color, font::Glyph};

/// Characters that have no shape: joiners, marks of direction, and the selectors of an emoji's form.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// The text as one line, with `?` for each character that cannot be drawn, and one space for each
/// run of white space and control characters.
pub fn drawable(text: &str) -> String {
    let text = text.replace(is_invisible, "");
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    (words.join(" ")).replace(|letter| Glyph::find(letter).is_none(), "?")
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
        text.chars()
            .map(|letter| self.advance(&Glyph::of(letter)))
            .sum()
    }

    /// The text, cut with an ellipsis if it is wider than `width`.
    pub fn fit(&self, text: &str, width: f32) -> String {
        if self.width(text) <= width {
            return text.to_owned();
        }
        let mut left = width - self.advance(&Glyph::of('…'));
        let fitting = text.chars().take_while(|&letter| {
            left -= self.advance(&Glyph::of(letter));
            left >= 0.0
        });
        fitting.chain(['…']).collect()
    }

    /// The font has one light weight, so its outlines are stroked to give them body.
    pub(crate) fn thickening(&self) -> f32 {
        self.size * if self.is_bold { 0.055 } else { 0.015 }
    }

    fn scale(&self, glyph: &Glyph) -> f32 {
        self.size / glyph.units_per_em
    }

    fn advance(&self, glyph: &Glyph) -> f32 {
        glyph.advance * self.scale(glyph) + self.thickening() / 2.0 + self.spacing_em * self.size
    }

    pub(crate) fn outline(&self, text: &str, [x, baseline]: [f32; 2]) -> Option<Path> {
        let mut pen = self.left(text, x);
        let mut path = PathBuilder::new();
        for glyph in text.chars().map(Glyph::of) {
            let scale = self.scale(&glyph);
            let place = |point: Point| [pen + point.x * scale, baseline - point.y * scale];
            for curve in &glyph.curves {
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
            pen += self.advance(&glyph);
        }
        path.finish()
    }
}
