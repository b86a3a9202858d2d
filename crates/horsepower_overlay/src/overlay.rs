//! The overlay as a whole: the summary, the dock of panels, the keys and the messages.

use std::time::Duration;

use egui::{Context, Ui, pos2};
use horsepower_profile::Recorder;

use crate::averages::Averages;
use crate::dock::{Dock, TabContents};
use crate::keys::{self, KeyHelp, Toggle};
use crate::summary::{self, Button};
use crate::tab::Tab;
use crate::{Action, Panel, Readings, THREAD_SLIDER, Tuning, View, areas, panels};

/// Long enough to read a file's path.
const NOTICE_TIME: Duration = Duration::from_secs(6);
const REMINDER_TIME: Duration = Duration::from_secs(2);

struct Notice {
    text: String,
    until: Duration,
}

/// A summary that is always there, and [`Panel`]s that open as tabs of a dock at the right edge.
///
/// `H` hides it, `F1` lists the keys, and `1` to `9` and `0` open the first ten panels: Tuning,
/// Threads, Timeline, Scopes, History, CPUs, Memory, Hand-off, and then the host's.
pub struct Overlay<Host> {
    is_visible: bool,
    panels: Vec<Box<dyn Panel<Host>>>,
    dock: Dock,
    buttons: Vec<Button>,
    host_keys: Vec<KeyHelp>,
    intro: String,
    has_user_changed_threads: bool,
    notice: Option<Notice>,
    averages: Averages,
    /// The settings as the host passed them in this frame. Any later difference is the user's.
    tuning_before: Tuning,
}

impl<Host> Overlay<Host> {
    /// A visible overlay with the built-in panels, all closed.
    pub fn new() -> Self {
        Self {
            is_visible: true,
            panels: panels::built_in(),
            dock: Dock::new(),
            buttons: Vec::new(),
            host_keys: Vec::new(),
            intro: String::new(),
            has_user_changed_threads: false,
            notice: None,
            averages: Averages::default(),
            tuning_before: Tuning::default(),
        }
    }

    /// Adds a panel, whose tab follows the others.
    pub fn add_panel(&mut self, panel: impl Panel<Host> + 'static) -> &mut Self {
        self.panels.push(Box::new(panel));
        self
    }

    /// Sets a line beside the thread slider that says what this is and what to try. It goes for
    /// good once the user changes the thread count. An empty one, the default, shows nothing.
    pub fn set_intro(&mut self, text: impl Into<String>) -> &mut Self {
        self.intro = text.into();
        self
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
    ///
    /// A panel that opens takes the place of the one in the dock, unless the user pinned that.
    pub fn set_open(&mut self, title: &str, is_open: bool) -> bool {
        let index = self.panels.iter().position(|panel| panel.title() == title);
        index
            .map(|index| self.dock.set_shown(Tab::Panel(index), is_open))
            .is_some()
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
                .for_each(|panel| panel.observe(&view));
        }
        if self.is_visible {
            let summary = summary::show(ctx, &mut view, &self.buttons, &mut self.dock);
            let mut tabs = Tabs {
                panels: &mut self.panels,
                host_keys: &self.host_keys,
                view: &mut view,
            };
            self.dock.show(ctx, summary.right(), &mut tabs);
            self.has_user_changed_threads |= view.tuning.threads != self.tuning_before.threads;
            // An open panel needs the room.
            if !(self.intro.is_empty() || self.has_user_changed_threads || self.dock.is_open()) {
                let target = pos2(summary.right(), THREAD_SLIDER.center().y);
                areas::callout(ctx, target, &self.intro);
            }
        }

        self.notice
            .take_if(|notice| notice.until < self.averages.now);
        if let Some(notice) = &self.notice {
            areas::notice(ctx, &notice.text);
        }
        // Not `!=`, which would take a NaN from the host for a change.
        if !view.tuning.changes_from(&self.tuning_before).is_empty() {
            view.actions.push(Action::Retune);
        }
        view.actions
    }

    fn apply_toggle(&mut self, toggle: Toggle) {
        match toggle {
            Toggle::Overlay => {
                self.is_visible = !self.is_visible;
                self.notice = None;
                if !self.is_visible {
                    self.notify_for(REMINDER_TIME, "H brings the overlay back".to_owned());
                }
            }
            Toggle::Tab(Tab::Panel(index)) if index >= self.panels.len() => {}
            Toggle::Tab(tab) => {
                // While the overlay is hidden, a tab's key always opens it.
                self.dock
                    .set_shown(tab, !self.dock.shows(tab) || !self.is_visible);
                self.is_visible = true;
            }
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

/// The panels and the list of keys, as the dock sees them.
struct Tabs<'a, 'view, Host> {
    panels: &'a mut [Box<dyn Panel<Host>>],
    host_keys: &'a [KeyHelp],
    view: &'a mut View<'view, Host>,
}

impl<Host> TabContents for Tabs<'_, '_, Host> {
    fn tabs(&self) -> impl Iterator<Item = Tab> {
        (0..self.panels.len()).map(Tab::Panel).chain([Tab::Keys])
    }

    fn title(&self, tab: Tab) -> &str {
        match tab {
            Tab::Panel(index) => self.panels[index].title(),
            Tab::Keys => "Keys",
        }
    }

    fn width(&self, tab: Tab) -> f32 {
        match tab {
            Tab::Panel(index) => self.panels[index].width(),
            Tab::Keys => keys::HELP_WIDTH,
        }
    }

    fn show(&mut self, ui: &mut Ui, tab: Tab) {
        match tab {
            Tab::Panel(index) => self.panels[index].show(ui, self.view),
            Tab::Keys => {
                let titles = self.panels.iter().map(|panel| panel.title());
                keys::help(ui, titles, self.host_keys);
            }
        }
    }
}
