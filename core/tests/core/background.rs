//! Work from other threads, and what outlives its release.

use std::sync::mpsc;
use std::thread;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, every_mode, run};

/// Tasks run in turn, so all earlier ones have posted their results once another starts.
fn await_tasks(app: &mut App) {
    let (sender, receiver) = mpsc::channel();
    app.get_mut::<Tasks>().unwrap().spawn(move |_| _ = sender.send(()), |(): ()| {}).unwrap();
    receiver.recv().unwrap();
}

#[test]
fn posted_closures_run_in_order_on_the_main_thread_and_their_own_wait_a_frame() {
    for mut app in every_mode() {
        let (log, remote, main) = (Log::new(), app.remote(), thread::current().id());
        let post = |n: u32| {
            let log = log.clone();
            remote.post(move |remote: Read<Remote>| {
                log.push((n, thread::current().id()));
                remote.post(move || log.push((n + 10, thread::current().id())));
            });
        };
        thread::scope(|scope| _ = scope.spawn(|| (0..3).for_each(post)));
        for expected in [[0, 1, 2], [10, 11, 12]] {
            run(&mut app, 1);
            assert_eq!(log.take(), expected.map(|n| (n, main)));
        }
    }
}

#[test]
fn a_task_spans_frames_and_finishes_on_the_main_thread_unless_cancelled() -> Result<()> {
    for mut app in every_mode() {
        let (log, (sender, receiver)) = (Log::new(), mpsc::channel());
        let finish = |log: Log<_>| move |n: u32| log.push((n, thread::current().id()));
        app.get_mut::<Tasks>()?.spawn(move |_| receiver.recv().unwrap(), finish(log.clone()))?;
        let late = app.get_mut::<Tasks>()?.spawn(|_| 8, finish(log.clone()))?;
        run(&mut app, 3);
        sender.send(7).unwrap();
        await_tasks(&mut app);
        late.cancel();
        assert!(log.take().is_empty());
        run(&mut app, 1);
        assert_eq!(log.take(), [(7, thread::current().id())]);

        app.get_mut::<Tasks>()?.spawn(|_| panic!("no disk"), finish(log.clone()))?;
        await_tasks(&mut app);
        assert!(app.step(STEP).unwrap_err().to_string().contains("no disk"));
        run(&mut app, 1);
    }
    Ok(())
}

#[test]
fn a_texture_loads_in_the_background_or_names_its_missing_file() -> Result<()> {
    let path = format!("{}/loaded-{}.png", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    Image::from_rgba(3, 2, vec![255; 24])?.save(&path)?;
    for mut app in every_mode() {
        let (log, texture) = (Log::new(), app.get_mut::<Textures>()?.reserve());
        let heard = log.clone();
        app.listen(1, move |event: &Event<TextureLoaded>| {
            let names_file = event.result.as_ref().err().map(|e| e.to_string().contains("absent"));
            heard.push((event.texture, names_file));
        })?;
        app.get_mut::<Tasks>()?.load_texture(texture, &path)?;
        app.get_mut::<Tasks>()?.load_texture(texture, format!("{path}.absent.png"))?;
        await_tasks(&mut app);
        run(&mut app, 1);
        assert_eq!(log.take(), [(texture, None), (texture, Some(true))]);
        assert_eq!(app.get::<Textures>()?.size(texture), Some(UVec2::new(3, 2)));
    }
    std::fs::remove_file(path).unwrap();
    Ok(())
}

#[test]
fn released_nodes_and_textures_last_to_the_end_of_the_frame() -> Result<()> {
    for mut app in every_mode() {
        let node = app.scene_mut().spawn().id();
        let texture = app.get_mut::<Textures>()?.add(Image::from_rgba(1, 1, vec![0; 4])?);
        app.remote().post(move |mut scene: Write<Scene>, mut textures: Write<Textures>| {
            scene.despawn(node).unwrap();
            textures.release(texture).unwrap();
        });
        let log = Log::new();
        let seen = log.clone();
        let look = move |scene: Read<Scene>, textures: Read<Textures>| {
            seen.push([scene.world(node).is_ok(), textures.size(texture).is_some()]);
        };
        app.add_job(Phase::PostLateUpdate, "look", look)?;
        run(&mut app, 2);
        assert_eq!(log.take(), [[true; 2], [false; 2]]);
    }
    Ok(())
}
