//! Deep recursion on the workers and in background tasks.

use std::hint::black_box;
use std::sync::mpsc;
use std::time::Duration;

use frameweave::prelude::*;

/// Fills a square grid from its corner, by a recursion as deep as the grid has cells. Each call
/// takes over 100 bytes, so a side of 200 needs more than Rust's default of 2 MiB.
fn flood_fill(side: usize) -> usize {
    fn fill(cells: &mut [bool], side: usize, x: usize, y: usize) {
        if x < side && y < side && !std::mem::replace(&mut cells[y * side + x], true) {
            let neighbours =
                [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
            for index in 0..4 {
                let (x, y) = black_box(&neighbours)[index];
                fill(cells, side, x, y);
            }
        }
    }
    let mut cells = vec![false; side * side];
    fill(&mut cells, side, 0, 0);
    cells.iter().filter(|&&is_filled| is_filled).count()
}

/// Fills a grid in a job on a worker, and another in a task.
fn assert_fills(app: &mut App, side: usize) {
    let (filled, counts) = mpsc::channel();
    let from_job = filled.clone();
    app.set_jitter(Some(Duration::ZERO));
    let job = move || from_job.send(flood_fill(side)).unwrap();
    app.add_job(Phase::Update, &format!("fill {side}"), job).unwrap();
    let task = move |_: &_| filled.send(flood_fill(side)).unwrap();
    app.get_mut::<Tasks>().unwrap().spawn(task, |()| {}).unwrap();
    app.step(Duration::from_millis(16)).unwrap();
    app.get_mut::<Loop>().unwrap().remove(&format!("Update/fill {side}")).unwrap();
    assert_eq!([counts.recv(), counts.recv()], [Ok(side * side); 2]);
}

#[test]
fn a_flood_fill_that_fits_a_main_thread_fits_a_worker_and_a_task() {
    assert_fills(&mut App::new(), 200);
}

#[test]
fn the_stack_size_holds_for_threads_that_have_started_and_for_later_ones() {
    let mut app = App::new();
    assert_fills(&mut app, 10);
    app.set_stack_size(64 << 20).unwrap();
    assert_fills(&mut app, 500);
    app.set_workers(3).unwrap();
    assert_fills(&mut app, 501);
}

#[test]
fn tasks_keep_their_order_when_the_stack_size_changes() {
    let (mut app, (ran, order)) = (App::new(), mpsc::channel());
    for (number, delay) in [(0, 50), (1, 0)] {
        let ran = ran.clone();
        let task = move |_: &_| {
            std::thread::sleep(Duration::from_millis(delay));
            ran.send(number).unwrap();
        };
        app.get_mut::<Tasks>().unwrap().spawn(task, |()| {}).unwrap();
        app.set_stack_size(16 << 20).unwrap();
    }
    assert_eq!([order.recv(), order.recv()], [Ok(0), Ok(1)]);
}

#[test]
fn a_stack_size_out_of_range_is_refused() {
    let error = App::new().set_stack_size(4096).unwrap_err().to_string();
    assert!(error.contains("4096 bytes") && error.contains("1 MiB"), "{error}");
}
