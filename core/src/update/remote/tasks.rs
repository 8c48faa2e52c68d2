//! Work that spans frames, on a thread of its own.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use frameweave_jobs::{Error as JobsError, Outcome, StackSize, contain_panic, profile};
use frameweave_render::{Image, TextureId, Textures};

use crate::error::Result;
use crate::scene::Commands;
use crate::schedule::{Callback, Contained, FinishFn, Params, Write};
use crate::update::remote::Remote;
use crate::update::remote::mailbox::Mail;
use crate::update::remote::task::Task;

/// How long a replay or the determinism check waits for a task whose result the next frame needs.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

type Work = Box<dyn FnOnce() + Send>;

/// The event sent when [`Tasks::load_texture`] has finished.
#[derive(Debug)]
#[non_exhaustive]
pub struct TextureLoaded {
    /// The texture that was to be filled.
    pub texture: TextureId,
    /// An error names the file and the cause. The texture then stays as it was.
    pub result: Result<()>,
}

/// The resource that runs background tasks, one after another, never on a frame's workers.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// app.get_mut::<Tasks>()?.spawn(
///     |_task| "a level, loaded".to_owned(),
///     |text: String, mut scene: Write<Scene>| _ = scene.spawn().label(Label::new(text)),
/// )?;
/// while app.scene().is_empty() {
///     app.tick()?;
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Tasks {
    remote: Remote,
    pub(crate) spawned: u64,
    app_dropped: Arc<AtomicBool>,
    stack_size: StackSize,
    /// The thread's queue. While this is `None`, the next task starts a new thread.
    sender: Option<mpsc::Sender<Work>>,
    thread: Option<JoinHandle<()>>,
}

impl Tasks {
    pub(crate) fn new(remote: Remote) -> Self {
        let (app_dropped, stack_size) = Default::default();
        Self { remote, spawned: 0, app_dropped, stack_size, sender: None, thread: None }
    }

    /// The present thread ends after the tasks that it already has.
    pub(crate) fn set_stack_size(&mut self, size: StackSize) {
        (self.stack_size, self.sender) = (size, None);
    }

    /// Runs `work` in the background, then posts `finish` with its result to the main thread.
    /// If `work` panics, the frame that would have run `finish` fails.
    #[track_caller]
    pub fn spawn<T: Send + 'static, P: Params>(
        &mut self,
        work: impl FnOnce(&Task) -> T + Send + 'static,
        finish: impl FinishFn<T, P>,
    ) -> Result<Task> {
        let (number, app_dropped) = (self.spawned, self.app_dropped.clone());
        let task = Task { number, cancelled: Arc::default(), app_dropped };
        let (handle, remote, location) =
            (task.clone(), self.remote.clone(), std::panic::Location::caller());
        let (work, finish) = (Contained::new(work), Contained::new(finish));
        self.queue(Box::new(move || {
            if task.is_cancelled() {
                return;
            }
            let sender = task.clone();
            let result = contain_panic(|| Contained::new(work.into_inner()(&task)));
            let mut result_and_finish = Some((result, finish));
            let mut callback = Callback::new(Box::new(move |_, from, run| {
                let Some((result, finish)) =
                    result_and_finish.take().filter(|_| !task.is_cancelled())
                else {
                    return Ok(());
                };
                let result = result.map_err(|message| format!("its task panicked: {message}"))?;
                P::fetch(&P::State::default(), from, run, |items| {
                    finish.into_inner().call(result.into_inner(), items).into_result()
                })?
            }));
            callback.location = location;
            remote.mailbox().send(Mail::Finish(sender, callback));
        }))?;
        self.spawned += 1;
        Ok(handle)
    }

    /// Decodes an image file in the background into `texture`, which may come from
    /// [`Textures::reserve`], and then sends [`TextureLoaded`]. A failure is also logged.
    pub fn load_texture(&mut self, texture: TextureId, path: impl Into<PathBuf>) -> Result<Task> {
        let path = path.into();
        let finish = move |image: frameweave_render::Result<Image>,
                           mut textures: Write<Textures>,
                           commands: Commands| {
            let result = image.and_then(|image| textures.replace(texture, image));
            let result = result.inspect_err(|error| log::error!("{error}")).map_err(Into::into);
            commands.send(TextureLoaded { texture, result });
        };
        self.spawn(move |_| Image::open(path), finish)
    }

    fn queue(&mut self, work: Work) -> Result<()> {
        let sender = match &mut self.sender {
            Some(sender) => sender,
            None => {
                let (sender, receiver) = mpsc::channel::<Work>();
                let (remote, previous) = (self.remote.clone(), self.thread.take());
                let thread = self.stack_size.thread("background").spawn(move || {
                    profile::name_thread("background");
                    // Tasks run one after another, also when the thread is replaced.
                    _ = previous.map(JoinHandle::join);
                    for work in receiver {
                        work();
                        remote.mailbox().end_task();
                    }
                });
                let thread = thread.map_err(|cause| JobsError::Threads { cause: cause.into() })?;
                self.thread = Some(thread);
                self.sender.insert(sender)
            }
        };
        sender.send(work).expect("the thread lives as long as its sender");
        Ok(())
    }
}

impl Drop for Tasks {
    fn drop(&mut self) {
        self.app_dropped.store(true, Relaxed);
        self.sender = None;
        if let Some(thread) = self.thread.take() {
            // The thread contains every panic, so there is no error to pass on.
            let _ = thread.join();
        }
        self.remote.close();
    }
}
