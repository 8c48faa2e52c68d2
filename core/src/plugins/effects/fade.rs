//! A fade to black between scenes.

use std::fmt;
use std::time::Duration;

use crate::{App, Director, Effects, Materials, Phase, Plugin, Read, Result, Time, Vec4, Write};

const DARKEN: &str = "fn shade(in: Surface) -> vec4<f32> {
    let light = 1.0 - uniforms[0].x;
    return vec4(in.color.rgb * light * light, mix(1.0, in.color.a, light));
}";

type Switch = Box<dyn FnOnce(&mut Director) + Send + Sync>;

/// The plugin, and the resource that darkens the picture, switches scenes, and brightens it again. It
/// goes by unscaled time, and goes on in a pause. Snapshots leave it alone.
#[derive(Default)]
pub struct Fade {
    /// From 0 to 1.
    darkness: f32,
    /// The seconds of each half.
    half: f32,
    /// It is there while the picture darkens.
    switch: Option<Switch>,
}

impl Plugin for Fade {
    const NAME: &str = "fade";

    /// Its job is `PreUpdate/fade`, and its effect goes at the end of the chain.
    fn add_to(self, app: &mut App) -> Result<()> {
        let mut effect = super::with_uniform(app, DARKEN, 0.0)?;
        effect.enabled = false;
        let (material, effect) = (effect.material, app.get_mut::<Effects>()?.push(effect)?);
        app.insert(self);
        app.mark_cosmetic::<Self>();
        let job =
            move |time: Read<Time>,
                  (mut fade, mut director): (Write<Self>, Write<Director>),
                  (mut materials, mut effects): (Write<Materials>, Write<Effects>)| {
                let darkness = fade.advance(&time, &mut director);
                effects.get_mut(effect).into_iter().for_each(|it| it.enabled = darkness > 0.0);
                materials.set_uniform(material, 0, Vec4::X * darkness)
            };
        app.add_job(Phase::PreUpdate, "fade", job)
    }
}

impl Fade {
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

    /// Returns the new darkness.
    fn advance(&mut self, time: &Time, director: &mut Director) -> f32 {
        // The frame that builds the new scene may be long, and must not use up the second half.
        let seconds = time.unscaled_delta().as_secs_f32().min(0.1);
        let change = if self.half > 0.0 { seconds / self.half } else { 1.0 };
        let change = if self.switch.is_some() { change } else { -change };
        self.darkness = (self.darkness + change).clamp(0.0, 1.0);
        if let Some(switch) = self.switch.take_if(|_| self.darkness == 1.0) {
            switch(director);
        }
        self.darkness
    }
}

impl fmt::Debug for Fade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fade").field("darkness", &self.darkness).finish_non_exhaustive()
    }
}
