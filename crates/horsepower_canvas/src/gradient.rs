//! Fills whose colour changes from place to place.

use tiny_skia::{
    FillRule, GradientStop, LinearGradient, Paint, Path, PathBuilder, Point, RadialGradient, Rect,
    Shader, SpreadMode, Transform,
};

use crate::{Canvas, Color, path_through};

impl Canvas {
    /// Fills a shape with colours that change down the picture. Each stop is a y and the colour
    /// there, from the top down.
    pub fn gradient(&mut self, corners: &[[f32; 2]], stops: &[(f32, Color)]) {
        let (Some(&(top, _)), Some(&(bottom, _))) = (stops.first(), stops.last()) else {
            return;
        };
        let stops = (stops.iter()).map(|&(y, color)| stop((y - top) / (bottom - top), color));
        let [from, to] = [top, bottom].map(|y| Point::from_xy(0.0, y));
        let shader = LinearGradient::new(
            from,
            to,
            stops.collect(),
            SpreadMode::Pad,
            Transform::identity(),
        );
        self.shade(path_through(corners), shader);
    }

    /// Draws an ellipse that fades from `color` at its centre to nothing at its edge.
    pub fn glow(&mut self, [x, y]: [f32; 2], [x_radius, y_radius]: [f32; 2], color: Color) {
        const STEPS: u8 = 8;
        let [red, green, blue, alpha] = color;
        let stops = (0..=STEPS).map(|step| {
            let distance = f32::from(step) / f32::from(STEPS);
            let alpha = f32::from(alpha) * (1.0 - distance).powi(2);
            stop(distance, [red, green, blue, alpha as u8])
        });
        let (centre, to_ellipse) = (
            Point::zero(),
            Transform::from_row(x_radius, 0.0, 0.0, y_radius, x, y),
        );
        let shader = RadialGradient::new(
            centre,
            centre,
            1.0,
            stops.collect(),
            SpreadMode::Pad,
            to_ellipse,
        );
        let bounds = Rect::from_ltrb(x - x_radius, y - y_radius, x + x_radius, y + y_radius);
        self.shade(bounds.map(PathBuilder::from_rect), shader);
    }

    fn shade(&mut self, path: Option<Path>, shader: Option<Shader>) {
        if let Some((path, shader)) = path.zip(shader) {
            let paint = Paint {
                shader,
                ..Paint::default()
            };
            (self.0).fill_path(
                &path,
                &paint,
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }
}

fn stop(position: f32, [red, green, blue, alpha]: Color) -> GradientStop {
    GradientStop::new(
        position,
        tiny_skia::Color::from_rgba8(red, green, blue, alpha),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gradient_mixes_its_stops_and_keeps_the_outer_ones_beyond_them() {
        let mut canvas = Canvas::new(4, 40, [0; 3]);
        let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 40.0], [0.0, 40.0]];
        canvas.gradient(
            &corners,
            &[(10.5, [200, 0, 0, 255]), (30.5, [0, 0, 200, 255])],
        );
        let colors = [2, 20, 38].map(|y| canvas.pixel([1, y]).unwrap());
        assert_eq!(colors, [[200, 0, 0], [100, 0, 100], [0, 0, 200]]);
    }

    #[test]
    fn a_glow_fades_to_nothing_at_its_edge() {
        let mut canvas = Canvas::new(100, 100, [0; 3]);
        canvas.glow([50.5, 50.5], [40.0, 20.0], [255; 4]);
        let reds = [[50, 50], [70, 50], [50, 60], [50, 70]].map(|at| canvas.pixel(at).unwrap()[0]);
        assert_eq!(reds, [255, 63, 63, 0]);
    }
}
