//! A zone for each frame, with one inside for its copies and one for its drawing.
//!
//! Tracy hears of a zone as it is recorded, and gets its times once a later frame finds them read
//! back. Only a viewer's first frame waits for the GPU, to line the two clocks up.

use std::collections::VecDeque;
use std::fmt;
use std::panic::Location;
use std::sync::{Arc, OnceLock};

use frameweave_jobs::profile::is_watched;
use tracy_client::{Client, GpuContext, GpuContextType};
use wgpu::{BufferUsages, CommandEncoder, Features};

use crate::Backend;
use crate::gpu::device::Gpu;

const NEEDED: Features = Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
/// At a frame's start, between its copies and its drawing, and at its end.
const STAMPS: u32 = 3;
/// The stamp of each edge of a frame's zones, in the order in which Tracy hears of them.
const EDGES: [usize; 6] = [0, 0, 1, 1, 2, 2];

#[derive(Default)]
pub(crate) struct Zones {
    /// Made for the first viewer, and `None` inside if that failed.
    context: Option<Option<GpuContext>>,
    recording: Option<Stamps>,
    /// Oldest first. The limit on frames in flight bounds their number.
    submitted: VecDeque<Stamps>,
    free: Vec<Stamps>,
    /// Tracy's ids for the next edge to be recorded and to be timed. They go round.
    next_edge: u16,
    next_timed: u16,
}

/// One frame's timestamps, and their way back.
struct Stamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Set when the GPU is done with them, to whether they can be read.
    arrival: Arc<OnceLock<bool>>,
}

impl Zones {
    /// What to ask of `adapter`. The noop backend claims every feature, and has no clock.
    pub(crate) fn features(adapter: &wgpu::Adapter) -> Features {
        let is_real = adapter.get_info().backend != wgpu::Backend::Noop;
        if is_real && adapter.features().contains(NEEDED) { NEEDED } else { Features::empty() }
    }

    pub(crate) fn begin_frame(&mut self, gpu: &Gpu, encoder: &mut CommandEncoder) {
        if !is_watched() {
            // The next viewer would get times for zones that it has not heard of.
            self.submitted.clear();
            self.next_timed = self.next_edge;
            return;
        }
        if self.context.get_or_insert_with(|| calibrate(gpu)).is_none() {
            return;
        }
        self.send_times();
        let stamps = self.free.pop().unwrap_or_else(|| Stamps::new(gpu));
        encoder.write_timestamp(&stamps.queries, 0);
        self.recording = Some(stamps);
        self.edge(Some("GPU frame"));
        self.edge(Some("GPU copies"));
    }

    pub(crate) fn begin_drawing(&mut self, encoder: &mut CommandEncoder) {
        let Some(stamps) = &self.recording else { return };
        encoder.write_timestamp(&stamps.queries, 1);
        self.edge(None);
        self.edge(Some("GPU drawing"));
    }

    pub(crate) fn end_frame(&mut self, encoder: &mut CommandEncoder) {
        let Some(mut stamps) = self.recording.take() else { return };
        encoder.write_timestamp(&stamps.queries, 2);
        stamps.fetch(encoder);
        self.submitted.push_back(stamps);
        self.edge(None);
        self.edge(None);
    }

    /// Begins a zone of this name, or ends the innermost.
    #[track_caller]
    fn edge(&mut self, begins: Option<&str>) {
        let Some(Some(context)) = &self.context else { return };
        let (id, at) = (advance(&mut self.next_edge), Location::caller());
        match begins {
            Some(name) => context.begin_span_alloc(name, name, at.file(), at.line(), id),
            None => context.end_span(id),
        }
    }

    fn send_times(&mut self) {
        let Some(Some(context)) = &self.context else { return };
        while let Some(stamps) = self.submitted.pop_front_if(|it| it.arrival.get().is_some()) {
            let times = stamps.read();
            for stamp in EDGES {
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

impl Stamps {
    fn new(gpu: &Gpu) -> Self {
        let (label, size) = ("timestamps", u64::from(STAMPS * wgpu::QUERY_SIZE));
        let ty = wgpu::QueryType::Timestamp;
        let descriptor = wgpu::QuerySetDescriptor { label: Some(label), ty, count: STAMPS };
        Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer(label, size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: gpu.buffer(label, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            arrival: Arc::default(),
        }
    }

    /// Starts them on their way back, for when `encoder` has run.
    fn fetch(&mut self, encoder: &mut CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..STAMPS, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        self.arrival = Arc::default();
        let arrival = self.arrival.clone();
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
            arrival.get_or_init(|| result.is_ok());
        });
    }

    fn read(&self) -> Option<[i64; STAMPS as usize]> {
        self.arrival.get().filter(|&&is_mapped| is_mapped)?;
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
    let mut stamps = Stamps::new(gpu);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    (0..STAMPS).for_each(|index| encoder.write_timestamp(&stamps.queries, index));
    stamps.fetch(&mut encoder);
    gpu.queue.submit([encoder.finish()]);
    gpu.drain();
    let [.., now] = stamps.read()?;

    let api = match gpu.backend {
        Backend::Vulkan => GpuContextType::Vulkan,
        Backend::Dx12 => GpuContextType::Direct3D12,
        Backend::Gl => GpuContextType::OpenGL,
        _ => GpuContextType::Invalid,
    };
    let (name, period) = (gpu.adapter.get_info().name, gpu.queue.get_timestamp_period());
    Client::running()?.new_gpu_context(Some(&name), api, now, period).ok()
}

fn advance(id: &mut u16) -> u16 {
    std::mem::replace(id, id.wrapping_add(1))
}
