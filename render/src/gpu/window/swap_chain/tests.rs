//! Recovery from failures that a real display cannot be made to give, tested on a scripted surface.

use std::collections::VecDeque;
use std::iter::repeat_with;

use super::Acquired::*;
use super::*;

const SIZE: UVec2 = UVec2::new(4, 3);

/// Gives these answers and then frames, and notes each call.
#[derive(Default)]
struct Scripted {
    answers: VecDeque<Acquired<()>>,
    refusals: u32,
    calls: Vec<&'static str>,
}

impl SwapChain for Scripted {
    type Frame = ();

    fn rebuild(&mut self) -> Result<()> {
        self.calls.push("rebuild");
        Ok(())
    }

    fn configure(&mut self, _: UVec2) -> Result<bool> {
        self.calls.push("configure");
        Ok(self.refusals.checked_sub(1).map(|left| self.refusals = left).is_none())
    }

    fn next(&mut self) -> Result<Acquired<()>> {
        self.calls.push("next");
        Ok(self.answers.pop_front().unwrap_or(Frame(())))
    }
}

/// A surface that has shown one frame.
fn running(answers: impl IntoIterator<Item = Acquired<()>>) -> (Recovery, Scripted) {
    let mut surface = Default::default();
    assert_eq!(frame(&mut surface, SIZE), "configure next draw");
    surface.1.answers.extend(answers);
    surface
}

/// The calls of one frame, and how it ended.
fn frame((recovery, chain): &mut (Recovery, Scripted), size: UVec2) -> String {
    let end = match recovery.acquire(chain, size) {
        Ok(Some(())) => "draw".into(),
        Ok(None) => "skip".into(),
        Err(error) => error.to_string(),
    };
    chain.calls.drain(..).chain([&*end]).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_a_new_size_configures_a_sound_surface() {
    let mut surface = running([]);
    assert_eq!(frame(&mut surface, SIZE), "next draw");
    assert_eq!(frame(&mut surface, UVec2::ONE), "configure next draw");
}

#[test]
fn a_timeout_skips_one_frame() {
    let mut surface = running([Unavailable]);
    assert_eq!(frame(&mut surface, SIZE), "next skip");
    assert_eq!(frame(&mut surface, SIZE), "next draw");
}

#[test]
fn an_outdated_or_lost_surface_is_repaired_within_the_frame() {
    assert_eq!(frame(&mut running([Outdated]), SIZE), "next configure next draw");
    assert_eq!(frame(&mut running([Lost]), SIZE), "next rebuild configure next draw");
}

#[test]
fn a_second_fault_is_left_to_the_next_frame() {
    let mut surface = running([Outdated, Lost]);
    assert_eq!(frame(&mut surface, SIZE), "next configure next skip");
    assert_eq!(frame(&mut surface, SIZE), "rebuild configure next draw");
}

#[test]
fn a_surface_that_refuses_its_size_is_rebuilt_before_it_is_asked_for_a_frame() {
    let mut surface = running([]);
    surface.1.refusals = 1;
    assert_eq!(frame(&mut surface, UVec2::ONE), "configure rebuild configure next draw");
}

#[test]
fn a_suboptimal_surface_is_configured_once_and_then_put_up_with() {
    let mut surface = running(repeat_with(|| Suboptimal(())).take(4));
    let frames = [(); 4].map(|()| frame(&mut surface, SIZE));
    assert_eq!(frames, ["next draw", "configure next draw", "next draw", "next draw"]);
}

#[test]
fn only_a_surface_that_never_comes_back_is_an_error() {
    let count = 2 * MAX_REBUILDS as usize;
    let mut surface = running((0..count).flat_map(|_| [Lost, Frame(())]));
    assert!((0..count).all(|_| frame(&mut surface, SIZE).ends_with("draw")));

    surface.1.answers.extend(repeat_with(|| Lost).take(count));
    let end = repeat_with(|| frame(&mut surface, SIZE)).find(|frame| !frame.ends_with("skip"));
    assert!(end.unwrap().ends_with("still lost after 100 rebuilds"));
}
