//! The senders, listeners and jobs of the test. Each reports to the ledger.

use std::sync::{Arc, Mutex, MutexGuard};

use frameweave::ListenerFn;
use frameweave::prelude::*;

use super::ledger::{Ledger, Listener, Note, Reader, SceneNumber};
use crate::apps::on_update;
use crate::model::callers::rarely_fail;
use crate::model::dice::{Dice, PHASES};

#[derive(Clone, Default)]
pub(super) struct Post(Arc<Mutex<Ledger>>);

impl Post {
    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap()
    }

    /// Adds the app's own listeners, and a sender and three readers to each phase. Returns the
    /// readers that the test may turn off, each with its path if that is done by disabling it.
    pub(super) fn install(&self, app: &mut App, dice: &mut Dice) -> Vec<(usize, Option<String>)> {
        let post = self.clone();
        // `Commands` is here so that no later listener needs new access, and has to wait a frame.
        let witness = move |note: &Event<Note>, _: Commands| post.ledger().deliver(**note);
        app.listen(i32::MIN, witness).unwrap();
        for priority in [-1, 1] {
            let id = app.listen(priority, self.listener(dice)).unwrap();
            self.enrol(id, None, None, false);
        }
        let post = self.clone();
        app.add_job(Phase::FixedUpdate, "step", move |_: Read<Scene>| post.ledger().begin_step())
            .unwrap();

        let (mut main_loop, mut optional) = (app.get_mut::<Loop>().unwrap(), Vec::new());
        for phase in PHASES {
            let (post, mut own) = (self.clone(), dice.fork());
            let send = move |commands: Commands| {
                (0..own.below(2)).for_each(|_| commands.send(post.ledger().send(false, None)));
                rarely_fail(&mut own)
            };
            main_loop.add(phase, Job::new("send", send)).unwrap();
            main_loop.add(phase, self.reader(phase, None, dice).1).unwrap();

            let (index, job) = self.reader(phase, None, dice);
            main_loop.add(phase, job).unwrap();
            optional.push((index, Some(format!("{phase:?}/reader {index}"))));

            let (post, (index, job)) = (self.clone(), self.reader(phase, None, dice));
            let is_on = move || !post.ledger().readers[index].is_off;
            main_loop.add(phase, Group::new("optional").run_if(is_on).with(job)).unwrap();
            optional.push((index, None));
        }
        optional
    }

    /// Fills a scene that sends notes as it is built, entered and left, and from a behaviour.
    pub(super) fn build(&self, scene: &mut Scene, dice: &mut Dice) {
        self.ledger().scenes += 1;
        let number = self.ledger().scenes;
        let post = self.clone();
        scene.on_enter(move |scene| {
            post.ledger().enter(number);
            scene.send(post.ledger().send(false, None));
        });
        let post = self.clone();
        scene.on_exit(move |scene| scene.send(post.ledger().send(false, None)));
        let post = self.clone();
        let send = move |_: &mut NodeMut, frame: &Frame| {
            frame.commands().send(post.ledger().send(false, None));
        };
        scene.spawn().behaviour(on_update(send));
        for _ in 0..2 {
            self.listen(scene, number, false, dice);
            self.add_reader(scene, number, dice);
        }
        scene.send(self.ledger().send(false, Some(number)));
    }

    /// Sends a note, or changes who gets them.
    pub(super) fn call(&self, scene: &mut Scene, dice: &mut Dice) {
        let top = self.ledger().top;
        match dice.below(120) {
            0..20 => scene.send(self.ledger().send(false, None)),
            20 | 21 => self.listen(scene, top, true, dice),
            22 => self.add_reader(scene, top, dice),
            23..28 => self.change_listener(scene, dice),
            _ => {}
        }
    }

    fn listen(&self, scene: &mut Scene, number: SceneNumber, is_new: bool, dice: &mut Dice) {
        let node = dice.one_in(2).then(|| scene.spawn().id());
        let priority = node.map_or(Priority::Fixed(dice.pick(&[-1, 0, 1])), Priority::Node);
        let id = scene.listen(priority, self.listener(dice)).unwrap();
        self.enrol(id, Some(number), node, is_new);
    }

    fn enrol(&self, id: ListenerId, scene: Option<usize>, node: Option<NodeId>, is_new: bool) {
        self.ledger().listeners.push(Listener { id, scene, node, is_active: true, is_new });
    }

    /// Pauses, resumes, despawns or removes one of the top scene's listeners.
    fn change_listener(&self, scene: &mut Scene, dice: &mut Dice) {
        let ledger = &mut *self.ledger();
        let own = ledger.listeners.iter_mut().filter(|it| it.scene == Some(ledger.top));
        let Some(listener) = own.rev().nth(dice.below(6)) else { return };
        listener.is_active = false;
        match (dice.below(6), listener.node) {
            (0, _) | (_, None) => {
                scene.remove_listener(listener.id);
                listener.node = None;
            }
            (1, Some(node)) => {
                scene.despawn(node).unwrap();
                listener.node = None;
            }
            (_, Some(node)) => {
                listener.is_active = dice.one_in(2);
                scene.edit(node).unwrap().paused(!listener.is_active);
            }
        }
    }

    /// The closure of the listener that is enrolled next.
    fn listener(&self, dice: &mut Dice) -> impl ListenerFn<Note, (Commands<'static>,)> + use<> {
        let (post, mut dice, index) = (self.clone(), dice.fork(), self.ledger().listeners.len());
        move |note: &Event<Note>, commands: Commands| {
            post.ledger().hear(index, **note);
            if !note.is_reply && dice.one_in(16) {
                commands.send(post.ledger().send(true, None));
            }
            if dice.one_in(8) { rarely_fail(&mut dice) } else { Ok(()) }
        }
    }

    fn add_reader(&self, scene: &mut Scene, number: SceneNumber, dice: &mut Dice) {
        let phase = dice.phase();
        scene.add_job(phase, self.reader(phase, Some(number), dice).1);
    }

    fn reader(&self, phase: Phase, scene: Option<SceneNumber>, dice: &mut Dice) -> (usize, Job) {
        let index = self.ledger().readers.len();
        let name = format!("reader {index}, of scene {scene:?} in {phase:?},");
        self.ledger().readers.push(Reader::new(name, scene));
        let (post, mut own) = (self.clone(), dice.fork());
        let job = Job::new(&format!("reader {index}"), move |notes: Events<Note>| {
            let numbers: Vec<_> = notes.iter().map(|note| note.number).collect();
            post.ledger().read(index, &numbers);
            if own.one_in(4) { rarely_fail(&mut own) } else { Ok(()) }
        });
        (index, if dice.one_in(4) { job.run_always() } else { job })
    }
}
