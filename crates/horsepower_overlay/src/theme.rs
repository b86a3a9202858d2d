//! The overlay's colours and style. They apply to its own `Ui`s, never to the host's context.

use std::sync::{Arc, LazyLock};

use egui::style::{HandleShape, ScrollStyle, WidgetVisuals};
use egui::{Color32, CornerRadius, FontId, Frame, Shadow, Stroke, Style, TextStyle, Visuals, vec2};

pub(crate) const TEXT: Color32 = Color32::from_rgb(244, 241, 234);
pub(crate) const MUTED: Color32 = Color32::from_rgb(174, 182, 193);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(245, 184, 96);
pub(crate) const ALERT: Color32 = Color32::from_rgb(255, 134, 120);
pub(crate) const TEAL: Color32 = Color32::from_rgb(92, 200, 190);
pub(crate) const BLUE: Color32 = Color32::from_rgb(120, 170, 245);
pub(crate) const SLATE: Color32 = Color32::from_rgb(112, 124, 143);
/// Text on a bright fill.
pub(crate) const DARK: Color32 = Color32::from_rgb(17, 20, 26);
/// The empty part of a bar, and every other row of a table.
pub(crate) const TRACK: Color32 = white(16);
pub(crate) const RULE: Color32 = white(36);
pub(crate) const RAIL: Color32 = Color32::from_rgb(104, 113, 129);

pub(crate) const SMALL: f32 = 11.0;
pub(crate) const BODY: f32 = 12.5;
pub(crate) const HEADING: f32 = 15.0;

/// The height of a button, a slider and a table row.
pub(crate) const ROW_HEIGHT: f32 = 18.0;
/// From the edge of a panel to its contents.
pub(crate) const PADDING: f32 = 12.0;
/// From the summary to the dock, and from either to the edge of the window.
pub(crate) const GAP: f32 = 10.0;

const fn white(alpha: u8) -> Color32 {
    Color32::from_rgba_premultiplied(alpha, alpha, alpha, alpha)
}

/// The summary lets the scene show through.
pub(crate) fn summary_frame() -> Frame {
    Frame::new()
        .fill(DARK.gamma_multiply(0.87))
        .corner_radius(8)
        .inner_margin(PADDING)
}

/// In a small window a panel covers the summary, so it is opaque and has an edge.
pub(crate) fn panel_frame() -> Frame {
    summary_frame()
        .fill(DARK)
        .stroke(Stroke::new(1.0, RAIL))
        .inner_margin(PADDING - 1.0)
}

pub(crate) fn strip_frame() -> Frame {
    panel_frame().inner_margin(4)
}

pub(crate) fn callout_frame() -> Frame {
    summary_frame()
        .fill(ACCENT)
        .inner_margin(vec2(PADDING, 7.0))
}

/// The overlay's look, for a host's own windows.
pub fn style() -> Arc<Style> {
    static STYLE: LazyLock<Arc<Style>> = LazyLock::new(|| Arc::new(build_style()));
    Arc::clone(&STYLE)
}

fn build_style() -> Style {
    let mut style = Style {
        visuals: build_visuals(),
        animation_time: 0.0,
        ..Style::default()
    };
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(SMALL)),
        (TextStyle::Body, FontId::proportional(BODY)),
        (TextStyle::Button, FontId::proportional(BODY)),
        (TextStyle::Heading, FontId::proportional(HEADING)),
        (TextStyle::Monospace, FontId::monospace(SMALL)),
    ]
    .into();
    style.spacing.item_spacing = vec2(4.0, 4.0);
    style.spacing.button_padding = vec2(7.0, 1.0);
    style.spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
    style.spacing.slider_rail_height = 4.0;
    // A floating bar takes no width, so nothing moves when one appears.
    style.spacing.scroll = ScrollStyle {
        floating_allocated_width: 0.0,
        bar_width: 6.0,
        // In the padding, clear of the text.
        bar_outer_margin: -8.0,
        ..ScrollStyle::thin()
    };
    style.interaction.selectable_labels = false;
    style
}

fn build_visuals() -> Visuals {
    let widget = |fill: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        fg_stroke: Stroke::new(1.0, TEXT),
        corner_radius: CornerRadius::same(4),
        expansion: 0.0,
    };
    let mut visuals = Visuals::dark();
    visuals.widgets.noninteractive = WidgetVisuals {
        bg_stroke: Stroke::new(1.0, RULE),
        ..widget(TRACK)
    };
    visuals.widgets.inactive = widget(white(26));
    visuals.widgets.hovered = widget(white(52));
    visuals.widgets.active = widget(white(72));
    visuals.widgets.open = widget(white(52));
    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, DARK);
    visuals.weak_text_color = Some(MUTED);
    visuals.error_fg_color = ALERT;
    visuals.warn_fg_color = ACCENT;
    visuals.extreme_bg_color = Color32::from_black_alpha(90);
    visuals.faint_bg_color = TRACK;
    visuals.window_fill = Color32::from_rgb(34, 39, 48);
    visuals.window_stroke = Stroke::new(1.0, RULE);
    // A shadow is many blended pixels, which are slow on a software rasteriser.
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals
}
