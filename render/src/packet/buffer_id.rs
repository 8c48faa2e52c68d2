//! Names for the buffers on the GPU.

/// One of a packet's GPU buffers, as the destination of a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferId {
    Table(Table),
    /// The records that are to be scattered over a table.
    #[cfg(feature = "gpu")]
    Records(Table),
    /// The draw order of the view with this index.
    Order(u32),
    /// The camera and light of the view with this index.
    #[cfg(feature = "gpu")]
    Uniforms(u32),
    #[cfg(feature = "gpu")]
    Lines,
}

/// A buffer that has an item for each slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Quads,
    Looks,
    ZAxes,
    Numbers,
}

#[cfg(feature = "gpu")]
impl Table {
    pub(crate) const ALL: [Self; 4] = [Self::Quads, Self::Looks, Self::ZAxes, Self::Numbers];

    pub(crate) fn item_bytes(self) -> usize {
        [
            size_of::<crate::Quad>(),
            size_of::<crate::Look>(),
            size_of::<glam::Vec3>(),
            size_of::<glam::Vec4>(),
        ][self as usize]
    }

    /// The words of a *record*: a slot, and then its item.
    pub(crate) fn record_words(self) -> usize {
        1 + self.item_bytes() / size_of::<u32>()
    }
}
