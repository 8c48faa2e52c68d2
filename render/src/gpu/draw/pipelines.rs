//! The pipelines that have been made, and the thread that makes them for a window.
//!
//! A pipeline takes many milliseconds to compile. A window gets the likely ones ahead of need, and
//! leaves out a draw until any other is ready. Offscreen each frame must be whole, and so waits.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::{self, JoinHandle};

use super::pipeline::{Attachments, PipelineKey, PipelineMaker};
use crate::{Backend, MaterialId};

/// A pipeline, and all that it takes to make it.
#[derive(Debug)]
struct Order {
    key: PipelineKey,
    source: Option<Arc<str>>,
    made: OnceLock<wgpu::RenderPipeline>,
}

impl Order {
    fn wait(&self, maker: &PipelineMaker) -> &wgpu::RenderPipeline {
        self.made.get_or_init(|| maker.make(self.key, self.source.as_deref()))
    }
}

#[derive(Debug)]
pub(crate) struct Pipelines {
    maker: Arc<PipelineMaker>,
    sources: HashMap<MaterialId, Arc<str>>,
    orders: HashMap<PipelineKey, Arc<Order>>,
    /// Those of shaders that have been replaced, which draw until their successors are ready.
    outdated: HashMap<PipelineKey, wgpu::RenderPipeline>,
    /// Those for which the likely pipelines have been ordered.
    expected: Vec<Attachments>,
    is_for_a_window: bool,
    compiler: Option<Compiler>,
    /// Whether the frame being drawn waits for what it lacks, as the first one does.
    must_be_whole: bool,
}

#[derive(Debug)]
struct Compiler {
    queue: mpsc::Sender<Arc<Order>>,
    /// It guards no other data.
    is_cancelled: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Compiler {
    fn start(maker: Arc<PipelineMaker>) -> Option<Self> {
        let (queue, orders) = mpsc::channel::<Arc<Order>>();
        let is_cancelled = Arc::<AtomicBool>::default();
        let flag = is_cancelled.clone();
        let compile = move || {
            orders
                .iter()
                .take_while(|_| !flag.load(Relaxed))
                .for_each(|order| _ = order.wait(&maker));
        };
        let thread = thread::Builder::new().name("pipelines".into()).spawn(compile).ok()?;
        Some(Self { queue, is_cancelled, thread })
    }
}

impl Pipelines {
    pub(super) fn new(maker: PipelineMaker, is_for_a_window: bool) -> Self {
        let maker = Arc::new(maker);
        // GL has one context, for which a second thread would only make this one wait.
        let has_thread = is_for_a_window && maker.gpu.backend != Backend::Gl;
        let compiler = has_thread.then(|| Compiler::start(maker.clone())).flatten();
        let (sources, orders, outdated, expected) = Default::default();
        Self {
            maker,
            sources,
            orders,
            outdated,
            expected,
            is_for_a_window,
            compiler,
            must_be_whole: true,
        }
    }

    pub(crate) fn complete_next_frame(&mut self) {
        self.must_be_whole = true;
    }

    pub(super) fn end_frame(&mut self) {
        self.must_be_whole = false;
    }

    /// Takes a material's first shader, or a new one.
    pub(crate) fn set_shader(&mut self, shader: MaterialId, source: &Arc<str>) {
        self.sources.insert(shader, source.clone());
        let old = Vec::from_iter(self.orders.extract_if(|key, _| key.shader == shader));
        self.outdated
            .extend(old.iter().filter_map(|(key, order)| Some((*key, order.made.get()?.clone()))));
        let likely =
            Vec::from_iter(self.expected.iter().flat_map(|&it| PipelineKey::likely(shader, it)));
        old.into_iter().map(|(key, _)| key).chain(likely).for_each(|key| self.prepare(key));
    }

    /// Says that views are drawn with these attachments.
    pub(super) fn expect(&mut self, attachments: Attachments) {
        if self.is_for_a_window && !self.expected.contains(&attachments) {
            self.expected.push(attachments);
            let shaders =
                Vec::from_iter([MaterialId::PLAIN].into_iter().chain(self.sources.keys().copied()));
            let keys =
                shaders.into_iter().flat_map(|shader| PipelineKey::likely(shader, attachments));
            keys.for_each(|key| self.prepare(key));
        }
    }

    /// In a window, has a pipeline made ahead of need.
    pub(super) fn prepare(&mut self, key: PipelineKey) {
        if self.is_for_a_window {
            self.order(key);
            _ = self.compiler.is_none().then(|| self.orders[&key].wait(&self.maker));
        }
    }

    /// `None` while it is being compiled.
    pub(super) fn get(&mut self, key: PipelineKey) -> Option<&wgpu::RenderPipeline> {
        if self.compiler.is_none() || self.must_be_whole {
            return Some(self.wait_for(key));
        }
        self.order(key);
        self.orders[&key].made.get().or_else(|| self.outdated.get(&key))
    }

    pub(super) fn wait_for(&mut self, key: PipelineKey) -> &wgpu::RenderPipeline {
        self.order(key);
        self.orders[&key].wait(&self.maker)
    }

    fn order(&mut self, key: PipelineKey) {
        self.orders.entry(key).or_insert_with(|| {
            let source = self.sources.get(&key.shader).cloned();
            let order = Arc::new(Order { key, source, made: OnceLock::new() });
            self.compiler.iter().for_each(|compiler| _ = compiler.queue.send(order.clone()));
            order
        });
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
