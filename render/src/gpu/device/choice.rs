//! Which graphics API to open.

use std::sync::{LazyLock, Once};

use wgpu::{Backends, DeviceType, InstanceDescriptor, InstanceFlags};

use super::Gpu;
use crate::{Backend, Result};

/// GL is slow to start, so it is asked once, and only when the other APIs have no hardware.
static HAS_HARDWARE_GL: LazyLock<bool> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(descriptor(Backends::GL));
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    adapter.is_ok_and(|adapter| !is_software(&adapter))
});

/// Tries `open` on each set of APIs that `backend` stands for. If all fail, returns the first
/// error.
pub(crate) fn try_backends<T>(
    backend: Backend,
    open: impl Fn(InstanceDescriptor) -> Result<(Gpu, T)>,
) -> Result<(Gpu, T)> {
    let open = |backends| open(descriptor(backends));
    let opened = match backend {
        Backend::Auto => match Backends::from_env().filter(|named| !named.is_empty()) {
            Some(named) => open(named),
            None => best(open, |(gpu, _)| is_software(&gpu.adapter), || *HAS_HARDWARE_GL),
        },
        Backend::Noop => return open(Backends::NOOP),
        Backend::Vulkan => open(Backends::VULKAN),
        Backend::Metal => open(Backends::METAL),
        Backend::Dx12 => open(Backends::DX12),
        Backend::Gl => open(Backends::GL),
    }?;
    if is_software(&opened.0.adapter) {
        static WARN: Once = Once::new();
        let name = opened.0.adapter.get_info().name;
        WARN.call_once(|| log::warn!("drawing in software, with {name}, which is slow"));
    }
    Ok(opened)
}

/// Prefers hardware, and among equals any API to GL.
fn best<T>(
    open: impl Fn(Backends) -> Result<T>,
    is_software: impl Fn(&T) -> bool,
    has_hardware_gl: impl Fn() -> bool,
) -> Result<T> {
    match open(Backends::PRIMARY) {
        Ok(software) if is_software(&software) && has_hardware_gl() => {
            // A window can have only one surface.
            drop(software);
            open(Backends::GL).or_else(|_| open(Backends::PRIMARY))
        }
        Ok(opened) => Ok(opened),
        Err(error) => open(Backends::GL).or(Err(error)),
    }
}

fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

pub(crate) fn descriptor(backends: Backends) -> InstanceDescriptor {
    let mut descriptor = InstanceDescriptor::new_without_display_handle();
    let is_noop = backends == Backends::NOOP;
    // Without this check, a raw pass's indirect call could read outside its buffers.
    let flags =
        if is_noop { InstanceFlags::empty() } else { InstanceFlags::VALIDATION_INDIRECT_CALL };
    (descriptor.backends, descriptor.flags) = (backends, flags.with_env());
    descriptor.backend_options.noop.enable = is_noop;
    descriptor
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn hardware_goes_before_software_and_then_any_api_before_gl() {
        // What each API opens, if anything. GL may have hardware and still fail to open.
        for (primary, gl, has_hardware_gl, chosen) in [
            (Some("hardware Vulkan"), Some("hardware GL"), true, Some("hardware Vulkan")),
            (Some("software Vulkan"), Some("hardware GL"), true, Some("hardware GL")),
            (Some("software Vulkan"), None, true, Some("software Vulkan")),
            (Some("software Vulkan"), Some("software GL"), false, Some("software Vulkan")),
            (None, Some("software GL"), false, Some("software GL")),
            (None, None, false, None),
        ] {
            let open = |backends| {
                if backends == Backends::GL { gl } else { primary }.ok_or(Error::NotAttached)
            };
            assert_eq!(
                best(open, |it| it.starts_with("software"), || has_hardware_gl).ok(),
                chosen
            );
        }
    }
}
