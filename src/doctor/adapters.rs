//! Each graphics adapter, with the limits that bear on a crowd.

use std::fmt;

use horsepower_records::Adapter;
use serde::Serialize;
use wgpu::DeviceType;

use crate::graphics::{describe_adapter, list_adapters};

#[derive(Serialize)]
pub struct AdapterReport {
    #[serde(flatten)]
    adapter: Adapter,
    kind: &'static str,
    limits: Limits,
}

#[derive(Serialize)]
struct Limits {
    texture_size: u32,
    texture_layers: u32,
    buffer_bytes: u64,
    storage_binding_bytes: u64,
    storage_buffers_per_stage: u32,
    bind_groups: u32,
}

impl AdapterReport {
    /// A GPU is listed once for each back end that can drive it.
    pub fn list() -> Vec<Self> {
        list_adapters().iter().map(Self::of).collect()
    }

    fn of(adapter: &wgpu::Adapter) -> Self {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        Self {
            adapter: describe_adapter(&info),
            kind: match info.device_type {
                DeviceType::DiscreteGpu => "discrete",
                DeviceType::IntegratedGpu => "integrated",
                DeviceType::VirtualGpu => "virtual",
                DeviceType::Cpu => "software",
                DeviceType::Other => "other",
            },
            limits: Limits {
                texture_size: limits.max_texture_dimension_2d,
                texture_layers: limits.max_texture_array_layers,
                buffer_bytes: limits.max_buffer_size,
                storage_binding_bytes: limits.max_storage_buffer_binding_size,
                storage_buffers_per_stage: limits.max_storage_buffers_per_shader_stage,
                bind_groups: limits.max_bind_groups,
            },
        }
    }
}

impl fmt::Display for AdapterReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (adapter, limits) = (&self.adapter, &self.limits);
        let mib = |bytes: u64| bytes.div_ceil(1 << 20);
        writeln!(f, "{} on {}, {}", adapter.name, adapter.backend, self.kind)?;
        if !adapter.driver.is_empty() {
            writeln!(f, "  driver {}", adapter.driver)?;
        }
        writeln!(
            f,
            "  textures to {} pixels and {} layers, {} bind groups",
            limits.texture_size, limits.texture_layers, limits.bind_groups
        )?;
        write!(
            f,
            "  buffers to {} MiB, {} storage buffers a stage of {} MiB each",
            mib(limits.buffer_bytes),
            limits.storage_buffers_per_stage,
            mib(limits.storage_binding_bytes)
        )
    }
}
