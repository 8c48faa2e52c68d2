//! State that a snapshot cannot hold is refused by name.

use std::time::Duration;

use frameweave::prelude::*;

use super::{Speed, with_runner};
use crate::apps::{STEP, app_on, position, run};

struct Secret(u32);

impl Behaviour for Secret {}

impl StepTask for Secret {
    type Output = ();

    fn run(&self) {}
}

#[track_caller]
fn refusal(prepare: impl FnOnce(&mut App, NodeId) -> Result<()>) -> String {
    let (mut app, runner) = with_runner(app_on(0));
    prepare(&mut app, runner).unwrap();
    app.snapshot().unwrap_err().to_string()
}

#[test]
fn each_kind_of_unregistered_state_is_named_with_its_remedy() {
    type Prepare = fn(&mut App, NodeId) -> Result<()>;
    let cases: [(Prepare, &str); 6] = [
        (
            |app, _| {
                app.insert(Secret(0));
                Ok(())
            },
            "register_resource",
        ),
        (
            |app, node| app.scene_mut().edit(node).map(|it| _ = it.behaviour(Secret(0))),
            "register_behaviour",
        ),
        (
            |app, _| {
                app.scene_mut().send(Secret(0));
                Ok(())
            },
            "register_event",
        ),
        (
            |app, _| app.add_job(Phase::FixedUpdate, "read", |_: Events<Secret>| {}),
            "register_event",
        ),
        (|app, _| Ok(_ = app.scene_mut().start_task(5, Secret(0))), "register_task"),
        (
            |app, node| {
                let post = move |commands: Commands| commands.post(node, Secret(0));
                app.add_job(Phase::Update, "post", post)?;
                app.step(STEP).map(drop)
            },
            "register_message",
        ),
    ];
    for (prepare, remedy) in cases {
        let message = refusal(prepare);
        assert!(message.contains("Secret") && message.contains(remedy), "{message}");
    }
}

#[test]
fn closures_are_named_by_their_path_or_their_line() {
    let mut count = 0;
    let counter = move || count = std::hint::black_box(count + 1);
    let job = refusal(|app, _| app.add_job(Phase::FixedUpdate, "count", counter));
    assert!(job.contains("FixedUpdate/count"), "{job}");
    for message in [
        refusal(|app, _| app.add_timer(Timer::every_steps(1), counter).map(drop)),
        refusal(|app, _| app.add_timer(Timer::once(Duration::ZERO), || {}).map(drop)),
        refusal(|app, _| app.listen(0, |_: &Event<Secret>| {}).map(drop)),
        refusal(|app, _| {
            app.get_mut::<Tasks>()?.spawn(|_| Secret(1), |it: Secret| _ = it.0).map(drop)
        }),
    ] {
        assert!(message.contains("refusals.rs"), "{message}");
    }
    let message = app_on(0).register_timer("count", counter).unwrap_err().to_string();
    assert!(message.contains("captured"), "{message}");
}

#[test]
fn what_is_marked_cosmetic_is_left_as_it_is() {
    let (mut app, _) = with_runner(app_on(0));
    app.insert(Secret(0));
    app.mark_cosmetic::<Secret>();
    app.listen(0, |_: &Event<Secret>, mut secret: Write<Secret>| secret.0 += 1).unwrap();
    let snapshot = app.snapshot().unwrap();
    for _ in 0..2 {
        app.scene_mut().send(Secret(0));
        run(&mut app, 1);
        app.restore(&snapshot).unwrap();
    }
    assert_eq!(app.get::<Secret>().unwrap().0, 2);
}

#[test]
fn a_name_or_a_type_is_registered_once() {
    let (mut app, _) = with_runner(app_on(0));
    app.register_behaviour::<Speed>("speed").unwrap();
    assert!(app.register_behaviour::<Speed>("pace").is_err());
    app.register_resource::<u8>("count").unwrap();
    assert!(app.register_resource::<u16>("count").unwrap_err().to_string().contains("u8"));
}

#[test]
fn a_refused_restore_changes_nothing() {
    let (mut app, runner) = with_runner(app_on(0));
    let foreign = with_runner(app_on(0)).0.snapshot().unwrap();
    app.get_mut::<Director>().unwrap().push(|_| {});
    assert!(matches!(app.snapshot(), Err(Error::SnapshotNotNow { .. })));
    run(&mut app, 1);
    let with_a_nameless_scene = app.snapshot().unwrap();
    app.get_mut::<Director>().unwrap().pop();
    run(&mut app, 3);

    let before = (app.state_hash(), position(&app, runner));
    for (snapshot, words) in [(foreign, "another app"), (with_a_nameless_scene, "set_name")] {
        assert!(app.restore(&snapshot).unwrap_err().to_string().contains(words));
        assert_eq!((app.state_hash(), position(&app, runner)), before);
    }
}
