//! What a program asks of its window.

use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask};

use super::puppet::{Puppet, in_both_modes};
use super::screen::wait_until;

fn wait_for_title(Puppet { screen, window, .. }: &Puppet, title: &str) {
    wait_until("the title changes", || {
        let name = screen.atom("_NET_WM_NAME");
        let name = screen.x11.get_property(false, *window, name, AtomEnum::ANY, 0, 64).unwrap();
        name.reply().unwrap().value == title.as_bytes()
    });
}

/// Waits for the message that asks a window manager to switch fullscreen on or off.
fn wait_for_fullscreen_request(Puppet { screen, .. }: &Puppet, on: bool) {
    let request = [on.into(), screen.atom("_NET_WM_STATE_FULLSCREEN")];
    wait_until("fullscreen is asked for", || {
        std::iter::from_fn(|| screen.x11.poll_for_event().unwrap()).any(|event| {
            matches!(event, Event::ClientMessage(it) if it.data.as_data32()[..2] == request)
        })
    });
}

/// Pushes the mouse far out of the window until the cursor stays in, or gets out.
fn wait_for_hold(Puppet { screen, .. }: &Puppet, is_held: bool) {
    wait_until(&format!("held is {is_held}"), || {
        screen.xdotool("mousemove 500 300");
        (screen.pointer() == (199, 99)) == is_held
    });
}

#[test]
fn a_job_changes_the_title_size_vsync_and_fullscreen() {
    in_both_modes(|mut puppet| {
        wait_for_title(&puppet, "Frameweave");
        puppet.tell("title Größe");
        wait_for_title(&puppet, "Größe");

        for vsync in ["vsync off", "vsync on"] {
            puppet.tell(vsync);
            // The second time, this asks for the same size again, after the user's resize.
            puppet.tell("size 300 200");
            puppet.wait_for_picture(300, 200);
            puppet.resize(240, 120);
            puppet.wait_for_picture(240, 120);
        }

        let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        let (x11, root) = (&puppet.screen.x11, puppet.screen.root());
        x11.change_window_attributes(root, &listen).unwrap().check().unwrap();
        puppet.tell("fullscreen on");
        wait_for_fullscreen_request(&puppet, true);
        puppet.tell("size 100 80");
        puppet.tell("");
        assert_eq!(puppet.tell("fullscreen off")["size"], json!([240, 120]));
        wait_for_fullscreen_request(&puppet, false);
        puppet.wait_for_picture(100, 80);
        puppet.close();
    });
}

#[test]
fn the_cursor_is_held_only_while_the_window_has_the_focus() {
    let mut puppet = Puppet::start("--small --unusual", 1);
    wait_for_title(&puppet, "Odd");
    for is_focused in [true, false, true] {
        puppet.focus(is_focused);
        wait_for_hold(&puppet, is_focused);
    }
    puppet.tell("cursor hidden");
    wait_for_hold(&puppet, false);
    puppet.close();
}

#[test]
fn a_grabbed_cursor_moves_on_past_the_edge() {
    let mut puppet = Puppet::start("--small", 1);
    puppet.focus(true);
    puppet.tell("cursor grabbed");
    wait_for_hold(&puppet, true);
    puppet.state();
    let before = puppet.state()["travel"].clone();
    let [x, y] = [0, 1].map(|axis| before[axis].as_i64().unwrap());
    puppet.screen.xdotool("mousemove_relative 1000 0");
    puppet.wait_for("travel", json!([x + 1000, y]));

    puppet.tell("cursor visible");
    puppet.state();
    assert_eq!(puppet.state()["travel"], json!([x + 1000, y]));
    wait_for_hold(&puppet, false);
    puppet.close();
}

#[test]
fn on_a_dense_display_the_world_and_the_default_size_double_and_a_given_size_does_not() {
    for arguments in ["--small", "--small --pipelined"] {
        let mut puppet = Puppet::start(arguments, 2);
        assert_eq!(puppet.state()["scale"], 2.0);
        puppet.wait_for_picture(200, 100);
        puppet.close();
    }
    assert_eq!(Puppet::start("", 2).state()["size"], json!([2560, 1440]));
}
