//! Which nodes a press reaches, through cameras, clips and perspective.

use std::f32::consts::FRAC_PI_2;

use frameweave::prelude::*;

use crate::apps::{Log, app_on, run, square};

/// An app with a view 100 pixels square, whose nodes note their names when pressed.
struct Board {
    app: App,
    pressed: Log<char>,
}

impl Board {
    fn new() -> Self {
        let mut app = app_on(2);
        app.set_viewport(Viewport::new(UVec2::splat(100), 1.0).unwrap()).unwrap();
        Self { app, pressed: Log::new() }
    }

    fn add(&mut self, name: char, build: impl FnOnce(NodeEdit) -> NodeEdit) -> NodeId {
        let (log, node) = (self.pressed.clone(), build(self.app.scene_mut().spawn()).id());
        self.app.listen(node, move |_: &Event<Pointer>| log.push(name)).unwrap();
        node
    }

    /// The nodes under a pixel, from the top down.
    fn press(&mut self, x: f32, y: f32) -> String {
        run(&mut self.app, 1);
        for phase in [PointerPhase::Pressed, PointerPhase::Released] {
            self.app.send_input(InputEvent::Touch { id: 0, phase, position: Vec2::new(x, y) });
        }
        run(&mut self.app, 1);
        String::from_iter(self.pressed.take())
    }
}

#[test]
fn a_press_goes_through_each_camera_from_the_last_drawn() {
    let mut board = Board::new();
    board.add('s', |node| node.mask(Mask::SCREEN).at(Vec2::splat(50.0)).label(Label::new("Go")));
    board.add('w', |node| node.sprite(square()).global_z(5.0));
    board.add('m', |node| node.sprite(Sprite::solid(Color::RED, 500.0)).mask(Mask::layer::<1>()));
    assert_eq!(board.press(50.0, 50.0), "w");

    let mut left = Camera::orthographic();
    (left.area.max.x, left.mask) = (0.5, Mask::layer::<1>());
    board.app.scene_mut().add_camera(Camera::screen());
    board.app.scene_mut().add_camera(left);
    assert_eq!(board.press(49.0, 50.0), "smw");
    assert_eq!(board.press(50.0, 50.0), "sw");
    assert_eq!(board.press(10.0, 10.0), "m");
    board.app.scene_mut().camera_mut().position.y = 30.0;
    assert_eq!([board.press(50.0, 50.0), board.press(50.0, 80.0)], ["s", "w"]);
}

#[test]
fn a_press_misses_what_is_clipped_away() {
    let mut board = Board::new();
    let outer = board.add('o', |node| node.clip(Rect::new(Vec2::splat(-10.0), Vec2::splat(10.0))));
    let inner = board.add('i', |node| {
        node.sprite(Sprite::solid(Color::RED, 90.0)).clip(Rect::new(Vec2::ZERO, Vec2::splat(30.0)))
    });
    board.app.scene_mut().set_parent(inner, Some(outer)).unwrap();
    assert_eq!([49.0, 50.0, 59.0, 60.0].map(|x| board.press(x, 45.0)), ["", "i", "i", ""]);
}

#[test]
fn in_perspective_a_press_reaches_what_is_between_near_and_far_nearest_first() {
    let mut board = Board::new();
    let cube = Mesh::new(board.app.get_mut::<Meshes>().unwrap().add(Geometry::cube()));
    // A unit at distance d covers 50 / d pixels.
    *board.app.scene_mut().camera_mut() = Camera::perspective(FRAC_PI_2);
    let at = |z| Transform { translation: Vec3::Z * z, ..Transform::IDENTITY };
    for (name, z) in [('n', -3.0), ('f', -10.5), ('b', 3.0)] {
        board.add(name, |node| node.mesh(cube).transform(at(z)));
    }
    board.add('s', |node| node.sprite(square()).transform(at(-12.5)).global_z(-1.0));
    let presses = [52.0, 53.0, 59.0, 61.0, 69.0, 71.0].map(|x| board.press(x, 50.0));
    assert_eq!(presses, ["nfs", "ns", "ns", "s", "s", ""]);
    board.app.scene_mut().camera_mut().far = 5.0;
    assert_eq!(board.press(52.0, 50.0), "n");
}
