//! The model that the viewer shows when it is given none.

use std::f32::consts::TAU;
use std::sync::Arc;

use frameweave::math;
use frameweave::prelude::*;
use gltf::json::animation::Interpolation;

use crate::gltf_loader::{Appearance, Floats, Model, Part, Property, Sphere, Track};

/// Each planet's distance from the sun, diameter, seconds for an orbit, and colour.
const PLANETS: [(f32, f32, f32, u32); 4] = [
    (1.5, 0.4, 5.0, 0xff8f66),
    (2.4, 0.65, 9.0, 0x66b8ff),
    (3.4, 0.5, 14.0, 0x8fe39a),
    (4.5, 0.9, 23.0, 0xe2b8ff),
];

impl Model {
    /// Builds planets on brass arms. They are textured with `image`, or else with stripes.
    pub(crate) fn orrery(image: Option<Image>) -> Result<Self> {
        let stripes = [255, 190, 240, 150, 255, 205, 160, 255].map(|grey| [grey, grey, grey, 255]);
        let image = image.map_or_else(|| Image::from_rgba(1, 8, stripes.concat()), Ok)?;
        let mut model = Self {
            parts: Vec::new(),
            surfaces: Vec::new(),
            images: vec![image],
            bounds: Sphere { centre: Vec3::NEG_Y * 0.8, radius: 5.5 },
            ignored: Default::default(),
            files: Default::default(),
        };
        let plain = |color| Appearance { color: Color::hex(color), ..Appearance::PLAIN };
        let rod = model.surface(Geometry::cube(), plain(0xd9a94e));
        let stone = model.surface(Geometry::sphere(), plain(0xc4c8d4));
        let sun = model.surface(Geometry::sphere(), Appearance { unlit: true, ..plain(0xffd75e) });
        let haze = Color::hex(0xff9a3c).with_alpha(0.2);
        let haze =
            Appearance { color: haze, blend: Blend::Alpha, unlit: true, ..Appearance::PLAIN };
        let haze = model.surface(Geometry::sphere(), haze);

        model.piece(None, stone, Vec3::NEG_Y * 2.0, Vec3::new(3.0, 0.3, 3.0));
        model.piece(None, rod, Vec3::NEG_Y, Vec3::new(0.16, 2.0, 0.16));
        model.piece(None, sun, Vec3::ZERO, Vec3::splat(1.4));
        model.piece(None, haze, Vec3::ZERO, Vec3::splat(1.8));
        for (distance, width, lap, color) in PLANETS {
            let globe =
                model.surface(Geometry::sphere(), Appearance { image: Some(0), ..plain(color) });
            let (arm, drop) = (model.pivot(None, Vec3::ZERO, lap), 0.8 + distance * 0.2);
            let at = |x, y| Vec3::new(x, y, 0.0);
            model.piece(arm, rod, at(distance / 2.0, -drop), Vec3::new(distance, 0.06, 0.06));
            model.piece(arm, rod, at(distance, -drop / 2.0), Vec3::new(0.06, drop, 0.06));
            let planet = model.pivot(arm, at(distance, 0.0), lap / 4.0);
            model.piece(planet, globe, Vec3::ZERO, Vec3::splat(width));
            model.piece(planet, stone, at(width * 0.85, 0.1), Vec3::splat(width / 4.0));
        }
        Ok(model)
    }

    fn surface(&mut self, geometry: Geometry, appearance: Appearance) -> Option<usize> {
        self.surfaces.push((geometry, appearance));
        Some(self.surfaces.len() - 1)
    }

    fn piece(&mut self, parent: Option<usize>, surface: Option<usize>, at: Vec3, scale: Vec3) {
        let transform = Transform { translation: at, scale, ..Transform::IDENTITY };
        self.parts.push(Part { parent, transform, surface, tracks: None });
    }

    /// Adds a node that turns once in `period` seconds. The period also sets its starting angle, so
    /// that the planets do not start in line.
    fn pivot(&mut self, parent: Option<usize>, at: Vec3, period: f32) -> Option<usize> {
        let shares = [0.0, 0.25, 0.5, 0.75, 1.0];
        let turns =
            shares.map(|share| math::quat_from_rotation_y(share * TAU + period * 2.0).to_array());
        let track = Track {
            property: Property::Rotation,
            interpolation: Interpolation::Linear,
            times: shares.map(|share| share * period).into(),
            values: Floats { numbers: turns.as_flattened().into(), width: 4 },
            period,
        };
        let transform = Transform { translation: at, ..Transform::IDENTITY };
        self.parts.push(Part { parent, transform, surface: None, tracks: Some(Arc::new([track])) });
        Some(self.parts.len() - 1)
    }
}
