mod benchmarks;
mod demos;
mod sample;
mod setup;

pub use demos::game::{Bullet, Bullets, Hull, Round, Screen, Side};
pub use sample::{FRAME, Sample, Settings};
pub use setup::VIEW;
