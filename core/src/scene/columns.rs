//! The columns that every node has. To add one, give it a row in the table below.
//!
//! Storage, spawning, the job parameters, the buckets' view of a page, the visit's change bits and
//! the hash all follow from that row. Its value implements `Words`, and its setters go in `edit.rs`
//! and on `NodeMut`.

use atomic_refcell::{AtomicRefCell, AtomicRefMut};
use frameweave_jobs::{Key, Workers};

use super::drawable::Shape;
use super::hash::sum_pages;
use super::hash::words::hash_page;
use super::pages::{ColumnData, PageMut, PagesMut};
use super::style::Style;
use super::transform::Transform;
use super::undrawn::Undrawn;

node_columns! {
    // field: the type that names it, its value type, its set in `Columns`, its word in
    // `PageChanges`
    transforms: Transform, Transform, TRANSFORM, moved;
    shapes: Shape, Shape, APPEARANCE, restyled;
    styles: Style, Style, APPEARANCE, restyled;
    global_z: GlobalZ, f32, GLOBAL_Z, reordered;
}

/// A set of node columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns(u8);

impl Columns {
    /// No column.
    pub const NONE: Self = Self(0);
    /// The local transform.
    pub const TRANSFORM: Self = Self(1);
    /// Shape, tint and visibility.
    pub const APPEARANCE: Self = Self(2);
    /// The global z.
    pub const GLOBAL_Z: Self = Self(4);
    /// Every column.
    pub const ALL: Self = Self(u8::MAX);

    /// The access key of each set.
    const KEYS: [(Self, Key); 3] = [
        (Self::TRANSFORM, Key::named("transforms")),
        (Self::APPEARANCE, Key::named("appearance")),
        (Self::GLOBAL_Z, Key::named("global z")),
    ];

    /// Both sets together.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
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
        while index < Self::KEYS.len() && Self::KEYS[index].0.0 != self.0 {
            index += 1;
        }
        index < Self::KEYS.len()
    }

    const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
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

        fn cell(scene: &crate::Scene) -> &AtomicRefCell<ColumnData<V>>;
    }
}

macro_rules! node_columns {
    ($($field:ident: $name:ty, $value:ty, $set:ident, $change:ident;)*) => {
        /// Each column is in a cell, so that jobs that share the scene can write different ones.
        #[derive(Default)]
        pub(crate) struct NodeColumns {
            $(pub(crate) $field: AtomicRefCell<ColumnData<$value>>,)*
        }

        impl NodeColumns {
            pub(super) fn add_page(&mut self) {
                $(self.$field.get_mut().add_page();)*
            }

            /// Gives a new node the default of each column.
            pub(super) fn reset(&mut self, slot: u32) {
                $(*self.$field.get_mut().edit(slot) = Default::default();)*
            }

            /// Clears the dirty bits, and keeps them in `undrawn` for the visit.
            pub(super) fn hand_over_changes(&mut self, undrawn: &mut Undrawn) {
                $(undrawn.take_from(&mut self.$field.get_mut().dirty, |page| &mut page.$change);)*
                $(self.$field.get_mut().may_be_dirty = false;)*
            }

            /// If this is false, nothing has been written since the last transform update.
            pub(crate) fn may_be_dirty(&mut self) -> bool {
                $(self.$field.get_mut().may_be_dirty)||*
            }

            pub(super) fn hash(&self, wanted: Columns, live: &[u64], workers: Workers<'_>) -> u64 {
                $(let $field = wanted.contains(Columns::$set).then(|| self.$field.borrow());)*
                $(let $field = $field.as_deref().map(|column| &column.values[..]);)*
                sum_pages(workers, live.len(), |page| {
                    let hashes = [$($field.map(|values| hash_page(values, page, live[page]))),*];
                    hashes.into_iter().flatten().fold(0, u64::wrapping_add)
                })
            }

            pub(crate) fn borrow_mut(&self, wanted: Columns) -> BorrowedColumns<'_> {
                BorrowedColumns {
                    $($field: wanted.contains(Columns::$set).then(|| self.$field.borrow_mut()),)*
                }
            }
        }

        /// An exclusive borrow of some of the columns.
        pub(crate) struct BorrowedColumns<'a> {
            $($field: Option<AtomicRefMut<'a, ColumnData<$value>>>,)*
        }

        impl BorrowedColumns<'_> {
            /// The first `count` pages.
            pub(crate) fn pages(&mut self, count: usize) -> ColumnPages<'_> {
                ColumnPages {
                    $($field: self.$field.as_mut().map_or(PagesMut(None), |it| it.pages_mut(count)),)*
                }
            }
        }

        /// The same run of pages in each borrowed column.
        pub(crate) struct ColumnPages<'a> {
            $($field: PagesMut<'a, $value>,)*
        }

        impl ColumnPages<'_> {
            pub(crate) fn split(self, page: usize) -> (Self, Self) {
                $(let $field = self.$field.split(page);)*
                (Self { $($field: $field.0),* }, Self { $($field: $field.1),* })
            }

            #[inline]
            pub(crate) fn page(&mut self, page: usize) -> ColumnPage<'_> {
                ColumnPage { $($field: self.$field.page(page)),* }
            }
        }

        /// One page of each borrowed column.
        #[derive(Debug)]
        pub(crate) struct ColumnPage<'a> {
            $(pub(crate) $field: PageMut<'a, $value>,)*
        }

        $(
            const _: () = assert!(Columns::$set.has_key(), "list a new set in `Columns::KEYS`");

            impl NodeColumn for $name {
                type Value = $value;
            }

            impl sealed::Stored<$value> for $name {
                const SET: Columns = Columns::$set;

                fn cell(scene: &crate::Scene) -> &AtomicRefCell<ColumnData<$value>> {
                    &scene.columns.$field
                }
            }
        )*
    };
}

use node_columns;
