//! The list of samples, and what can be chosen about one.

use std::path::PathBuf;
#[cfg(feature = "gltf")]
use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "gltf")]
use frameweave::model::Model;
#[cfg(feature = "sound")]
use frameweave::sound::Audio;
use frameweave::{App, Image, Result};

use super::benchmarks::{boids, churn, forest, swarm};
#[cfg(feature = "physics")]
use super::demos::playground;
use super::demos::{city, galaxy, gallery, game, orbit, particles, siege, viewer};
use super::setup::Setup;

/// The delta of each frame in a run that does not follow the clock: 1/60 s.
pub const FRAME: Duration = Duration::from_nanos(16_666_667);

/// The options with which a sample is built.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The number of nodes. `None` takes the sample's default.
    pub nodes: Option<usize>,
    /// The seed of every random choice.
    pub seed: u64,
    /// An image to draw in place of the sample's first texture.
    pub texture: Option<PathBuf>,
    /// What `viewer` shows in place of its own model.
    #[cfg(feature = "gltf")]
    pub scene: Option<Arc<Model>>,
    /// See [`App::set_pipelined`].
    pub pipelined: bool,
}

/// A named scene.
#[derive(Debug)]
pub struct Sample {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it shows, in a line.
    pub about: &'static str,
    /// Its number of nodes or particles, unless [`Settings`] gives another.
    pub nodes: usize,
    /// What the mouse and keys do. Benchmark scenes take no input.
    pub controls: Option<&'static str>,
    /// Whether all its state is registered, so that it can be saved and rolled back.
    pub has_snapshots: bool,
    populate: fn(&mut App, &mut Setup) -> Result<()>,
}

impl Sample {
    /// Every sample. The first is the default.
    pub const ALL: &[Self] = &[
        Self::new("galaxy", 30_000, "A spiral galaxy for mouse and keys", galaxy::galaxy)
            .controls(galaxy::CONTROLS),
        Self::new("siege", 20_000, "Two armies fight for a town; --nodes is units", siege::siege)
            .controls(siege::CONTROLS)
            .with_snapshots(),
        Self::new("game", 20_000, "A shooter; --nodes is the most bullets", game::game)
            .controls(game::CONTROLS)
            .with_snapshots(),
        #[cfg(feature = "physics")]
        Self::new(
            "playground",
            1_500,
            "Rigid bodies to drag, topple and blow up",
            playground::playground,
        )
        .controls(playground::CONTROLS)
        .with_snapshots(),
        Self::new("particles", 500_000, "Three liquids; no nodes, one batch", particles::particles)
            .controls(particles::CONTROLS),
        Self::new("city", 100_000, "3D; turning rings of blocks, and a minimap", city::city)
            .controls(orbit::CONTROLS),
        Self::new("viewer", 1, "One copy of --scene FILE, or up to --nodes", viewer::viewer)
            .controls(orbit::CONTROLS),
        Self::new("gallery", 1, "--texture FILE, pixel for pixel", gallery::gallery)
            .controls(gallery::CONTROLS),
        Self::new("swarm", 100_000, "Flat; all move; four layers and textures", swarm::swarm),
        Self::new("ysort", 100_000, "Flat; all move, and are sorted by height", swarm::ysort),
        Self::new("forest", 100_000, "Trees of 341 nodes; every node spins", forest::forest),
        Self::new("tree", 100_000, "forest, as one single tree", forest::tree),
        Self::new("still", 100_000, "swarm, with every 100th node moving", swarm::still),
        Self::new("map", 1_000_000, "swarm over 100 views, under a panning camera", swarm::map),
        Self::new("churn", 100_000, "forest, with 1% replaced each frame", churn::churn),
        Self::new("boids", 100_000, "Flocking over a neighbour grid", boids::boids),
        Self::new("empty", 0, "No nodes: the cost of the loop itself", |_, _| Ok(())),
    ];

    const fn new(
        name: &'static str,
        nodes: usize,
        about: &'static str,
        populate: fn(&mut App, &mut Setup) -> Result<()>,
    ) -> Self {
        Self { name, about, nodes, controls: None, has_snapshots: false, populate }
    }

    const fn controls(self, controls: &'static str) -> Self {
        Self { controls: Some(controls), ..self }
    }

    const fn with_snapshots(self) -> Self {
        Self { has_snapshots: true, ..self }
    }

    /// The sample of that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|sample| sample.name == name)
    }

    /// Builds an app that holds this scene and has not yet run a frame.
    pub fn build(&self, settings: &Settings) -> Result<App> {
        let image = settings.texture.as_ref().map(Image::open).transpose()?;
        let (nodes, seed) = (settings.nodes.unwrap_or(self.nodes), settings.seed);
        let mut setup = Setup {
            nodes,
            seed,
            image,
            #[cfg(feature = "gltf")]
            model: settings.scene.clone(),
        };
        let mut app = App::new();
        app.set_pipelined(settings.pipelined);
        (self.populate)(&mut app, &mut setup)?;
        Ok(app)
    }

    /// Gives an app of this sample its sounds, if it has any. They change no hash.
    #[cfg(feature = "sound")]
    pub fn add_sound(&self, app: &mut App, audio: impl FnOnce() -> Audio) -> Result<()> {
        let add = match self.name {
            "game" => game::add_sounds,
            "siege" => siege::add_sounds,
            _ => return Ok(()),
        };
        app.add_plugin(audio())?;
        add(app)
    }
}
