//! The overlay as a whole: the summary, the list of panels, the keys and the notice.

use std::time::Duration;

use egui::{Context, Id};
use horsepower_profile::Recorder;

use crate::averages::Averages;
use crate::keys::{self, KeyHelp, Toggle};
use crate::summary::{self, Button};
use crate::window::{self, Window};
use crate::{Action, Panel, Readings, Tuning, View, panels};

/// Long enough to read a file's path.
const NOTICE_TIME: Duration = Duration::from_secs(6);
const REMINDER_TIME: Duration = Duration::from_secs(2);

struct PanelWindow<Host> {
    panel: Box<dyn Panel<Host>>,
    window: Window,
}

struct Notice {
    text: String,
    until: Duration,
}

/// A summary that is always there, and a list of [`Panel`]s that open beside it.
///
/// `H` hides it, `F1` lists the keys, and `1` to `9` open the panels: Tuning, Threads, Timeline,
/// Scopes, History, CPUs, Memory, Hand-off, and then the host's.
pub struct Overlay<Host> {
    is_visible: bool,
    lists_panels: bool,
    panels: Vec<PanelWindow<Host>>,
    key_help: Window,
    buttons: Vec<Button>,
    host_keys: Vec<KeyHelp>,
    notice: Option<Notice>,
    averages: Averages,
    /// The settings as the host passed them in this frame. Any later difference is the user's.
    tuning_before: Tuning,
}

impl<Host> Overlay<Host> {
    /// A visible overlay with the built-in panels, all closed.
    pub fn new() -> Self {
        let mut overlay = Self {
            is_visible: true,
            lists_panels: false,
            panels: Vec::new(),
            key_help: Window::new(Id::new("horsepower keys")),
            buttons: Vec::new(),
            host_keys: Vec::new(),
            notice: None,
            averages: Averages::default(),
            tuning_before: Tuning::default(),
        };
        for panel in panels::built_in() {
            overlay.add_boxed_panel(panel);
        }
        overlay
    }

    /// Adds a panel to the end of the list.
    pub fn add_panel(&mut self, panel: impl Panel<Host> + 'static) -> &mut Self {
        self.add_boxed_panel(Box::new(panel));
        self
    }

    fn add_boxed_panel(&mut self, panel: Box<dyn Panel<Host>>) {
        let window = Window::new(Id::new(("horsepower panel", self.panels.len())));
        self.panels.push(PanelWindow { panel, window });
    }

    /// Adds a button to the summary, which returns [`Action::Button`]. `hint` is its tooltip.
    pub fn add_button(&mut self, label: &'static str, hint: &'static str) -> &mut Self {
        self.remove_button(label)
            .buttons
            .push(Button { label, hint });
        self
    }

    /// Takes away the button with this label, if there is one.
    pub fn remove_button(&mut self, label: &str) -> &mut Self {
        self.buttons.retain(|button| button.label != label);
        self
    }

    /// Adds a line to the list of keys, such as `("F", "Follow a horse")`.
    pub fn add_key(&mut self, keys: &'static str, effect: &'static str) -> &mut Self {
        self.host_keys.push(KeyHelp { keys, effect });
        self
    }

    /// Shows a short message for a few seconds, in place of any other, even while hidden.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notify_for(NOTICE_TIME, text.into());
    }

    /// Opens or closes the panel with this title. Returns whether there is one.
    pub fn set_open(&mut self, title: &str, is_open: bool) -> bool {
        let entry = self
            .panels
            .iter_mut()
            .find(|entry| entry.panel.title() == title);
        entry.map(|entry| entry.window.set_open(is_open)).is_some()
    }

    /// Shows or hides everything, as `H` does.
    pub fn set_visible(&mut self, is_visible: bool) {
        self.is_visible = is_visible;
    }

    /// Whether the overlay is shown. While it is not, it draws nothing but a notice.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// Records a frame's readings and draws. Call it every frame, also while hidden, so that it
    /// responds to its keys and keeps its history.
    #[must_use = "the host carries out the actions"]
    pub fn show(
        &mut self,
        ctx: &Context,
        readings: &Readings,
        recorder: &Recorder,
        tuning: &mut Tuning,
        host: &mut Host,
    ) -> Vec<Action> {
        // egui may run a frame's code again, to get a layout right.
        let is_new_frame = ctx.current_pass_index() == 0;
        if is_new_frame {
            self.averages.observe(readings);
        }
        // Each event reaches only one pass, and a delayed one may reach the second.
        for toggle in keys::pressed(ctx) {
            self.apply_toggle(toggle);
        }
        if self.tuning_before != *tuning {
            self.tuning_before.clone_from(tuning);
        }

        let mut view = View {
            readings,
            recorder,
            tuning,
            host,
            averages: &self.averages,
            actions: Vec::new(),
        };
        if is_new_frame {
            self.panels
                .iter_mut()
                .for_each(|entry| entry.panel.observe(&view));
        }
        if self.is_visible {
            let mut taken = vec![window::summary(ctx, summary::WIDTH, |ui| {
                summary::show(ui, &mut view);
                let panels = self
                    .panels
                    .iter_mut()
                    .map(|entry| (entry.panel.title(), &mut entry.window));
                summary::toolbar(
                    ui,
                    &self.buttons,
                    &mut self.lists_panels,
                    &mut self.key_help,
                    panels,
                    &mut view.actions,
                );
            })];
            let windows = self
                .panels
                .iter()
                .map(|entry| &entry.window)
                .chain([&self.key_help]);
            taken.extend(windows.filter_map(|window| window.place(ctx)));
            for PanelWindow { panel, window } in self
                .panels
                .iter_mut()
                .filter(|entry| entry.window.is_open())
            {
                let title = panel.title().to_owned();
                window.show(ctx, &title, panel.width(), &mut taken, |ui| {
                    panel.show(ui, &mut view)
                });
            }
            if self.key_help.is_open() {
                let titles = self.panels.iter().map(|entry| entry.panel.title());
                self.key_help
                    .show(ctx, "Keys", keys::HELP_WIDTH, &mut taken, |ui| {
                        keys::help(ui, titles, &self.host_keys)
                    });
            }
        }

        self.notice
            .take_if(|notice| notice.until < self.averages.now);
        if let Some(notice) = &self.notice {
            window::notice(ctx, &notice.text);
        }
        // Not `!=`, which would take a NaN from the host for a change.
        if !view.tuning.changes_from(&self.tuning_before).is_empty() {
            view.actions.push(Action::Retune);
        }
        view.actions
    }

    fn apply_toggle(&mut self, toggle: Toggle) {
        let window = match toggle {
            Toggle::Overlay => {
                self.is_visible = !self.is_visible;
                self.notice = None;
                if !self.is_visible {
                    self.notify_for(REMINDER_TIME, "H brings the overlay back".to_owned());
                }
                return;
            }
            Toggle::Keys => Some(&mut self.key_help),
            Toggle::Panel(index) => self.panels.get_mut(index).map(|entry| &mut entry.window),
        };
        if let Some(window) = window {
            // While the overlay is hidden, a window's key always opens it.
            window.set_open(!window.is_open() || !self.is_visible);
            self.is_visible = true;
        }
    }

    fn notify_for(&mut self, time: Duration, text: String) {
        self.notice = Some(Notice {
            text,
            until: self.averages.now + time,
        });
    }
}

impl<Host> Default for Overlay<Host> {
    fn default() -> Self {
        Self::new()
    }
}
