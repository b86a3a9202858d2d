//! Draws a picture of what was guessed about a model: each role's clip in a few phases, the way
//! that it faces, and its levels of detail. It needs no display.
//!
//! ```no_run
//! use horsepower_anim::{BakedModel, Model, Overrides};
//!
//! let model = BakedModel::new(&Model::open("fox.glb")?, &Overrides::default())?;
//! std::fs::write("fox.png", horsepower_sheet::draw(&model).to_png())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod figure;

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Vec2, Vec3, vec2};
use horsepower_anim::{BakedModel, MAX_LODS, Role, RoleReport};
use horsepower_canvas::{Align, Canvas, Color, TextStyle};

use self::figure::{Figure, View};

const PHASES: usize = 6;
const CELL: Vec2 = Vec2::new(220.0, 160.0);
const MARGIN: f32 = 24.0;
const HEADER_HEIGHT: f32 = 92.0;
const NOTE_HEIGHT: f32 = 22.0;
const WIDTH: f32 = 2.0 * MARGIN + MAX_LODS as f32 * CELL.x;

const PAPER: [u8; 3] = [244, 242, 237];
/// Both white and black animals show against it.
const BACKDROP: Color = [176, 194, 204, 255];
const GROUND: Color = [92, 112, 84, 255];
const ARROW: Color = [196, 60, 30, 255];
const TITLE: TextStyle = TextStyle::new(30.0, [24, 26, 30, 255]).bold();
const LABEL: TextStyle = TextStyle::new(20.0, [24, 26, 30, 255]).bold();
const DETAIL: TextStyle = TextStyle::new(15.0, [60, 64, 72, 255]);

/// Draws the sheet. The animal faces right in it, if its facing was guessed correctly.
pub fn draw(model: &BakedModel) -> Canvas {
    let rows = Role::ALL.len() + 1;
    let notes_top = HEADER_HEIGHT + rows as f32 * CELL.y + 2.0 * MARGIN;
    let height = notes_top + model.report().notes.len() as f32 * NOTE_HEIGHT + MARGIN;
    let mut sheet = Sheet {
        canvas: Canvas::new(WIDTH as u32, height as u32, PAPER),
        model,
        extent: extent(model),
    };
    sheet.header();
    for (row, role) in model.report().roles.iter().enumerate() {
        sheet.role(row, role);
    }
    sheet.levels(rows - 1);
    for (line, note) in (1..).zip(&model.report().notes) {
        let at = [MARGIN, notes_top + line as f32 * NOTE_HEIGHT];
        sheet
            .canvas
            .text(&DETAIL.fit(note, WIDTH - 2.0 * MARGIN), at, DETAIL);
    }
    sheet.canvas
}

fn phases() -> impl Iterator<Item = f32> {
    (0..PHASES).map(|frame| frame as f32 / PHASES as f32)
}

/// The corners of a box around every pose on the sheet, and around the origin.
fn extent(model: &BakedModel) -> [Vec3; 2] {
    let clips = Role::ALL.map(|role| model.clip_for(role)).into_iter();
    let figures = clips.flat_map(|clip| {
        phases().map(move |phase| Figure {
            model,
            lod: 0,
            clip,
            phase,
        })
    });
    let points = figures.flat_map(|figure| figure.skin());
    points.fold([Vec3::ZERO; 2], |[min, max], [at, _]| {
        [min.min(at), max.max(at)]
    })
}

struct Sheet<'a> {
    canvas: Canvas,
    model: &'a BakedModel,
    extent: [Vec3; 2],
}

impl<'a> Sheet<'a> {
    fn header(&mut self) {
        let report = self.model.report();
        let name = TITLE.fit(&report.name, WIDTH - 2.0 * MARGIN);
        self.canvas.text(&name, [MARGIN, 46.0], TITLE);
        let summary = format!(
            "{:.2} m tall ({}). Faces {} in its file ({}): its head should point along the arrows. \
             {} triangles, {} joints.",
            report.height_m,
            report.height_from,
            report.facing,
            report.facing_from,
            report.triangles,
            report.joints
        );
        self.canvas.text(&summary, [MARGIN, 74.0], DETAIL);
    }

    fn role(&mut self, row: usize, role: &RoleReport) {
        let corner = cell_corner(0, row);
        self.canvas
            .text(role.role.name(), (corner + vec2(0.0, 44.0)).into(), LABEL);
        let details = [
            Some(
                role.clip
                    .as_deref()
                    .map_or("rest pose", |name| name.rsplit('|').next().unwrap_or(name))
                    .to_owned(),
            ),
            Some(role.clip_from.to_string()),
            role.held_phase.map(|_| "one frame, held".to_owned()),
            (role.role.is_gait())
                .then(|| format!("{:.2} m/s ({})", role.speed_mps, role.speed_from)),
        ];
        for (line, detail) in (0..).zip(details.iter().flatten()) {
            let at = corner + vec2(0.0, 70.0 + line as f32 * NOTE_HEIGHT);
            self.canvas
                .text(&DETAIL.fit(detail, CELL.x - 8.0), at.into(), DETAIL);
        }
        let figure = self.figure(0, role.role);
        for (column, phase) in (1..).zip(phases()) {
            self.side_view(cell_corner(column, row), Figure { phase, ..figure });
        }
        self.top_view(cell_corner(PHASES + 1, row), figure);
    }

    fn levels(&mut self, row: usize) {
        for (lod, level) in self.model.report().levels.iter().enumerate() {
            let corner = cell_corner(lod, row) + vec2(0.0, 12.0);
            self.side_view(corner, self.figure(lod, Role::Walk));
            let caption = format!("Level {lod}: {} triangles", level.triangles);
            let at = corner + vec2(CELL.x / 2.0, CELL.y + 16.0);
            self.canvas
                .text(&caption, at.into(), DETAIL.aligned(Align::Centre));
        }
    }

    fn figure(&self, lod: usize, role: Role) -> Figure<'a> {
        Figure {
            model: self.model,
            lod,
            clip: self.model.clip_for(role),
            phase: 0.0,
        }
    }

    fn side_view(&mut self, corner: Vec2, figure: Figure) {
        let view = self.cell(corner, Mat3::from_rotation_y(FRAC_PI_2));
        let ground = view.clip.map(|corner| [corner.x + 1.0, view.origin.y]);
        self.canvas.line(&ground, 1.5, GROUND);
        figure.draw(&mut self.canvas, view);
    }

    fn top_view(&mut self, corner: Vec2, figure: Figure) {
        let view = self.cell(
            corner,
            Mat3::from_rotation_x(FRAC_PI_2) * Mat3::from_rotation_y(FRAC_PI_2),
        );
        figure.draw(&mut self.canvas, view);
        let tip = corner + vec2(CELL.x - 14.0, 14.0);
        let from_tip = |x, y| (tip - vec2(x, y)).to_array();
        self.canvas
            .line(&[from_tip(44.0, 0.0), from_tip(8.0, 0.0)], 3.0, ARROW);
        self.canvas.polygon(
            &[
                from_tip(0.0, 0.0),
                from_tip(12.0, 6.0),
                from_tip(12.0, -6.0),
            ],
            ARROW,
        );
        self.canvas
            .text("from above", (corner + vec2(10.0, 19.0)).into(), DETAIL);
    }

    /// Fills a cell's background, and returns the view that fits every pose into it.
    fn cell(&mut self, corner: Vec2, rotation: Mat3) -> View {
        let clip = [corner + 2.0, corner + CELL - 2.0];
        self.canvas
            .rectangle(clip[0].into(), clip[1].into(), BACKDROP);
        let [min, max] = self.extent;
        let size = (rotation * (max - min)).abs().truncate();
        let view = View {
            rotation,
            pixels_per_m: (0.88 * CELL / size).min_element(),
            origin: Vec2::ZERO,
            clip,
        };
        View {
            origin: corner + CELL / 2.0 - view.project(min.midpoint(max)).truncate(),
            ..view
        }
    }
}

fn cell_corner(column: usize, row: usize) -> Vec2 {
    vec2(MARGIN, HEADER_HEIGHT) + CELL * vec2(column as f32, row as f32)
}

#[cfg(test)]
mod tests {
    use horsepower_anim::{Facing, Model, Overrides};

    use super::*;

    /// The mean x of the animal's pixels in the top third of a cell, from the cell's middle.
    fn lead(canvas: &Canvas, column: usize, row: usize) -> f32 {
        let corner = cell_corner(column, row).as_uvec2();
        let pixels =
            (4..CELL.y as u32 / 3).flat_map(|y| (4..CELL.x as u32 - 4).map(move |x| (x, y)));
        let drawn = pixels
            .filter(|(x, y)| canvas.pixel([corner.x + x, corner.y + y]).unwrap() != BACKDROP[..3]);
        let xs: Vec<f32> = drawn.map(|(x, _)| x as f32 - CELL.x / 2.0).collect();
        xs.iter().sum::<f32>() / xs.len() as f32
    }

    #[test]
    fn the_head_points_right_only_if_the_facing_is_right() {
        let horse = Model::open(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../assets/horse.glb"
        ))
        .unwrap();
        let mut overrides = Overrides::default();
        let sheet = draw(&BakedModel::new(&horse, &overrides).unwrap());
        assert!(lead(&sheet, 1, 0) > 15.0);
        assert!((0..MAX_LODS).all(|lod| lead(&sheet, lod, Role::ALL.len()).is_finite()));
        overrides.facing = Some(Facing::NegativeZ);
        assert!(lead(&draw(&BakedModel::new(&horse, &overrides).unwrap()), 1, 0) < -15.0);
    }
}
