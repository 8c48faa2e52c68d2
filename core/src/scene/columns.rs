//! The columns that every node has. To add one, give it a row in the table below.
//!
//! Storage, spawning, the job parameters, the view that buckets and queries have, the visit's
//! change bits, the hash and snapshots all follow from that row. Its value implements `Words`, and
//! its setters go in `edit.rs` and on `NodeMut`.

use std::sync::Arc;

use atomic_refcell::AtomicRefCell;
use frameweave_jobs::{Key, Workers};
use serde::{Deserialize, Serialize};

use super::drawable::Shape;
use super::hash::words::{Words, hash_rows};
use super::hash::{HashScope, sum_nodes};
use super::pages::{ColumnData, PAGE, Renumbering, UnsavedPages};
use super::prefetch::prefetch_row;
use super::slots::Slots;
use super::style::Style;
use super::transform::Transform;
use super::undrawn::Undrawn;
use super::view::{BorrowedColumn, Mode};

node_columns! {
    // field: the type that names it, its value type, its set in `Columns`, its word in
    // `PageChanges`
    transforms: Transform, Transform, TRANSFORM, moved;
    shapes: Shape, Shape, APPEARANCE, restyled;
    styles: Style, Style, APPEARANCE, restyled;
    global_z: GlobalZ, f32, GLOBAL_Z, reordered;
}

/// A bit for each row of the table.
pub(super) type ColumnSet = u16;

/// A set of node columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    used: u8,
    /// Some of those that are used.
    written: u8,
}

impl Columns {
    /// No column.
    pub const NONE: Self = Self::of(0);
    /// The local transform.
    pub const TRANSFORM: Self = Self::of(1);
    /// Shape, tint and visibility.
    pub const APPEARANCE: Self = Self::of(2);
    /// The global z.
    pub const GLOBAL_Z: Self = Self::of(4);
    /// Every column.
    pub const ALL: Self = Self::of(u8::MAX);

    /// The access key of each set.
    const KEYS: [(Self, Key); 3] = [
        (Self::TRANSFORM, Key::named("transforms")),
        (Self::APPEARANCE, Key::named("appearance")),
        (Self::GLOBAL_Z, Key::named("global z")),
    ];

    /// Both sets together.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self { used: self.used | other.used, written: self.written | other.written }
    }

    /// The same columns, to read and not to change. Buckets that only read a column overlap.
    #[must_use]
    pub const fn read_only(self) -> Self {
        Self { written: 0, ..self }
    }

    const fn of(bits: u8) -> Self {
        Self { used: bits, written: bits }
    }

    /// How the column of `set` is borrowed, if it is.
    pub(super) fn mode_of(self, set: Self) -> Option<Mode> {
        let mode = if self.written & set.used == 0 { Mode::Shared } else { Mode::Exclusive };
        self.contains(set).then_some(mode)
    }

    /// Each set that the graph knows, with its key.
    pub(crate) fn sets() -> impl Iterator<Item = (Self, Key)> {
        Self::KEYS.into_iter()
    }

    pub(crate) fn keys(self) -> impl Iterator<Item = Key> {
        Self::sets().filter(move |&(set, _)| self.contains(set)).map(|(_, key)| key)
    }

    const fn has_key(self) -> bool {
        let mut index = 0;
        while index < Self::KEYS.len() && Self::KEYS[index].0.used != self.used {
            index += 1;
        }
        index < Self::KEYS.len()
    }

    const fn contains(self, other: Self) -> bool {
        self.used & other.used == other.used
    }
}

/// Names a column that every node has: [`Transform`], [`Shape`], [`Style`] or [`GlobalZ`].
pub trait NodeColumn: sealed::Stored<Self::Value> + 'static {
    /// What the column holds for each node.
    type Value: Clone + Default + 'static;
}

/// Names the column of global z values.
#[derive(Debug)]
pub enum GlobalZ {}

mod sealed {
    use super::{AtomicRefCell, ColumnData, Columns};

    pub trait Stored<V> {
        const SET: Columns;
        /// Its row in the table.
        const INDEX: usize;

        fn cell(scene: &crate::Scene) -> &AtomicRefCell<ColumnData<V>>;
    }
}

macro_rules! node_columns {
    ($($field:ident: $name:ident, $value:ty, $set:ident, $change:ident;)*) => {
        enum Row {
            $($name,)*
        }

        /// Each column's name and set, by its row in the table.
        pub(super) const COLUMNS: &[(&str, Columns)] = &[$((stringify!($name), Columns::$set)),*];

        /// Each column is in a cell, so that jobs that share the scene can write different ones.
        #[derive(Default)]
        pub(crate) struct NodeColumns {
            $(pub(crate) $field: AtomicRefCell<ColumnData<$value>>,)*
        }

        /// One page of each column, in a snapshot.
        #[derive(Clone)]
        pub(super) struct SavedColumns {
            $($field: Arc<[$value]>,)*
        }

        /// One node's values, in a save file. A column that is added later goes last, with a default.
        #[derive(Serialize, Deserialize)]
        pub(super) struct SavedRow {
            $($field: $value,)*
        }

        impl SavedColumns {
            /// A page that has these rows at their offsets, and the defaults elsewhere.
            pub(super) fn of<'a>(rows: impl Iterator<Item = (usize, &'a SavedRow)>) -> Self {
                $(let mut $field = [<$value>::default(); PAGE];)*
                for (offset, row) in rows {
                    $($field[offset] = row.$field;)*
                }
                Self { $($field: $field.into()),* }
            }

            pub(super) fn row(&self, offset: usize) -> SavedRow {
                SavedRow { $($field: self.$field[offset]),* }
            }

            /// The columns in which the two do not share their memory.
            pub(super) fn differences(&self, other: &Self) -> ColumnSet {
                $(ColumnSet::from(!Arc::ptr_eq(&self.$field, &other.$field)) << Row::$name as u8)|*
            }
        }

        impl NodeColumns {
            /// Returns a function that copies the `wanted` columns of a page over those of `saved`.
            pub(super) fn saver(&mut self) -> impl Fn(usize, ColumnSet, &mut SavedColumns) + Sync {
                $(let $field = &*self.$field.get_mut();)*
                move |page, wanted, saved| {
                    $(if wanted >> Row::$name as u8 & 1 == 1 {
                        saved.$field = $field.save_page(page);
                    })*
                }
            }

            pub(super) fn restore(
                &mut self,
                (page, live): (usize, u64),
                wanted: ColumnSet,
                saved: &SavedColumns,
            ) {
                $(if wanted >> Row::$name as u8 & 1 == 1 {
                    self.$field.get_mut().restore_page(page, &saved.$field, live);
                })*
            }

            /// For each column, by its row, the pages that have changed since the last snapshot.
            pub(super) fn unsaved(&mut self) -> [&mut UnsavedPages; COLUMNS.len()] {
                [$({
                    let ColumnData { dirty, may_be_dirty, unsaved, .. } = self.$field.get_mut();
                    unsaved.mark_nonzero(if *may_be_dirty { dirty } else { &[] });
                    unsaved
                }),*]
            }

            pub(super) fn add_page(&mut self) {
                $(self.$field.get_mut().add_page();)*
            }

            pub(super) fn renumber(&mut self, pages: &Renumbering) {
                $(self.$field.get_mut().renumber(pages);)*
            }

            #[inline]
            pub(super) fn prefetch(&mut self, slot: u32) {
                $(prefetch_row(&self.$field.get_mut().values, slot);)*
            }

            /// Gives a new node the default of each column.
            pub(super) fn reset(&mut self, slot: u32) {
                $(*self.$field.get_mut().edit(slot) = Default::default();)*
            }

            /// Clears the dirty bits, and keeps them in `undrawn` for the visit.
            pub(super) fn hand_over_changes(&mut self, undrawn: &mut Undrawn) {
                $(
                    let ColumnData { dirty, may_be_dirty, unsaved, .. } = self.$field.get_mut();
                    if std::mem::take(may_be_dirty) {
                        unsaved.mark_nonzero(dirty);
                        undrawn.take_from(dirty, |page| &mut page.$change);
                    }
                )*
            }

            /// If this is false, nothing has been written since the last transform update.
            pub(crate) fn may_be_dirty(&mut self) -> bool {
                $(self.$field.get_mut().may_be_dirty)||*
            }

            pub(super) fn hash(
                &self,
                wanted: Columns,
                slots: &Slots,
                scope: HashScope,
                workers: Workers<'_>,
            ) -> u64 {
                $(let $field = wanted.contains(Columns::$set).then(|| self.$field.borrow());)*
                $(let $field = $field.as_deref().map(|it| it.values.as_chunks::<PAGE>().0);)*
                sum_nodes(slots, scope, workers, |page, number| {
                    let live = slots.live[page];
                    let hashes = [$(
                        $field.map(|pages| hash_rows(number, live, |at| pages[page][at].words()))
                    ),*];
                    hashes.into_iter().flatten().fold(0, u64::wrapping_add)
                })
            }

            /// Borrows each column in the mode at its row.
            pub(super) fn borrow(
                &self,
                modes: [Option<Mode>; COLUMNS.len()],
            ) -> [BorrowedColumn<'_>; COLUMNS.len()] {
                [$(BorrowedColumn::new(&self.$field, modes[Row::$name as usize])),*]
            }
        }

        $(
            const _: () = assert!(Columns::$set.has_key(), "list a new set in `Columns::KEYS`");

            impl NodeColumn for $name {
                type Value = $value;
            }

            impl sealed::Stored<$value> for $name {
                const SET: Columns = Columns::$set;
                const INDEX: usize = Row::$name as usize;

                fn cell(scene: &crate::Scene) -> &AtomicRefCell<ColumnData<$value>> {
                    &scene.columns.$field
                }
            }
        )*
    };
}

use node_columns;
