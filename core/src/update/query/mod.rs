//! Joins of behaviours, columns and inboxes, for jobs.
//!
//! The terms (`terms.rs`) make a request, and `scene/view/` does the rest. This file holds only the
//! loops over typed items.

#![expect(unsafe_code, reason = "a query lends items from rows that chunks share out")]

mod terms;

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use atomic_refcell::{AtomicRefCell, AtomicRefMut};
use frameweave_jobs::{Key, Workers};

use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::scene::{Borrows, Chunk, PAGE, Place, Request, Run, Scene, Selection, View};
use crate::schedule::{Needs, Param, ResourceId, Source, short_name};

pub use terms::{Term, Without};

/// The live nodes that have all of some [terms](Term), with those parts of them, in slot order.
///
/// Paused nodes are among them. In a fixed step, [cosmetic](Scene::spawn_cosmetic) nodes are not,
/// unless the query requires a cosmetic type.
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// struct Health(f32);
/// struct Shield;
/// impl Behaviour for Health {}
/// impl Behaviour for Shield {}
///
/// fn lava(mut exposed: Query<(NodeId, &mut Health, &Transform, Without<Shield>)>, commands: Commands) {
///     exposed.for_each(|(node, health, at, ())| {
///         health.0 += at.translation.y.min(0.0);
///         if health.0 <= 0.0 {
///             commands.despawn(node);
///         }
///     });
/// }
///
/// app.scene_mut().spawn().at(Vec2::new(0.0, -9.0)).behaviour(Health(5.0));
/// app.add_job(Phase::FixedUpdate, "lava", lava)?;
/// app.run_fixed_steps(1)?;
/// assert!(app.scene().is_empty());
/// # Ok::<(), Error>(())
/// ```
pub struct Query<'a, T: Term> {
    borrows: Borrows<'a>,
    selection: AtomicRefMut<'a, Selection>,
    workers: Workers<'a>,
    terms: PhantomData<fn() -> T>,
}

impl<'a, T: Term> Query<'a, T> {
    /// The number of nodes that match.
    pub fn len(&self) -> usize {
        self.borrows.view().count()
    }

    /// Whether no node matches.
    pub fn is_empty(&self) -> bool {
        self.borrows.view().runs().next().is_none()
    }

    /// A node's item, if it matches. Terms that are `&mut` come as `&`.
    #[inline]
    pub fn get(&self, node: NodeId) -> Option<<T::Shared as Term>::Item<'_>> {
        let view = self.borrows.view();
        // SAFETY: the items are shared, and `&self` keeps all others away.
        unsafe { items::<T::Shared>(view, view.run_of(node)?) }.next()
    }

    /// As [`get`](Self::get), to change.
    #[inline]
    pub fn get_mut(&mut self, node: NodeId) -> Option<T::Item<'_>> {
        let view = self.borrows.view();
        // SAFETY: `&mut self` keeps all other items away.
        unsafe { items::<T>(view, view.run_of(node)?) }.next()
    }

    /// Every item, on this thread. Terms that are `&mut` come as `&`.
    pub fn iter(&self) -> impl Iterator<Item = <T::Shared as Term>::Item<'_>> {
        let view = self.borrows.view();
        // SAFETY: as in `get`.
        view.runs().flat_map(move |run| unsafe { items::<T::Shared>(view, run) })
    }

    /// As [`iter`](Self::iter), to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = T::Item<'_>> {
        let view = self.borrows.view();
        // SAFETY: as in `get_mut`, and each page comes once.
        view.runs().flat_map(move |run| unsafe { items::<T>(view, run) })
    }

    /// Calls `work` with every item, in parallel.
    pub fn for_each(&mut self, work: impl Fn(T::Item<'_>) + Sync) {
        self.selection.update(self.borrows.view());
        let each_chunk = |chunk: Chunk<'_>| for_each_item::<T>(chunk, &work);
        self.borrows.for_each_chunk(&self.selection, self.workers, &each_chunk);
    }

    /// Maps every item in parallel, and combines neighbouring results, the earlier one on the left.
    /// The grouping depends only on which nodes match, so even a sum of floats has the same bits on
    /// any number of workers. `None` if no node matches.
    pub fn reduce<R: Send>(
        &mut self,
        map: impl Fn(T::Item<'_>) -> R + Sync,
        combine: impl Fn(R, R) -> R + Sync,
    ) -> Option<R> {
        self.selection.update(self.borrows.view());
        let each_chunk = |chunk: Chunk<'_>| {
            let mut all = None;
            for_each_item::<T>(chunk, |item| {
                let next = map(item);
                all = Some(if let Some(all) = all.take() { combine(all, next) } else { next });
            });
            all.expect("no chunk is empty")
        };
        self.borrows.reduce_chunks(&self.selection, self.workers, &each_chunk, &combine)
    }

    /// Maps every item in parallel, and replaces the contents of `into` with the results that are
    /// `Some`, in order. It allocates only if `into` lacks the room for one of each item.
    pub fn gather<R: Send>(
        &mut self,
        into: &mut Vec<R>,
        map: impl Fn(T::Item<'_>) -> Option<R> + Sync,
    ) {
        into.clear();
        into.reserve(self.selection.update(self.borrows.view()));
        let places = &Places(into.as_mut_ptr());
        let each_chunk = |chunk: Chunk<'_>| {
            let mut filled = chunk.first..chunk.first;
            for_each_item::<T>(chunk, |item| {
                if let Some(result) = map(item) {
                    // SAFETY: there is a place for each item, and these are this chunk's alone.
                    unsafe { places.0.add(filled.end).write(result) };
                    filled.end += 1;
                }
            });
            filled
        };
        let close_gap = |left: Range<usize>, right: Range<usize>| {
            if left.end != right.start {
                // SAFETY: both neighbours have ended, and own all places from `left` to `right`.
                unsafe { places.0.add(left.end).copy_from(places.0.add(right.start), right.len()) };
            }
            left.start..left.end + right.len()
        };
        let filled =
            self.borrows.reduce_chunks(&self.selection, self.workers, &each_chunk, &close_gap);
        // SAFETY: the first chunk starts at 0, and all gaps are closed. After a panic, they leak.
        unsafe { into.set_len(filled.map_or(0, |filled| filled.end)) };
    }

    fn new(
        scene: &'a Scene,
        selection: &'a AtomicRefCell<Selection>,
        workers: Workers<'a>,
    ) -> Self {
        let borrows = Borrows::new(scene, &request_of::<T>(), workers);
        Self { borrows, selection: selection.borrow_mut(), workers, terms: PhantomData }
    }
}

/// The spare room of a `Vec`, which chunks fill.
struct Places<R>(*mut R);

// SAFETY: threads only move values in, each to places of its own.
unsafe impl<R: Send> Sync for Places<R> {}

fn request_of<T: Term>() -> Request {
    let mut request = Request::default();
    T::request(&mut request);
    request
}

/// # Safety
///
/// `view` is of the request of `T`, or of a term whose `Shared` is `T`. While the items live, nothing
/// else uses the run's rows in a way that conflicts with them.
#[inline]
unsafe fn items<'a, T: Term>(view: View<'a>, run: Run) -> impl Iterator<Item = T::Item<'a>> {
    let cursor = T::cursor(&T::rows(view, &mut 0), run);
    // SAFETY: as the caller has promised, and each place comes once.
    run.places().map(move |place| unsafe { T::item(&cursor, place) })
}

#[inline]
fn for_each_item<T: Term>(chunk: Chunk<'_>, mut work: impl FnMut(T::Item<'_>)) {
    let rows = T::rows(chunk.view, &mut 0);
    for &run in chunk.runs() {
        // A full page gets a loop of its own with a known mask, which the compiler can vectorise.
        if let Some(full) = run.as_full_page() {
            let cursor = T::cursor(&rows, full);
            for offset in 0..PAGE {
                // SAFETY: the rows are this chunk's alone, and each place comes once.
                work(unsafe { T::item(&cursor, Place::on_full_page(offset)) });
            }
        } else {
            let cursor = T::cursor(&rows, run);
            for place in run.places() {
                // SAFETY: as above.
                work(unsafe { T::item(&cursor, place) });
            }
        }
    }
}

impl<T: Term + 'static> Param for Query<'_, T> {
    type State = AtomicRefCell<Selection>;
    type Item<'a> = Query<'a, T>;

    fn whole() -> Option<ResourceId> {
        Some(ResourceId::of::<Scene>())
    }

    fn declare(needs: &mut Needs) {
        let request = request_of::<T>();
        request.declare(needs);
        needs.aliased = request.aliased();
    }

    fn fetch<'a>(selection: &'a Self::State, source: Source<'a>) -> Result<Query<'a, T>> {
        Ok(Query::new(source.whole(), selection, source.run.workers()))
    }
}

impl<T: Term> fmt::Debug for Query<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl Scene {
    /// A [`Query`] for code that has the whole scene. All of its methods run on this thread.
    ///
    /// # Errors
    ///
    /// If it names something twice, once as `&mut`.
    pub fn query<T: Term + 'static>(&mut self) -> Result<Query<'_, T>> {
        if let Some(data) = request_of::<T>().aliased() {
            let (query, data) = (short_name(&Key::of::<Query<'_, T>>()), data.to_string());
            return Err(Error::AliasedQuery { job: "Scene::query".into(), query, data });
        }
        self.selection.get_mut().forget();
        Ok(Query::new(self, &self.selection, Workers::SERIAL))
    }
}
