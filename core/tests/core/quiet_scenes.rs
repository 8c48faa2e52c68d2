//! Large sorted scenes in which little changes, so that the draw order is edited in place and the
//! GPU gets single slots.

use frameweave::prelude::*;

use crate::apps::{app_on, run};
use crate::canvas::{SIDE, is_close, offscreen, picture, texture};

/// A sprite of one pixel.
struct Dot {
    node: NodeId,
    pixel: UVec2,
    z: usize,
    color: usize,
}

const COLORS: [[u8; 4]; 3] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];

/// Dots in the order spawned, which is their tree order.
struct Field {
    dots: Vec<Dot>,
    textures: [TextureId; 3],
    random: Random,
}

impl Field {
    fn new(app: &mut App, count: usize) -> Self {
        let textures = COLORS.map(|color| texture(app, 1, &[color]));
        let mut field = Self { dots: Vec::new(), textures, random: Random::new(7, 0) };
        (0..count).for_each(|_| field.spawn(app, None));
        field
    }

    /// Each z has one texture and blend, so that the draw calls are few but their borders move.
    fn spawn(&mut self, app: &mut App, z: Option<usize>) {
        let z = z.unwrap_or_else(|| self.random.below(30));
        let (color, node) = (z % 3, app.scene_mut().spawn().id());
        let sprite = Sprite::new(self.textures[color], Vec2::ONE).anchor(Vec2::ZERO);
        let sprite = sprite.blend([Blend::Alpha, Blend::Cutout, Blend::Opaque][color]);
        app.scene_mut().edit(node).unwrap().sprite(sprite).global_z(z as f32);
        self.dots.push(Dot { node, pixel: UVec2::ZERO, z, color });
        self.move_dot(app, self.dots.len() - 1);
    }

    fn move_dot(&mut self, app: &mut App, index: usize) {
        let pixel = UVec2::from([0; 2].map(|_| self.random.below(SIDE as usize) as u32));
        let at = pixel.as_vec2() - SIDE as f32 / 2.0;
        self.dots[index].pixel = pixel;
        app.scene_mut().edit(self.dots[index].node).unwrap().at(at);
    }

    fn change(&mut self, app: &mut App, frame: usize) {
        // For a time all spawns go to one place in the order, until there is no room near it.
        (0..3).for_each(|_| self.spawn(app, (frame / 50 % 2 == 1).then_some(7)));
        for _ in 0..2 {
            let gone = self.dots.remove(self.random.below(self.dots.len()));
            app.scene_mut().despawn(gone.node).unwrap();
        }
        let lifted = self.random.below(self.dots.len());
        self.dots[lifted].z = self.random.below(31);
        app.scene_mut().edit(self.dots[lifted].node).unwrap().global_z(self.dots[lifted].z as f32);
        for _ in 0..frame % 3 * 40 {
            let moved = self.random.below(self.dots.len());
            self.move_dot(app, moved);
        }
    }

    fn in_order(&self) -> Vec<&Dot> {
        let mut dots = Vec::from_iter(&self.dots);
        dots.sort_by_key(|dot| dot.z);
        dots
    }
}

#[test]
fn the_order_and_its_draw_calls_follow_a_few_changes_a_frame() {
    for workers in [0, 3] {
        let mut app = app_on(workers);
        app.render_offscreen(Backend::Noop, UVec2::splat(SIDE)).unwrap();
        let mut field = Field::new(&mut app, 8000);
        for frame in 0..250 {
            field.change(&mut app, frame);
            run(&mut app, 1);
            let dots = field.in_order();
            assert!(app.draw_order().into_iter().eq(dots.iter().map(|it| it.node)), "{frame}");
            let (stats, runs) =
                (app.get::<Stats>().unwrap(), dots.chunk_by(|a, b| a.color == b.color));
            assert_eq!((stats.visible, stats.draw_calls), (dots.len(), runs.count()));
        }
    }
}

#[test]
fn each_pixel_shows_the_last_dot_on_it() {
    let mut app = offscreen(2);
    let mut field = Field::new(&mut app, 6000);
    for frame in 0..30 {
        field.change(&mut app, frame);
        let mut expected = vec![[0, 0, 0, 255]; (SIDE * SIDE) as usize];
        for Dot { pixel, color, .. } in field.in_order() {
            expected[((SIDE - 1 - pixel.y) * SIDE + pixel.x) as usize] = COLORS[*color];
        }
        let image = picture(&mut app);
        for (index, expected) in (0..).zip(expected) {
            assert!(is_close(&image.pixel(index % SIDE, index / SIDE), &expected), "{frame}");
        }
    }
}
