//! The job graph on which the executor is compared with Taskflow.

use frameweave_jobs::{Job, Key, Place, Plan};

use crate::Result;

/// Builds layers of empty jobs. Each job waits for two jobs of the layer before: the one in its own
/// column and the one in the next column, which wraps round.
pub fn lattice(layers: u64, width: u64) -> Result<Plan<()>> {
    let key = |layer, column| Key::named("cell").numbered(layer * width + column % width);
    let mut plan = Plan::new();
    for layer in 0..layers {
        for column in 0..width {
            let mut job = Job::new(format!("{layer}-{column}"), |_: &(), _| ());
            if let Some(above) = layer.checked_sub(1) {
                job = job.reads(key(above, column)).reads(key(above, column + 1));
            }
            plan.insert(Place::End(""), job.writes(key(layer, column)))?;
        }
    }
    Ok(plan)
}

#[cfg(test)]
mod tests {
    use frameweave_jobs::Graph;

    use super::*;

    #[test]
    fn every_job_after_the_first_layer_has_two_predecessors() {
        let graph = Graph::new(&lattice(20, 50).unwrap());
        assert_eq!(graph.timings().count(), 1000);
        assert_eq!(graph.to_dot().matches(" -> ").count(), 19 * 50 * 2);
    }
}
