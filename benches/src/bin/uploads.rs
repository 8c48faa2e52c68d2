//! How well the upload job keeps to its budget while 4096×4096 textures stream in at 60 fps.

use std::process::ExitCode;
use std::time::Duration;

use frameweave::{Backend, Image, Stats, Textures};
use frameweave_benches::{Result, percentiles, run, sample, warm_up};

const SIDE: u32 = 4096;
const TEXTURES: usize = 16;
/// The default upload budget of a frame, in time and in bytes.
const TIME: Duration = Duration::from_millis(2);
const BYTES: usize = 16 << 20;
const JOB: &str = "Initialization/upload";

fn main() -> ExitCode {
    run(measure)
}

fn measure() -> Result {
    let mut app = sample("empty", Backend::Auto)?;
    let backend = app.backend().filter(|&backend| backend != Backend::Noop);
    let backend = backend.ok_or("no adapter; install a driver such as mesa-vulkan-drivers")?;
    app.get_mut::<Textures>()?.set_upload_budget(TIME, BYTES);
    app.set_frame_limit(Some(60.0))?;
    warm_up(&mut app)?;

    let (mut times, mut bytes, mut whole) = (Vec::new(), Vec::new(), Vec::new());
    for shade in (1..=u8::MAX).take(TEXTURES) {
        let image = Image::from_rgba(SIDE, SIDE, vec![shade; (SIDE * SIDE * 4) as usize])?;
        let texture = app.get_mut::<Textures>()?.add(image);
        while app.get::<Textures>()?.is_uploading() {
            app.tick()?;
            app.timings(|timing| times.extend((timing.path == JOB).then_some(timing.elapsed)));
            whole.push(app.get::<Stats>()?.frame_time);
            bytes.push(app.get::<Textures>()?.uploaded_bytes());
        }
        app.get_mut::<Textures>()?.release(texture)?;
    }

    let (frames, late) = (times.len(), times.iter().filter(|&&time| time > TIME).count());
    println!("{TEXTURES} textures of {SIDE}x{SIDE} in {frames} frames, backend {backend}");
    println!("{:<14}{:>12}{:>12}{:>12}{:>12}", "", "p50", "p99", "max", "budget");
    let [p50, p99, max] = percentiles(times);
    println!("upload job    {p50:>12.3?}{p99:>12.3?}{max:>12.3?}{TIME:>12.3?}");
    let [p50, p99, max] = percentiles(whole);
    println!("whole frame   {p50:>12.3?}{p99:>12.3?}{max:>12.3?}");
    let [p50, p99, max] = percentiles(bytes);
    println!("bytes a frame {p50:>12}{p99:>12}{max:>12}{BYTES:>12}");
    println!("{late} of {frames} frames went over the time budget");
    Ok(())
}
