//! Opens a device, and collects its errors.
//!
//! It knows nothing of frames. wgpu reports most errors through callbacks, which store them here;
//! the rest of the renderer calls [`Gpu::check`] to turn them into a `Result`.

pub(crate) mod choice;
pub(crate) mod layouts;
pub(crate) mod zones;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use frameweave_jobs::contain_panic;
use glam::UVec2;

use self::zones::Zones;
use crate::{Backend, Error, Image, Quad, Result};

/// Our own limit on a buffer, because some adapters claim far more than they could allocate.
const MAX_BUFFER_BYTES: u64 = 1 << 30;

static DEVICES_OPENED: AtomicU64 = AtomicU64::new(0);

/// Errors that wgpu reports through callbacks, kept until a call can return them.
#[derive(Debug, Default)]
struct DeviceErrors {
    first: Mutex<Option<String>>,
    lost: OnceLock<String>,
}

/// An open device.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) backend: Backend,
    pub(crate) max_side: u32,
    /// How many slots fit one buffer and one binding, going by the largest item, a `Quad`.
    pub(crate) segment_slots: u32,
    /// A number that differs for each device that this process opens.
    pub(crate) number: u64,
    errors: Arc<DeviceErrors>,
}

impl Gpu {
    pub(crate) fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        backend: Backend,
    ) -> Result<Self> {
        Self::open_with_limits(instance, surface, backend, |limits| limits)
    }

    /// Opens a device with the limits that `choose` makes of the adapter's.
    pub(crate) fn open_with_limits(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        backend: Backend,
        choose: impl FnOnce(wgpu::Limits) -> wgpu::Limits,
    ) -> Result<Self> {
        let refuse = |cause| Error::NoAdapter { backend, cause };
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| refuse("none was found".into()))?;
        let (info, limits) = (adapter.get_info(), choose(adapter.limits()));
        let capabilities = adapter.get_downlevel_capabilities().flags;
        if !capabilities.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
            return Err(refuse(format!("{} has no storage buffers in vertex shaders", info.name)));
        }
        let descriptor = wgpu::DeviceDescriptor {
            required_features: Zones::features(&adapter),
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| refuse(format!("{}: {error}", info.name)))?;
        log::info!("drawing with {} on {}", info.name, info.backend);

        let errors = Arc::<DeviceErrors>::default();
        let (on_error, on_loss) = (errors.clone(), errors.clone());
        // wgpu's default error handler panics, so it is replaced.
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| on_error.report(error)));
        device.set_device_lost_callback(move |_, message| {
            // The message is empty only if the device was destroyed.
            let cause = if message.is_empty() { "destroyed" } else { &message };
            on_loss.lost.get_or_init(|| format!("it was lost ({cause})"));
        });
        let backend = match info.backend {
            wgpu::Backend::Vulkan => Backend::Vulkan,
            wgpu::Backend::Metal => Backend::Metal,
            wgpu::Backend::Dx12 => Backend::Dx12,
            wgpu::Backend::Gl => Backend::Gl,
            _ => backend,
        };
        let max_side = limits.max_texture_dimension_2d.min(Image::MAX_SIDE);
        let max_buffer_bytes = MAX_BUFFER_BYTES
            .min(limits.max_buffer_size)
            .min(limits.max_storage_buffer_binding_size);
        let segment_slots = (max_buffer_bytes / size_of::<Quad>() as u64) as u32;
        // Relaxed, since the number only has to be unique.
        let number = DEVICES_OPENED.fetch_add(1, Ordering::Relaxed);
        Ok(Self { adapter, device, queue, backend, max_side, segment_slots, number, errors })
    }

    /// Keeps an error for the next [`check`](Self::check).
    pub(crate) fn report(&self, error: impl ToString) {
        self.errors.report(error);
    }

    /// Returns the first error since the last check. A lost device fails every check.
    pub(crate) fn check(&self) -> Result<()> {
        let first = self.errors.first.lock().unwrap_or_else(PoisonError::into_inner).take();
        let cause = self.errors.lost.get().cloned().or(first);
        cause.map_or(Ok(()), |cause| Err(Error::Device { cause }))
    }

    /// Whether the device is lost for good. The test creates a buffer, so call it only after an
    /// error.
    pub(crate) fn is_lost(&self) -> bool {
        // wgpu reports a destroyed device only once its queue is empty, but refuses new work at
        // once, so a small buffer serves as a probe. Waiting for the queue instead would free the
        // staging blocks that workers may be writing to.
        let probe = || self.buffer("probe", 8, wgpu::BufferUsages::MAP_WRITE);
        self.errors.lost.get().is_some() || probe().get_mapped_range_mut(..).is_err()
    }

    /// Runs `calls` and returns their validation error, if any. That error does not reach
    /// [`check`](Self::check).
    pub(crate) fn catch_validation_error(&self, calls: impl FnOnce()) -> Option<wgpu::Error> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        calls();
        pollster::block_on(scope.pop())
    }

    /// Runs the callbacks of finished work, after waiting if `how` says so.
    pub(crate) fn poll(&self, how: wgpu::PollType) {
        // wgpu panics if the driver first reports a lost device during this call.
        match contain_panic(|| self.device.poll(how)) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => self.report(error),
            Err(panic) => self.report(panic),
        }
    }

    /// Waits for all submitted work.
    pub(crate) fn wait_idle(&self) {
        let _wait = frameweave_jobs::profile::wait("wait for the GPU");
        self.poll(wgpu::PollType::wait_indefinitely());
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: usage.contains(wgpu::BufferUsages::MAP_WRITE),
        })
    }

    /// Makes a bind group of `resources`, numbered in order from 0.
    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub(crate) fn texture(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&texture_descriptor(size, format, usage))
    }

    /// A buffer of uniforms that holds `value`.
    pub(crate) fn uniforms<T: bytemuck::Pod>(&self, value: T) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = self.buffer("uniforms", size_of::<T>() as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&value));
        buffer
    }
}

/// One level with one sample.
pub(crate) fn texture_descriptor(
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

impl DeviceErrors {
    fn report(&self, error: impl ToString) {
        let mut first = self.first.lock().unwrap_or_else(PoisonError::into_inner);
        first.get_or_insert_with(|| error.to_string());
    }
}
