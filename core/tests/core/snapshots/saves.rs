//! Save files. `tests/hostile_saves.rs` fuzzes their reader.

use std::fs;
use std::path::Path;

use frameweave::Save;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Speed, village, with_runner};
use crate::apps::{Log, app_on, position, run, scratch_path};

fn saved(app: &mut App) -> tempfile::TempPath {
    let file = scratch_path();
    app.save(&file, &("level", 3)).unwrap();
    file
}

fn load(app: &mut App, path: &Path) -> Result<()> {
    app.load(&Save::open(path)?)
}

/// The game of the fixture, as it was saved.
fn village_at_the_inn() -> App {
    let mut app = village::found(app_on(0), 1);
    app.run_fixed_steps(150).unwrap();
    app.get_mut::<Director>().unwrap().push_transparent(village::inn);
    app.step(std::time::Duration::ZERO).unwrap();
    app.run_fixed_steps(80).unwrap();
    app
}

#[test]
fn a_job_that_is_added_some_frames_after_a_load_reads_the_last_steps_events() {
    let build = || {
        let mut app = App::new();
        app.register_event::<u64>("step").unwrap();
        let send = |time: Read<Time>, commands: Commands| commands.send(time.step());
        app.add_job(Phase::FixedUpdate, "send", send).unwrap();
        app
    };
    let (mut first, mut app, log) = (build(), build(), Log::new());
    first.run_fixed_steps(7).unwrap();
    load(&mut app, &saved(&mut first)).unwrap();
    // Events age in these frames, since no step is awaited.
    app.get_mut::<Director>().unwrap().pause();
    run(&mut app, 5);
    app.get_mut::<Director>().unwrap().resume();

    let seen = log.clone();
    let read = move |steps: Events<u64>| steps.iter().for_each(|&step| seen.push(step));
    app.add_job(Phase::FixedUpdate, "read", read).unwrap();
    app.run_fixed_steps(1).unwrap();
    assert_eq!(log.take(), [7]);
}

#[test]
fn a_save_of_version_1_goes_on_as_the_unbroken_game_does() {
    let fixture = scratch_path();
    let (mut unbroken, mut loaded) = (village_at_the_inn(), village::found(app_on(2), 99));
    fs::write(&fixture, include_bytes!("village-version-1.save")).unwrap();
    let save = Save::open(&fixture).unwrap();
    assert_eq!(save.metadata::<(String, u8)>().unwrap(), ("level".into(), 3));
    loaded.load(&save).unwrap();
    for _ in 0..2 {
        for app in [&mut unbroken, &mut loaded] {
            app.run_fixed_steps(20).unwrap();
            app.get_mut::<Director>().unwrap().pop_to(1);
            app.step(std::time::Duration::ZERO).unwrap();
        }
        assert_eq!(village::describe(&loaded), village::describe(&unbroken));
        assert_eq!(loaded.step_hash(), unbroken.step_hash());
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_leaves_the_app_as_it_was() {
    let file = saved(&mut village_at_the_inn());
    let good = fs::read(&file).unwrap();
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let (mut app, _) = with_runner(app_on(0));
    run(&mut app, 2);
    let before = app.state_hash();
    for (bytes, cause) in [
        (Vec::new(), "does not begin"),
        (good[..25].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"x"].concat(), "damaged"),
        (with(900, &[!good[900]]), "checksum"),
        (with(16, b"2"), "version 2"),
        (with(18, &(2_u64 << 30).to_le_bytes()), "too large"),
        (good.clone(), "which this program has not registered"),
    ] {
        fs::write(&file, bytes).unwrap();
        let message = load(&mut app, &file).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("cannot load"), "{message}");
        assert_eq!(app.state_hash(), before);
    }
}

#[test]
fn a_changed_type_is_refused_until_it_has_a_migration() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Velocity {
        x: f32,
        y: f32,
    }
    impl Behaviour for Velocity {}

    let (mut old, _) = with_runner(app_on(0));
    run(&mut old, 4);
    let file = saved(&mut old);
    let mut careless = app_on(0);
    careless.register_behaviour::<Velocity>("speed").unwrap();
    let message = load(&mut careless, &file).unwrap_err().to_string();
    assert!(message.contains("\"speed\" does not fit") && message.contains("migrate"), "{message}");

    let mut new = app_on(0);
    new.register_behaviour::<Velocity>("velocity").unwrap();
    new.migrate("speed", |Speed(x)| Velocity { x, y: 0.0 });
    load(&mut new, &file).unwrap();
    let runner = new.scene().children(None).unwrap().next().unwrap();
    assert_eq!(position(&new, runner).x, 8.0);
    assert_eq!(
        *new.scene().behaviour::<Velocity>(runner).unwrap().unwrap(),
        Velocity { x: 2.0, y: 0.0 }
    );
}

#[test]
fn a_save_that_is_refused_leaves_the_older_file() {
    let (mut app, _) = with_runner(app_on(0));
    let file = saved(&mut app);
    let older = fs::read(&file).unwrap();
    app.get_mut::<Director>().unwrap().push(|_| {});
    run(&mut app, 1);
    assert!(app.save(&file, &()).unwrap_err().to_string().contains("set_name"));
    assert_eq!(fs::read(&file).unwrap(), older);
}
