//! The scenes, laid out with the same numbers as the samples.

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::SpriteAlphaMode;
use clap::ValueEnum;

use crate::churn;
use crate::motion::{self, Mover, Reach, Spin};
use crate::random::Random;
use crate::siege::{self, Tiles};

const VIEW: UVec2 = UVec2::new(1280, 720);
pub(crate) const HALF_VIEW: Vec2 = Vec2::new(VIEW.x as f32 / 2.0, VIEW.y as f32 / 2.0);
/// How many views wide and high the map is.
pub(crate) const MAP_VIEWS: f32 = 10.0;
/// Four children a node, five levels.
const TREE: usize = 341;
/// How far a child is from its parent.
pub(crate) const BRANCH: f32 = 12.0;
pub(crate) const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Scene {
    Swarm,
    Ysort,
    Forest,
    Still,
    Map,
    Churn,
    Empty,
    Siege,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Sprites {
    /// `Sprite`
    Plain,
    /// `SpriteMesh`, sorted and blended
    Mesh,
    /// `SpriteMesh` with a depth test; neither sorted nor blended, so less work than Frameweave's
    Masked,
}

/// What a scene is built from.
#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub(crate) nodes: usize,
    pub(crate) seed: u64,
    pub(crate) sprites: Sprites,
    pub(crate) tiles: Tiles,
}

impl Setup {
    pub(crate) fn random(self, index: usize) -> Random {
        Random::new(self.seed, index as u64)
    }
}

impl Scene {
    pub(crate) fn nodes(self) -> usize {
        match self {
            Self::Map => 1_000_000,
            Self::Empty => 0,
            Self::Siege => 20_000,
            _ => 100_000,
        }
    }

    pub(crate) fn build(self, app: &mut App, setup: Setup) -> Result {
        match (self, setup.sprites) {
            (Self::Siege, Sprites::Plain) => {
                return siege::build(app, setup.nodes, setup.seed, setup.tiles);
            }
            // Each picture and tint would be a material, so that hardly two sprites share a draw.
            (Self::Siege, _) => return Err("`siege` takes only `--sprites plain`".into()),
            _ => {}
        }
        let world = app.world_mut();
        camera(world);
        let dots = [0x3a86ff, 0x8338ec, 0xff006e, 0xffbe0b].map(|rgb| dot(world, rgb));
        let mesh = |alpha_mode| move |image| SpriteMesh { image, alpha_mode, ..default() };
        match setup.sprites {
            Sprites::Plain => self.populate(app, setup, &dots.map(Sprite::from_image)),
            Sprites::Mesh => self.populate(app, setup, &dots.map(mesh(SpriteAlphaMode::Blend))),
            Sprites::Masked => {
                self.populate(app, setup, &dots.map(mesh(SpriteAlphaMode::Mask(0.5))))
            }
        }
        Ok(())
    }

    fn populate<S: Component + Clone>(self, app: &mut App, setup: Setup, dots: &[S; 4]) {
        match self {
            Self::Swarm => layers(app, setup, dots, HALF_VIEW, 1),
            Self::Still => layers(app, setup, dots, HALF_VIEW, 100),
            Self::Map => {
                layers(app, setup, dots, HALF_VIEW * MAP_VIEWS, 1000);
                app.add_systems(Update, motion::pan);
            }
            Self::Ysort => {
                for index in 0..setup.nodes {
                    let random = &mut setup.random(index);
                    let place = at(point(random, HALF_VIEW), 0.0);
                    app.world_mut().spawn((dots[0].clone(), place, Mover::new(random)));
                }
                app.add_systems(Update, motion::walk);
            }
            Self::Forest => _ = forest(app, setup, &dots[0]),
            Self::Churn => {
                let leaves = forest(app, setup, &dots[0]);
                churn::start(app, setup, dots[0].clone(), &leaves);
            }
            Self::Empty | Self::Siege => {}
        }
    }
}

pub(crate) fn camera(world: &mut World) -> Entity {
    let target = Image::new_target_texture(VIEW.x, VIEW.y, FORMAT, None);
    let target = RenderTarget::Image(world.resource_mut::<Assets<Image>>().add(target).into());
    world.spawn(plain_camera(target)).id()
}

/// Frameweave has no multisampling, tone mapping or dither, so Bevy is spared them.
pub(crate) fn plain_camera(target: RenderTarget) -> impl Bundle {
    (Camera2d, target, Msaa::Off, Tonemapping::None, DebandDither::Disabled)
}

fn dot(world: &mut World, rgb: u32) -> Handle<Image> {
    let size = Extent3d { width: 4, height: 4, depth_or_array_layers: 1 };
    let (texel, usage) = ((rgb << 8 | 0xff).to_be_bytes(), RenderAssetUsages::all());
    let image = Image::new_fill(size, TextureDimension::D2, &texel, FORMAT, usage);
    world.resource_mut::<Assets<Image>>().add(image)
}

/// Four interleaved layers, each with its own texture. One node in `stride` moves.
fn layers<S: Component + Clone>(
    app: &mut App,
    setup: Setup,
    dots: &[S; 4],
    reach: Vec2,
    stride: usize,
) {
    let world = app.world_mut();
    for index in 0..setup.nodes {
        let (random, layer) = (&mut setup.random(index), index % 4);
        let node = (dots[layer].clone(), at(point(random, reach), layer as f32));
        if index.is_multiple_of(stride) {
            world.spawn((node, Mover::new(random)));
        } else {
            world.spawn(node);
        }
    }
    app.insert_resource(Reach(reach)).add_systems(Update, motion::fly);
}

/// Plants the trees level by level, and returns each leaf with its parent.
fn forest<S: Component + Clone>(app: &mut App, setup: Setup, dot: &S) -> Vec<(Entity, Entity)> {
    let (world, mut leaves) = (app.world_mut(), Vec::new());
    for first in (0..setup.nodes).step_by(TREE) {
        let (size, mut tree) = (TREE.min(setup.nodes - first), Vec::new());
        for index in 0..size {
            let random = &mut setup.random(first + index);
            let side = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][index % 4];
            let position = if index == 0 { point(random, HALF_VIEW) } else { side * BRANCH };
            let mut node = world.spawn((dot.clone(), at(position, 0.0), Spin::new(random)));
            if let Some(parent) = index.checked_sub(1).map(|child| tree[child / 4]) {
                node.insert(ChildOf(parent));
                leaves.extend((4 * index + 1 >= size).then_some((node.id(), parent)));
            }
            tree.push(node.id());
        }
    }
    app.add_systems(Update, motion::spin);
    leaves
}

pub(crate) fn at(position: Vec2, z: f32) -> Transform {
    Transform::from_translation(position.extend(z))
}

pub(crate) fn point(random: &mut Random, reach: Vec2) -> Vec2 {
    Vec2::new(random.range(-1.0..1.0), random.range(-1.0..1.0)) * reach
}
