//! Panics in each kind of code that a frame runs. Each must fail one frame and spare the next.

use std::panic;
use std::time::{Duration, Instant};

use frameweave::prelude::*;
use frameweave_samples::FRAME;

type Result<T = ()> = frameweave_benches::Result<T>;

const MESSAGE: &str = "an injected panic";
/// How long to wait for a task's panic to fail a frame.
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Site {
    Job,
    MainThreadJob,
    Chunk,
    Behaviour,
    DeferredChange,
    Timer,
    Listener,
    PostedClosure,
    SceneBuilder,
    Task,
}

const SITES: [Site; 10] = {
    use Site::*;
    [
        Job,
        MainThreadJob,
        Chunk,
        Behaviour,
        DeferredChange,
        Timer,
        Listener,
        PostedClosure,
        SceneBuilder,
        Task,
    ]
};

/// The site that is to panic in this frame.
#[derive(Clone, Copy)]
struct Armed(Option<Site>);

impl Armed {
    fn pass(self, site: Site) {
        if self.0 == Some(site) {
            explode();
        }
    }
}

fn explode() {
    panic::panic_any(MESSAGE);
}

struct Mine;

impl Behaviour for Mine {
    fn reads(reads: &mut Reads) {
        reads.add::<Armed>();
    }

    fn update(&mut self, _: &mut NodeMut, frame: &Frame) {
        frame.get::<Armed>().pass(Site::Behaviour);
    }
}

fn lay_mines(scene: &mut Scene) {
    (0..150).for_each(|_| _ = scene.spawn().sprite(Sprite::solid(Color::RED, 8.0)).behaviour(Mine));
}

pub(crate) struct Minefield(App);

impl Minefield {
    pub(crate) fn new(mut app: App) -> Result<Self> {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if panic.payload_as_str() != Some(MESSAGE) {
                print(panic);
            }
        }));

        app.insert(Armed(None));
        lay_mines(&mut app.scene_mut());
        let at = |site| move |armed: Read<Armed>| armed.pass(site);
        app.add_job(Phase::Update, "job", at(Site::Job))?;
        app.add_main_thread_job(Phase::Update, "main-thread job", at(Site::MainThreadJob))?;
        app.add_job(Phase::Update, "chunks", |armed: Read<Armed>, workers: Workers| {
            workers.for_each(0..8, 1, |_, _| armed.pass(Site::Chunk));
        })?;
        app.add_job(Phase::Update, "defer", |armed: Read<Armed>, commands: Commands| {
            let armed = *armed;
            commands.defer(move |_| armed.pass(Site::DeferredChange));
        })?;
        app.add_timer(Timer::every(Duration::ZERO), at(Site::Timer))?;
        app.listen(0, |_: &Event<AfterVisit>, armed: Read<Armed>| armed.pass(Site::Listener))?;
        Ok(Self(app))
    }

    pub(crate) fn set_off(&mut self, round: u64) -> Result {
        let (app, site) = (&mut self.0, SITES[round as usize % SITES.len()]);
        app.get_mut::<Armed>()?.0 = Some(site);
        match site {
            Site::PostedClosure => app.remote().post(explode),
            Site::SceneBuilder => app.get_mut::<Director>()?.replace(|scene| {
                lay_mines(scene);
                explode();
            }),
            Site::Task => _ = app.get_mut::<Tasks>()?.spawn(|_| explode(), |()| {})?,
            _ => {}
        }

        let (start, mut outcome) = (Instant::now(), app.step(FRAME));
        while site == Site::Task && outcome.is_ok() && start.elapsed() < TIMEOUT {
            outcome = app.step(FRAME);
        }
        if !outcome.as_ref().is_err_and(|error| error.to_string().contains(MESSAGE)) {
            return Err(format!("panic {round}, in a {site:?}, gave {outcome:?}").into());
        }
        app.get_mut::<Armed>()?.0 = None;
        app.step(FRAME).map_err(|error| format!("after panic {round}, in a {site:?}: {error}"))?;
        Ok(())
    }
}
