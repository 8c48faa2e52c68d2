//! The pipelines that have been made, and the thread that makes them for a window.
//!
//! A pipeline takes many milliseconds to compile. A window gets the likely ones ahead of need, and
//! leaves out a draw until any other is ready. Offscreen each frame must be whole, and so waits.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::{self, JoinHandle};

use super::pipeline::{PipelineKey, PipelineMaker};
use crate::Backend;
use crate::gpu::device::Gpu;

type Slot = Arc<OnceLock<wgpu::RenderPipeline>>;

#[derive(Debug)]
pub(crate) struct Pipelines {
    maker: Arc<PipelineMaker>,
    slots: HashMap<PipelineKey, Slot>,
    compiler: Option<Compiler>,
    /// Whether the frame being drawn waits for what it lacks, as the first one does.
    must_be_whole: bool,
}

#[derive(Debug)]
struct Compiler {
    queue: mpsc::Sender<(PipelineKey, Slot)>,
    /// It guards no other data.
    is_cancelled: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Compiler {
    fn start(maker: Arc<PipelineMaker>) -> Option<Self> {
        let (queue, wanted) = mpsc::channel::<(PipelineKey, Slot)>();
        let is_cancelled = Arc::<AtomicBool>::default();
        let flag = is_cancelled.clone();
        let compile = move || {
            for (key, slot) in wanted.iter().take_while(|_| !flag.load(Relaxed)) {
                slot.get_or_init(|| maker.make(key));
            }
        };
        let thread = thread::Builder::new().name("pipelines".into()).spawn(compile).ok()?;
        Some(Self { queue, is_cancelled, thread })
    }
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, maker: PipelineMaker, is_for_a_window: bool) -> Self {
        let maker = Arc::new(maker);
        // GL has one context, for which a second thread would only make this one wait.
        let has_thread = is_for_a_window && gpu.backend != Backend::Gl;
        let compiler = has_thread.then(|| Compiler::start(maker.clone())).flatten();
        let mut pipelines =
            Self { maker, slots: HashMap::new(), compiler, must_be_whole: !has_thread };
        if is_for_a_window {
            PipelineKey::likely().for_each(|key| _ = pipelines.get(key));
        }
        pipelines.complete_next_frame();
        pipelines
    }

    pub(crate) fn complete_next_frame(&mut self) {
        self.must_be_whole = true;
    }

    pub(super) fn end_frame(&mut self) {
        self.must_be_whole = false;
    }

    /// `None` while it is being compiled.
    pub(super) fn get(&mut self, key: PipelineKey) -> Option<&wgpu::RenderPipeline> {
        let compiler = self.compiler.as_ref().filter(|_| !self.must_be_whole);
        let slot = self.slots.entry(key).or_insert_with(|| {
            let slot = Slot::default();
            compiler.iter().for_each(|it| _ = it.queue.send((key, slot.clone())));
            slot
        });
        match compiler {
            Some(_) => slot.get(),
            None => Some(slot.get_or_init(|| self.maker.make(key))),
        }
    }
}

/// It waits for the thread, which holds the device.
impl Drop for Pipelines {
    fn drop(&mut self) {
        if let Some(Compiler { queue, is_cancelled, thread }) = self.compiler.take() {
            is_cancelled.store(true, Relaxed);
            drop(queue);
            _ = thread.join();
        }
    }
}
