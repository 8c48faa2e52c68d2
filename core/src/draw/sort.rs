//! Putting each camera's commands in drawing order, and merging neighbours into batches.

use frameweave_jobs::Workers;
use frameweave_render::{Effects, Materials, order_targets};

use super::scenes::{Packets, Visits};
use crate::error::Result;
use crate::schedule::{Read, Write};

/// The job that finishes the packets. The visit listed each camera's nodes in tree order, so a
/// stable sort by draw key gives one total order.
pub(crate) fn sort_and_merge(
    mut visits: Write<Visits>,
    mut packets: Write<Packets>,
    (shaders, effects): (Read<Materials>, Read<Effects>),
    workers: Workers,
) -> Result<()> {
    for ((_, visit), packet) in visits.0[packets.first_drawn..].iter_mut().zip(packets.drawn()) {
        for (camera, (list, materials)) in visit.lists().enumerate() {
            list.finish(workers, materials, packet, camera);
        }
    }
    Ok(order_targets(packets.drawn(), &shaders, &effects)?)
}
