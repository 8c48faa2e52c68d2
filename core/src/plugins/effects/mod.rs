//! Ready-made [effects](crate::Effect). They use only the public API, so each is also an example.
//!
//! ```
//! use frameweave::effects::{bloom, tone_mapping};
//! use frameweave::prelude::*;
//!
//! let mut app = App::new();
//! let (glow, tones) = (bloom(&mut app, 1.0, 0.8)?, tone_mapping(&mut app, 1.0)?);
//! let mut effects = app.get_mut::<Effects>()?;
//! effects.set_hdr(true);
//! for effect in glow.into_iter().chain([tones]) {
//!     effects.push(effect)?;
//! }
//! # Ok::<(), Error>(())
//! ```

mod fade;

pub use fade::Fade;

use crate::{App, Effect, Materials, Result, Target, Textures, Vec4};

/// The effects that make all that is brighter than `threshold` glow, to be pushed in order. White is
/// 1, so a threshold of 1 or more needs [HDR](crate::Effects::set_hdr).
///
/// They take four materials and four targets. The x of uniform 0 is the threshold in the first one's
/// material, and the `strength` in the last one's.
pub fn bloom(app: &mut App, threshold: f32, strength: f32) -> Result<Vec<Effect>> {
    let target =
        |divisor| -> Result<Target> { Ok(app.get_mut::<Textures>()?.add_view_target(divisor)?) };
    let [half, quarter, eighth, blurred] = [2, 4, 8, 8].map(target);
    let (half, quarter, eighth, blurred) = (half?, quarter?, eighth?, blurred?);
    let bright = with_uniform(app, include_str!("bright.wgsl"), threshold)?;
    let shrink = with_uniform(app, include_str!("blur.wgsl"), 1.0)?;
    let spread = with_uniform(app, include_str!("blur.wgsl"), 1.5)?;
    let add = with_uniform(app, include_str!("glow.wgsl"), strength)?;
    for (index, target) in [quarter, blurred].into_iter().enumerate() {
        app.get_mut::<Materials>()?.set_texture(add.material, index, target.texture())?;
    }
    let between = |mut effect: Effect, source: Option<Target>, target| {
        (effect.source, effect.target) = (source.map(|it| it.texture()), Some(target));
        effect
    };
    let chain = [
        (bright, None, half),
        (shrink, Some(half), quarter),
        (shrink, Some(quarter), eighth),
        (spread, Some(eighth), blurred),
    ];
    Ok(chain
        .into_iter()
        .map(|(effect, source, target)| between(effect, source, target))
        .chain([add])
        .collect())
}

/// The effect that brings colours above 1 into range. After multiplying by `exposure`, the x of its
/// uniform 0, it leaves those up to 0.8 as they are, and bends the rest smoothly towards 1.
pub fn tone_mapping(app: &mut App, exposure: f32) -> Result<Effect> {
    with_uniform(app, include_str!("tone_mapping.wgsl"), exposure)
}

fn with_uniform(app: &mut App, wgsl: &str, value: f32) -> Result<Effect> {
    let mut materials = app.get_mut::<Materials>()?;
    let material = materials.add(wgsl)?;
    materials.set_uniform(material, 0, Vec4::X * value)?;
    Ok(Effect::new(material))
}
