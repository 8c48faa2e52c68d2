//! A small app in which nodes, timers, listeners, scenes and textures keep coming and going.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use frameweave::prelude::*;

type Result<T = ()> = frameweave_benches::Result<T>;

/// The number of sparks. They fill three pages, so that their bucket has three chunks.
const SPARKS: u64 = 150;
const FRAMES_PER_SWITCH: u64 = 100;
const FRAMES_PER_LOAD: u64 = 50;
const FRAMES_PER_PIPELINING: u64 = 350;

#[derive(Default)]
struct Counts {
    frames: u64,
    frames_on_workers: u64,
    deaths: u64,
    switches: u64,
    loads: u64,
}

/// The texture that new sparks show, and whether the next texture is being loaded.
#[derive(Default)]
struct Skin {
    texture: TextureId,
    is_loading: bool,
}

/// A resource that belongs to a scene. It is large, so that a leak of it shows in the readings.
struct Ballast(Vec<u8>);

struct Died;

/// A node that flies for a while, and is then replaced.
struct Spark {
    velocity: Vec2,
    frames_left: usize,
}

impl Behaviour for Spark {
    fn reads(reads: &mut Reads) {
        reads.add::<Skin>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.set_position(node.position() + self.velocity * frame.time().delta());
        self.frames_left -= 1;
        if self.frames_left == 0 {
            let (seed, texture) = (node.id().number(), frame.get::<Skin>().texture);
            frame.commands().despawn(node.id());
            frame.commands().send(Died);
            frame.commands().defer(move |scene| {
                spawn_spark(scene, seed, texture).expect("a new node takes children and code");
            });
        }
    }
}

/// Spawns a spark. One in ten has a child, a timer and a listener, which must all be freed with it.
fn spawn_spark(scene: &mut Scene, seed: u64, texture: TextureId) -> frameweave::Result<()> {
    let random = &mut Random::new(seed, 0);
    let velocity = Vec2::from_angle(random.range(0.0..6.3)) * 300.0;
    let spark = Spark { velocity, frames_left: 1 + random.below(80) };
    let node = scene.spawn().sprite(Sprite::new(texture, Vec2::splat(8.0))).behaviour(spark).id();
    if random.below(10) == 0 {
        scene.spawn_under(node)?.sprite(Sprite::solid(Color::RED, 4.0));
        scene.add_timer(Timer::every(Duration::from_millis(300)).on_node(node), || {})?;
        scene.listen(node, |_: &Event<TextureLoaded>| {})?;
    }
    Ok(())
}

fn fill(scene: &mut Scene, number: u64) -> frameweave::Result<()> {
    (0..SPARKS).try_for_each(|index| spawn_spark(scene, number ^ index, TextureId::WHITE))?;
    scene.spawn().label(Label::new(format!("scene {number}")));
    scene.insert(Ballast(vec![1; 4096]));
    let stir = |mut ballast: Write<Ballast>| ballast.0.swap(0, 1);
    scene.add_job(Phase::Update, Job::new("stir", stir));
    scene.listen(0, |_: &Event<Died>, mut counts: Write<Counts>| counts.deaths += 1).map(drop)
}

fn switch_scenes(mut director: Write<Director>, mut counts: Write<Counts>) {
    if counts.frames.is_multiple_of(FRAMES_PER_SWITCH) {
        counts.switches += 1;
        let number = counts.switches;
        let build = move |scene: &mut Scene| fill(scene, number);
        match number % 5 {
            1 => director.push(build),
            2 => director.push_transparent(build),
            3 => director.pop(),
            4 => director.pop_to(1),
            _ => director.replace(build),
        }
    }
}

fn wear(
    loaded: &Event<TextureLoaded>,
    mut skin: Write<Skin>,
    mut textures: Write<Textures>,
    mut counts: Write<Counts>,
) -> std::result::Result<(), String> {
    loaded.result.as_ref().map_err(ToString::to_string)?;
    counts.loads += 1;
    let old = std::mem::replace(&mut *skin, Skin { texture: loaded.texture, is_loading: false });
    if old.texture != TextureId::WHITE {
        textures.release(old.texture).map_err(|error| error.to_string())?;
    }
    Ok(())
}

pub(crate) fn save_picture(folder: &Path) -> Result<PathBuf> {
    let path = folder.join("spark.png");
    Image::from_rgba(32, 32, vec![200; 32 * 32 * 4])?.save(&path)?;
    Ok(path)
}

pub(crate) struct World {
    app: App,
    picture: PathBuf,
}

impl World {
    pub(crate) fn new(mut app: App, picture: &Path) -> Result<Self> {
        app.insert(Counts::default());
        app.insert(Skin::default());
        fill(&mut app.scene_mut(), 0)?;
        let main_thread = thread::current().id();
        app.add_job(Phase::Update, "count", move |mut counts: Write<Counts>| {
            counts.frames += 1;
            counts.frames_on_workers += u64::from(thread::current().id() != main_thread);
        })?;
        app.add_job(Phase::Update, "switch scenes", switch_scenes)?;
        app.listen(0, wear)?;
        Ok(Self { app, picture: picture.to_owned() })
    }

    pub(crate) fn step(&mut self, delta: Duration) -> Result {
        let Self { app, picture } = self;
        let frame = app.get::<Counts>()?.frames;
        app.set_pipelined(frame / FRAMES_PER_PIPELINING % 2 == 1);
        if frame.is_multiple_of(FRAMES_PER_LOAD) && !app.get::<Skin>()?.is_loading {
            app.get_mut::<Skin>()?.is_loading = true;
            let texture = app.get_mut::<Textures>()?.reserve();
            app.get_mut::<Tasks>()?.load_texture(texture, &*picture)?;
        }
        match app.step(delta)? {
            Status::Running => Ok(()),
            status => Err(format!("frame {frame} did not run: the app is {status:?}").into()),
        }
    }

    /// Describes the run. Fails if it did not exercise everything that it is meant to.
    pub(crate) fn summary(&self) -> Result<String> {
        let Counts { frames, frames_on_workers, deaths, switches, loads } = *self.app.get()?;
        let summary = format!(
            "{frames_on_workers} of {frames} frames on the workers, {deaths} nodes replaced, \
             {switches} scene switches, {loads} textures loaded"
        );
        let is_sound = frames_on_workers == frames && deaths > frames && loads > switches / 2;
        if is_sound { Ok(summary) } else { Err(format!("too little happened: {summary}").into()) }
    }
}
