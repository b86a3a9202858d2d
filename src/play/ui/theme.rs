//! The game's colours and widgets. Their sizes follow the window's.

use std::time::Duration;

use bevy_egui::egui::{
    Align2, Area, Color32, Context, FontId, Frame, Id, InnerResponse, LayerId, Painter, Pos2, Rect,
    Response, RichText, Sense, Shape, Stroke, Ui, Vec2, vec2,
};
use horsepower_game::Medal;

use crate::play::session::{Choice, Session};

pub const DARK: Color32 = Color32::from_rgb(22, 25, 31);
pub const LIGHT: Color32 = Color32::from_rgb(244, 238, 226);
pub const FADED: Color32 = Color32::from_rgb(180, 182, 184);
pub const GOLD: Color32 = Color32::from_rgb(255, 198, 80);
/// The colour of the markers over loose horses.
pub const ORANGE: Color32 = Color32::from_rgb(255, 140, 40);
pub const RED: Color32 = Color32::from_rgb(255, 105, 95);
pub const GREEN: Color32 = Color32::from_rgb(130, 225, 130);
pub const BLUE: Color32 = Color32::from_rgb(150, 210, 255);

/// Sizes are in points of a window this large.
const DESIGN_SIZE: Vec2 = vec2(860.0, 560.0);
const BUTTON_HEIGHT: f32 = 30.0;

pub fn medal_name_and_color(medal: Medal) -> (&'static str, Color32) {
    match medal {
        Medal::Gold => ("Gold", GOLD),
        Medal::Silver => ("Silver", Color32::from_rgb(205, 214, 226)),
        Medal::Bronze => ("Bronze", Color32::from_rgb(208, 132, 80)),
    }
}

/// Such as `1:05`.
pub fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

/// Such as `1:05.3`.
pub fn clock(time: Duration) -> String {
    format!("{}.{}", minutes(time), time.subsec_millis() / 100)
}

pub struct Theme<'a> {
    pub ctx: &'a Context,
    pub scale: f32,
}

impl<'a> Theme<'a> {
    pub fn new(ctx: &'a Context) -> Self {
        // In steps, because each size of a font takes room in its atlas.
        const STEPS: f32 = 16.0;
        let fit = (ctx.content_rect().size() / DESIGN_SIZE).min_elem();
        // A large window gives most of its room to the field.
        let scale = fit.min(fit.sqrt()).max(0.5);
        Self {
            ctx,
            scale: (scale * STEPS).round() / STEPS,
        }
    }

    pub fn font(&self, size: f32) -> FontId {
        FontId::proportional(size * self.scale)
    }

    pub fn label(&self, ui: &mut Ui, text: impl Into<String>, size: f32, color: Color32) {
        ui.label(RichText::new(text).font(self.font(size)).color(color));
    }

    pub fn space(&self, ui: &mut Ui, size: f32) {
        ui.add_space(size * self.scale);
    }

    /// It paints over the scene, and under every card.
    pub fn painter(&self) -> Painter {
        self.ctx.layer_painter(LayerId::background())
    }

    /// A dark panel, `inset` from its anchor on the screen's edge.
    pub fn card<T>(
        &self,
        name: &str,
        (anchor, inset): (Align2, Vec2),
        width: f32,
        contents: impl FnOnce(&mut Ui) -> T,
    ) -> InnerResponse<T> {
        let frame = Frame::new()
            .fill(DARK.gamma_multiply(0.93))
            .corner_radius(10.0 * self.scale)
            .inner_margin(
                vec2(
                    16.0,
                    if anchor == Align2::CENTER_BOTTOM {
                        7.0
                    } else {
                        14.0
                    },
                ) * self.scale,
            );
        let area = Area::new(Id::new(("game", name))).anchor(anchor, inset);
        // Its own sense would let Tab give it the keyboard.
        area.fade_in(false)
            .sense(Sense::CLICK)
            .show(self.ctx, |ui| {
                ui.style_mut().interaction.selectable_labels = false;
                ui.spacing_mut().item_spacing = Vec2::splat(3.0 * self.scale);
                ui.spacing_mut().interact_size = Vec2::ZERO;
                let sized = |ui: &mut Ui| {
                    ui.set_width(width * self.scale);
                    contents(ui)
                };
                frame.show(ui, sized).inner
            })
    }

    /// Where a menu stands, so that it leaves most of the scene in view.
    pub fn at_left(&self) -> (Align2, Vec2) {
        (Align2::LEFT_CENTER, vec2(22.0 * self.scale, 0.0))
    }

    /// A line with a text at each end, the first after `indent`.
    pub fn two_texts(&self, ui: &Ui, rect: Rect, indent: f32, texts: [(&str, Color32); 2]) {
        let [(left, left_color), (right, right_color)] = texts;
        let (painter, start) = (
            ui.painter(),
            rect.left_center() + vec2(indent * self.scale, 0.0),
        );
        painter.text(
            start,
            Align2::LEFT_CENTER,
            left,
            self.font(15.0),
            left_color,
        );
        let end = rect.right_center() - vec2(10.0 * self.scale, 0.0);
        painter.text(
            end,
            Align2::RIGHT_CENTER,
            right,
            self.font(14.0),
            right_color,
        );
    }

    pub fn row(&self, ui: &mut Ui, height: f32, sense: Sense) -> Response {
        ui.allocate_response(vec2(ui.available_width(), height * self.scale), sense)
    }

    /// `key` is the key that does the same.
    pub fn button(&self, ui: &mut Ui, label: &str, key: &str, is_selected: bool) -> Response {
        let response = self.row(ui, BUTTON_HEIGHT, Sense::CLICK);
        let (fill, colors) = match (is_selected, response.hovered()) {
            (true, _) => (GOLD, [DARK, DARK]),
            (false, true) => (Color32::from_white_alpha(34), [LIGHT, FADED]),
            (false, false) => (Color32::from_white_alpha(12), [LIGHT, FADED]),
        };
        ui.painter()
            .rect_filled(response.rect, 6.0 * self.scale, fill);
        self.two_texts(
            ui,
            response.rect,
            10.0,
            [(label, colors[0]), (key, colors[1])],
        );
        response
    }

    /// The buttons of the session's screen. Returns the one that is clicked.
    pub fn choices(&self, ui: &mut Ui, session: &Session) -> Option<Choice> {
        let buttons = session.screen.choices().iter().enumerate();
        let clicked = buttons.filter(|&(index, choice)| {
            let (label, key) = match choice {
                Choice::Resume => ("Resume", "Esc"),
                Choice::Restart => ("Start again", "R"),
                Choice::NextLevel => ("Next level", "N"),
                Choice::Levels => ("All levels", ""),
                Choice::ToggleKeys => ("Keys", "F1"),
                Choice::Leave => ("Leave the game", ""),
                Choice::Play(_) | Choice::Proceed => ("Play", ""),
            };
            let is_selected = index == session.selected;
            let key = if is_selected { "Enter" } else { key };
            self.button(ui, label, key, is_selected).clicked()
        });
        // Every button must be drawn, so this does not stop at the first.
        clicked.fold(None, |_, (_, &choice)| Some(choice))
    }

    /// A medal on its ribbon, or the empty place for one.
    pub fn medal(&self, painter: &Painter, centre: Pos2, radius: f32, medal: Option<Medal>) {
        let radius = radius * self.scale;
        let Some((_, color)) = medal.map(medal_name_and_color) else {
            painter.circle_stroke(
                centre,
                0.8 * radius,
                Stroke::new(1.0, FADED.gamma_multiply(0.5)),
            );
            return;
        };
        for (side, shade) in [(-1.0, 0.7), (1.0, 1.0)] {
            let corners = [(0.15, -1.6), (0.85, -1.6), (0.35, -0.5), (-0.35, -0.5)];
            let corners = corners.map(|(x, y)| centre + vec2(side * x, y) * radius);
            let ribbon = DARK.lerp_to_gamma(RED, shade);
            painter.add(Shape::convex_polygon(corners.into(), ribbon, Stroke::NONE));
        }
        painter.circle_filled(centre, radius, color);
        let rim = Stroke::new(0.1 * radius, color.lerp_to_gamma(DARK, 0.3));
        painter.circle_stroke(centre, 0.66 * radius, rim);
    }
}
