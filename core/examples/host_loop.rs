//! A host, such as an editor or a server, that owns the loop and asks for each frame.

use frameweave::prelude::*;

/// Moves right while Space is held.
struct Walk;

impl Behaviour for Walk {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        if frame.input().held(Key::Space) {
            node.set_position(node.position() + Vec2::X * 100.0 * frame.time().delta());
        }
    }
}

fn main() -> Result<()> {
    let mut app = App::new();
    let walker = app.scene_mut().spawn().behaviour(Walk).id();
    app.set_frame_limit(Some(60.0))?;

    // `tick` reads the clock. A host with a clock of its own calls `step` instead.
    while app.tick()? != Status::Ended {
        // Between frames the whole app is the host's.
        let frame = app.get::<Time>()?.frame();
        if frame.is_multiple_of(10) {
            println!("frame {frame}: x = {:.1}", app.scene().world(walker)?.translation.x);
        }
        match frame {
            20 => app.send_input(InputEvent::Key { key: Key::Space, pressed: true }),
            60 => app.get_mut::<Director>()?.end(),
            _ => {}
        }
    }
    Ok(())
}
