//! Editing the loop: a group of one's own, which runs on a condition, in a place of one's choice.

use std::time::Duration;

use frameweave::prelude::*;

struct Saves(u32);

fn main() -> Result<()> {
    let mut app = App::new();
    app.insert(Saves(0));

    let autosave = Group::new("Autosave")
        .run_if(|time: Read<Time>| time.frame().is_multiple_of(10))
        .with(Job::new("save", |mut saves: Write<Saves>| saves.0 += 1));
    app.get_mut::<Loop>()?.insert(Place::After("Update"), autosave)?;
    print!("{}", *app.get::<Loop>()?);

    for frame in 0..60 {
        if frame == 30 {
            app.get_mut::<Loop>()?.remove("Autosave")?;
        }
        app.step(Duration::from_millis(16))?;
    }
    println!("Saved {} times before the group was removed.", app.get::<Saves>()?.0);
    Ok(())
}
