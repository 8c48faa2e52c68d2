//! Names all of the battle's state, for the hashes, snapshots and save files.

use frameweave::prelude::*;

use super::company::{Dispatch, Report};
use super::grid::Grid;
use super::healer::Healer;
use super::luck::Luck;
use super::march::March;
use super::route::{Found, Pathfinder};
use super::*;
use crate::scenes::demos::siege::troops::{Hit, Side};

pub(super) fn register(app: &mut App) -> Result<()> {
    app.register_resource::<Batteries>("batteries")?;
    app.register_resource::<Holdings>("holdings")?;
    app.register_resource::<Luck>("luck")?;
    app.register_resource::<Map>("map")?;
    app.register_resource::<Score>("score")?;
    app.register_resource::<ShutGates>("shut gates")?;
    // Each step fills the grid anew, and only the view hears of bursts.
    app.mark_cosmetic::<Grid>();
    app.mark_cosmetic::<Burst>();

    app.register_behaviour::<Aim>("aim")?;
    app.register_behaviour::<Blessed>("blessed")?;
    app.register_behaviour::<Body>("body")?;
    app.register_behaviour::<Burning>("burning")?;
    app.register_behaviour::<Commander>("commander")?;
    app.register_behaviour::<Company>("company")?;
    app.register_behaviour::<Flag>("flag")?;
    app.register_behaviour::<Gate>("gate")?;
    app.register_behaviour::<Healer>("healer")?;
    app.register_behaviour::<Health>("health")?;
    app.register_behaviour::<March>("march")?;
    app.register_behaviour::<Motion>("motion")?;
    app.register_behaviour::<Projectile>("projectile")?;
    app.register_behaviour::<Route>("route")?;
    app.register_behaviour::<Side>("side")?;
    app.register_behaviour::<Soldier>("soldier")?;
    app.register_behaviour::<Stunned>("stunned")?;
    app.register_behaviour::<Tower>("tower")?;
    app.register_behaviour::<Weapon>("weapon")?;

    app.register_message::<Dispatch>("dispatch")?;
    app.register_message::<Fell>("fell")?;
    app.register_message::<Hit>("hit")?;
    app.register_message::<Report>("report")?;
    app.register_task::<Pathfinder>("pathfinder")?;
    app.register_event::<Found>("found")
}
