//! A fade to black between scenes.

use std::fmt;
use std::time::Duration;

use crate::{
    App, Director, EffectId, Effects, Job, Loop, MaterialId, Materials, Phase, Read, Result, Time,
    Vec4, Write,
};

const DARKEN: &str = "fn shade(in: Surface) -> vec4<f32> {
    let light = 1.0 - uniforms[0].x;
    return vec4(in.color.rgb * light * light, mix(1.0, in.color.a, light));
}";

type Switch = Box<dyn FnOnce(&mut Director) + Send + Sync>;

/// The resource that darkens the picture, switches scenes, and brightens it again. It goes by unscaled
/// time, and goes on in a pause. Snapshots leave it alone.
pub struct Fade {
    effect: EffectId,
    material: MaterialId,
    /// From 0 to 1.
    darkness: f32,
    /// The seconds of each half.
    half: f32,
    /// It is there while the picture darkens.
    switch: Option<Switch>,
}

impl Fade {
    /// Adds the resource, its job `PreUpdate/fade`, and its effect at the end of the chain.
    pub fn install(app: &mut App) -> Result<()> {
        let mut effect = super::with_uniform(app, DARKEN, 0.0)?;
        effect.enabled = false;
        let (material, effect) = (effect.material, app.get_mut::<Effects>()?.push(effect)?);
        app.insert(Self { effect, material, darkness: 0.0, half: 0.0, switch: None });
        app.mark_cosmetic::<Self>();
        app.get_mut::<Loop>()?.add(Phase::PreUpdate, Job::new("fade", advance))
    }

    /// Starts a fade that takes `length` in all, and calls `switch` in its one wholly black frame. It
    /// takes the place of any fade that is under way.
    pub fn start(
        &mut self,
        length: Duration,
        switch: impl FnOnce(&mut Director) + Send + Sync + 'static,
    ) {
        self.half = length.as_secs_f32() / 2.0;
        self.switch = Some(Box::new(switch));
    }

    /// Whether a fade is under way.
    pub fn is_running(&self) -> bool {
        self.switch.is_some() || self.darkness > 0.0
    }
}

impl fmt::Debug for Fade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fade").field("darkness", &self.darkness).finish_non_exhaustive()
    }
}

fn advance(
    (time, mut fade, mut director): (Read<Time>, Write<Fade>, Write<Director>),
    (mut materials, mut effects): (Write<Materials>, Write<Effects>),
) -> Result<()> {
    // The frame that builds the new scene may be long, and must not use up the second half.
    let seconds = time.unscaled_delta().as_secs_f32().min(0.1);
    let change = if fade.half > 0.0 { seconds / fade.half } else { 1.0 };
    let darkness =
        (fade.darkness + if fade.switch.is_some() { change } else { -change }).clamp(0.0, 1.0);
    fade.darkness = darkness;
    effects.get_mut(fade.effect).into_iter().for_each(|effect| effect.enabled = darkness > 0.0);
    materials.set_uniform(fade.material, 0, Vec4::X * darkness)?;
    fade.switch.take_if(|_| darkness == 1.0).into_iter().for_each(|switch| switch(&mut director));
    Ok(())
}
