//! Small widgets that the panels share.

use std::fmt::Display;
use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, FontId, Galley, Mesh, Rect, Response, RichText, Sense, Slider,
    Style, Tooltip, Ui, Vec2, WidgetInfo, WidgetType, emath::GuiRounding as _, pos2, vec2,
};

use crate::{stages, theme};

/// The side of a legend's square of colour, and the room that it takes before the text.
const SWATCH: f32 = 6.0;
const SWATCH_ROOM: f32 = 9.0;

/// The next `height` points of the `Ui`, at its full width.
pub(crate) fn row(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

/// How wide [`text`] would be, uncut.
pub(crate) fn text_width(ui: &Ui, text: &str, size: f32) -> f32 {
    layout_line(ui, text.to_owned(), size, theme::TEXT, f32::INFINITY)
        .size()
        .x
        .ceil()
}

fn layout_line(ui: &Ui, text: String, size: f32, color: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), color);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

/// One line of text at a fixed place, cut short if too long. Screen readers see it as a label.
pub(crate) fn text(
    ui: &mut Ui,
    rect: Rect,
    align: Align,
    text: impl Into<String>,
    size: f32,
    color: Color32,
) -> Response {
    let galley = layout_line(ui, text.into(), size, color, rect.width());
    let placed = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    let response = ui.interact(placed, ui.next_auto_id(), Sense::hover());
    ui.skip_ahead_auto_ids(1);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, galley.text()));
    if galley.elided {
        hint(&response, galley.text());
    }
    ui.painter().galley(placed.min, galley, color);
    response
}

/// A muted paragraph.
pub(crate) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::MUTED)).wrap());
}

/// A paragraph in the warning colour.
pub(crate) fn warning(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::ALERT)).wrap());
}

/// Tells screen readers what a control is for.
pub(crate) fn name(response: &Response, name: impl Display) {
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(name.to_string()));
}

/// A muted name at the left and its value at the right.
pub(crate) fn key_value(ui: &mut Ui, name: &str, value: impl Into<String>) {
    let rect = row(ui, theme::BODY + 3.0);
    let name = text(ui, rect, Align::Min, name, theme::BODY, theme::MUTED);
    let rest = rect.with_min_x(name.rect.right() + theme::GAP);
    text(ui, rest, Align::Max, value, theme::BODY, theme::TEXT);
}

/// What a panel shows in place of spans that this build does not record.
pub(crate) fn profiler_is_off(ui: &mut Ui) {
    note(
        ui,
        "This build has no profiler. Turn on the “profile” feature to see where the time goes.",
    );
}

/// A tooltip in the overlay's style; `Response::on_hover_text` would take the host's.
pub(crate) fn hint(response: &Response, text: &str) {
    if response.contains_pointer() && !text.is_empty() {
        show_tooltip(Tooltip::for_enabled(response), text);
    }
}

/// A tooltip that shows wherever the pointer is.
pub(crate) fn hint_now(response: &Response, text: &str) {
    show_tooltip(Tooltip::for_widget(response), text);
}

/// A tooltip that follows the pointer without delay, for reading a chart.
pub(crate) fn hint_at_pointer(response: &Response, text: &str) {
    show_tooltip(Tooltip::for_widget(response).at_pointer().gap(14.0), text);
}

fn show_tooltip(mut tooltip: Tooltip<'_>, text: &str) {
    const WIDTH: f32 = 260.0;
    tooltip.popup = tooltip
        .popup
        .style(|style: &mut Style| style.clone_from(&theme::style()));
    tooltip.show(|ui| {
        ui.set_max_width(WIDTH);
        ui.label(text);
    });
}

/// A button that stays lit while `is_on`.
pub(crate) fn button(ui: &mut Ui, label: impl Into<String>, is_on: bool) -> Response {
    ui.add(Button::new(RichText::new(label).small()).selected(is_on))
}

/// Buttons, each a label and whether it is lit, that fill a line. If they cannot fit, they wrap.
pub(crate) fn button_row(ui: &mut Ui, buttons: &[(&str, bool)]) -> Vec<Response> {
    const MIN_PADDING: f32 = 4.0;
    let gaps = ui.spacing().item_spacing.x * (buttons.len() as f32 - 1.0);
    let widths = buttons
        .iter()
        .map(|(label, _)| text_width(ui, label, theme::SMALL));
    let widths: Vec<_> = widths.collect();
    let spare = ui.available_width() - gaps - widths.iter().sum::<f32>();
    let extra = (spare / buttons.len() as f32).floor_ui();
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = MIN_PADDING;
        let responses = buttons.iter().zip(widths).map(|(&(label, is_on), width)| {
            let size = vec2(width + extra.max(2.0 * MIN_PADDING), theme::ROW_HEIGHT);
            let button = Button::new(RichText::new(label).small()).selected(is_on);
            ui.add_sized(size, button)
        });
        responses.collect()
    });
    row.inner
}

/// A slider without its number, `width` wide. `name` is for screen readers.
pub(crate) fn slider(ui: &mut Ui, name: &str, width: f32, slider: Slider<'_>) -> Response {
    // egui fills the handle with the rail's colour, which must then be opaque.
    let scope = ui.scope(|ui| {
        ui.spacing_mut().slider_width = width;
        let widgets = &mut ui.visuals_mut().widgets;
        for state in [
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
        ] {
            state.bg_fill = theme::RAIL;
            state.fg_stroke = egui::Stroke::new(2.0, theme::TEXT);
        }
        // Drawing a value that lies outside the range must not change it.
        ui.add(
            slider
                .show_value(false)
                .clamping(egui::SliderClamping::Edits),
        )
    });
    self::name(&scope.inner, name);
    scope.inner
}

/// A colour swatch and its label.
pub(crate) fn legend_entry(ui: &mut Ui, color: Color32, label: impl Into<String>) -> Response {
    let label = label.into();
    let width = SWATCH_ROOM + text_width(ui, &label, theme::SMALL) + SWATCH;
    let (_, rect) = ui.allocate_space(vec2(width, theme::SMALL + 2.0));
    legend_entry_at(ui, rect, color, label)
}

pub(crate) fn legend_entry_at(ui: &mut Ui, rect: Rect, color: Color32, label: String) -> Response {
    let swatch = Rect::from_center_size(
        pos2(rect.left() + SWATCH / 2.0, rect.center().y),
        Vec2::splat(SWATCH),
    );
    ui.painter().rect_filled(swatch, 0, color);
    text(
        ui,
        rect.with_min_x(rect.left() + SWATCH_ROOM),
        Align::Min,
        label,
        theme::SMALL,
        theme::MUTED,
    )
}

/// A legend's entry for a stage, which says what the stage does.
pub(crate) fn stage_entry(ui: &mut Ui, name: &str, label: impl Into<String>) {
    let entry = legend_entry(ui, stages::color(name), label);
    hint(&entry, stages::meaning(name));
}

/// Lays out legend entries in as many tight lines as they need.
pub(crate) fn legend(ui: &mut Ui, entries: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = theme::SMALL;
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.horizontal_wrapped(entries);
    });
}

/// Rectangles on whole pixels, in one mesh: two triangles each, where a smoothed one takes ten.
pub(crate) struct RectBatch {
    mesh: Mesh,
    pixels_per_point: f32,
}

impl RectBatch {
    pub(crate) fn new(ui: &Ui) -> Self {
        Self {
            mesh: Mesh::default(),
            pixels_per_point: ui.pixels_per_point(),
        }
    }

    pub(crate) fn add(&mut self, rect: Rect, color: Color32) {
        let rect = rect.round_to_pixels(self.pixels_per_point);
        if rect.is_positive() {
            self.mesh.add_colored_rect(rect, color);
        }
    }

    /// Fills a track from the left with shares of its width. What does not fit is left off.
    pub(crate) fn add_stack(
        &mut self,
        track: Rect,
        shares: impl IntoIterator<Item = (f32, Color32)>,
    ) {
        let mut left = track.left();
        for (share, color) in shares {
            let right = (left + share * track.width()).min(track.right());
            self.add(Rect::from_x_y_ranges(left..=right, track.y_range()), color);
            left = right;
        }
        self.add(track.with_min_x(left), theme::TRACK);
    }

    /// Fills a track from the bottom with shares of its height.
    pub(crate) fn add_column(
        &mut self,
        track: Rect,
        shares: impl IntoIterator<Item = (f32, Color32)>,
    ) {
        let mut bottom = track.bottom();
        for (share, color) in shares {
            let top = (bottom - share * track.height()).max(track.top());
            self.add(Rect::from_x_y_ranges(track.x_range(), top..=bottom), color);
            bottom = top;
        }
        self.add(track.with_max_y(bottom), theme::TRACK);
    }

    pub(crate) fn paint(self, ui: &Ui) {
        if !self.mesh.is_empty() {
            ui.painter().add(self.mesh);
        }
    }
}
