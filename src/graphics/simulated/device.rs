//! Starts wgpu's back end that accepts every call, with a real GPU's limits.

use std::sync::Arc;

use anyhow::Result;
use bevy::prelude::default;
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::RenderResources;
use bevy::tasks::block_on;
use wgpu::{
    AdapterInfo, Backends, DeviceDescriptor, DeviceType, Features, Instance, InstanceDescriptor,
    Limits,
};

use crate::config::SimulatedGpu;

const MAX_BUFFER_BYTES: u64 = (2 << 30) - 4;

pub fn start(gpu: SimulatedGpu) -> Result<RenderResources> {
    let mut descriptor = InstanceDescriptor::new_without_display_handle();
    descriptor.backends = Backends::NOOP;
    descriptor.backend_options.noop.enable = true;
    let instance = Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&default()))?;
    let (device, queue) = block_on(adapter.request_device(&DeviceDescriptor {
        required_features: Features::DEPTH_CLIP_CONTROL,
        required_limits: Limits {
            max_texture_dimension_2d: 16_384,
            max_buffer_size: MAX_BUFFER_BYTES,
            max_storage_buffer_binding_size: MAX_BUFFER_BYTES,
            ..default()
        },
        ..default()
    }))?;
    let info = AdapterInfo {
        name: format!("Simulated {} GPU", gpu.name()),
        device_type: match gpu {
            SimulatedGpu::Discrete => DeviceType::DiscreteGpu,
            SimulatedGpu::Integrated => DeviceType::IntegratedGpu,
        },
        ..adapter.get_info()
    };
    Ok(RenderResources(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(info)),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
