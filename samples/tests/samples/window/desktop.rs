//! What a desktop does to a window, and a driver to a device.

use std::time::Instant;

use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, PropMode, WindowClass};
use x11rb::wrapper::ConnectionExt as _;

use super::puppet::{IN_ORDER, Puppet, in_both_modes};

#[test]
fn the_picture_survives_a_storm_of_resizes_one_pixel_and_a_size_past_the_limit() {
    in_both_modes(|mut puppet| {
        for step in 0..300 {
            puppet.resize(1 + step * 37 % 400, 1 + step * 53 % 300);
            if step % 20 == 0 {
                puppet.state();
            }
        }
        puppet.resize(1, 1);
        puppet.wait_for("size", json!([1, 1]));
        puppet.wait_for_drawing(true);
        puppet.resize(20_000, 2);
        puppet.wait_for("size", json!([8192, 2]));
        puppet.wait_for_drawing(true);
        puppet.resize(300, 200);
        puppet.wait_for_picture(300, 200);
        puppet.close();
    });
}

#[test]
fn a_minimised_window_draws_nothing_and_keeps_to_a_timer_even_without_vsync() {
    in_both_modes(|mut puppet| {
        let (state, hidden) = ("_NET_WM_STATE", "_NET_WM_STATE_HIDDEN");
        let [state, hidden] = [state, hidden].map(|name| puppet.screen.atom(name));
        let set_state = |Puppet { screen, window, .. }: &Puppet, to: &[u32]| {
            let x11 = &screen.x11;
            let set = x11.change_property32(PropMode::REPLACE, *window, state, AtomEnum::ATOM, to);
            set.unwrap().check().unwrap();
        };
        puppet.tell("vsync off");
        // An unmapped window is hidden only once a window manager says so.
        puppet.screen.x11.unmap_window(puppet.window).unwrap().check().unwrap();
        puppet.wait_for_drawing(true);
        set_state(&puppet, &[hidden]);
        puppet.wait_for_drawing(false);

        // A slow machine only makes this easier to meet.
        let (start, first) = (Instant::now(), puppet.state());
        let last = (0..10).map(|_| puppet.state()).reduce(|_, last| last).unwrap();
        let frames = last["frame"].as_f64().unwrap() - first["frame"].as_f64().unwrap();
        assert!(frames <= 2.0 + 62.0 * start.elapsed().as_secs_f64());
        assert_eq!((&last["drawn"], &last["size"]), (&first["drawn"], &json!([200, 100])));

        puppet.resize(240, 120);
        set_state(&puppet, &[]);
        puppet.screen.x11.map_window(puppet.window).unwrap().check().unwrap();
        puppet.wait_for_picture(240, 120);
        puppet.close();
    });
}

#[test]
fn a_covered_window_draws_nothing_until_it_is_uncovered() {
    in_both_modes(|mut puppet| {
        let (x11, root) = (&puppet.screen.x11, puppet.screen.root());
        let (cover, class) = (x11.generate_id().unwrap(), WindowClass::INPUT_OUTPUT);
        x11.create_window(0, cover, root, 0, 0, 640, 360, 0, class, 0, &Default::default())
            .unwrap();
        x11.map_window(cover).unwrap().check().unwrap();
        puppet.wait_for_drawing(false);
        puppet.resize(240, 120);
        puppet.screen.x11.destroy_window(cover).unwrap().check().unwrap();
        puppet.wait_for_picture(240, 120);
        puppet.close();
    });
}

#[test]
fn losing_the_focus_releases_a_held_key_and_ctrl_c_ends_the_app_in_order() {
    in_both_modes(|mut puppet| {
        puppet.focus(true);
        puppet.screen.xdotool("keydown a");
        puppet.wait_for("holds_a", json!(true));
        puppet.focus(false);
        puppet.wait_for("holds_a", json!(false));

        puppet.signal("INT");
        assert_eq!(puppet.wait_for_end(), (IN_ORDER.map(String::from).into(), vec![]));
    });
}

#[test]
fn a_destroyed_device_is_replaced_until_that_keeps_happening() {
    in_both_modes(|mut puppet| {
        puppet.tell("destroy 1");
        puppet.wait_for("device", json!(1));
        // At a new size, so that the old device's picture cannot pass.
        puppet.resize(240, 120);
        puppet.wait_for_picture(240, 120);

        puppet.send("destroy 100");
        let (printed, logged) = puppet.wait_for_end();
        assert!(printed[0].contains("device failed: it was lost 4 times in a row"), "{printed:?}");
        assert!(logged.iter().all(|line| line.contains("opening a new one")), "{logged:?}");
    });
}

#[test]
fn a_window_that_another_program_destroys_ends_the_app_in_order() {
    in_both_modes(|puppet| {
        puppet.screen.x11.destroy_window(puppet.window).unwrap().check().unwrap();
        assert_eq!(puppet.wait_for_end().0, IN_ORDER);
    });
}

#[test]
fn a_shortcut_types_nothing_with_text_input_on_or_off() {
    let mut puppet = Puppet::start("--small", 1);
    puppet.focus(true);
    for (order, typed) in [("text off", "bC"), ("text on", "bCbC")] {
        puppet.tell(order);
        puppet.state();
        puppet.screen.xdotool("key ctrl+a super+a b shift+c");
        puppet.wait_for("typed", json!(typed));
    }
    puppet.close();
}

#[test]
fn after_a_run_signals_are_as_they_were() {
    let mut puppet = Puppet::start("--small --linger", 1);
    puppet.ask_to_close();
    assert_eq!([(); 2].map(|()| puppet.next_line()), IN_ORDER);
    puppet.signal("TERM");
    assert_eq!(
        std::os::unix::process::ExitStatusExt::signal(&puppet.process.0.wait().unwrap()),
        Some(15)
    );
}
