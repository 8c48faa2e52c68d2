//! What a frame tells the app's timeline and Tracy.

use std::time::Duration;

use frameweave_jobs::profile::{is_watched, plot};
use frameweave_jobs::{Detail, Error, Graph, Timeline, Workers};

use crate::draw::Stats;
use crate::schedule::Resources;

/// Runs the graph, and fills the app's timeline if it has one, after a failed run too.
pub(crate) fn run_observed(
    graph: &mut Graph<Resources>,
    workers: Workers<'_>,
    resources: &mut Resources,
) -> Result<(), Error> {
    graph.set_detail(resources.find_mut::<Timeline>().map_or(Detail::Calls, |it| it.detail()));
    let result = graph.run(workers, resources);
    if let Some(timeline) = resources.find_mut() {
        graph.read_timeline(timeline);
    }
    result
}

/// Ends the frame on Tracy's timeline.
pub(crate) fn mark_frame(graph: &Graph<Resources>, resources: &mut Resources) {
    if is_watched() {
        let Stats { visible, draw_calls, upload_bytes, frame_time, .. } = *resources.built_in();
        let work = graph.work().div_duration_f64(frame_time.max(Duration::from_nanos(1)));
        plot("visible nodes", visible as f64);
        plot("draw calls", draw_calls as f64);
        plot("upload bytes", upload_bytes as f64);
        plot("busy workers", work);
    }
    frameweave_jobs::profile::mark_frame();
}
