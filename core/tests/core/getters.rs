//! What is set can be read back.

use std::time::Duration;

use frameweave::prelude::*;
use frameweave::profile::Tuner;

use crate::apps::{Log, STEP, app_on, run, square};

#[test]
fn a_node_reads_back_as_it_was_edited() -> Result<()> {
    let mut app = App::new();
    let scene = &mut *app.scene_mut();
    let (label, clip) = (Label::new("Play").size(30.0), Rect::new(Vec2::ZERO, Vec2::ONE));
    let node = scene.spawn().sprite(square()).tint(Color::RED).mask(Mask::SCREEN).global_z(2.5);
    let node =
        node.local_z(-3).label(label.clone()).clip(clip).paused(true).interpolated(true).id();
    let child = scene.spawn_under(node)?.batch().id();
    let instances = [Vec3::X, Vec3::Y].map(Instance::at);
    scene.fill_batch(child, 2, |index| instances[index])?;

    let read = |node| -> Result<_> {
        let Style { tint, mask, .. } = scene.style(node)?;
        let order = (scene.global_z(node)?, scene.local_z(node)?);
        let switches = [scene.is_paused(node)?, scene.is_interpolated(node)?];
        Ok((scene.shape(node)?, tint, mask, order, scene.clip(node)?, switches))
    };
    let (shape, mask) = (Shape::Sprite(square()), Some(Mask::SCREEN));
    assert_eq!(read(node)?, (shape, Color::RED, mask, (2.5, -3), Some(clip), [true; 2]));
    assert_eq!(read(child)?, (Shape::Empty, Color::WHITE, None, (0.0, 0), None, [false; 2]));
    assert_eq!(scene.label(node)?.as_deref(), Some(&label));
    assert_eq!(scene.batch(child)?.as_deref(), Some(&instances[..]));
    assert!(scene.label(child)?.is_none() && scene.batch(node)?.is_none());

    scene.despawn(node)?;
    let stale = [
        scene.shape(node).err(),
        scene.style(node).err(),
        scene.global_z(node).err(),
        scene.local_z(node).err(),
        scene.label(node).err(),
        scene.batch(node).err(),
        scene.clip(node).err(),
        scene.is_paused(node).err(),
        scene.is_interpolated(node).err(),
    ];
    assert!(stale.iter().all(|error| matches!(error, Some(Error::StaleNode { .. }))));
    Ok(())
}

#[test]
fn a_behaviour_is_refused_only_the_columns_that_it_touches() {
    struct Painter(Log<[Option<String>; 4]>);
    impl Behaviour for Painter {
        const TOUCHES: Columns = Columns::APPEARANCE;
        fn reads(reads: &mut Reads) {
            reads.add::<Scene>();
        }
        fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
            let (scene, id) = (frame.get::<Scene>(), node.id());
            let errors = [
                scene.shape(id).err(),
                scene.style(id).err(),
                scene.global_z(id).err(),
                scene.label(id).err(),
            ];
            self.0.push(errors.map(|error| error.map(|error| error.to_string())));
        }
    }
    let (mut app, log) = (app_on(3), Log::new());
    app.scene_mut().spawn().behaviour(Painter(log.clone()));
    run(&mut app, 1);
    let [[Some(shape), Some(style), None, None]] = &log.take()[..] else { panic!("other errors") };
    assert!(shape.contains("`Scene::shape`") && style.contains("`Columns::APPEARANCE`"));
}

#[test]
fn sprites_and_instances_read_back_however_they_are_flipped() {
    let (size, anchor) = (Vec2::new(3.0, -4.0), Vec2::new(0.25, 1.0));
    let region = (UVec2::new(1, 2), UVec2::new(3, 4));
    for (x, y) in [(false, false), (true, false), (false, true), (true, true)] {
        for it in [square().flip(x, y).size(size), square().size(size).flip(x, y)] {
            let it = it.anchor(anchor);
            assert_eq!((it.get_size(), it.get_anchor(), it.get_flip()), (size, anchor, (x, y)));
        }
    }
    let it = square().color(Color::RED).blend(Blend::Additive).filter(Filter::Nearest);
    assert_eq!((it.texture(), it.get_color()), (TextureId::WHITE, Color::RED));
    assert_eq!((it.get_blend(), it.get_filter()), (Blend::Additive, Filter::Nearest));
    assert_eq!([it, it.region(region.0, region.1)].map(|it| it.get_region()), [None, Some(region)]);

    let turn = Quat::from_rotation_z(1.0);
    let it = Instance::at(Vec3::X).rotation(turn).scale(Vec3::Y).color(Color::BLUE);
    assert_eq!((it.position(), it.get_rotation(), it.get_scale()), (Vec3::X, turn, Vec3::Y));
    assert_eq!(it.get_color(), Color::BLUE);
    assert_eq!(it.region(region.0, region.1).get_region(), Some(region));
}

#[test]
fn meshes_and_labels_read_back() -> Result<()> {
    let (corners, normals) = (vec![Vec3::X, Vec3::Y, Vec3::Z], vec![Vec3::ONE; 3]);
    let it = Geometry::new(corners.clone(), vec![2, 1, 0])?.with_normals(normals.clone())?;
    let it = it.with_uvs(vec![Vec2::X; 3])?.with_colors(vec![Color::RED; 3])?;
    assert_eq!((it.positions(), it.normals()), (&corners[..], &normals[..]));
    assert_eq!(it.indices(), [2, 1, 0]);
    assert_eq!((it.uvs(), it.colors()), (&[Vec2::X; 3][..], &[Color::RED; 3][..]));

    let (geometry, texture) = (Meshes::default().add(it), Textures::default().reserve());
    let it = Mesh::new(geometry).texture(texture).color(Color::RED).blend(Blend::Cutout);
    let it = it.filter(Filter::Nearest).wrap(Wrap::Clamp, Wrap::Mirror).unlit(true);
    assert_eq!((it.geometry(), it.get_texture(), it.get_color()), (geometry, texture, Color::RED));
    assert_eq!((it.get_blend(), it.get_filter()), (Blend::Cutout, Filter::Nearest));
    assert_eq!(it.get_wrap(), (Wrap::Clamp, Wrap::Mirror));
    assert!(it.is_unlit() && !it.is_two_sided() && it.two_sided(true).is_two_sided());

    let it = Label::new("").size(9.0).color(Color::RED).anchor(Vec2::X).align(Align::Right);
    assert_eq!((it.get_size(), it.get_color(), it.get_anchor()), (9.0, Color::RED, Vec2::X));
    assert_eq!((it.get_align(), it.get_font()), (Align::Right, FontId::default()));
    assert_eq!(it.wrap(80.0).get_wrap(), 80.0);
    Ok(())
}

#[test]
fn a_timer_reads_back_on_its_own_clock() {
    let node = App::new().scene_mut().spawn().id();
    let read = |it: Timer| {
        let (time, steps) =
            ([it.interval(), it.get_delay()], [it.interval_steps(), it.get_delay_steps()]);
        (time, steps, it.get_times(), it.node())
    };
    let in_time = Timer::once(STEP).delay(STEP * 2);
    assert_eq!(read(in_time), ([Some(STEP), Some(STEP * 2)], [None; 2], Some(1), None));
    let in_steps = Timer::every_steps(3).delay_steps(4).on_node(node);
    assert_eq!(read(in_steps), ([None; 2], [Some(3), Some(4)], None, Some(node)));
}

#[test]
fn the_apps_settings_read_back() -> Result<()> {
    let mut app = App::new();
    assert_eq!((app.frame_limit(), app.refresh_rate(), app.jitter()), (None, None, None));
    app.set_frame_limit(Some(60.0))?;
    app.set_refresh_rate(Some(59.94))?;
    app.set_jitter(Some(STEP));
    app.set_stack_size(3 << 20)?;
    assert!(app.set_frame_limit(Some(f64::NAN)).is_err());
    assert_eq!((app.frame_limit(), app.refresh_rate()), (Some(60.0), Some(59.94)));
    assert_eq!((app.jitter(), app.stack_size()), (Some(STEP), 3 << 20));

    app.get_mut::<Time>()?.set_max_delta(0.5)?;
    assert_eq!(app.get::<Time>()?.max_delta(), Duration::from_millis(500));
    app.get_mut::<Textures>()?.set_upload_budget(STEP, 7);
    assert_eq!(app.get::<Textures>()?.upload_budget(), (STEP, 7));
    assert!(!app.get::<Director>()?.is_stopped());
    app.get_mut::<Director>()?.stop();
    assert!(app.get::<Director>()?.is_stopped());

    let mut main_loop = app.get_mut::<Loop>()?;
    main_loop.set_enabled("Update", false)?;
    assert!(!main_loop.is_enabled("Update")? && main_loop.is_enabled("Update/timers")?);
    assert!(main_loop.is_enabled("Update/nothing").is_err());
    Ok(())
}

#[test]
fn the_tools_options_read_back() -> Result<()> {
    let it = DeterminismCheck::new().frames(5).workers(6).jitter(STEP).delta(STEP * 2);
    assert_eq!((it.get_frames(), it.get_workers()), (5, 6));
    assert_eq!((it.get_jitter(), it.get_delta()), (STEP, STEP * 2));
    let it = Tuner::new().workers([4, 2]).frames(9);
    assert_eq!((it.get_workers(), it.get_frames()), (&[2, 4][..], 9));

    let it = Recording::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/core/recordings/version-1.replay"
    ))?;
    assert!(!it.is_unchecked());
    let it = it.patience(STEP).unchecked();
    assert_eq!((it.get_patience(), it.is_unchecked()), (STEP, true));

    #[cfg(feature = "window")]
    {
        let it = Window::new().title("Siege").size(UVec2::ONE).fullscreen(true).vsync(false);
        let it = it.cursor(Cursor::Hidden).backend(Backend::Gl).frame_limit(30.0);
        assert_eq!((it.get_title(), it.get_size()), (Some("Siege"), Some(UVec2::ONE)));
        assert_eq!((it.get_fullscreen(), it.get_vsync()), (Some(true), Some(false)));
        assert_eq!((it.get_cursor(), it.get_backend()), (Some(Cursor::Hidden), Backend::Gl));
        assert_eq!(it.get_frame_limit(), Some(30.0));
    }
    #[cfg(feature = "overlay")]
    {
        let it = frameweave::overlay::Overlay::new().unfolded(true).toggle_key(Key::F2);
        assert!(it.is_unfolded() && !it.is_hidden());
        assert_eq!(it.get_toggle_key(), Some(Key::F2));
    }
    Ok(())
}
