//! Input that meets a pause, a scene switch or a failed frame.

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, every_mode, run};

fn key(key: Key, pressed: bool) -> InputEvent {
    InputEvent::Key { key, pressed }
}

/// The input events that fixed steps get from `Input`, and those that they get from `Events`.
#[derive(Clone)]
struct Seen([Log<InputEvent>; 2]);

impl Seen {
    fn new() -> Self {
        Self([Log::new(), Log::new()])
    }

    /// A job that also checks the accessors of `Input` against its list of events.
    fn job(&self) -> Job {
        let [listed, read] = self.0.clone();
        Job::new("watch", move |input: Read<Input>, events: Events<InputEvent>| {
            let has = |event| input.events().contains(&event);
            for it in [Key::A, Key::B] {
                assert_eq!(input.just_pressed(it), has(key(it, true)));
                assert_eq!(input.just_released(it), has(key(it, false)));
            }
            assert_eq!((input.motion(), input.wheel(), input.text()), (Vec2::ZERO, Vec2::ZERO, ""));
            input.events().iter().for_each(|&event| listed.push(event));
            events.iter().for_each(|&event| read.push(event));
        })
    }

    #[track_caller]
    fn assert(&self, expected: &[InputEvent], row: usize) {
        assert_eq!(self.0.each_ref().map(Log::take), [expected; 2], "row {row}");
    }
}

#[test]
fn of_the_input_of_a_pause_only_releases_reach_later_steps() -> Result<()> {
    let pauses: [fn(&mut App, bool); 3] = [
        |app, on| {
            let mut director = app.get_mut::<Director>().unwrap();
            if on { director.pause() } else { director.resume() }
        },
        |app, on| app.get_mut::<Director>().unwrap().set_playing(!on),
        |app, on| app.get_mut::<Time>().unwrap().set_scale(f64::from(!on)).unwrap(),
    ];
    for (row, set_paused) in pauses.into_iter().enumerate() {
        for mut app in every_mode() {
            let seen = Seen::new();
            app.get_mut::<Loop>()?.add(Phase::FixedUpdate, seen.job())?;
            // No step has seen this press yet, but it came before the pause.
            app.send_input(key(Key::A, true));
            app.step(Duration::ZERO)?;
            set_paused(&mut app, true);
            let moves = [Vec2::ZERO, Vec2::ONE].map(InputEvent::CursorMoved);
            let others = [InputEvent::Text('b'), InputEvent::Wheel(Vec2::Y)];
            for event in [[key(Key::B, true), key(Key::A, false)], moves, others].concat() {
                app.send_input(event);
                run(&mut app, 1);
            }
            set_paused(&mut app, false);
            app.send_input(key(Key::B, false));
            run(&mut app, 3);
            seen.assert(&[key(Key::A, true), key(Key::A, false), key(Key::B, false)], row);
        }
    }
    Ok(())
}

#[test]
fn a_press_that_switches_scenes_does_not_reach_the_next_scenes_steps() -> Result<()> {
    let switches: [fn(&mut Director, Job); 4] = [
        |director, job| director.push(|scene| scene.add_job(Phase::FixedUpdate, job)),
        |director, job| director.replace(|scene| scene.add_job(Phase::FixedUpdate, job)),
        |director, job| director.restart(|scene| scene.add_job(Phase::FixedUpdate, job)),
        |director, _| director.pop(),
    ];
    for (row, switch) in switches.into_iter().enumerate() {
        for (delta, mut app) in
            [Duration::ZERO, STEP].into_iter().flat_map(|it| every_mode().map(move |app| (it, app)))
        {
            let seen = Seen::new();
            app.scene_mut().add_job(Phase::FixedUpdate, seen.job());
            let mut job = Some(seen.job());
            let leave = move |input: Read<Input>, mut director: Write<Director>| {
                if input.just_pressed(Key::A) {
                    switch(&mut director, job.take().unwrap());
                }
            };
            let menu = |scene: &mut Scene| scene.add_job(Phase::Update, Job::new("leave", leave));
            app.get_mut::<Director>()?.push(menu);
            app.step(Duration::ZERO)?;
            app.send_input(key(Key::A, true));
            app.step(delta)?;
            app.send_input(key(Key::B, true));
            app.send_input(key(Key::A, false));
            run(&mut app, 3);
            seen.assert(&[key(Key::B, true), key(Key::A, false)], row);
        }
    }
    Ok(())
}

#[test]
fn input_outlasts_a_stop_and_a_failed_frame() -> Result<()> {
    for mut app in every_mode() {
        let (seen, heard) = (Seen::new(), Log::new());
        app.get_mut::<Loop>()?.add(Phase::FixedUpdate, seen.job())?;
        let log = heard.clone();
        app.listen(0, move |event: &Event<InputEvent>| log.push(**event))?;
        app.get_mut::<Director>()?.stop();
        app.send_input(key(Key::A, true));
        assert_eq!(app.step(STEP)?, Status::Stopped);
        app.get_mut::<Director>()?.start();
        app.send_input(key(Key::B, true));
        app.remote().post(|| Err("no"));
        app.step(STEP).unwrap_err();
        run(&mut app, 2);
        let expected = [key(Key::A, true), key(Key::B, true)];
        seen.assert(&expected, 0);
        assert_eq!(heard.take(), expected);
    }
    Ok(())
}
