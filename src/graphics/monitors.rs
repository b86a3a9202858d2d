//! Lists the displays, without opening a window.

use serde::Serialize;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::panic::catch_message;

#[derive(Serialize)]
pub struct Monitor {
    pub name: Option<String>,
    /// In physical pixels.
    pub size: [u32; 2],
    pub scale: f64,
}

/// A process gets one event loop, so it can open no window after this. The error is the cause.
pub fn list_monitors() -> Result<Vec<Monitor>, String> {
    let mut listing = Listing::default();
    catch_message(|| EventLoop::new()?.run_app(&mut listing))?.map_err(|error| {
        // winit's `OsError` prints the path of winit's own source before the cause.
        let message = error.to_string();
        let cause = message
            .strip_prefix("os error at ")
            .and_then(|rest| rest.split_once(": "));
        cause.map_or(&*message, |(_, cause)| cause).to_owned()
    })?;
    Ok(listing.0)
}

#[derive(Default)]
struct Listing(Vec<Monitor>);

impl ApplicationHandler for Listing {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0
            .extend(event_loop.available_monitors().map(|monitor| Monitor {
                name: monitor.name(),
                size: monitor.size().into(),
                scale: monitor.scale_factor(),
            }));
        // On Windows the loop would otherwise wait for a message before it exits.
        event_loop.set_control_flow(ControlFlow::Poll);
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
