//! A game whose behaviours and jobs meet in every way, and that writes down what it sees.

use frameweave::prelude::*;

pub(super) struct Gold(pub(super) u64);
pub(super) struct Level(pub(super) u8);
pub(super) struct Mute;
pub(super) struct Trader(pub(super) NodeId);
pub(super) struct Note(pub(super) u64);

impl Behaviour for Gold {}
impl Behaviour for Level {}
impl Behaviour for Mute {}

/// It depends on the order of all that is mixed in.
pub(super) fn mix(sum: u64, value: u64) -> u64 {
    (sum.rotate_left(9) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Behaviour for Trader {
    fn uses(uses: &mut Uses) {
        uses.own_mut::<Gold>();
        uses.any::<Level>();
        uses.inbox::<Note>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let level = frame.behaviour::<Level>(self.0).map_or(999, |level| level.0.into());
        let sum = node.inbox::<Note>().fold(level, |sum, note| mix(sum, note.0));
        if let Some(gold) = node.get_mut::<Gold>() {
            gold.0 = mix(gold.0, sum);
        }
        frame.commands().post(self.0, Note(mix(sum, node.id().number())));
    }
}

/// What a node's gold makes the job below do to it.
pub(super) enum Fate {
    Dies,
    LosesGold,
    GetsNewGold,
    GetsANote,
    None,
}

impl Fate {
    pub(super) fn of(gold: u64) -> Self {
        match gold >> 58 {
            0 => Self::Dies,
            1 => Self::LosesGold,
            2 => Self::GetsNewGold,
            3..20 => Self::GetsANote,
            _ => Self::None,
        }
    }
}

type Taxed<'a> = (NodeId, &'a mut Gold, Option<&'a mut Level>, &'a mut Transform, Without<Mute>);

fn tax(mut taxed: Query<Taxed>, commands: Commands) {
    taxed.for_each(|(id, gold, level, at, ())| {
        gold.0 = mix(gold.0, id.number());
        at.translation.x += 1.0;
        if let Some(level) = level {
            level.0 = level.0.wrapping_add(gold.0 as u8);
        }
        match Fate::of(gold.0) {
            Fate::Dies => commands.despawn(id),
            Fate::LosesGold => _ = commands.change(id).remove_behaviour::<Gold>(),
            Fate::GetsNewGold => _ = commands.change(id).behaviour(Gold(7)),
            Fate::GetsANote => commands.post(id, Note(gold.0)),
            Fate::None => {}
        }
    });
}

pub(super) type Joined = (NodeId, u64, u8, bool, f32);

/// What one call of `observe` saw. Cosmetic nodes come after the others.
#[derive(Debug, PartialEq)]
pub(super) struct Observation {
    pub(super) nodes: usize,
    pub(super) joined: Vec<Joined>,
    pub(super) inboxes: Vec<(NodeId, Vec<u64>)>,
}

#[derive(Default)]
pub(super) struct Seen(pub(super) Vec<Observation>);

type Join<'a> = (NodeId, (&'a Gold, &'a Level), Option<&'a Mute>, &'a Transform);

fn flatten((id, (gold, level), mute, at): Join) -> Joined {
    (id, gold.0, level.0, mute.is_some(), at.translation.x)
}

fn observe(
    mut join: Query<Join>,
    mut mail: Query<(NodeId, Inbox<Note>)>,
    all: Query<(NodeId, Option<Inbox<Note>>)>,
    mut seen: Write<Seen>,
) {
    // Every way through a query must give the same.
    let mut joined = Vec::from_iter(join.iter().map(flatten));
    let concatenate = |mut left: Vec<_>, right: Vec<_>| {
        left.extend(right);
        left
    };
    assert_eq!(join.reduce(|it| vec![flatten(it)], concatenate).unwrap_or_default(), joined);
    let mut odd = Vec::new();
    join.gather(&mut odd, |it| Some(flatten(it)).filter(|it| it.1 % 2 == 1));
    assert!(odd.iter().eq(joined.iter().filter(|it| it.1 % 2 == 1)));
    assert!(all.iter().filter_map(|(id, _)| join.get(id).map(flatten)).eq(joined.iter().copied()));
    assert_eq!((join.len(), join.is_empty()), (joined.len(), joined.is_empty()));

    let mut inboxes = Vec::new();
    mail.gather(&mut inboxes, |(id, inbox)| Some((id, Vec::from_iter(inbox.map(|note| note.0)))));
    let lengths = all.iter().filter_map(|(id, inbox)| Some((id, inbox?.len())));
    assert!(lengths.eq(inboxes.iter().map(|(id, notes)| (*id, notes.len()))));

    joined.sort_by_key(|it| it.0.is_cosmetic());
    inboxes.sort_by_key(|it| it.0.is_cosmetic());
    seen.0.push(Observation { nodes: all.len(), joined, inboxes });
}

#[derive(Default)]
pub(super) struct Heard {
    pub(super) gold: Vec<Change>,
    pub(super) gone: Vec<Change>,
    pub(super) is_last_frame: bool,
}

pub(super) fn install(app: &mut App) {
    app.insert(Seen::default());
    app.insert(Heard::default());
    app.add_job(Phase::FixedUpdate, "tax", tax).unwrap();
    app.add_job(Phase::FixedUpdate, "observe", observe).unwrap();
    app.add_job(Phase::Update, "observe", observe).unwrap();
    let hear = |gold: Feed<Gold>, gone: Despawned, mut heard: Write<Heard>| {
        heard.gold.extend(gold.iter());
        heard.gone.extend(gone.iter().map(Change::Removed));
    };
    let is_due = |time: Read<Time>, heard: Read<Heard>| {
        time.frame().is_multiple_of(7) || heard.is_last_frame
    };
    let rarely = Group::new("rarely").run_if(is_due).with(Job::new("hear", hear));
    app.get_mut::<Loop>().unwrap().add(Phase::Update, rarely).unwrap();
}
