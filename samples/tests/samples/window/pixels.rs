//! Materials and effects in a window. The puppet's raw pass copies the picture in every frame.

use serde_json::json;

use super::puppet::Puppet;

#[test]
fn materials_msaa_and_hdr_effects_show_through_a_resize_and_a_lost_device() {
    for arguments in ["--small", "--small --dressed", "--small --dressed --pipelined"] {
        let mut puppet = Puppet::start(arguments, 1);
        puppet.wait_for_picture(200, 100);
        puppet.tell("destroy 1");
        puppet.wait_for("device", json!(1));
        puppet.resize(240, 120);
        puppet.wait_for_picture(240, 120);
        puppet.ask_to_close();
        let (printed, logged) = puppet.wait_for_end();
        assert!(printed[1] == "run ended" && logged.len() == 1, "{printed:?} {logged:?}");
    }
}
