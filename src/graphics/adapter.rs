//! Starts a graphics adapter: Bevy's own choice if that works, or else the next best.

use std::cmp::Reverse;

use bevy::render::renderer::initialize_renderer;
use bevy::render::settings::{RenderResources, WgpuSettings};
use bevy::tasks::block_on;
use horsepower_records::Adapter;
use wgpu::{AdapterInfo, DeviceType, Instance, InstanceDescriptor};

use super::panic::catch_message;
use super::unavailable::Unavailable;
use crate::terminal::say;

pub fn start() -> Result<RenderResources, Unavailable> {
    let settings = WgpuSettings::default();
    let backends = settings.backends.unwrap_or_default();
    let start_one = |choice: Option<&AdapterInfo>| {
        let backends = choice.map_or(backends, |adapter| adapter.backend.into());
        let settings = WgpuSettings {
            backends: Some(backends),
            adapter_name: choice.map(|adapter| adapter.name.clone()),
            ..settings.clone()
        };
        catch_message(|| block_on(initialize_renderer(backends, None, &settings)))
    };
    start_one(None).or_else(|cause| {
        let adapters = list_adapters().into_iter().map(|it| it.get_info());
        let started = first_that_starts(adapters.collect(), |adapter| start_one(Some(adapter)))?;
        say(format_args!(
            "warning: using {}, because the first choice of adapter failed: {cause}",
            name(&started.2)
        ));
        Ok(started)
    })
}

pub fn list_adapters() -> Vec<wgpu::Adapter> {
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    let instance = Instance::new(InstanceDescriptor {
        backends,
        ..InstanceDescriptor::new_without_display_handle()
    });
    block_on(instance.enumerate_adapters(backends))
}

/// Tries the fastest kinds first. A GPU is listed once for each back end that can drive it.
fn first_that_starts<T>(
    mut adapters: Vec<AdapterInfo>,
    start: impl Fn(&AdapterInfo) -> Result<T, String>,
) -> Result<T, Unavailable> {
    adapters.sort_by_key(|adapter| {
        Reverse(match adapter.device_type {
            DeviceType::DiscreteGpu => 3,
            DeviceType::IntegratedGpu => 2,
            DeviceType::VirtualGpu | DeviceType::Other => 1,
            DeviceType::Cpu => 0,
        })
    });
    let mut failures = Vec::new();
    for adapter in &adapters {
        match start(adapter) {
            Ok(started) => return Ok(started),
            Err(cause) => failures.push((name(adapter), cause)),
        }
    }
    Err(if failures.is_empty() {
        Unavailable::Adapter
    } else {
        Unavailable::Device(failures)
    })
}

fn name(adapter: &AdapterInfo) -> String {
    format!("{} on {}", adapter.name, adapter.backend)
}

pub fn describe_adapter(adapter: &AdapterInfo) -> Adapter {
    Adapter {
        name: adapter.name.clone(),
        backend: adapter.backend.to_string(),
        driver: format!("{} {}", adapter.driver, adapter.driver_info)
            .trim()
            .into(),
        software: adapter.device_type == DeviceType::Cpu,
    }
}

#[cfg(test)]
mod tests {
    use wgpu::Backend;

    use super::*;

    fn adapters() -> Vec<AdapterInfo> {
        let adapter = |name: &str, device_type, backend| AdapterInfo {
            name: name.into(),
            vendor: 0,
            device: 0,
            device_type,
            device_pci_bus_id: String::new(),
            driver: String::new(),
            driver_info: String::new(),
            backend,
            subgroup_min_size: 4,
            subgroup_max_size: 128,
            transient_saves_memory: false,
        };
        vec![
            adapter("Software", DeviceType::Cpu, Backend::Vulkan),
            adapter("Card", DeviceType::DiscreteGpu, Backend::Dx12),
            adapter("Card", DeviceType::DiscreteGpu, Backend::Vulkan),
        ]
    }

    #[test]
    fn another_back_end_is_tried_before_a_slower_adapter() {
        let started = first_that_starts(adapters(), |adapter| match adapter.backend {
            Backend::Dx12 => Err("no device".into()),
            _ => Ok(name(adapter)),
        });
        assert_eq!(started.unwrap(), "Card on vulkan");
    }

    #[test]
    fn when_none_starts_each_cause_is_told_and_the_display_is_not_blamed() {
        let fail = |adapter: &AdapterInfo| -> Result<(), _> {
            catch_message(|| panic!("{} is\n  broken", adapter.backend))
        };
        assert_eq!(
            first_that_starts(adapters(), fail).unwrap_err().to_string(),
            "No graphics adapter could be started (Card on dx12: dx12 is broken) \
             (Card on vulkan: vulkan is broken) (Software on vulkan: vulkan is broken)"
        );
        assert_eq!(first_that_starts(vec![], fail), Err(Unavailable::Adapter));
    }
}
