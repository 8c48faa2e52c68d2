//! Taking a resource out of an app.

use std::hash::Hasher;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, run};

#[derive(Debug, PartialEq)]
struct Gold(u32);

fn rich_app() -> App {
    let mut app = app_on(0);
    app.insert(Gold(1));
    app
}

#[track_caller]
fn assert_needed_by(app: &mut App, path: &str) {
    let error = app.remove::<Gold>().unwrap_err();
    assert!(matches!(&error, Error::ResourceInUse { job, .. } if job == path), "{error}");
}

#[test]
fn a_removed_resource_is_as_if_it_had_never_been_inserted() {
    let (mut app, log) = (app_on(0), Log::new());
    app.hash_resource(|gold: &Gold, hasher| hasher.write_u32(gold.0));
    let shared = log.clone();
    let look = move |gold: Option<Read<Gold>>| shared.push(gold.is_some());
    app.add_job(Phase::Update, "look", look).unwrap();
    app.insert(Gold(1));
    run(&mut app, 1);
    assert_eq!(app.remove::<Gold>().unwrap(), Gold(1));
    run(&mut app, 1);
    let hash = app.state_hash();
    app.insert(Gold(2));
    assert_ne!(app.state_hash(), hash);
    assert_eq!(app.remove::<Gold>().unwrap(), Gold(2));
    assert_eq!((log.take(), app.state_hash()), (vec![true, false], hash));
    assert!(matches!(app.remove::<Gold>(), Err(Error::MissingResource { .. })));
    assert!(app.add_job(Phase::Update, "spend", |_: Write<Gold>| {}).is_err());
}

#[test]
fn the_engines_own_resources_stay() {
    let mut app = app_on(0);
    app.insert(Time::default());
    let results = [
        app.remove::<Time>().map(drop),
        app.remove::<Scene>().map(drop),
        app.remove::<Loop>().map(drop),
        app.remove::<Textures>().map(drop),
    ];
    assert!(results.iter().all(|it| matches!(it, Err(Error::BuiltInResource { .. }))));
    run(&mut app, 1);
}

#[test]
fn a_job_or_condition_that_requires_it_is_named_even_while_disabled() {
    let mut app = rich_app();
    app.add_job(Phase::Update, "count", |_: (Option<Read<Gold>>, Read<Gold>)| {}).unwrap();
    let shop = Group::new("shop").run_if(|gold: Read<Gold>| gold.0 > 0);
    app.get_mut::<Loop>().unwrap().add(Phase::Update, shop).unwrap();
    app.get_mut::<Loop>().unwrap().set_enabled("Update/count", false).unwrap();
    assert_needed_by(&mut app, "Update/count");
    let count = app.get_mut::<Loop>().unwrap().remove("Update/count").unwrap();
    assert_needed_by(&mut app, "Update/shop");
    app.get_mut::<Loop>().unwrap().remove("Update/shop").unwrap();
    assert_eq!(app.remove::<Gold>().unwrap(), Gold(1));
    assert!(app.get_mut::<Loop>().unwrap().add(Phase::Update, count).is_err());
    run(&mut app, 1);
}

#[test]
fn a_scenes_job_holds_it_until_that_scene_ends() {
    let mut app = rich_app();
    let level = |it: &mut Scene| it.add_job(Phase::Update, Job::new("spend", |_: Write<Gold>| {}));
    app.get_mut::<Director>().unwrap().push(level);
    run(&mut app, 2);
    assert_needed_by(&mut app, "Update/scene 1/spend");
    app.get_mut::<Director>().unwrap().pop();
    run(&mut app, 1);
    assert_eq!(app.remove::<Gold>().unwrap(), Gold(1));
    run(&mut app, 1);
}

#[test]
fn a_scenes_own_value_stays_for_its_jobs() {
    let mut app = rich_app();
    app.scene_mut().insert(Gold(10));
    app.scene_mut().add_job(Phase::Update, Job::new("earn", |mut it: Write<Gold>| it.0 += 1));
    run(&mut app, 1);
    assert_eq!(app.remove::<Gold>().unwrap(), Gold(1));
    assert!(matches!(app.remove::<Gold>(), Err(Error::SceneResource { .. })));
    run(&mut app, 1);
    assert_eq!(app.get::<Gold>().unwrap().0, 12);
}

#[test]
fn a_timer_that_needs_it_fails_its_frame() {
    let mut app = rich_app();
    app.add_timer(Timer::after_steps(1), |_: Read<Gold>| {}).unwrap();
    app.remove::<Gold>().unwrap();
    assert!(app.step(STEP).unwrap_err().to_string().contains("no resource `Gold`"));
    run(&mut app, 1);
}
