//! Keeps quick clicks from being lost at a low frame rate.
//!
//! egui tests each frame's events against the pointer's last position in that frame, and starts no
//! drag if the button is already up again. In a long frame that loses a click on a slider, and any
//! click after which the pointer moves on. This egui plugin passes such events on over several
//! frames, in order. It delays nothing unless a press began on the overlay.

use egui::{Context, Event, LayerId, Plugin, Pos2, RawInput, Ui, ViewportId};

/// Protects the clicks on this `Ui`'s layer, from the next frame on.
pub(crate) fn protect(ui: &Ui) {
    let plugin = ui.ctx().plugin_or_default::<QuickClicks>();
    let layers = &mut plugin.lock().layers;
    if !layers.contains(&ui.layer_id()) {
        layers.push(ui.layer_id());
    }
}

#[derive(Default)]
struct QuickClicks {
    layers: Vec<LayerId>,
    /// Whether the button that is down was pressed on one of `layers`.
    is_pressed: bool,
    /// Events that are waiting for a later frame.
    delayed: Vec<Event>,
}

impl Plugin for QuickClicks {
    fn debug_name(&self) -> &'static str {
        "horsepower quick clicks"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        if input.viewport_id != ViewportId::ROOT {
            return;
        }
        input.events.splice(..0, self.delayed.drain(..));
        let count = self.events_for_this_frame(ctx, &input.events);
        self.delayed.extend(input.events.drain(count..));
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.delayed.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}

impl QuickClicks {
    /// How many of `events` egui can take in one frame without losing a click.
    fn events_for_this_frame(&mut self, ctx: &Context, events: &[Event]) -> usize {
        // Where the pointer must stay for the rest of the frame, and within what distance.
        let mut anchor: Option<(Pos2, f32)> = None;
        for (index, event) in events.iter().enumerate() {
            let (Event::PointerMoved(pos) | Event::PointerButton { pos, .. }) = *event else {
                continue;
            };
            if anchor.is_some_and(|(anchor, radius)| anchor.distance(pos) > radius) {
                return index;
            }
            let Event::PointerButton { pressed, .. } = *event else {
                continue;
            };
            if !pressed {
                // egui drops the movement that comes in the same frame as the end of a drag.
                let may_end_drag = self.is_pressed && anchor.is_none();
                let has_moved = index > 0 && ctx.pointer_latest_pos() != Some(pos);
                if may_end_drag && has_moved {
                    return index;
                }
                if std::mem::take(&mut self.is_pressed) {
                    anchor = Some((pos, 0.0));
                }
                continue;
            }
            let layer = ctx.layer_id_at(pos).filter(|id| self.layers.contains(id));
            self.is_pressed = layer.is_some();
            match layer {
                // The release stays in this frame, because egui ignores a click that lasts long.
                Some(layer) if senses_clicks(ctx, layer, pos) => {
                    let radius = ctx.options(|options| options.input_options.max_click_dist);
                    anchor = Some((pos, radius));
                }
                // A slider or a timeline must see the button down for a frame.
                Some(_) => return index + 1,
                None => {}
            }
        }
        events.len()
    }
}

/// Whether the top control at `pos` takes clicks, and not only drags.
fn senses_clicks(ctx: &Context, layer: LayerId, pos: Pos2) -> bool {
    ctx.viewport(|viewport| {
        let widgets = viewport.prev_pass.widgets.get_layer(layer);
        widgets
            .filter(|widget| widget.sense.interactive() && widget.interact_rect.contains(pos))
            .last()
            .is_some_and(|widget| widget.sense.senses_click())
    })
}
