//! What a type of behaviour declares that it uses, so that the graph can order its buckets.

use super::Behaviour;
use crate::scene::{Filter, Mode, Request, Subject, Wanted};
use crate::schedule::{Needs, Param, Read, contain};

/// A type's [`Behaviour::reads`] and [`Behaviour::uses`].
pub(super) type Declarations = (fn(&mut Reads), fn(&mut Uses));

/// What a type of [`Behaviour`] uses besides itself and its node's columns.
///
/// ```
/// # use frameweave::prelude::*;
/// struct Velocity(Vec2);
/// struct Hunter(NodeId);
/// struct Scent(Vec2);
///
/// impl Behaviour for Velocity {}
/// impl Behaviour for Scent {}
///
/// impl Behaviour for Hunter {
///     fn uses(uses: &mut Uses) {
///         uses.own_mut::<Velocity>();
///         uses.any::<Scent>();
///     }
///
///     fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
///         let here = node.position();
///         if let Some(prey) = frame.behaviour::<Scent>(self.0)
///             && let Some(velocity) = node.get_mut::<Velocity>()
///         {
///             velocity.0 = (prey.0 - here).normalize_or_zero();
///         }
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Uses {
    pub(super) needs: Needs,
    /// Its first part is the declaring type.
    pub(super) request: Request,
    /// Why the first declaration that was refused is wrong, and what to write instead.
    pub(super) conflict: Option<String>,
}

impl Uses {
    /// Lets it read a resource, with [`Frame::get`](crate::Frame::get).
    pub fn resource<T: Send + Sync + 'static>(&mut self) {
        Read::<T>::declare(&mut self.needs);
    }

    /// Lets it read another behaviour of its own node, with [`NodeMut::get`](crate::NodeMut::get).
    pub fn own<B: Behaviour>(&mut self) {
        self.add(Wanted::behaviour::<B>(B::COSMETIC, Mode::Shared, Filter::Optional));
    }

    /// As [`own`](Self::own), and lets it change that behaviour, with
    /// [`NodeMut::get_mut`](crate::NodeMut::get_mut).
    pub fn own_mut<B: Behaviour>(&mut self) {
        self.add(Wanted::behaviour::<B>(B::COSMETIC, Mode::Exclusive, Filter::Optional));
    }

    /// As [`own`](Self::own), and lets it read that type on any node, with
    /// [`Frame::behaviour`](crate::Frame::behaviour). It cannot be a type that it changes.
    pub fn any<B: Behaviour>(&mut self) {
        let wanted = Wanted::behaviour::<B>(B::COSMETIC, Mode::Shared, Filter::Optional);
        self.add(Wanted { of_any_node: true, ..wanted });
    }

    /// Lets it read its node's messages, with [`NodeMut::inbox`](crate::NodeMut::inbox).
    pub fn inbox<M: Send + Sync + 'static>(&mut self) {
        self.request.parts.push(Wanted::message::<M>(Filter::Optional));
    }

    /// Asks the type `own`. A bucket keeps its access for good, so after a panic the type is asked
    /// once more. If that panics too, it gets what it had declared by then.
    pub(super) fn of(own: Wanted, (reads, uses): Declarations) -> Self {
        let (name, mut resources) = ((own.name)(), Reads(Needs::of_any_job()));
        let mut ask = || contain(format_args!("`{name}::reads`"), || reads(&mut resources));
        ask().or_else(ask);

        let mut this = Self { needs: resources.0, request: Request::default(), conflict: None };
        this.request.parts.push(own);
        let mut ask = || contain(format_args!("`{name}::uses`"), || uses(&mut this));
        ask().or_else(ask);
        this
    }

    fn add(&mut self, new: Wanted) {
        let parts = &mut self.request.parts;
        let is_same = |old: &Wanted| old.id == new.id && !matches!(old.subject, Subject::Message);
        let Some(place) = parts.iter().position(is_same) else { return parts.push(new) };
        let (old, name) = (parts[place], (new.name)());
        let mode = if old.mode == Mode::Exclusive { old.mode } else { new.mode };
        let of_any_node = old.of_any_node || new.of_any_node;
        if of_any_node && mode == Mode::Exclusive {
            self.conflict.get_or_insert(format!(
                "it cannot read any node's `{name}` while its other chunks change theirs; keep what \
                 others read in a type that it does not change, or copy that to a resource with \
                 `Query::gather`"
            ));
        } else if place == 0 {
            self.conflict.get_or_insert(format!("its own `{name}` is `self`; leave that line out"));
        } else {
            parts[place] = Wanted { mode, of_any_node, ..old };
        }
    }
}

/// The resources that a behaviour type reads. [`Uses`] does this and more.
#[derive(Debug)]
pub struct Reads(Needs);

impl Reads {
    /// As [`Uses::resource`].
    pub fn add<T: Send + Sync + 'static>(&mut self) {
        Read::<T>::declare(&mut self.0);
    }
}
