//! The overlay's keys, and the list of them.

use egui::{Align, Context, Event, Key, Ui};

use crate::tab::Tab;
use crate::{theme, widgets};

pub(crate) const HELP_WIDTH: f32 = 300.0;
const KEYS_COLUMN_WIDTH: f32 = 96.0;

const PANEL_KEYS: [Key; 10] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
    Key::Num0,
];

#[derive(Clone, Copy)]
pub(crate) enum Toggle {
    Overlay,
    Tab(Tab),
}

/// One of the host's keys.
pub(crate) struct KeyHelp {
    pub(crate) keys: &'static str,
    pub(crate) effect: &'static str,
}

/// What this frame's keys toggle. Typing, shortcuts and the repeats of a held key toggle nothing.
pub(crate) fn pressed(ctx: &Context) -> Vec<Toggle> {
    if ctx.text_edit_focused() {
        return Vec::new();
    }
    ctx.input(|input| input.events.iter().filter_map(toggle).collect())
}

fn toggle(event: &Event) -> Option<Toggle> {
    let Event::Key {
        key,
        pressed: true,
        repeat: false,
        modifiers,
        ..
    } = event
    else {
        return None;
    };
    match key {
        // Shift is let through, because some layouts need it for digits.
        _ if modifiers.ctrl || modifiers.alt || modifiers.command => None,
        Key::H => Some(Toggle::Overlay),
        Key::F1 => Some(Toggle::Tab(Tab::Keys)),
        _ => PANEL_KEYS
            .iter()
            .position(|digit| digit == key)
            .map(|index| Toggle::Tab(Tab::Panel(index))),
    }
}

/// The key that opens a tab. It is empty if there is none.
pub(crate) fn name(tab: Tab) -> &'static str {
    match tab {
        Tab::Panel(index) => PANEL_KEYS.get(index).map_or("", |key| key.name()),
        Tab::Keys => Key::F1.name(),
    }
}

pub(crate) fn help<'a>(
    ui: &mut Ui,
    panel_titles: impl Iterator<Item = &'a str>,
    host_keys: &[KeyHelp],
) {
    ui.spacing_mut().item_spacing.y = 1.0;
    if !host_keys.is_empty() {
        host_keys
            .iter()
            .for_each(|host| line(ui, host.keys, host.effect));
        ui.separator();
    }
    line(ui, "H", "Hide or show the overlay");
    line(ui, "F1", "This list");
    for (key, title) in PANEL_KEYS.iter().zip(panel_titles) {
        line(ui, key.name(), &format!("{title} panel"));
    }
}

fn line(ui: &mut Ui, keys: &str, effect: &str) {
    let row = widgets::row(ui, theme::ROW_HEIGHT);
    let (left, right) = row.split_left_right_at_x(row.left() + KEYS_COLUMN_WIDTH);
    widgets::text(ui, left, Align::Min, keys, theme::BODY, theme::ACCENT);
    widgets::text(ui, right, Align::Min, effect, theme::BODY, theme::TEXT);
}
