//! Random trees under random edits, against a naive recursive reference.

use frameweave::prelude::*;

use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof, proptest};
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::apps::{app_on, run, square};

/// An edit of one node. Spawning makes that node the parent.
#[derive(Clone, Debug)]
enum Edit {
    Spawn {
        root: bool,
        sprite: bool,
        transform: Transform,
    },
    Despawn,
    Reparent(Option<Index>),
    Move(Transform),
    LocalZ(i32),
    GlobalZ(f32),
    Visible(bool),
    /// So much moving of other nodes that the scene stops following edits one by one.
    Flood,
}

fn transform() -> impl Strategy<Value = Transform> {
    let vector =
        |range: std::ops::Range<f32>| [range.clone(), range.clone(), range].prop_map(Vec3::from);
    (vector(-20.0..20.0), -3.0..3.0f32, vector(0.8..1.2)).prop_map(|(translation, angle, scale)| {
        Transform { translation, rotation: Quat::from_rotation_z(angle), scale }
    })
}

fn spawn() -> impl Strategy<Value = Edit> {
    (0..8, 0..8, transform()).prop_map(|(root, sprite, transform)| Edit::Spawn {
        root: root == 0,
        sprite: sprite > 0,
        transform,
    })
}

fn edit() -> impl Strategy<Value = (Index, Edit)> {
    let edit = prop_oneof![
        6 => spawn(),
        1 => proptest::strategy::Just(Edit::Despawn),
        3 => proptest::option::weighted(0.8, any::<Index>()).prop_map(Edit::Reparent),
        2 => transform().prop_map(Edit::Move),
        3 => (-2..3).prop_map(Edit::LocalZ),
        2 => (-2..3i8).prop_map(|z| Edit::GlobalZ(f32::from(z) / 2.0)),
        1 => (0..3).prop_map(|n| Edit::Visible(n > 0)),
    ];
    (any::<Index>(), edit)
}

struct Node {
    id: NodeId,
    parent: Option<NodeId>,
    transform: Transform,
    sprite: bool,
    visible: bool,
    local_z: i32,
    global_z: f32,
}

/// The nodes in their order of arrival; a new parent or local z counts as arriving anew.
#[derive(Default)]
struct Reference(Vec<Node>);

impl Reference {
    fn is_within(&self, id: Option<NodeId>, ancestor: NodeId) -> bool {
        let node = id.and_then(|id| self.0.iter().find(|node| node.id == id));
        node.is_some_and(|node| node.id == ancestor || self.is_within(node.parent, ancestor))
    }

    fn remove(&mut self, id: NodeId) {
        while let Some(child) = self.0.iter().find(|node| node.parent == Some(id)) {
            self.remove(child.id);
        }
        self.0.retain(|node| node.id != id);
    }

    /// Makes one edit both here and in `scene`.
    fn apply(&mut self, scene: &mut Scene, (which, edit): &(Index, Edit)) {
        let at = (!self.0.is_empty()).then(|| which.index(self.0.len()));
        if let Edit::Spawn { root, sprite, transform } = *edit {
            let parent = at.filter(|_| !root).map(|at| self.0[at].id);
            let new = match parent {
                Some(parent) => scene.spawn_under(parent).unwrap(),
                None => scene.spawn(),
            };
            let id = if sprite { new.sprite(square()) } else { new }.transform(transform).id();
            self.0.push(Node {
                id,
                parent,
                transform,
                sprite,
                visible: true,
                local_z: 0,
                global_z: 0.0,
            });
            return;
        }
        let Some(at) = at else { return };
        let id = self.0[at].id;
        match *edit {
            Edit::Despawn => {
                scene.despawn(id).unwrap();
                self.remove(id);
            }
            Edit::Reparent(parent) => {
                let parent = parent.map(|parent| parent.get(&self.0).id);
                let cycle = self.is_within(parent, id);
                if parent != self.0[at].parent {
                    assert_eq!(scene.set_parent(id, parent).is_err(), cycle);
                    if !cycle {
                        self.0[at].parent = parent;
                        self.0[at..].rotate_left(1);
                    }
                }
            }
            Edit::LocalZ(z) if z != self.0[at].local_z => {
                scene.edit(id).unwrap().local_z(z);
                self.0[at].local_z = z;
                self.0[at..].rotate_left(1);
            }
            Edit::Move(transform) => {
                scene.edit(id).unwrap().transform(transform);
                self.0[at].transform = transform;
            }
            Edit::GlobalZ(z) => {
                scene.edit(id).unwrap().global_z(z);
                self.0[at].global_z = z;
            }
            Edit::Visible(visible) => {
                scene.edit(id).unwrap().visible(visible);
                self.0[at].visible = visible;
            }
            Edit::Flood => flood(scene),
            Edit::Spawn { .. } | Edit::LocalZ(_) => {}
        }
    }

    fn children(&self, parent: Option<NodeId>) -> Vec<&Node> {
        let mut children = Vec::from_iter(self.0.iter().filter(|node| node.parent == parent));
        children.sort_by_key(|node| node.local_z);
        children
    }

    /// Checks the world transforms from `node` down, and returns what is drawn, in tree order.
    fn visit<'a>(&'a self, scene: &Scene, node: &'a Node, above: Affine3A) -> Vec<&'a Node> {
        let Transform { translation, rotation, scale } = node.transform;
        let world = above
            * Affine3A::from_translation(translation)
            * Affine3A::from_quat(rotation)
            * Affine3A::from_scale(scale);
        let actual = scene.world(node.id).unwrap();
        assert!(actual.abs_diff_eq(world, 0.01), "{:?} is at {actual}, not {world}", node.id);

        let children = self.children(Some(node.id));
        let (behind, in_front) =
            children.split_at(children.partition_point(|child| child.local_z < 0));
        let visit = |child: &&'a Node| self.visit(scene, child, world);
        let mut drawn = Vec::from_iter(behind.iter().flat_map(visit));
        drawn.extend(node.sprite.then_some(node));
        drawn.extend(in_front.iter().flat_map(visit));
        drawn.retain(|_| node.visible);
        drawn
    }

    fn check(&self, app: &App) {
        assert_eq!(app.scene().len(), self.0.len());
        let visit = |root| self.visit(&app.scene(), root, Affine3A::IDENTITY);
        let mut drawn = Vec::from_iter(self.children(None).into_iter().flat_map(visit));
        drawn.sort_by(|a, b| a.global_z.total_cmp(&b.global_z));
        assert_eq!(app.draw_order(), Vec::from_iter(drawn.iter().map(|node| node.id)));
    }
}

fn flood(scene: &mut Scene) {
    let root = scene.spawn().id();
    (0..300).for_each(|_| _ = scene.spawn_under(root).unwrap());
    (0..300).for_each(|z| _ = scene.edit(root).unwrap().local_z(z));
    scene.despawn(root).unwrap();
}

fn check_frames(frames: &[Vec<(Index, Edit)>]) {
    let hashes = [0, 3].map(|workers| {
        let (mut app, mut reference) = (app_on(workers), Reference::default());
        // Far enough out that nothing is culled.
        app.scene_mut().camera_mut().zoom = 0.01;
        Vec::from_iter(frames.iter().map(|edits| {
            edits.iter().for_each(|edit| reference.apply(&mut app.scene_mut(), edit));
            run(&mut app, 1);
            reference.check(&app);
            app.state_hash()
        }))
    });
    assert_eq!(hashes[0], hashes[1]);
}

fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(2);
    Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..Config::default()
    }
}

#[test]
fn small_trees_equal_the_reference() {
    proptest!(seeded(200), |(frames in vec(vec(edit(), 0..16), 1..12))| check_frames(&frames));
}

#[test]
fn trees_equal_the_reference_when_laid_out_anew() {
    let edit = prop_oneof![30 => edit(), 1 => any::<Index>().prop_map(|at| (at, Edit::Flood))];
    proptest!(seeded(16), |(frames in vec(vec(edit, 0..80), 4))| check_frames(&frames));
}

#[test]
fn trees_of_several_chunks_equal_the_reference() {
    let start = vec((any::<Index>(), spawn()), 5000);
    proptest!(seeded(2), |(start in start, mut frames in vec(vec(edit(), 0..200), 5))| {
        frames.insert(0, start);
        check_frames(&frames);
    });
}

#[test]
fn order_survives_many_insertions_at_one_place() {
    let mut app = app_on(0);
    let [first, last] = [(); 2].map(|()| app.scene_mut().spawn().sprite(square()).id());
    let mut expected = vec![first, last];
    for z in 0..2000 {
        // Each lands right after `first`, which uses up the gap in any scheme of labels.
        let id =
            app.scene_mut().spawn_under(first).unwrap().sprite(square()).local_z(2000 - z).id();
        expected.insert(1, id);
        if z % 37 == 0 {
            run(&mut app, 1);
            assert_eq!(app.draw_order(), expected);
        }
    }
}
