//! What a bucket or a query asks of a scene.

use std::any::TypeId;

use frameweave_jobs::Key;
use smallvec::SmallVec;

use crate::scene::Scene;
use crate::scene::behaviours::store_key;
use crate::scene::columns::{COLUMNS, Columns, NodeColumn};
use crate::schedule::Needs;

/// The stronger compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    Shared,
    Exclusive,
}

/// Whether a node must have something in order to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filter {
    Required,
    Optional,
    Excluded,
}

/// The nodes that can match at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Nodes {
    /// See `Slots::listed`.
    #[default]
    Listed,
    Live,
    Unpaused,
    /// The unpaused nodes that had the behaviour of this store when the frame began.
    Started {
        store: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    Behaviour { is_cosmetic: bool, key: fn() -> Key },
    Message,
}

/// One type of behaviour or of message that is asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub(crate) id: TypeId,
    pub(crate) name: fn() -> Key,
    pub(crate) subject: Subject,
    pub(crate) mode: Mode,
    pub(crate) filter: Filter,
    /// Whether a behaviour may read it on other nodes than its own.
    pub(crate) of_any_node: bool,
}

impl Wanted {
    pub(crate) fn behaviour<B: 'static>(is_cosmetic: bool, mode: Mode, filter: Filter) -> Self {
        let subject = Subject::Behaviour { is_cosmetic, key: store_key::<B> };
        Self { subject, mode, ..Self::message::<B>(filter) }
    }

    pub(crate) fn message<M: 'static>(filter: Filter) -> Self {
        let (id, name, subject) = (TypeId::of::<M>(), Key::of::<M> as fn() -> _, Subject::Message);
        Self { id, name, subject, mode: Mode::Shared, filter, of_any_node: false }
    }

    #[inline]
    pub(crate) fn is_behaviour(&self, id: TypeId) -> bool {
        self.id == id && matches!(self.subject, Subject::Behaviour { .. })
    }

    fn borrows_a_store(&self) -> bool {
        self.is_behaviour(self.id) && self.filter != Filter::Excluded
    }
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub(crate) nodes: Nodes,
    pub(crate) parts: SmallVec<[Wanted; 16]>,
    pub(super) columns: [Option<Mode>; COLUMNS.len()],
    /// A column that is asked for twice, and to be changed.
    pub(super) aliased_column: Option<&'static str>,
}

impl Request {
    pub(crate) fn add_column<C: NodeColumn>(&mut self, mode: Mode) {
        let earlier = self.columns[C::INDEX].replace(mode);
        if earlier.is_some_and(|earlier| [earlier, mode].contains(&Mode::Exclusive)) {
            self.aliased_column = Some(COLUMNS[C::INDEX].0);
        }
    }

    pub(crate) fn set_columns(&mut self, columns: Columns) {
        self.columns = std::array::from_fn(|index| columns.mode_of(COLUMNS[index].1));
    }

    /// A column or type that is asked for twice, and to be changed.
    pub(crate) fn aliased(&self) -> Option<Key> {
        let stores = || self.parts.iter().filter(|part| part.borrows_a_store());
        let is_repeated = |part: &&Wanted| stores().filter(|it| it.id == part.id).count() > 1;
        let store = stores().filter(|part| part.mode == Mode::Exclusive).find(is_repeated);
        store.map(|part| (part.name)()).or(self.aliased_column.map(Key::named))
    }

    pub(crate) fn declare(&self, needs: &mut Needs) {
        // Messages change only with the whole scene, so this covers the inboxes.
        needs.read::<Scene>();
        for part in self.parts.iter().filter(|part| part.borrows_a_store()) {
            match (part.subject, part.mode) {
                (Subject::Behaviour { key, .. }, Mode::Shared) => _ = needs.access.read(key()),
                (Subject::Behaviour { key, .. }, Mode::Exclusive) => _ = needs.access.write(key()),
                (Subject::Message, _) => {}
            }
        }
        for (mode, (_, set)) in self.columns.iter().zip(COLUMNS) {
            for key in set.keys() {
                match mode {
                    Some(Mode::Shared) => _ = needs.access.read(key),
                    Some(Mode::Exclusive) => needs.write_part::<Scene>(key),
                    None => {}
                }
            }
        }
    }
}
