//! What a user can change when the serial part of a built-in job limits scaling.
//!
//! A report prints each after "Most of that runs on one thread:".

pub(super) const CHANGES: &str = "it applies commands and runs listeners, so spawn and despawn \
    less, write through a `Query` or `uses` in place of commands, and `post` messages in place of \
    events";

pub(super) const CALLBACKS: &str =
    "it runs your closures one by one, so move their work to a behaviour, a job or a task";

pub(super) const NODES: &str = "move fewer nodes, or make the hierarchy less deep";

pub(super) const DRAWN: &str =
    "use fewer cameras, spawn and reorder less often, or draw many small things as one batch";

pub(super) const LABELS: &str = "change the text of fewer labels in each frame";

pub(super) const RELEASE: &str = "despawn fewer nodes in each frame, as by hiding and reusing them";

#[cfg(feature = "gpu")]
pub(super) const SUBMIT: &str = "overlap it with the next frame by `App::set_pipelined`, or change \
    fewer nodes and use fewer materials";

#[cfg(feature = "gpu")]
pub(super) const HELD_SUBMIT: &str =
    "change fewer nodes in each frame, or use fewer materials and cameras";

#[cfg(feature = "gpu")]
pub(super) const UPLOAD: &str = "add fewer or smaller textures and meshes in each frame";
