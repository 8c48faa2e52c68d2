//! A device that validates and records everything, and draws nothing.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;

pub(crate) fn noop() -> Result<RenderCreation> {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
    options.backends = wgpu::Backends::NOOP;
    // As in Frameweave: no debug labels, and no extra validation.
    options.flags = wgpu::InstanceFlags::empty();
    options.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(options);
    let adapter = block_on(instance.request_adapter(&default()))?;
    // The adapter claims every feature, but knows no texture format of its own.
    let unusable = wgpu::Features::all_experimental_mask()
        | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: adapter.features() - unusable,
        // The adapter's own limits are past what wgpu itself can handle.
        required_limits: wgpu::Limits {
            max_buffer_size: 1 << 30,
            max_storage_buffer_binding_size: 1 << 30,
            ..default()
        },
        ..default()
    }))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
