//! Draws the shapes and text of a PNG picture, with no display and no fonts from the system.
//!
//! Positions are in pixels, from the top left.
//!
//! ```
//! use horsepower_canvas::{Canvas, TextStyle};
//!
//! let mut canvas = Canvas::new(200, 60, [20, 22, 26]);
//! canvas.line(&[[10.0, 50.0], [190.0, 50.0]], 2.0, [255, 180, 60, 255]);
//! canvas.text("42 horses", [10.0, 40.0], TextStyle::new(24.0, [255; 4]));
//! assert!(canvas.to_png().starts_with(b"\x89PNG"));
//! ```

mod font;
mod gradient;
mod text;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PremultipliedColorU8, Stroke,
    StrokeDash, Transform,
};

pub use self::text::{Align, TextStyle, drawable};

/// sRGB, and straight alpha.
pub type Color = [u8; 4];

/// An opaque picture. What is drawn outside it is cut off.
#[derive(Clone, Debug)]
pub struct Canvas(Pixmap);

impl Canvas {
    /// A picture of one colour. Panics if a side is zero.
    pub fn new(width: u32, height: u32, [red, green, blue]: [u8; 3]) -> Self {
        let mut pixels = Pixmap::new(width, height).expect("a canvas has an area");
        pixels.fill(tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX));
        Self(pixels)
    }

    /// Fills the rectangle between two opposite corners.
    pub fn rectangle(&mut self, [left, top]: [f32; 2], [right, bottom]: [f32; 2], color: Color) {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        self.polygon(&corners, color);
    }

    /// Fills the shape with these corners.
    pub fn polygon(&mut self, corners: &[[f32; 2]], color: Color) {
        self.fill(path_through(corners), color);
    }

    /// Fills several shapes as one, with no seams. One that winds the other way cuts a hole.
    pub fn polygons(
        &mut self,
        shapes: impl IntoIterator<Item = impl IntoIterator<Item = [f32; 2]>>,
        color: Color,
    ) {
        let mut path = PathBuilder::new();
        for shape in shapes {
            if let Some(outline) = path_through(&Vec::from_iter(shape)) {
                path.push_path(&outline);
            }
        }
        self.fill(path.finish(), color);
    }

    /// Fills a rectangle with round corners, from its top left to its bottom right.
    pub fn rounded_rectangle(
        &mut self,
        [left, top]: [f32; 2],
        [right, bottom]: [f32; 2],
        radius: f32,
        color: Color,
    ) {
        let radius = radius.min((right - left) / 2.0).min((bottom - top) / 2.0);
        let mut path = PathBuilder::new();
        path.move_to(left, top + radius);
        path.quad_to(left, top, left + radius, top);
        path.line_to(right - radius, top);
        path.quad_to(right, top, right, top + radius);
        path.line_to(right, bottom - radius);
        path.quad_to(right, bottom, right - radius, bottom);
        path.line_to(left + radius, bottom);
        path.quad_to(left, bottom, left, bottom - radius);
        self.fill(path.finish(), color);
    }

    /// Fills a circle.
    pub fn circle(&mut self, [x, y]: [f32; 2], radius: f32, color: Color) {
        self.fill(PathBuilder::from_circle(x, y, radius), color);
    }

    /// Draws a line through the points, with round ends.
    pub fn line(&mut self, points: &[[f32; 2]], width: f32, color: Color) {
        self.stroke(path_through(points), width, color);
    }

    /// Draws a dashed line through the points.
    pub fn dashed_line(&mut self, points: &[[f32; 2]], width: f32, color: Color) {
        let pattern = StrokeDash::new(vec![3.0 * width, 3.5 * width], 0.0);
        let dashes = (path_through(points).zip(pattern))
            .and_then(|(path, pattern)| path.dash(&pattern, 1.0));
        self.stroke(dashes, width, color);
    }

    /// Draws one line of text, whose baseline passes through `at`.
    pub fn text(&mut self, text: &str, at: [f32; 2], style: TextStyle) {
        let outline = style.outline(text, at);
        self.stroke(outline.clone(), style.thickening(), style.color);
        self.fill(outline, style.color);
    }

    /// Sets one pixel.
    pub fn set_pixel(&mut self, [x, y]: [u32; 2], [red, green, blue]: [u8; 3]) {
        let width = self.0.width();
        if x < width
            && let Some(color) = PremultipliedColorU8::from_rgba(red, green, blue, u8::MAX)
            && let Some(pixel) = self.0.pixels_mut().get_mut((y * width + x) as usize)
        {
            *pixel = color;
        }
    }

    /// One pixel, if it is in the picture.
    pub fn pixel(&self, [x, y]: [u32; 2]) -> Option<[u8; 3]> {
        let pixel = self.0.pixel(x, y)?;
        Some([pixel.red(), pixel.green(), pixel.blue()])
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let (pixels, mut png) = (&self.0, Vec::new());
        let format = ExtendedColorType::Rgba8;
        PngEncoder::new(&mut png)
            .write_image(pixels.data(), pixels.width(), pixels.height(), format)
            .expect("writing to memory cannot fail");
        png
    }

    fn fill(&mut self, path: Option<Path>, color: Color) {
        if let Some(path) = path {
            let (paint, rule) = (paint(color), FillRule::Winding);
            (self.0).fill_path(&path, &paint, rule, Transform::identity(), None);
        }
    }

    fn stroke(&mut self, path: Option<Path>, width: f32, color: Color) {
        if let Some(path) = path.filter(|_| width > 0.0) {
            let stroke = Stroke {
                width,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            (self.0).stroke_path(&path, &paint(color), &stroke, Transform::identity(), None);
        }
    }
}

fn paint([red, green, blue, alpha]: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn path_through(points: &[[f32; 2]]) -> Option<Path> {
    let (&[x, y], rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x, y);
    for &[x, y] in rest {
        path.line_to(x, y);
    }
    path.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lit_columns(canvas: &Canvas) -> Vec<u32> {
        let is_lit = |&x: &u32| (0..40).any(|y| canvas.pixel([x, y]) != Some([0; 3]));
        (0..200).filter(is_lit).collect()
    }

    #[test]
    fn text_lies_where_its_alignment_and_width_say() {
        let style = TextStyle::new(20.0, [255; 4]);
        let width = style.width("Horses");
        for (align, left) in [(Align::Left, 100.0), (Align::Right, 100.0 - width)] {
            let mut canvas = Canvas::new(200, 40, [0; 3]);
            canvas.text("Horses", [100.0, 30.0], style.aligned(align));
            let lit = lit_columns(&canvas);
            assert!((lit[0] as f32 - left).abs() < 3.0);
            assert!((lit[lit.len() - 1] as f32 - left - width).abs() < 3.0);
        }
    }

    #[test]
    fn polygons_join_without_seams() {
        let [a, b, c, d] = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]];
        let mut canvas = Canvas::new(9, 9, [0; 3]);
        canvas.polygons([[a, b, c], [a, c, d]], [255; 4]);
        assert!((0..81).all(|i| canvas.pixel([i % 9, i / 9]).unwrap()[0] > 250));
    }

    #[test]
    fn a_dashed_line_has_gaps() {
        let mut canvas = Canvas::new(200, 40, [0; 3]);
        canvas.dashed_line(&[[0.0, 20.0], [200.0, 20.0]], 2.0, [255; 4]);
        assert!((100..150).contains(&lit_columns(&canvas).len()));
    }

    #[test]
    fn text_shrinks_to_fit_but_no_further_than_it_may() {
        let style = TextStyle::new(40.0, [255; 4]).bold().spaced(0.1);
        assert_eq!(style.shrunk_to_fit("Walk", 200.0, 10.0), style);
        let width = style.shrunk_to_fit("Gallop", 70.0, 10.0).width("Gallop");
        assert!((65.0..=70.0).contains(&width));
        assert_eq!(style.shrunk_to_fit("Gallop", 5.0, 10.0).size(), 10.0);
    }

    #[test]
    fn characters_that_cannot_be_drawn_are_replaced() {
        assert_eq!(
            drawable(" Zoë\r\n\tкінь\u{1b}× 🐎\u{fe0f} "),
            "Zoë кінь × 🐎"
        );
        assert_eq!(drawable("\u{10ffff} סוס"), "? ???");
    }

    #[test]
    fn long_text_is_cut_to_fit() {
        let style = TextStyle::new(20.0, [255; 4]);
        assert_eq!(style.fit("Walk", 100.0), "Walk");
        let cut = style.fit(&"Gallop".repeat(20), 100.0);
        assert!(cut.ends_with('…') && (80.0..=100.0).contains(&style.width(&cut)));
    }
}
