//! The pause menu.

use frameweave::prelude::*;

use super::player::Player;
use super::screen::{self, Pin};
use crate::scenes::demos::siege::art::z;

const RULES: &str = "Outnumber the enemy at a flag to take it. Flags earn points, and points win the day.\n\
    The flag behind a gate commands its towers. Companies that you leave alone lead themselves.";
const KEYS: [(&str, &str); 7] = [
    ("Drag or click", "Select companies; Shift adds"),
    ("Right click", "Send them there, also on the minimap"),
    ("R", "Hand them back to their commanders"),
    ("Space", "Call a barrage on the cursor"),
    ("Arrows, WASD, wheel", "Pan and zoom"),
    ("Tab", "Change sides"),
    ("Q", "Quit"),
];

pub(super) struct Menu {
    node: NodeId,
    is_open: bool,
}

pub(super) fn install(app: &mut App) -> Result<()> {
    let mut scene = app.scene_mut();
    let plate = screen::panel(Vec2::new(720.0, 420.0));
    let node = Pin::spawn(&mut scene, Vec2::splat(0.5), Vec2::ZERO).sprite(plate);
    let menu = node.global_z(z::MENU).visible(false).id();

    let (gold, grey) = (Color::hex(0xf2c744), Color::hex(0xb8c0d0));
    let mut lines = vec![
        (Vec2::Y * 160.0, Label::new("PAUSED").size(52.0).color(gold)),
        (Vec2::Y * 98.0, Label::new(RULES).size(15.0).color(grey).align(Align::Center)),
        (Vec2::Y * -178.0, Label::new("Press Escape to go on").size(20.0)),
    ];
    for (row, (key, effect)) in KEYS.into_iter().enumerate() {
        let y = 44.0 - 28.0 * row as f32;
        lines.push((Vec2::new(-70.0, y), Label::new(key).color(gold).anchor(Vec2::new(1.0, 0.5))));
        lines.push((Vec2::new(-46.0, y), Label::new(effect).anchor(Vec2::new(0.0, 0.5))));
    }
    scene.spawn_many(lines.len(), |index, node| {
        node.under(menu).at(lines[index].0).label(lines[index].1.clone()).global_z(z::MENU)
    })?;
    drop(scene);
    app.insert(Menu { node: menu, is_open: false });
    Ok(())
}

pub(super) fn navigate(
    input: Read<Input>,
    mut menu: Write<Menu>,
    mut player: Write<Player>,
    mut director: Write<Director>,
    commands: Commands,
) {
    let either =
        |key: Key, button: PadButton| input.just_pressed(key) || input.just_pressed(button);
    if either(Key::Escape, PadButton::Start) {
        menu.is_open = !menu.is_open;
        commands.change(menu.node).visible(menu.is_open);
        if menu.is_open { director.pause() } else { director.resume() }
    } else if menu.is_open && either(Key::Tab, PadButton::RightBumper) {
        player.change_sides();
    } else if menu.is_open && either(Key::Q, PadButton::Select) {
        director.end();
    }
}
