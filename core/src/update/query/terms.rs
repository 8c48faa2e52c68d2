//! What a query can ask of each node.

use std::marker::PhantomData;

use crate::id::NodeId;
use crate::scene::{
    ColumnCursor, ColumnRows, Filter, GlobalZ, Inbox, Mode, NodeColumn, Nodes, Place, Request, Run,
    Shape, StoreCursor, StoreRows, Style, Transform, View, Wanted,
};
use crate::update::Behaviour;

/// Something that a [`Query`](crate::Query) asks of each node.
///
/// | Term | Item | Matches nodes |
/// |---|---|---|
/// | `NodeId` | The id | All |
/// | `&B`, `&mut B` | The [`Behaviour`] of that type | That have one |
/// | `Option<&B>`, `Option<&mut B>` | The same, if there is one | All |
/// | [`Without<B>`] | `()` | That have none |
/// | `&C`, `&mut C` | The value in a [`NodeColumn`]. With `&mut`, it counts as changed | All |
/// | [`Inbox<M>`] | The messages of that type | That have any |
/// | `Option<Inbox<M>>` | The same, if there are any | All |
/// | A tuple of up to eight terms, which may be tuples | Their items | That match each |
///
/// No other crate can implement it.
#[diagnostic::on_unimplemented(
    message = "a query cannot ask for `{Self}`",
    note = "name a behaviour or a column by reference, as in `Query<(NodeId, &Health, &mut Transform)>`",
    note = "a type of yours needs `impl Behaviour for ...`, even with no methods"
)]
pub trait Term {
    /// What the query gives for one node.
    type Item<'a>;
    /// The same term with `&` in place of `&mut`.
    type Shared: Term;

    #[doc(hidden)]
    type Rows<'a>;
    #[doc(hidden)]
    type Cursor<'a>;

    #[doc(hidden)]
    fn request(request: &mut Request);

    /// `part` is the number of the next part that `request` added, and is moved past this term's.
    #[doc(hidden)]
    fn rows<'a>(view: View<'a>, part: &mut usize) -> Self::Rows<'a>;

    #[doc(hidden)]
    fn cursor<'a>(rows: &Self::Rows<'a>, run: Run) -> Self::Cursor<'a>;

    /// # Safety
    ///
    /// `place` is of the cursor's run. While the item lives, nothing else uses that node's rows in a
    /// way that conflicts with it.
    #[doc(hidden)]
    unsafe fn item<'a>(cursor: &Self::Cursor<'a>, place: Place) -> Self::Item<'a>;
}

/// The [`Term`] for nodes that have no behaviour of type `B`. It does not wait for that type's writers.
#[derive(Debug)]
pub struct Without<B>(PhantomData<B>);

#[inline]
fn next(part: &mut usize) -> usize {
    std::mem::replace(part, *part + 1)
}

fn add_behaviour<B: Behaviour>(request: &mut Request, mode: Mode, filter: Filter) {
    if B::COSMETIC && filter == Filter::Required {
        request.nodes = Nodes::Live;
    }
    request.parts.push(Wanted::behaviour::<B>(B::COSMETIC, mode, filter));
}

impl Term for NodeId {
    type Item<'a> = NodeId;
    type Shared = Self;
    type Rows<'a> = View<'a>;
    type Cursor<'a> = (View<'a>, Run);

    fn request(_: &mut Request) {}

    #[inline]
    fn rows<'a>(view: View<'a>, _: &mut usize) -> Self::Rows<'a> {
        view
    }

    #[inline(always)]
    fn cursor<'a>(view: &Self::Rows<'a>, run: Run) -> Self::Cursor<'a> {
        (*view, run)
    }

    #[inline(always)]
    unsafe fn item<'a>((view, run): &Self::Cursor<'a>, place: Place) -> Self::Item<'a> {
        view.scene.slots.id(run.slot_at(place))
    }
}

impl<B: Behaviour> Term for Without<B> {
    type Item<'a> = ();
    type Shared = Self;
    type Rows<'a> = ();
    type Cursor<'a> = ();

    fn request(request: &mut Request) {
        add_behaviour::<B>(request, Mode::Shared, Filter::Excluded);
    }

    #[inline]
    fn rows<'a>(_: View<'a>, part: &mut usize) -> Self::Rows<'a> {
        next(part);
    }

    #[inline(always)]
    fn cursor<'a>((): &Self::Rows<'a>, _: Run) -> Self::Cursor<'a> {}

    #[inline(always)]
    unsafe fn item<'a>((): &Self::Cursor<'a>, _: Place) -> Self::Item<'a> {}
}

/// Implements the terms of one kind of reference, `&` or `&mut`.
macro_rules! references {
    ($mode:ident, $($mut:ident)?) => {
        impl<B: Behaviour> Term for &$($mut)? B {
            type Item<'a> = &'a $($mut)? B;
            type Shared = &'static B;
            type Rows<'a> = StoreRows<'a, B>;
            type Cursor<'a> = StoreCursor<B>;

            fn request(request: &mut Request) {
                add_behaviour::<B>(request, Mode::$mode, Filter::Required);
            }

            #[inline]
            fn rows<'a>(view: View<'a>, part: &mut usize) -> Self::Rows<'a> {
                StoreRows::new(view, next(part), Mode::$mode)
            }

            #[inline(always)]
            fn cursor<'a>(rows: &Self::Rows<'a>, run: Run) -> Self::Cursor<'a> {
                rows.required(run)
            }

            #[inline(always)]
            unsafe fn item<'a>(cursor: &Self::Cursor<'a>, place: Place) -> Self::Item<'a> {
                // SAFETY: as the caller has promised.
                unsafe { &$($mut)? *cursor.at(place) }
            }
        }

        impl<B: Behaviour> Term for Option<&$($mut)? B> {
            type Item<'a> = Option<&'a $($mut)? B>;
            type Shared = Option<&'static B>;
            type Rows<'a> = StoreRows<'a, B>;
            type Cursor<'a> = StoreCursor<B>;

            fn request(request: &mut Request) {
                add_behaviour::<B>(request, Mode::$mode, Filter::Optional);
            }

            #[inline]
            fn rows<'a>(view: View<'a>, part: &mut usize) -> Self::Rows<'a> {
                StoreRows::new(view, next(part), Mode::$mode)
            }

            #[inline(always)]
            fn cursor<'a>(rows: &Self::Rows<'a>, run: Run) -> Self::Cursor<'a> {
                rows.optional(run)
            }

            #[inline(always)]
            unsafe fn item<'a>(cursor: &Self::Cursor<'a>, place: Place) -> Self::Item<'a> {
                // SAFETY: as the caller has promised.
                cursor.find(place).map(|state| unsafe { &$($mut)? *state })
            }
        }

        references!(Transform, $mode, $($mut)?);
        references!(Shape, $mode, $($mut)?);
        references!(Style, $mode, $($mut)?);
        references!(GlobalZ, $mode, $($mut)?);
    };
    ($column:ident, $mode:ident, $($mut:ident)?) => {
        impl Term for &$($mut)? $column {
            type Item<'a> = &'a $($mut)? <$column as NodeColumn>::Value;
            type Shared = &'static $column;
            type Rows<'a> = ColumnRows<<$column as NodeColumn>::Value>;
            type Cursor<'a> = ColumnCursor<<$column as NodeColumn>::Value>;

            fn request(request: &mut Request) {
                request.add_column::<$column>(Mode::$mode);
            }

            #[inline]
            fn rows<'a>(view: View<'a>, _: &mut usize) -> Self::Rows<'a> {
                ColumnRows::new::<$column>(view)
            }

            #[inline(always)]
            fn cursor<'a>(rows: &Self::Rows<'a>, run: Run) -> Self::Cursor<'a> {
                rows.cursor(run, Mode::$mode)
            }

            #[inline(always)]
            unsafe fn item<'a>(cursor: &Self::Cursor<'a>, place: Place) -> Self::Item<'a> {
                // SAFETY: as the caller has promised.
                unsafe { &$($mut)? *cursor.at(place) }
            }
        }
    };
}

references!(Shared,);
references!(Exclusive, mut);

/// Implements a term for inboxes, whose item is `$item` of the `$inbox`.
macro_rules! inbox {
    ($term:ty, $filter:ident, |$inbox:ident| -> $item_type:ty { $item:expr }) => {
        impl<M: Send + Sync + 'static> Term for $term {
            type Item<'a> = $item_type;
            type Shared = Self;
            type Rows<'a> = (View<'a>, usize);
            type Cursor<'a> = (View<'a>, usize, Run);

            fn request(request: &mut Request) {
                request.parts.push(Wanted::message::<M>(Filter::$filter));
            }

            #[inline]
            fn rows<'a>(view: View<'a>, part: &mut usize) -> Self::Rows<'a> {
                (view, next(part))
            }

            #[inline(always)]
            fn cursor<'a>(&(view, part): &Self::Rows<'a>, run: Run) -> Self::Cursor<'a> {
                (view, part, run)
            }

            #[inline]
            unsafe fn item<'a>(&(view, part, run): &Self::Cursor<'a>, at: Place) -> Self::Item<'a> {
                let $inbox = view.inbox::<M>(part, run.slot_at(at));
                $item
            }
        }
    };
}

inbox!(Inbox<'_, M>, Required, |inbox| -> Inbox<'a, M> { inbox });
inbox!(Option<Inbox<'_, M>>, Optional, |inbox| -> Option<Inbox<'a, M>> {
    (!inbox.is_empty()).then_some(inbox)
});

macro_rules! tuples {
    () => {};
    ($($T:ident $n:tt),+) => {
        impl<$($T: Term),+> Term for ($($T,)+) {
            type Item<'a> = ($($T::Item<'a>,)+);
            type Shared = ($($T::Shared,)+);
            type Rows<'a> = ($($T::Rows<'a>,)+);
            type Cursor<'a> = ($($T::Cursor<'a>,)+);

            fn request(request: &mut Request) {
                $($T::request(request);)+
            }

            #[inline]
            fn rows<'a>(view: View<'a>, part: &mut usize) -> Self::Rows<'a> {
                ($($T::rows(view, part),)+)
            }

            #[inline(always)]
            fn cursor<'a>(rows: &Self::Rows<'a>, run: Run) -> Self::Cursor<'a> {
                ($($T::cursor(&rows.$n, run),)+)
            }

            #[inline(always)]
            unsafe fn item<'a>(cursor: &Self::Cursor<'a>, place: Place) -> Self::Item<'a> {
                // SAFETY: as the caller has promised. `Query::new` refuses terms that alias.
                unsafe { ($($T::item(&cursor.$n, place),)+) }
            }
        }
    };
}

crate::schedule::for_each_arity!(tuples);
