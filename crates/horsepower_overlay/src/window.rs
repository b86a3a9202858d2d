//! The egui areas that the overlay draws in: the summary, the panels' windows and the notice.

use egui::{
    Align, Align2, Area, AreaState, Button, Context, Frame, Id, Layout, Order, Pos2, Rect,
    ScrollArea, Sense, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};

use crate::theme::{self, GAP, PADDING};
use crate::{quick_clicks, widgets};

/// Contents that would have to be narrower than this scroll instead.
const MIN_CONTENT_WIDTH: f32 = 380.0;

const NOTICE_WIDTH: f32 = 460.0;

/// A panel's window, which finds itself a free place when it opens and can then be dragged.
pub(crate) struct Window {
    id: Id,
    state: State,
    /// Where it was placed or dragged to. It returns there when the screen has room again.
    position: Pos2,
    /// The size of the screen at which it found no free place. A larger one gets another try.
    crowded_at: Option<Vec2>,
    /// The screen's bounds when it was last shown.
    last_bounds: Rect,
    /// The id under which egui drags it.
    drag_id: Id,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Closed,
    /// Its size will be known after one unseen frame.
    Measuring,
    /// It takes a place once the screen has kept its size for a frame, so that its own is known.
    Placing,
    Open,
}

impl Window {
    pub(crate) fn new(id: Id) -> Self {
        Self {
            id,
            state: State::Closed,
            position: Pos2::ZERO,
            crowded_at: None,
            last_bounds: Rect::NOTHING,
            drag_id: Id::NULL,
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.state != State::Closed
    }

    pub(crate) fn set_open(&mut self, is_open: bool) {
        if is_open != self.is_open() {
            self.state = if is_open {
                State::Measuring
            } else {
                State::Closed
            };
        }
    }

    /// What it covers, once it has a place.
    pub(crate) fn place(&self, ctx: &Context) -> Option<Rect> {
        (self.state == State::Open).then(|| self.last_rect(ctx))
    }

    /// `taken` lists what other windows cover, the summary first; a newly placed one joins it.
    pub(crate) fn show(
        &mut self,
        ctx: &Context,
        title: &str,
        width: f32,
        taken: &mut Vec<Rect>,
        contents: impl FnOnce(&mut Ui),
    ) {
        let bounds = bounds(ctx);
        let is_resized = std::mem::replace(&mut self.last_bounds, bounds) != bounds;
        let has_grown = |size: Vec2| bounds.width() > size.x || bounds.height() > size.y;
        let mut area = Area::new(self.id).order(Order::Middle).fade_in(false);
        match self.state {
            State::Open if self.crowded_at.is_some_and(has_grown) => self.state = State::Placing,
            State::Closed | State::Open => {}
            State::Measuring => {
                area = area.sizing_pass(true);
                self.state = State::Placing;
            }
            State::Placing if is_resized => {}
            State::Placing => {
                let place = least_covered_place(self.last_rect(ctx).size(), bounds, taken);
                let is_free =
                    bounds.contains_rect(place) && !taken.iter().any(|rect| rect.intersects(place));
                self.crowded_at = (!is_free).then_some(bounds.size());
                self.position = place.min;
                taken.push(place);
                self.state = State::Open;
            }
        }
        let is_dragged = ctx.is_being_dragged(self.drag_id);
        if !is_dragged {
            // Kept on screen here, because egui takes drags at the position before its own clamp.
            let screen = ctx.content_rect();
            let furthest = screen.max - self.last_rect(ctx).size();
            area = area.current_pos(self.position.min(furthest).max(screen.min));
        }
        let shown = area.show(ctx, |ui| {
            framed(ui, theme::panel_frame(), width, |ui| {
                if title_bar(ui, title) {
                    self.state = State::Closed;
                }
                scrolling(ui, width, contents);
            });
        });
        self.drag_id = shown.response.id;
        if is_dragged && shown.response.drag_delta() != Vec2::ZERO {
            self.position = shown.response.rect.min;
            self.crowded_at = None;
        }
    }

    fn last_rect(&self, ctx: &Context) -> Rect {
        AreaState::load(ctx, self.id).map_or(Rect::ZERO, |state| state.rect())
    }
}

/// The summary's area, in the top left corner whatever the window's size. Returns what it covers.
pub(crate) fn summary(ctx: &Context, width: f32, contents: impl FnOnce(&mut Ui)) -> Rect {
    // It takes drags, so that one which begins on it does not turn the camera.
    let area = Area::new(Id::new("horsepower summary"))
        .fixed_pos(bounds(ctx).min)
        .sense(Sense::DRAG);
    let shown = area.constrain(false).fade_in(false).show(ctx, |ui| {
        framed(ui, theme::summary_frame(), width, |ui| {
            scrolling(ui, width, contents)
        });
    });
    shown.response.rect
}

/// A message at the bottom of the window, which lets the pointer through.
pub(crate) fn notice(ctx: &Context, text: &str) {
    let area = Area::new(Id::new(("horsepower notice", text)))
        .order(Order::Foreground)
        .interactable(false);
    area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -2.0 * GAP))
        .fade_in(false)
        .show(ctx, |ui| {
            ui.set_style(theme::style());
            theme::panel_frame().show(ui, |ui| {
                ui.set_max_width(NOTICE_WIDTH.min(max_content_size(ctx).x));
                ui.add(egui::Label::new(text).wrap());
            });
        });
}

fn bounds(ctx: &Context) -> Rect {
    ctx.content_rect().shrink(GAP)
}

/// The most that an area's contents may take.
fn max_content_size(ctx: &Context) -> Vec2 {
    (bounds(ctx).size() - Vec2::splat(2.0 * PADDING)).max(Vec2::splat(theme::ROW_HEIGHT))
}

/// A frame around contents that are `width` wide, or as wide as there is room for.
fn framed(ui: &mut Ui, frame: Frame, width: f32, contents: impl FnOnce(&mut Ui)) {
    quick_clicks::protect(ui);
    let room = max_content_size(ui.ctx());
    // An area offers only what it took in the frame before.
    let size = vec2(width.min(room.x), room.y) + Vec2::splat(2.0 * PADDING);
    let builder = UiBuilder::new()
        .style(theme::style())
        .max_rect(Rect::from_min_size(ui.cursor().min, size));
    ui.scope_builder(builder, |ui| frame.show(ui, contents));
}

fn scrolling(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let width = ui.available_width().max(width.min(MIN_CONTENT_WIDTH));
    ScrollArea::both()
        .min_scrolled_width(0.0)
        .min_scrolled_height(0.0)
        .show(ui, |ui| {
            ui.set_width(width);
            contents(ui);
        });
}

/// Returns whether the window was asked to close.
fn title_bar(ui: &mut Ui, title: &str) -> bool {
    let row = widgets::row(ui, theme::ROW_HEIGHT);
    widgets::text(
        ui,
        row.with_max_x(row.right() - theme::ROW_HEIGHT),
        Align::Min,
        title,
        theme::HEADING,
        theme::TEXT,
    );
    let mut corner = ui.new_child(
        UiBuilder::new()
            .max_rect(row)
            .layout(Layout::right_to_left(Align::Center)),
    );
    let close = corner.add(Button::new("×").frame_when_inactive(false));
    close.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Close {title}")));
    ui.add_space(2.0);
    close.clicked()
}

/// Of the places beside and below what is `taken`, the highest and leftmost that covers least.
fn least_covered_place(size: Vec2, bounds: Rect, taken: &[Rect]) -> Rect {
    /// The summary holds the thread slider, so covering it counts many times over.
    const SUMMARY_WEIGHT: f32 = 20.0;

    let furthest = (bounds.max - size).max(bounds.min);
    let lefts = || {
        taken
            .iter()
            .map(|rect| rect.right() + GAP)
            .chain([bounds.left()])
    };
    let tops = taken
        .iter()
        .map(|rect| rect.bottom() + GAP)
        .chain([bounds.top()]);
    let cost = |corner: &Pos2| {
        let place = Rect::from_min_size(*corner, size);
        let overlaps = taken
            .iter()
            .map(|rect| rect.intersect(place).size().max(Vec2::ZERO));
        let weights = std::iter::once(SUMMARY_WEIGHT).chain(std::iter::repeat(1.0));
        let covered: f32 = overlaps
            .zip(weights)
            .map(|(size, weight)| size.x * size.y * weight)
            .sum();
        [covered, corner.y, corner.x].map(|value| value as i64)
    };
    let corners = tops.flat_map(|top| lefts().map(move |left| pos2(left, top).min(furthest)));
    Rect::from_min_size(corners.min_by_key(cost).unwrap_or(bounds.min), size)
}
