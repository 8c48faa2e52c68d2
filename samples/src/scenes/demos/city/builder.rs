//! Lays out the city from its centre, ring by ring, until the nodes run out.

use std::f32::consts::TAU;

use frameweave::math;
use frameweave::prelude::*;

use super::minimap::{self, Pin};
use super::motion::{Drive, Turn};
use crate::scenes::setup::Setup;

/// The distance from one ring to the next.
const RING_SPACING: f32 = 26.0;
/// The side of a block, with its street.
const BLOCK: f32 = 23.0;
const CARS: usize = 8;
const WALLS: [u32; 6] = [0xffffff, 0xffe3c4, 0xf2b49b, 0xc9dcf0, 0xe8e2d0, 0xb8c4d6];

pub(super) struct Kit {
    pub(super) cube: Mesh,
    pub(super) sphere: Mesh,
    /// A cube with windows.
    pub(super) storeys: Mesh,
}

/// Spawns the city. Its methods return `None` once the scene has as many nodes as were asked for.
pub(super) struct Builder<'a> {
    scene: &'a mut Scene,
    nodes: usize,
    random: Random,
    kit: Kit,
}

impl<'a> Builder<'a> {
    pub(super) fn new(scene: &'a mut Scene, setup: &Setup, kit: Kit) -> Self {
        Self { scene, nodes: setup.nodes, random: setup.random(0), kit }
    }

    /// Spawns rings until the nodes run out, and returns the city's radius.
    pub(super) fn build(mut self) -> f32 {
        self.pin();
        let mut ring = 0;
        while self.ring(ring).is_some() {
            ring += 1;
        }
        (ring + 1) as f32 * RING_SPACING
    }

    fn pin(&mut self) -> Option<()> {
        let dot = self.kit.sphere.color(Color::hex(0xff3355)).unlit(true);
        let pin = self.add(None, Vec3::ZERO, Vec3::ONE)?;
        let pin = pin.mesh(dot).mask(minimap::LAYER).behaviour(Pin).id();
        self.add(Some(pin), Vec3::NEG_Z * 0.8, Vec3::new(0.35, 0.35, 2.0))?.mesh(dot);
        Some(())
    }

    fn ring(&mut self, number: usize) -> Option<()> {
        let radius = number as f32 * RING_SPACING;
        let speed = if number.is_multiple_of(2) { 1.5 } else { -1.5 } / radius.max(RING_SPACING);
        let ring =
            self.add(None, Vec3::ZERO, Vec3::ONE)?.behaviour(Turn::about(Vec3::Y, speed)).id();
        let blocks = (TAU * (radius - BLOCK / 2.0) / BLOCK).max(1.0) as usize;
        for index in 0..blocks {
            let rotation = math::quat_from_rotation_y(TAU * index as f32 / blocks as f32);
            let translation = math::quat_mul_vec3(rotation, Vec3::Z) * radius;
            let place = Transform { translation, rotation, scale: Vec3::ONE };
            let block = self.add(Some(ring), Vec3::ZERO, Vec3::ONE)?.transform(place).id();
            self.block(block, 1.0 + 7.0 / (1.0 + (number * number) as f32 / 12.0))?;
        }
        Some(())
    }

    /// Spawns a block of towers or a park, with its cars. A tower has up to `tallest` + 1 sections.
    fn block(&mut self, block: NodeId, tallest: f32) -> Option<()> {
        let is_park = self.random.below(7) == 0;
        let ground = if is_park { 0x6fae5c } else { 0xa9a6a3 };
        self.cuboid(block, Vec3::NEG_Y * 0.5, Vec3::new(BLOCK, 1.0, BLOCK), 0x4a4d58)?;
        self.cuboid(block, Vec3::ZERO, Vec3::new(17.0, 0.5, 17.0), ground)?
            .mask(minimap::BOTH_VIEWS);
        for (x, z) in [(-4.2, -4.2), (4.2, -4.2), (-4.2, 4.2), (4.2, 4.2)] {
            let lot = Vec3::new(x, 0.0, z);
            if is_park { self.turbine(block, lot) } else { self.tower(block, lot, tallest) }?;
        }
        (0..CARS).try_for_each(|index| self.car(block, index))
    }

    /// Spawns a tower. Each section is the child of the one below, so the rotations of a twisting
    /// tower add up.
    fn tower(&mut self, block: NodeId, lot: Vec3, tallest: f32) -> Option<()> {
        let (width, height) = (self.random.range(4.8..7.0), self.random.range(3.5..7.0));
        let sections = 1 + (math::powi(self.random.unit(), 2) * (tallest + 0.6)) as usize;
        let is_glass = self.random.below(6) == 0;
        let wall = Color::hex(WALLS[self.random.below(WALLS.len())]);
        let glass = self.kit.cube.color(Color::hex(0x7fe0f0).with_alpha(0.55));
        let mesh = if is_glass { glass } else { self.kit.storeys.color(wall) };
        let twist = Turn::about(Vec3::Y, self.random.range(0.1..0.3));

        let size = Vec3::new(width, height, width);
        let mut top = self.add(Some(block), lot.with_y(height / 2.0), size)?.mesh(mesh).id();
        for _ in 1..sections {
            let section = self.add(Some(top), Vec3::Y, Vec3::new(0.93, 1.0, 0.93))?.mesh(mesh);
            top = if is_glass { section.behaviour(twist) } else { section }.id();
        }
        let roof = if is_glass { 0xe6fbff } else { [0xc8745a, 0x8d93a3][self.random.below(2)] };
        self.cuboid(top, Vec3::Y * 0.52, Vec3::new(1.04, 0.05, 1.04), roof)?
            .mask(minimap::BOTH_VIEWS);
        Some(())
    }

    fn turbine(&mut self, block: NodeId, lot: Vec3) -> Option<()> {
        let height = self.random.range(7.0..12.0);
        let spin = Turn::about(Vec3::Z, self.random.range(1.0..2.5));
        self.cuboid(block, lot.with_y(height / 2.0), Vec3::new(0.4, height, 0.4), 0xffffff)?;
        let hub =
            self.cuboid(block, lot + Vec3::new(0.0, height, 0.4), Vec3::splat(0.6), 0xff5544)?;
        let hub = hub.behaviour(spin).id();
        for blade in [0.0, 1.0, 2.0] {
            let rotation = math::quat_from_rotation_z(blade * TAU / 3.0);
            let (translation, scale) =
                (math::quat_mul_vec3(rotation, Vec3::Y) * 3.0, Vec3::new(0.8, 6.0, 0.2));
            let blade = self.cuboid(hub, translation, scale, 0xffffff)?;
            blade.transform(Transform { translation, rotation, scale });
        }
        Some(())
    }

    fn car(&mut self, block: NodeId, index: usize) -> Option<()> {
        let paint = self.kit.cube.color(Color::hsv(self.random.unit(), 0.7, 1.0));
        let lamps = self.kit.cube.color(Color::hex(0xfff6c8)).unlit(true);
        let drive =
            Drive::new(BLOCK / 2.0 - 1.5, (index as f32 + self.random.unit() * 0.7) / CARS as f32);
        let car = self.add(Some(block), Vec3::Y * 0.35, Vec3::new(1.0, 0.55, 2.2))?;
        let car = car.mesh(paint).behaviour(drive).id();
        self.cuboid(car, Vec3::new(0.0, 0.8, -0.08), Vec3::new(0.85, 0.7, 0.5), 0x30394d)?;
        self.add(Some(car), Vec3::Z * 0.5, Vec3::new(0.9, 0.45, 0.06))?.mesh(lamps);
        Some(())
    }

    fn cuboid(&mut self, parent: NodeId, at: Vec3, size: Vec3, color: u32) -> Option<NodeEdit<'_>> {
        let mesh = self.kit.cube.color(Color::hex(color));
        Some(self.add(Some(parent), at, size)?.mesh(mesh))
    }

    fn add(&mut self, parent: Option<NodeId>, at: Vec3, scale: Vec3) -> Option<NodeEdit<'_>> {
        if self.scene.len() >= self.nodes.min(Scene::MAX_NODES) {
            return None;
        }
        let node = match parent {
            Some(parent) => self.scene.spawn_under(parent).ok()?,
            None => self.scene.spawn(),
        };
        Some(node.transform(Transform { translation: at, rotation: Quat::IDENTITY, scale }))
    }
}
