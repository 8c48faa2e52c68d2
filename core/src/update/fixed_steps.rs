//! Deciding whether another fixed step runs in this frame.

use frameweave_jobs::Workers;

use super::director::Director;
use crate::input::Input;
use crate::scene::{Scene, Stack};
use crate::schedule::{Read, Write};
use crate::time::Time;

/// A step must do the same wherever the frames fall. So each frees what the last one despawned,
/// and one that needs a new graph or asks for another scene puts off further steps to the next
/// frame, which will have it.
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
