//! Finds out whether anything can be drawn. Bevy would panic instead.

use std::panic::{self, AssertUnwindSafe};
use std::{error, fmt};

use bevy::render::settings::WgpuSettings;
use horsepower_records::Adapter;
use wgpu::{AdapterInfo, DeviceType, Instance, InstanceDescriptor, RequestAdapterOptions};

/// What is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unavailable {
    Display,
    Adapter,
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Display => "No display could be opened",
            Self::Adapter => "No graphics adapter was found",
        })
    }
}

impl error::Error for Unavailable {}

/// The adapter that Bevy will choose.
pub fn adapter() -> Result<AdapterInfo, Unavailable> {
    let settings = WgpuSettings::default();
    let backends = settings.backends.unwrap_or_default();
    let instance = Instance::new(InstanceDescriptor {
        backends,
        ..InstanceDescriptor::new_without_display_handle()
    });
    let options = RequestAdapterOptions {
        power_preference: settings.power_preference,
        ..Default::default()
    };
    let adapter = bevy::tasks::block_on(instance.request_adapter(&options));
    adapter
        .map(|adapter| adapter.get_info())
        .map_err(|_| Unavailable::Adapter)
}

pub fn describe(adapter: &AdapterInfo) -> Adapter {
    Adapter {
        name: adapter.name.clone(),
        backend: adapter.backend.to_string(),
        driver: format!("{} {}", adapter.driver, adapter.driver_info)
            .trim()
            .into(),
        software: adapter.device_type == DeviceType::Cpu,
    }
}

/// Runs `open`, which makes the event loop. A process gets one try at that, so it cannot be probed
/// beforehand, and Bevy reports failure by a panic.
pub fn with_display<T>(open: impl FnOnce() -> T) -> Result<T, Unavailable> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(AssertUnwindSafe(open));
    panic::set_hook(hook);
    opened.map_err(|_| Unavailable::Display)
}
