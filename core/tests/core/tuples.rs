//! Tuples of parameters.

use frameweave::prelude::*;

use crate::apps::{Log, app_on, every_mode, run};

struct Number<const N: usize>(usize);

type Get<'a, const N: usize> = Read<'a, Number<N>>;
type Three<'a> = (Get<'a, 1>, Get<'a, 2>, Get<'a, 3>);

#[test]
fn a_job_takes_more_than_eight_parameters_in_nested_tuples() {
    fn add(
        ((a, b, c), (d, e, f)): (Three, Three),
        ((g, h, i), (mut sum, at)): (Three, (Write<Number<0>>, Column<Transform>)),
        (commands,): (Commands,),
    ) {
        sum.0 += a.0 + b.0 + c.0 + d.0 + e.0 + f.0 + g.0 + h.0 + i.0 + at.iter().count();
        commands.spawn(|node| node);
    }
    for mut app in every_mode() {
        app.insert(Number::<0>(0));
        app.insert(Number::<1>(10));
        app.insert(Number::<2>(100));
        let missing = app.add_job(Phase::Update, "add", add).unwrap_err();
        assert!(matches!(missing, Error::MissingResource { .. }), "{missing}");
        app.insert(Number::<3>(1000));
        app.add_job(Phase::Update, "add", add).unwrap();
        run(&mut app, 2);
        assert_eq!(app.get::<Number<0>>().unwrap().0, 2 * 3330 + 1);
    }
}

#[test]
fn conflicts_inside_and_across_tuples_name_the_members() {
    type Clock<'a> = (Workers<'a>, (Read<'a, Time>,));
    let mut app = App::new();
    let errors = [
        app.add_job(Phase::Update, "a", |_: (Read<Time>, Write<Time>)| {}),
        app.add_job(Phase::Update, "b", |_: Clock, _: Write<Time>| {}),
        app.add_job(Phase::Update, "c", |_: (Clock, (Read<Input>, Write<Time>))| {}),
        app.listen(0, |_: &Event<u8>, _: Clock, _: (Write<Time>,)| {}).map(drop),
    ];
    for error in errors.map(|result| result.unwrap_err().to_string()) {
        assert!(error.contains("both `Read<Time>` and `Write<Time>`"), "{error}");
    }
    assert!(app.add_job(Phase::Update, "d", |_: (Commands, Clock), _: (Commands,)| {}).is_err());
}

#[test]
fn events_wait_for_every_reader_in_a_tuple() {
    let (mut app, log) = (app_on(0), Log::new());
    let shared = log.clone();
    let read = move |(a, (b, c)): (Events<u8>, (Events<u16>, Events<u32>))| {
        shared.push([a.iter().len(), b.iter().len(), c.iter().len()]);
    };
    app.add_job(Phase::Update, "read", read).unwrap();
    app.get_mut::<Director>().unwrap().pause();
    for _ in 0..10 {
        app.scene_mut().send(0_u8);
        app.scene_mut().send(0_u16);
        app.scene_mut().send(0_u32);
        run(&mut app, 1);
    }
    app.get_mut::<Director>().unwrap().resume();
    run(&mut app, 1);
    assert_eq!(log.take(), [[10; 3]]);
}
