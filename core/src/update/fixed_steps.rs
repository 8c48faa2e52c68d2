//! Deciding whether another fixed step runs in this frame.

use frameweave_jobs::Workers;

use super::director::Director;
use crate::input::Input;
use crate::scene::{Scene, Stack};
use crate::schedule::{Read, Write};
use crate::time::Time;

/// The condition of the `FixedUpdate` loop: enters the next fixed step, if one is due.
///
/// A step must give the same result wherever the frames fall. So each step first frees the nodes
/// that the previous one despawned, as the end of a frame would. And after a step that needs a new
/// graph or requests another scene, further steps are postponed to the next frame, which has it.
pub(crate) fn next_fixed_step(
    mut time: Write<Time>,
    mut input: Write<Input>,
    mut scene: Write<Scene>,
    director: Read<Director>,
    stack: Read<Stack>,
    workers: Workers,
) -> bool {
    let follows_a_step = time.steps_this_frame() > 0;
    let must_wait = scene.has_outgrown_graph() || director.changes(stack.depth());
    let steps = !(follows_a_step && must_wait) && time.enter_fixed_step();
    if steps {
        input.begin_fixed_step();
        if follows_a_step {
            scene.release();
        }
        scene.remember_transforms(workers);
    } else {
        time.leave_fixed_steps();
        input.end_fixed_steps();
    }
    steps
}
