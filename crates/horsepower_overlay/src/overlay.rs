//! The overlay as a whole: the summary, the list of panels, the keys and the notice.

use std::time::Duration;

use egui::{Context, Id};
use horsepower_profile::Recorder;

use crate::averages::Averages;
use crate::keys::{self, KeyLine, Toggle};
use crate::summary::{self, Button};
use crate::window::{self, Window};
use crate::{Panel, Readings, Tuning, View, panels};

/// Long enough to read a file's path.
const NOTICE_TIME: Duration = Duration::from_secs(6);
const REMINDER_TIME: Duration = Duration::from_secs(2);

/// What the user asked for that only the host can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Apply the [`Tuning`], which has changed. A drag asks for this in many frames running.
    Retune,
    /// Write the recorder's recent frames to a file, and [tell](Overlay::notify) the user where.
    SaveTrace,
    /// The host's [button](Overlay::add_button) with this label was pressed.
    Button(&'static str),
}

struct Slot<Host> {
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
    slots: Vec<Slot<Host>>,
    key_help: Window,
    buttons: Vec<Button>,
    key_lines: Vec<KeyLine>,
    notice: Option<Notice>,
    averages: Averages,
    /// The settings before the user's turn, to tell the user's changes from the host's.
    offered_tuning: Tuning,
}

impl<Host> Overlay<Host> {
    /// A visible overlay with the built-in panels, all closed.
    pub fn new() -> Self {
        let mut overlay = Self {
            is_visible: true,
            lists_panels: false,
            slots: Vec::new(),
            key_help: Window::new(Id::new("horsepower keys")),
            buttons: Vec::new(),
            key_lines: Vec::new(),
            notice: None,
            averages: Averages::default(),
            offered_tuning: Tuning::default(),
        };
        panels::add_built_in(&mut overlay);
        overlay
    }

    /// Adds a panel to the end of the list.
    pub fn add_panel(&mut self, panel: impl Panel<Host> + 'static) -> &mut Self {
        let window = Window::new(Id::new(("horsepower panel", self.slots.len())));
        self.slots.push(Slot {
            panel: Box::new(panel),
            window,
        });
        self
    }

    /// Adds a button to the summary, which answers with [`Action::Button`]. `hint` is its tooltip.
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
        self.key_lines.push(KeyLine { keys, effect });
        self
    }

    /// Shows a short message for a few seconds, in place of any other, even while hidden.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notify_for(NOTICE_TIME, text.into());
    }

    /// Opens or closes the panel with this title. Returns whether there is one.
    pub fn set_open(&mut self, title: &str, is_open: bool) -> bool {
        let slot = self
            .slots
            .iter_mut()
            .find(|slot| slot.panel.title() == title);
        slot.map(|slot| slot.window.set_open(is_open)).is_some()
    }

    /// Shows or hides everything, as `H` does.
    pub fn set_visible(&mut self, is_visible: bool) {
        self.is_visible = is_visible;
    }

    /// Whether the overlay is shown. While it is not, it draws nothing but a notice.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// Takes in a frame's readings and draws. Call it every frame, also while hidden, so that it
    /// hears its keys and keeps its history.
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
            keys::pressed(ctx)
                .into_iter()
                .for_each(|toggle| self.obey(toggle));
        }
        if self.offered_tuning != *tuning {
            self.offered_tuning.clone_from(tuning);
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
            self.slots
                .iter_mut()
                .for_each(|slot| slot.panel.observe(&view));
        }
        if self.is_visible {
            let mut taken = vec![window::card(ctx, summary::WIDTH, |ui| {
                summary::show(ui, &mut view);
                let slots = self.slots.iter_mut();
                let panels = slots.map(|slot| (slot.panel.title(), &mut slot.window));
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
                .slots
                .iter()
                .map(|slot| &slot.window)
                .chain([&self.key_help]);
            taken.extend(windows.filter_map(|window| window.place(ctx)));
            for Slot { panel, window } in self.slots.iter_mut().filter(|slot| slot.window.is_open())
            {
                let title = panel.title().to_owned();
                window.show(ctx, &title, panel.width(), &mut taken, |ui| {
                    panel.show(ui, &mut view)
                });
            }
            if self.key_help.is_open() {
                let titles = self.slots.iter().map(|slot| slot.panel.title());
                self.key_help
                    .show(ctx, "Keys", keys::HELP_WIDTH, &mut taken, |ui| {
                        keys::help(ui, titles, &self.key_lines)
                    });
            }
        }

        self.notice
            .take_if(|notice| notice.until < self.averages.now);
        if let Some(notice) = &self.notice {
            window::notice(ctx, &notice.text);
        }
        if *view.tuning != self.offered_tuning {
            view.actions.push(Action::Retune);
        }
        view.actions
    }

    fn obey(&mut self, toggle: Toggle) {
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
            Toggle::Panel(index) => self.slots.get_mut(index).map(|slot| &mut slot.window),
        };
        if let Some(window) = window {
            // Whoever asks for a window wants to see it.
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
