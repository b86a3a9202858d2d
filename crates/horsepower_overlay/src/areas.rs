//! The egui areas that the overlay draws in: cards, the introduction and the notice.

use egui::{
    Align2, Area, Context, Frame, Id, Label, Order, Pos2, Rect, RichText, ScrollArea, Sense, Shape,
    Stroke, Ui, UiBuilder, Vec2, vec2,
};

use crate::quick_clicks;
use crate::theme::{self, GAP, PADDING};

/// Contents that would have to be narrower than this scroll instead.
pub(crate) const MIN_CONTENT_WIDTH: f32 = 380.0;

const NOTICE_WIDTH: f32 = 460.0;

/// In less room than this, a callout would be a column of single words.
const MIN_CALLOUT_WIDTH: f32 = 120.0;
const ARROW_LENGTH: f32 = 7.0;

/// The part of the window that the overlay may cover.
pub(crate) fn bounds(ctx: &Context) -> Rect {
    ctx.content_rect().shrink(GAP)
}

/// A frame at the top of the window, as tall as its contents or the window allow.
pub(crate) struct Card {
    pub(crate) id: Id,
    pub(crate) frame: Frame,
    pub(crate) left: f32,
    /// With the frame.
    pub(crate) width: f32,
}

impl Card {
    /// Returns what it covers.
    pub(crate) fn show(self, ctx: &Context, contents: impl FnOnce(&mut Ui)) -> Rect {
        let bounds = bounds(ctx);
        let least = self.frame.total_margin().sum() + Vec2::splat(theme::ROW_HEIGHT);
        let size = vec2(self.width.min(bounds.width()), bounds.height()).max(least);
        // It takes drags, so that one which begins on it does not turn the camera.
        let area = Area::new(self.id)
            .fixed_pos([self.left, bounds.top()])
            .sense(Sense::DRAG);
        let shown = area.constrain(false).fade_in(false).show(ctx, |ui| {
            quick_clicks::protect(ui);
            // An area offers only what it took in the frame before.
            let builder = UiBuilder::new()
                .style(theme::style())
                .max_rect(Rect::from_min_size(ui.cursor().min, size));
            ui.scope_builder(builder, |ui| self.frame.show(ui, contents));
        });
        shown.response.rect
    }
}

/// Contents that would like to be `width` wide, and scroll if there is too little room.
pub(crate) fn scrolling(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let width = ui.available_width().max(width.min(MIN_CONTENT_WIDTH));
    ScrollArea::both()
        .min_scrolled_width(0.0)
        .min_scrolled_height(0.0)
        .show(ui, |ui| {
            ui.set_width(width);
            contents(ui);
        });
}

/// A message with an arrow that points left at `target`. It lets the pointer through.
pub(crate) fn callout(ctx: &Context, target: Pos2, text: &str) {
    let base = target + vec2(ARROW_LENGTH, 0.0);
    let width = bounds(ctx).right() - base.x - 2.0 * PADDING;
    if width < MIN_CALLOUT_WIDTH {
        return;
    }
    let area = Area::new(Id::new("horsepower callout"))
        .pivot(Align2::LEFT_CENTER)
        .fixed_pos(base)
        .interactable(false);
    area.constrain(false).fade_in(false).show(ctx, |ui| {
        ui.set_style(theme::style());
        theme::callout_frame().show(ui, |ui| {
            ui.set_max_width(width);
            ui.add(Label::new(RichText::new(text).heading().color(theme::DARK)).wrap());
        });
        // It reaches into the frame, so that no seam shows.
        let corner = |y| base + vec2(1.0, y);
        let arrow = vec![target, corner(-ARROW_LENGTH), corner(ARROW_LENGTH)];
        ctx.layer_painter(ui.layer_id()).add(Shape::convex_polygon(
            arrow,
            theme::ACCENT,
            Stroke::NONE,
        ));
    });
}

/// A message at the bottom of the window, which lets the pointer through.
pub(crate) fn notice(ctx: &Context, text: &str) {
    let room = (bounds(ctx).width() - 2.0 * PADDING).max(theme::ROW_HEIGHT);
    let area = Area::new(Id::new(("horsepower notice", text)))
        .order(Order::Foreground)
        .interactable(false);
    area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -2.0 * GAP))
        .fade_in(false)
        .show(ctx, |ui| {
            ui.set_style(theme::style());
            theme::panel_frame().show(ui, |ui| {
                ui.set_max_width(NOTICE_WIDTH.min(room));
                ui.add(Label::new(text).wrap());
            });
        });
}
