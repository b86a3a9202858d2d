//! A canvas whose text is fitted to boxes, and drawn over everything else.

use horsepower_canvas::{Canvas, TextStyle, drawable};

use super::style::{HEIGHT, WIDTH};

/// Text that is too wide shrinks to this share of its size, and is then cut.
const MIN_SHRINK: f32 = 0.6;
/// Smaller text cannot be read in a preview of half the size.
const MIN_SIZE: f32 = 15.0;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub fn width(self) -> f32 {
        self.right - self.left
    }
}

/// One line, as it will be drawn.
#[derive(Debug)]
pub(super) struct Text {
    pub words: String,
    pub at: [f32; 2],
    pub style: TextStyle,
}

pub(super) struct Page {
    pub canvas: Canvas,
    pub texts: Vec<Text>,
}

impl Page {
    pub fn new() -> Self {
        Self {
            canvas: Canvas::new(WIDTH as u32, HEIGHT as u32, [0; 3]),
            texts: Vec::new(),
        }
    }

    /// Adds a line of any text, in at most `max_width`. Returns the width that it takes.
    pub fn text(&mut self, text: &str, at: [f32; 2], max_width: f32, style: TextStyle) -> f32 {
        let text = drawable(text);
        let style = shrunk(&text, max_width, style);
        let words = style.fit(&text, max_width);
        let width = style.width(&words);
        if !words.is_empty() {
            self.texts.push(Text { words, at, style });
        }
        width
    }

    /// Whether a line would be shown whole.
    pub fn fits(text: &str, max_width: f32, style: TextStyle) -> bool {
        shrunk(text, max_width, style).width(text) <= max_width
    }

    pub fn finish(mut self) -> Canvas {
        for text in &self.texts {
            self.canvas.text(&text.words, text.at, text.style);
        }
        self.canvas
    }
}

fn shrunk(text: &str, max_width: f32, style: TextStyle) -> TextStyle {
    style.shrunk_to_fit(text, max_width, MIN_SIZE.max(style.size() * MIN_SHRINK))
}
