//! The dock at the right edge: a strip of tabs, the chosen panel, and a pinned one if it fits.

use egui::{
    Align, Button, Context, Id, Layout, Rangef, RichText, Ui, UiBuilder, WidgetInfo, WidgetType,
    vec2,
};

use crate::areas::{self, Card, MIN_CONTENT_WIDTH};
use crate::tab::Tab;
use crate::theme::{self, PADDING};
use crate::{keys, widgets};

const STRIP_WIDTH: f32 = 94.0;
const TAB_HEIGHT: f32 = 22.0;
/// Between the dock's cards.
const SPACING: f32 = 4.0;
/// A panel that would be narrower than this beside the summary covers the summary instead.
const MIN_CARD_WIDTH: f32 = 200.0;

/// What the tabs show.
pub(crate) trait TabContents {
    /// In the strip's order.
    fn tabs(&self) -> impl Iterator<Item = Tab>;
    fn title(&self, tab: Tab) -> &str;
    /// The width that it would like, without a frame.
    fn width(&self, tab: Tab) -> f32;
    fn show(&mut self, ui: &mut Ui, tab: Tab);
}

pub(crate) struct Dock {
    is_open: bool,
    /// Kept while the dock is closed, so that it opens where it was left.
    chosen: Tab,
    /// Stays beside the chosen tab.
    pinned: Option<Tab>,
    /// Whether the pinned tab had room when the dock was last drawn.
    pinned_fits: bool,
}

impl Dock {
    pub(crate) fn new() -> Self {
        Self {
            is_open: false,
            chosen: Tab::Panel(0),
            pinned: None,
            pinned_fits: false,
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(crate) fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    pub(crate) fn shows(&self, tab: Tab) -> bool {
        self.is_open && (self.chosen == tab || (self.pinned == Some(tab) && self.pinned_fits))
    }

    pub(crate) fn set_shown(&mut self, tab: Tab, is_shown: bool) {
        if !is_shown {
            self.close(tab);
        } else if !self.shows(tab) {
            (self.is_open, self.chosen) = (true, tab);
        }
    }

    fn close(&mut self, tab: Tab) {
        self.pinned.take_if(|pinned| *pinned == tab);
        if self.chosen == tab {
            match self.pinned {
                Some(pinned) => self.chosen = pinned,
                None => self.is_open = false,
            }
        }
    }

    /// Draws it to the right of `summary_right`, as far as there is room.
    pub(crate) fn show(&mut self, ctx: &Context, summary_right: f32, tabs: &mut impl TabContents) {
        if !self.is_open {
            return;
        }
        let bounds = areas::bounds(ctx);
        let strip_left = (bounds.right() - STRIP_WIDTH).max(bounds.left());
        self.strip(ctx, strip_left, tabs);

        let mut room = Rangef::new(summary_right + theme::GAP, strip_left - SPACING);
        if room.span() < MIN_CARD_WIDTH {
            room.min = bounds.left();
        }
        if room.span() < MIN_CARD_WIDTH {
            room.max = bounds.right();
        }
        let least = |tab| card_width(tabs.width(tab).min(MIN_CONTENT_WIDTH));
        let chosen = self.chosen;
        let room_for_another = room.span() - least(chosen) - SPACING;
        let can_pin = tabs
            .tabs()
            .any(|tab| tab != chosen && least(tab) <= room_for_another);
        let beside = self
            .pinned
            .filter(|&tab| tab != chosen && least(tab) <= room_for_another);
        self.pinned_fits = beside.is_some();
        // The pinned panel is next to the strip, so that it stays still as the other one changes.
        if let Some(pinned) = beside {
            let its_room = Rangef::new(room.max - room_for_another, room.max);
            room.max = self.panel(ctx, pinned, its_room, can_pin, tabs) - SPACING;
        }
        self.panel(ctx, chosen, room, can_pin, tabs);
    }

    fn strip(&mut self, ctx: &Context, left: f32, tabs: &impl TabContents) {
        let card = Card {
            id: Id::new("horsepower tabs"),
            frame: theme::strip_frame(),
            left,
            width: STRIP_WIDTH,
        };
        card.show(ctx, |ui| {
            ui.spacing_mut().scroll.bar_outer_margin = 0.0;
            areas::scrolling(ui, 0.0, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for tab in tabs.tabs() {
                    if tab_button(ui, tabs.title(tab), keys::name(tab), self.shows(tab)) {
                        self.set_shown(tab, true);
                    }
                }
            });
        });
    }

    /// Draws a panel at the right of `room`, and returns its left edge.
    fn panel(
        &mut self,
        ctx: &Context,
        tab: Tab,
        room: Rangef,
        can_pin: bool,
        tabs: &mut impl TabContents,
    ) -> f32 {
        let wanted = tabs.width(tab);
        let width = card_width(wanted).min(room.span());
        let left = room.max - width;
        let card = Card {
            id: Id::new(("horsepower panel", tab)),
            frame: theme::panel_frame(),
            left,
            width,
        };
        card.show(ctx, |ui| {
            self.title_bar(ui, tab, tabs.title(tab), can_pin);
            areas::scrolling(ui, wanted, |ui| tabs.show(ui, tab));
        });
        left
    }

    fn title_bar(&mut self, ui: &mut Ui, tab: Tab, title: &str, can_pin: bool) {
        let row = widgets::row(ui, theme::ROW_HEIGHT);
        let mut corner = ui.new_child(
            UiBuilder::new()
                .max_rect(row)
                .layout(Layout::right_to_left(Align::Center)),
        );
        let close = corner.add(Button::new("×").frame_when_inactive(false));
        widgets::name(&close, format_args!("Close {title}"));
        let is_pinned = self.pinned == Some(tab);
        if can_pin || is_pinned {
            let pin = widgets::button(&mut corner, "Pin", is_pinned);
            widgets::name(&pin, format_args!("Pin {title}"));
            widgets::hint(
                &pin,
                "Keep this panel beside the next one, if the window is wide enough for both",
            );
            if pin.clicked() {
                self.pinned = (!is_pinned).then_some(tab);
            }
        }
        if close.clicked() {
            self.close(tab);
        }
        let rest = row.with_max_x(corner.min_rect().left());
        widgets::text(ui, rest, Align::Min, title, theme::HEADING, theme::TEXT);
        ui.add_space(2.0);
    }
}

fn card_width(content_width: f32) -> f32 {
    content_width + 2.0 * PADDING
}

/// Returns whether it was clicked.
fn tab_button(ui: &mut Ui, title: &str, key: &str, is_shown: bool) -> bool {
    let key_color = if is_shown { theme::DARK } else { theme::MUTED };
    let button = Button::selectable(is_shown, title)
        .right_text(RichText::new(key).small().color(key_color))
        .truncate()
        .min_size(vec2(ui.available_width(), TAB_HEIGHT));
    let response = ui.add(button);
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, true, is_shown, format!("{title} tab"))
    });
    response.clicked()
}
