//! A zone for each frame, with one inside for its copies and one for its drawing.
//!
//! A zone is sent to Tracy when it is recorded. Its times follow in a later frame, once the GPU's
//! timestamps have been read back. The first frame with a viewer waits for the GPU, to align
//! the two clocks, and so does one in every half minute, as they drift apart.

use std::collections::VecDeque;
use std::fmt;
use std::panic::Location;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use frameweave_jobs::profile::is_watched;
use tracy_client::{Client, GpuContext, GpuContextType};
use wgpu::{BufferUsages, CommandEncoder, Features};

use crate::Backend;
use crate::gpu::device::Gpu;

const NEEDED: Features = Features::TIMESTAMP_QUERY;
/// Apple's GPUs lack this, and take timestamps only at the edges of a pass.
const OUTSIDE_PASSES: Features = Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
const SYNC_INTERVAL: Duration = Duration::from_secs(30);
/// A frame has three timestamps: at its start, between its copies and its drawing, and at its end.
const TIMESTAMPS: u32 = 3;
/// The timestamp for each edge (a beginning or an end) of a frame's zones, in the order in which
/// the edges are sent to Tracy.
const EDGE_TIMESTAMPS: [usize; 6] = [0, 0, 1, 1, 2, 2];

#[derive(Default)]
pub(crate) struct Zones {
    /// Tracy's context for this GPU, made when the first viewer connects. It is `Some(None)` if
    /// that failed.
    context: Option<Option<GpuContext>>,
    last_sync: Option<Instant>,
    recording: Option<Timestamps>,
    /// Frames whose times are not yet sent, oldest first. The limit on frames in flight bounds
    /// their number.
    submitted: VecDeque<Timestamps>,
    free: Vec<Timestamps>,
    /// Tracy's ids for the next edge to be recorded, and for the next to get its time. They wrap
    /// around.
    next_edge: u16,
    next_timed: u16,
}

/// One frame's timestamp queries, and the buffers that read them back.
struct Timestamps {
    queries: wgpu::QuerySet,
    needs_a_pass: bool,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Set when the GPU has finished the frame, to whether `readable` could be mapped.
    is_mapped: Arc<OnceLock<bool>>,
}

impl Zones {
    /// The features to request of `adapter`. The noop backend is asked for none: it claims every
    /// feature, but has no clock.
    pub(crate) fn features(adapter: &wgpu::Adapter) -> Features {
        let is_real = adapter.get_info().backend != wgpu::Backend::Noop;
        if is_real { adapter.features() & (NEEDED | OUTSIDE_PASSES) } else { Features::empty() }
    }

    pub(crate) fn begin_frame(&mut self, gpu: &Gpu, encoder: &mut CommandEncoder) {
        if !is_watched() {
            // Pending times are dropped, or the next viewer would get times for zones that it never
            // received.
            self.submitted.clear();
            self.next_timed = self.next_edge;
            return;
        }
        let Some(context) = self.context.get_or_insert_with(|| calibrate(gpu)) else { return };
        if self.last_sync.get_or_insert_with(Instant::now).elapsed() > SYNC_INTERVAL {
            read_clock(gpu).into_iter().for_each(|now| context.sync_gpu_time(now));
            self.last_sync = None;
        }
        self.send_times();
        let stamps = self.free.pop().unwrap_or_else(|| Timestamps::new(gpu));
        stamps.write(encoder, 0);
        self.recording = Some(stamps);
        self.zone_edge(Some("GPU frame"));
        self.zone_edge(Some("GPU copies"));
    }

    pub(crate) fn begin_drawing(&mut self, encoder: &mut CommandEncoder) {
        let Some(stamps) = &self.recording else { return };
        stamps.write(encoder, 1);
        self.zone_edge(None);
        self.zone_edge(Some("GPU drawing"));
    }

    pub(crate) fn end_frame(&mut self, encoder: &mut CommandEncoder) {
        let Some(mut stamps) = self.recording.take() else { return };
        stamps.write(encoder, 2);
        stamps.start_readback(encoder);
        self.submitted.push_back(stamps);
        self.zone_edge(None);
        self.zone_edge(None);
    }

    /// Begins a zone of this name, or ends the innermost.
    #[track_caller]
    fn zone_edge(&mut self, begins: Option<&str>) {
        let Some(Some(context)) = &self.context else { return };
        let (id, at) = (advance(&mut self.next_edge), Location::caller());
        match begins {
            Some(name) => context.begin_span_alloc(name, name, at.file(), at.line(), id),
            None => context.end_span(id),
        }
    }

    fn send_times(&mut self) {
        let Some(Some(context)) = &self.context else { return };
        while let Some(stamps) = self.submitted.pop_front_if(|it| it.is_mapped.get().is_some()) {
            let times = stamps.read();
            for stamp in EDGE_TIMESTAMPS {
                let id = advance(&mut self.next_timed);
                if let Some(times) = times {
                    context.upload_gpu_timestamp(id, times[stamp]);
                }
            }
            self.free.extend(times.map(|_| stamps));
        }
    }
}

impl fmt::Debug for Zones {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Zones").field("submitted", &self.submitted.len()).finish_non_exhaustive()
    }
}

impl Timestamps {
    fn new(gpu: &Gpu) -> Self {
        let (label, size) = ("timestamps", u64::from(TIMESTAMPS * wgpu::QUERY_SIZE));
        let ty = wgpu::QueryType::Timestamp;
        let descriptor = wgpu::QuerySetDescriptor { label: Some(label), ty, count: TIMESTAMPS };
        Self {
            queries: gpu.device.create_query_set(&descriptor),
            needs_a_pass: !gpu.device.features().contains(OUTSIDE_PASSES),
            resolved: gpu.buffer(label, size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: gpu.buffer(label, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            is_mapped: Arc::default(),
        }
    }

    fn write(&self, encoder: &mut CommandEncoder, index: u32) {
        if !self.needs_a_pass {
            return encoder.write_timestamp(&self.queries, index);
        }
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(index),
            end_of_pass_write_index: None,
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    }

    /// Records the copy of the timestamps to `readable`, which is mapped once `encoder` has run.
    fn start_readback(&mut self, encoder: &mut CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..TIMESTAMPS, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        self.is_mapped = Arc::default();
        let is_mapped = self.is_mapped.clone();
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
            is_mapped.get_or_init(|| result.is_ok());
        });
    }

    fn read(&self) -> Option<[i64; TIMESTAMPS as usize]> {
        self.is_mapped.get().filter(|&&is_mapped| is_mapped)?;
        let times = bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..).ok()?);
        self.readable.unmap();
        Some(times)
    }
}

/// Tells Tracy what the GPU's clock reads now.
fn calibrate(gpu: &Gpu) -> Option<GpuContext> {
    if !gpu.device.features().contains(NEEDED) {
        log::info!("this adapter has no timestamp queries, so Tracy gets no GPU zones");
        return None;
    }
    let now = read_clock(gpu)?;
    let api = match gpu.backend {
        Backend::Vulkan => GpuContextType::Vulkan,
        Backend::Dx12 => GpuContextType::Direct3D12,
        Backend::Gl => GpuContextType::OpenGL,
        _ => GpuContextType::Invalid,
    };
    let (name, period) = (gpu.adapter.get_info().name, gpu.queue.get_timestamp_period());
    Client::running()?.new_gpu_context(Some(&name), api, now, period).ok()
}

fn read_clock(gpu: &Gpu) -> Option<i64> {
    let mut stamps = Timestamps::new(gpu);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    (0..TIMESTAMPS).for_each(|index| stamps.write(&mut encoder, index));
    stamps.start_readback(&mut encoder);
    gpu.queue.submit([encoder.finish()]);
    gpu.wait_idle();
    stamps.read().map(|[.., now]| now)
}

fn advance(id: &mut u16) -> u16 {
    std::mem::replace(id, id.wrapping_add(1))
}
