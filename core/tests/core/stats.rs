//! The figures about the last frame.

use frameweave::prelude::*;

use crate::apps::{every_mode, run, square};

#[test]
fn upload_bytes_count_what_changed_and_new_textures() -> Result<()> {
    let upload = |app: &mut App| {
        run(app, 1);
        app.get::<Stats>().unwrap().upload_bytes
    };
    for mut app in every_mode() {
        (0..1000).for_each(|_| _ = app.scene_mut().spawn().sprite(square()));
        assert_eq!(upload(&mut app), 0, "there is no GPU yet");

        app.render_offscreen(Backend::Noop, UVec2::splat(64))?;
        let first = upload(&mut app);
        run(&mut app, 2);
        let still = upload(&mut app);
        // Each sprite needs at least a position and a place in the order, and only once.
        assert!(first >= 1000 * 12 && still < 1000, "{first} bytes, then {still}");

        app.get_mut::<Textures>()?.add(Image::from_rgba(16, 16, vec![255; 16 * 16 * 4])?);
        assert_eq!(upload(&mut app), still + 16 * 16 * 4);
    }
    Ok(())
}
