//! Cosmetic nodes and types that come and go in every frame, and must change no step.

use frameweave::prelude::*;

use super::game::{MOVER_TYPES, add_mover};
use crate::model::dice::Dice;

struct Glow(u32);

impl Behaviour for Glow {
    const COSMETIC: bool = true;

    fn update(&mut self, node: &mut NodeMut, _: &Frame) {
        self.0 += 1;
        node.set_global_z(node.global_z());
    }
}

pub(super) fn install(app: &mut App, mut dice: Dice) {
    let sparkle = move |mut scene: Write<Scene>| -> Result<()> {
        let (cosmetic, simulated): (Vec<_>, Vec<_>) =
            scene.query::<NodeId>()?.iter().partition(|node| node.is_cosmetic());
        for spark in cosmetic {
            if dice.one_in(3) && scene.contains(spark) {
                scene.despawn(spark)?;
            }
        }
        for _ in 0..dice.pick(&[0, 2, 90]) {
            let host = (!simulated.is_empty()).then(|| dice.pick(&simulated));
            let spark =
                scene.spawn_cosmetic().local_z(dice.pick(&[-1, 0, 1])).at(dice.point()).id();
            scene.set_parent(spark, host.filter(|_| dice.one_in(2)))?;
            add_mover(&mut scene, spark, dice.below(MOVER_TYPES), &mut dice);
            if let Some(host) = host {
                let host = scene.edit(host)?;
                if dice.one_in(2) {
                    host.behaviour(Glow(0))
                } else {
                    host.remove_behaviour::<Glow>()
                };
            }
        }
        Ok(())
    };
    app.add_job(Phase::Update, "sparkle", sparkle).unwrap();
}
