//! What keys type, and the text that input methods compose.

use winit::event::Ime;
use winit::keyboard::ModifiersState;

use super::desktop::Desktop;
use crate::InputEvent;

pub(super) struct Keyboard {
    pub(super) desktop: Desktop,
    pub(super) modifiers: ModifiersState,
}

impl Keyboard {
    /// The characters that a key types. winit gives a key its `text` even in a shortcut.
    pub(super) fn typed(&self, text: &str) -> impl Iterator<Item = InputEvent> {
        let held = self.modifiers;
        // Windows takes Ctrl with Alt for AltGr, which never types a plain letter or digit.
        let is_alt_gr = self.desktop == Desktop::Windows
            && held.alt_key()
            && !text.chars().all(|it| it.is_ascii_alphanumeric());
        let is_shortcut = held.super_key() || held.control_key() && !is_alt_gr;
        text.chars().filter(move |_| !is_shortcut).map(InputEvent::Text)
    }

    /// Whether pressing the key with this label is Cmd-Q.
    pub(super) fn quits(&self, label: &str) -> bool {
        self.desktop == Desktop::MacOs && self.modifiers == ModifiersState::SUPER && label == "q"
    }
}

pub(super) fn composed(event: &Ime, mut send: impl FnMut(InputEvent)) {
    match event {
        Ime::Preedit(text, caret) => {
            send(InputEvent::CompositionReset {
                caret: caret.map_or(text.len(), |it| it.0) as u32,
            });
            text.chars().map(InputEvent::Composed).for_each(send);
        }
        Ime::Commit(text) => text.chars().map(InputEvent::Text).for_each(send),
        Ime::Disabled => send(InputEvent::CompositionReset { caret: 0 }),
        Ime::Enabled => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{App, Input};

    #[test]
    fn a_shortcut_types_nothing_but_alt_gr_does() {
        let (ctrl, alt) = (ModifiersState::CONTROL, ModifiersState::ALT);
        for (desktop, modifiers, text, types) in [
            (Desktop::X11, ModifiersState::SHIFT, "A", true),
            (Desktop::X11, ctrl, "a", false),
            (Desktop::Wayland, ctrl | alt, ",", false),
            (Desktop::Windows, ctrl | alt, "@", true),
            (Desktop::Windows, ctrl | alt, "a", false),
            (Desktop::MacOs, alt, "å", true),
            (Desktop::MacOs, ModifiersState::SUPER, "c", false),
        ] {
            let count = Keyboard { desktop, modifiers }.typed(text).count();
            assert_eq!(count == 1, types, "{text} with {modifiers:?} on {desktop:?}");
        }
    }

    #[test]
    fn cmd_q_quits_on_macos_alone() {
        let quits =
            |desktop, label| Keyboard { desktop, modifiers: ModifiersState::SUPER }.quits(label);
        assert!(
            quits(Desktop::MacOs, "q") && !quits(Desktop::MacOs, "a") && !quits(Desktop::X11, "q")
        );
    }

    #[test]
    fn a_composition_is_shown_until_it_is_typed_or_cancelled() {
        let mut app = App::new();
        let mut frame = |events: &[Ime]| {
            events.iter().for_each(|event| composed(event, |input| app.send_input(input)));
            app.step(Default::default()).unwrap();
            let input = app.get::<Input>().unwrap();
            let (before, after) = input.composition().split_at(input.composition_caret());
            format!("{}[{before}|{after}]", input.text())
        };
        let preedit = |text: &str, caret| Ime::Preedit(text.into(), caret);
        assert_eq!(
            frame(&[Ime::Enabled, preedit("に", None), preedit("にほん", Some((3, 3)))]),
            "[に|ほん]"
        );
        assert_eq!(frame(&[]), "[に|ほん]");
        assert_eq!(
            frame(&[preedit("", None), Ime::Commit("日本".into()), preedit("ご", Some((2, 2)))]),
            "日本[|ご]"
        );
        assert_eq!(frame(&[Ime::Disabled]), "[|]");
    }
}
