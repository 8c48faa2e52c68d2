//! The scenes of the stack, and the keys that lead from one to another.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::art::COLORS;
use super::{Kit, round, scenery, view};

/// The resource that says which screen is on top. Each scene inserts its own, which hides those of
/// the scenes below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    /// The bottom of the stack.
    Menu,
    /// A round, which covers the menu.
    Playing,
    /// Shown over the round.
    Paused,
    /// Shown over a round that has no ships left.
    GameOver,
}

pub(super) fn navigate(
    screen: Read<Screen>,
    input: Read<Input>,
    kit: Read<Kit>,
    mut director: Write<Director>,
) {
    let kit = *kit;
    let either =
        |key: Key, button: PadButton| input.just_pressed(key) || input.just_pressed(button);
    let (enter, escape) =
        (either(Key::Enter, PadButton::Start), either(Key::Escape, PadButton::East));
    let fire = either(Key::Space, PadButton::South) || input.just_pressed(Button::Left);
    let is_away = |event: &InputEvent| {
        matches!(event, InputEvent::FocusLost | InputEvent::PadDisconnected(_))
    };
    let breaks_off = input.just_pressed(PadButton::Start) || input.events().iter().any(is_away);
    let play = move |scene: &mut Scene| round::begin(scene, kit);
    match *screen {
        Screen::Menu if enter || fire => director.push(play),
        Screen::Menu if escape => director.end(),
        Screen::Playing if escape || breaks_off => {
            director.push_transparent(pause);
        }
        Screen::Paused if escape || enter => director.pop(),
        Screen::Paused if either(Key::Q, PadButton::Select) => director.pop_to(1),
        Screen::GameOver if escape => director.pop_to(1),
        Screen::GameOver if enter => {
            director.pop_to(1);
            director.push(play);
        }
        _ => {}
    }
}

pub(super) fn menu(scene: &mut Scene, kit: Kit) {
    view::frame(scene);
    scenery::sky(scene, kit);
    scenery::wheel(scene, kit.art);
    let keys = "Arrows or WASD fly  ·  Space fires  ·  Shift slows  ·  Escape pauses\n\
        Your shots stop bullets. Only the bright spot of your ship can be hit.";
    page(scene, ("CROSSFIRE", COLORS[0]), "Press Space to play", keys);
}

/// Names the scenes above the menu, so that a save can hold them. A rebuilt scene's text comes from
/// the save.
pub(super) fn register(app: &mut App, kit: Kit) -> Result<()> {
    app.register_resource::<Screen>("screen")?;
    app.register_scene("round", move |scene| round::begin(scene, kit))?;
    app.register_scene("pause", pause)?;
    app.register_scene("game over", |scene| game_over(scene, 0, 0))
}

fn pause(scene: &mut Scene) {
    scene.set_name("pause");
    over_round(scene, Screen::Paused);
    page(scene, ("PAUSED", COLORS[0]), "Press Escape to go on", "Q gives up");
}

pub(super) fn game_over(scene: &mut Scene, score: u32, best: u32) {
    scene.set_name("game over");
    over_round(scene, Screen::GameOver);
    let (result, keys) =
        (format!("Score {score}  ·  Best {best}"), "Enter plays again  ·  Escape leaves");
    page(scene, ("GAME OVER", COLORS[1]), &result, keys);
}

fn over_round(scene: &mut Scene, screen: Screen) {
    scene.insert(screen);
    view::frame(scene);
    scene.camera_mut().background = Color::hex(0x04050f).with_alpha(0.95);
}

fn page(scene: &mut Scene, title: (&str, u32), lead: &str, keys: &str) {
    let lines =
        [(title, 104.0, 62.0), ((lead, 0xffffff), 30.0, -34.0), ((keys, 0x9aa6d0), 18.0, -96.0)];
    for ((text, color), size, y) in lines {
        let label = Label::new(text).color(Color::hex(color)).align(Align::Center);
        view::caption(scene.spawn(), label.size(size), Vec2::new(0.0, y));
    }
}
