//! Submitting a frame during the next changes when it is drawn, and nothing else.

use frameweave::prelude::*;
use frameweave::raw::{Pass, PassContext, PassPlace, Passes};

use crate::apps::{Log, STEP, on_update, run, square};
use crate::canvas::*;
use crate::overlap::Rendezvous;

/// Notes each frame that reaches the GPU.
struct Witness(Log<&'static str>);

impl Pass for Witness {
    fn record(&mut self, _: &mut PassContext<'_>) {
        self.0.push("drawn");
    }
}

fn note<E: 'static>(app: &mut App, log: &Log<&'static str>, name: &'static str) {
    let log = log.clone();
    app.listen(0, move |_: &Event<E>| log.push(name)).unwrap();
}

/// Squares that each move once, in a frame of their own, so that a lost frame leaves a trace.
fn level(scene: &mut Scene) {
    for index in 0..8u8 {
        let mut wait = i32::from(index);
        let hop = on_update(move |node, _| {
            wait -= 1;
            if wait == -1 {
                node.set_position(node.position() + Vec2::Y * 12.0);
            }
        });
        let sprite = Sprite::solid(Color::hsv(f32::from(index) / 8.0, 1.0, 1.0), 6.0);
        scene.spawn().sprite(sprite).at(Vec2::X * (f32::from(index) * 7.0 - 25.0)).behaviour(hop);
    }
}

/// Scene switches, new text and failed frames. Returns each frame's hash, and some pictures.
fn play(workers: usize, is_pipelined: fn(usize) -> bool) -> (Vec<u64>, Vec<Vec<u8>>) {
    let mut app = offscreen(workers);
    level(&mut app.scene_mut());
    app.insert(0usize);
    let early = |frame: Read<usize>| assert_ne!(*frame, 3);
    app.add_job(Phase::Update, "fail early", early).unwrap();
    app.listen(0, |_: &Event<AfterVisit>, frame: Read<usize>| assert_ne!(*frame, 17)).unwrap();
    let (mut hashes, mut pictures) = (Vec::new(), Vec::new());
    for frame in 0..24 {
        app.set_pipelined(is_pipelined(frame));
        *app.get_mut::<usize>().unwrap() = frame;
        let mut director = app.get_mut::<Director>().unwrap();
        match frame {
            6 => director.push_transparent(|scene| _ = scene.spawn().label(Label::new("Paused"))),
            9 | 13 => director.pop(),
            11 => director.push(level),
            15 => director.replace(level),
            _ => {}
        }
        drop(director);
        assert_eq!(app.step(STEP).is_err(), frame == 3 || frame == 17);
        hashes.push(app.state_hash());
        // A screenshot submits the held frame itself, so most frames must go without.
        if [5, 7, 10, 12, 14, 19, 23].contains(&frame) {
            pictures.push(app.screenshot().unwrap().bytes().to_vec());
        }
    }
    (hashes, pictures)
}

#[test]
fn hashes_and_pictures_are_those_of_an_unpipelined_run() {
    let plain = play(0, |_| false);
    assert!(plain.1.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(play(3, |_| true) == plain);
    assert!(play(0, |frame| frame % 3 > 0) == plain);
}

#[test]
fn events_keep_their_order_and_each_frame_is_drawn_once() {
    let (mut app, log) = (offscreen(0), Log::new());
    note::<BeforeUpdate>(&mut app, &log, "before");
    note::<AfterUpdate>(&mut app, &log, "update");
    note::<AfterVisit>(&mut app, &log, "visit");
    note::<AfterDraw>(&mut app, &log, "draw");
    app.get_mut::<Passes>().unwrap().insert(PassPlace::Last, Witness(log.clone()));
    let frames = [
        (false, "before update visit drawn draw"),
        (true, "before update visit draw"),
        (true, "drawn before update visit draw"),
        (false, "drawn before update visit drawn draw"),
        (true, "before update visit draw"),
    ];
    for (pipelined, expected) in frames {
        app.set_pipelined(pipelined);
        run(&mut app, 1);
        assert_eq!(log.take().join(" "), expected);
    }
    app.get_mut::<Director>().unwrap().stop();
    (0..2).for_each(|_| assert_eq!(app.step(STEP).unwrap(), Status::Stopped));
    assert_eq!(log.take(), ["drawn"]);
}

#[test]
fn what_is_released_in_a_frame_still_shows_in_it() {
    for pipelined in [false, true] {
        let mut app = offscreen(2);
        app.set_pipelined(pipelined);
        let (green, card) =
            (texture(&mut app, 1, &[GREEN]), geometry(&mut app, Geometry::square()));
        app.scene_mut().spawn().sprite(square().color(Color::RED));
        app.scene_mut().spawn().sprite(Sprite::new(green, Vec2::splat(10.0)));
        let mesh = Mesh::new(card).unlit(true);
        app.scene_mut().spawn().mesh(mesh).transform(placed(20.0, 0.0, 0.0, 10.0));
        run(&mut app, 2);
        app.get_mut::<Textures>().unwrap().release(green).unwrap();
        app.get_mut::<Meshes>().unwrap().release(card).unwrap();
        shows(&mut app, &[(0, 0, GREEN), (20, 0, WHITE)]);
        shows(&mut app, &[(0, 0, RED), (20, 0, BLACK)]);
    }
}

#[test]
fn a_frame_is_submitted_while_the_next_runs_its_behaviours() {
    struct Meets(Rendezvous);
    impl Pass for Meets {
        fn record(&mut self, _: &mut PassContext<'_>) {
            self.0.meet();
        }
    }
    impl Behaviour for Meets {
        fn update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.meet();
        }
    }
    // With a fixed step in the frame, and without.
    for delta in [1, 20].map(std::time::Duration::from_millis) {
        let (mut app, rendezvous) = (offscreen(2), Rendezvous::default());
        app.set_pipelined(true);
        app.step(delta).unwrap();
        app.get_mut::<Passes>().unwrap().insert(PassPlace::Last, Meets(rendezvous.clone()));
        app.scene_mut().spawn().behaviour(Meets(rendezvous.clone()));
        app.step(delta).unwrap();
        rendezvous.assert_met();
    }
}
