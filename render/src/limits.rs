//! The bounds that errors name.

pub(crate) const MAX_IMAGE_SIDE: u32 = 8192;
pub(crate) const MAX_SLOTS: u32 = 1 << 28;
