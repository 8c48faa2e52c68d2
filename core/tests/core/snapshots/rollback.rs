//! The check that goes back at every step.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::village;
use crate::apps::{STEP, app_on, every_mode, run};

#[derive(Clone, Serialize, Deserialize)]
struct Total(u64);

fn with_total(mut app: App) -> App {
    app.register_resource::<Total>("total").unwrap();
    app.insert(Total(0));
    app
}

#[test]
fn a_checked_run_ends_as_an_unchecked_one_across_scene_switches_and_a_pause() {
    let play = |app, steps| {
        let mut app = village::found(app, 11);
        app.check_rollback(steps).unwrap();
        let turns: [fn(&mut Director); 5] =
            [|it| it.push(village::inn), Director::pause, Director::resume, Director::pop, |_| {}];
        for turn in turns {
            app.run_fixed_steps(20).unwrap();
            turn(&mut app.get_mut().unwrap());
            app.step(std::time::Duration::ZERO).unwrap();
        }
        village::describe(&app)
    };
    let unchecked = play(app_on(0), 0);
    every_mode().zip([1, 4, 30]).for_each(|(app, steps)| assert_eq!(play(app, steps), unchecked));
}

#[test]
fn state_that_is_wrongly_marked_cosmetic_is_caught_by_the_type_that_it_steers() {
    struct Hidden(u64);
    for mut app in every_mode().map(with_total) {
        app.insert(Hidden(0));
        app.mark_cosmetic::<Hidden>();
        let leak = |time: Read<Time>, mut hidden: Write<Hidden>, mut total: Write<Total>| {
            hidden.0 += u64::from(time.step() >= 6);
            total.0 += hidden.0;
        };
        app.add_job(Phase::FixedUpdate, "leak", leak).unwrap();
        app.check_rollback(1).unwrap();
        run(&mut app, 5);
        let Err(Error::RollbackDiffers { step, parts, .. }) = app.step(STEP) else {
            panic!("no difference")
        };
        assert!(step == 6 && parts.contains("Total"), "{step}: {parts}");
    }
}

#[test]
fn a_rerun_gets_the_keys_and_the_players_inputs_that_the_step_had() {
    let mut app = with_total(app_on(2));
    app.add_players::<u8>(2).unwrap();
    let count = |input: Read<Input>, players: Read<Players<u8>>, mut total: Write<Total>| {
        total.0 +=
            1000 * u64::from(input.just_pressed(Key::A)) + 100 * u64::from(input.held(Key::A));
        total.0 += u64::from(players.input(0) + players.input(1));
    };
    app.add_job(Phase::FixedUpdate, "count", count).unwrap();
    app.check_rollback(3).unwrap();
    app.get_mut::<Players<u8>>().unwrap().hold(0, 1);
    for pressed in [true, false] {
        app.send_input(InputEvent::Key { key: Key::A, pressed });
        app.get_mut::<Players<u8>>().unwrap().send(1, 10);
        run(&mut app, 4);
    }
    assert_eq!(app.get::<Total>().unwrap().0, 1000 + 4 * 100 + 2 * 10 + 8);
}
