//! Work that spans frames, on a thread of its own.

use std::any::TypeId;
use std::panic::Location;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use frameweave_jobs::{Outcome, StackSize, contain_panic};
use frameweave_render::{Image, TextureId, Textures};

use crate::error::Result;
use crate::scene::Commands;
use crate::schedule::{BackgroundThread, Callback, Contained, FinishFn, Params, Write};
use crate::update::remote::Remote;
use crate::update::remote::mailbox::Mail;
use crate::update::remote::task::Task;

/// How long a replay or the determinism check waits for a task whose result the next frame needs.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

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
    thread: BackgroundThread,
    unfinished: Vec<Unfinished>,
}

/// A task whose `finish` may have yet to run.
#[derive(Debug)]
struct Unfinished {
    task: Task,
    result: TypeId,
    location: &'static Location<'static>,
    /// Its `finish` holds the other end.
    token: Weak<()>,
}

impl Tasks {
    pub(crate) fn new(remote: Remote) -> Self {
        let thread = BackgroundThread::new("background");
        Self { remote, spawned: 0, app_dropped: Arc::default(), thread, unfinished: Vec::new() }
    }

    pub(crate) fn set_stack_size(&mut self, size: StackSize) {
        self.thread.set_stack_size(size);
    }

    /// The type of each unfinished task's result, and where the task was spawned.
    pub(crate) fn unfinished(&self) -> impl Iterator<Item = (TypeId, &'static Location<'static>)> {
        let tasks = self.unfinished.iter();
        let tasks = tasks.filter(|it| it.token.strong_count() > 0 && !it.task.is_cancelled());
        tasks.map(|it| (it.result, it.location))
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
        let (handle, remote, location) = (task.clone(), self.remote.clone(), Location::caller());
        let (work, finish, token) = (Contained::new(work), Contained::new(finish), Arc::new(()));
        if self.unfinished.len() == self.unfinished.capacity() {
            self.unfinished.retain(|it| it.token.strong_count() > 0);
        }
        let (result, weak) = (TypeId::of::<T>(), Arc::downgrade(&token));
        self.unfinished.push(Unfinished { task: task.clone(), result, location, token: weak });
        self.queue(move || {
            if task.is_cancelled() {
                return;
            }
            let sender = task.clone();
            let result = contain_panic(|| Contained::new(work.into_inner()(&task)));
            let mut result_and_finish = Some((result, finish, token));
            let mut callback = Callback::new(Box::new(move |_, from, run| {
                let Some((result, finish, _token)) =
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
        })?;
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

    fn queue(&mut self, work: impl FnOnce() + Send + 'static) -> Result<()> {
        let remote = self.remote.clone();
        self.thread.queue(Box::new(move || {
            work();
            remote.mailbox().end_task();
        }))
    }
}

impl Drop for Tasks {
    fn drop(&mut self) {
        self.app_dropped.store(true, Relaxed);
        self.thread.join();
        self.remote.close();
    }
}
