//! The text that an input method is composing, and has not yet typed.

const MAX_BYTES: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Composition {
    pub(super) text: String,
    /// In bytes. It is as it was reported, so it may lie anywhere.
    pub(super) caret: u32,
}

impl Composition {
    pub(super) fn reset(&mut self, caret: u32) {
        self.text.clear();
        self.caret = caret;
    }

    /// Returns whether the character was taken.
    pub(super) fn push(&mut self, character: char) -> bool {
        let fits = !character.is_control() && self.text.len() + character.len_utf8() <= MAX_BYTES;
        self.text.extend(fits.then_some(character));
        fits
    }

    /// Unlike `clone`, it reuses the text's memory.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.reset(other.caret);
        self.text.push_str(&other.text);
    }
}
