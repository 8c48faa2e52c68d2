//! Ordinary mistakes, each of which must work or get an error that says what to do.

use std::hash::{BuildHasher, RandomState};
use std::io::Write as _;
use std::process::{Command, Stdio};

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, run};

/// Calls every getter of the scene, and notes what `transform` gave.
struct Reader<const WRITES_TRANSFORMS: bool>(CameraId, Log<Result<Transform, String>>);

impl<const WRITES_TRANSFORMS: bool> Behaviour for Reader<WRITES_TRANSFORMS> {
    const TOUCHES: Columns = if WRITES_TRANSFORMS { Columns::ALL } else { Columns::APPEARANCE };

    fn reads(reads: &mut Reads) {
        reads.add::<Scene>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let (scene, id) = (frame.get::<Scene>(), node.id());
        assert!(scene.contains(id) && scene.len() == 1 && scene.world(id).is_ok());
        assert_eq!(scene.parent(id).unwrap(), None);
        assert!(scene.children(None).unwrap().eq([id]));
        assert_eq!(scene.added_camera(self.0).unwrap(), scene.camera());
        assert!(!format!("{scene:?} {:?}", scene.light()).is_empty());
        self.1.push(scene.transform(id).map_err(|error| error.to_string()));
    }
}

#[test]
fn a_behaviour_that_reads_the_scene_gets_a_transform_or_is_told_what_to_write() {
    fn read<const WRITES_TRANSFORMS: bool>(mut app: App) -> Result<Transform, String> {
        let (camera, log) = (app.scene_mut().add_camera(Camera::default()), Log::new());
        let reader = Reader::<WRITES_TRANSFORMS>(camera, log.clone());
        app.scene_mut().spawn().at(Vec2::X).behaviour(reader);
        run(&mut app, 1);
        log.take().remove(0)
    }

    for workers in [0, 4] {
        assert_eq!(read::<false>(app_on(workers)).unwrap().translation, Vec3::X);
        let refusal = read::<true>(app_on(workers)).unwrap_err();
        assert!(["TOUCHES", "NodeMut::transform"].iter().all(|hint| refusal.contains(hint)));
    }
}

#[test]
fn a_missing_resource_fails_frames_only_while_a_behaviour_would_run() -> Result<()> {
    struct Wind;
    struct Leaf;

    impl Behaviour for Leaf {
        fn reads(reads: &mut Reads) {
            reads.add::<Wind>();
        }
    }

    let ends: [fn(&mut Scene, NodeId) -> Result<()>; 3] = [
        Scene::despawn,
        |scene, leaf| scene.edit(leaf).map(|it| _ = it.remove_behaviour::<Leaf>()),
        |scene, leaf| scene.edit(leaf).map(|it| _ = it.paused(true)),
    ];
    for (mut app, end) in every_mode().zip(ends) {
        let leaf = app.scene_mut().spawn().behaviour(Leaf).id();
        assert!(app.step(STEP).unwrap_err().to_string().contains("no resource `Wind`"));
        end(&mut app.scene_mut(), leaf)?;
        run(&mut app, 2);
    }
    Ok(())
}

type Ids = (NodeId, TimerId, ListenerId, CameraId);

/// An app, and one id of each kind from its first scene or from a later one.
fn app_with_ids(switches: usize) -> Result<(App, Ids)> {
    let mut app = app_on(0);
    for _ in 0..switches {
        app.get_mut::<Director>()?.replace(|_| {});
        run(&mut app, 1);
    }
    let timer = app.add_timer(Timer::every(STEP), || {})?;
    let mut scene = app.scene_mut();
    let listener = scene.listen(0, |_: &Event<AfterUpdate>| {})?;
    let ids = (scene.spawn().id(), timer, listener, scene.add_camera(Camera::screen()));
    drop(scene);
    Ok((app, ids))
}

#[test]
fn an_app_refuses_the_ids_of_another() -> Result<()> {
    for switches in [0, 1] {
        let ((mut app, own), (_other, foreign)) =
            (app_with_ids(switches)?, app_with_ids(switches)?);
        let (node, timer, listener, camera) = foreign;
        app.add_job(Phase::Update, "look", move |all: Column<Transform>, commands: Commands| {
            assert!(all.get(node).is_none());
            commands.despawn(node);
        })?;
        run(&mut app, 1);
        let mut scene = app.scene_mut();
        assert!(scene.despawn(node).unwrap_err().to_string().contains("another app"));
        assert!(!scene.contains(node) && scene.edit(node).is_err() && scene.world(node).is_err());
        assert!(scene.add_timer(Timer::once(STEP).on_node(node), || {}).is_err());
        assert!(!scene.cancel_timer(timer) && !scene.remove_listener(listener));
        assert!(scene.remove_camera(camera).is_err());

        let (node, timer, listener, camera) = own;
        assert!(scene.cancel_timer(timer) && scene.remove_listener(listener));
        scene.despawn(node).and(scene.remove_camera(camera))?;
    }
    Ok(())
}

#[test]
fn the_ids_of_apps_built_alike_compare_hash_and_print_alike() -> Result<()> {
    let ((_, first), (_, second), hasher) =
        (app_with_ids(0)?, app_with_ids(0)?, RandomState::new());
    assert!(first == second && first.0.cmp(&second.0).is_eq());
    assert_eq!(hasher.hash_one(first), hasher.hash_one(second));
    assert_eq!(hasher.hash_one(first.0), hasher.hash_one((0_u32, 0_u32, 0_u32)));
    assert_eq!(
        format!("{first:?}"),
        "(NodeId { slot: 0, generation: 0, scene: SceneId(0) }, \
         TimerId(CallbackId { owner: None, serial: 1 }), \
         ListenerId(CallbackId { owner: Some(SceneId(0)), serial: 1 }), \
         CameraId { scene: SceneId(0), serial: 1 })"
    );
    Ok(())
}

/// What rustc says of `program`, checked against the library that cargo built beside this test.
fn compiler_errors(program: &str) -> String {
    let deps = std::env::current_exe().unwrap().with_file_name("");
    let is_library = |name: &str| name.starts_with("libframeweave-") && name.ends_with(".rlib");
    let files = deps.read_dir().unwrap().map(Result::unwrap);
    let libraries = files.filter(|file| is_library(&file.file_name().to_string_lossy()));
    let newest = libraries.max_by_key(|file| file.metadata().unwrap().modified().unwrap()).unwrap();
    let output = tempfile::tempdir().unwrap();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["-", "--edition=2024", "--crate-type=lib", "--emit=metadata"])
        .arg(format!("--out-dir={}", output.path().display()))
        .arg(format!("-Ldependency={}", deps.display()))
        .arg(format!("--extern=frameweave={}", newest.path().display()))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    rustc.stdin.take().unwrap().write_all(program.as_bytes()).unwrap();
    String::from_utf8(rustc.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn a_closure_with_a_wrong_parameter_gets_a_compile_error_that_says_so() {
    let calls = [
        "app.add_job(Phase::Update, \"job\", |_: &A| {});",
        "Job::new(\"job\", |_: &mut A| {});",
        "Group::new(\"group\").run_if(|_: &A| true);",
        "app.remote().post(|_: A| {});",
        "app.listen(0, |_: &Event<A>, _: &A| {});",
        "app.listen(0, |_: &A| {});",
        "app.add_edit(\"edit\", |_: u8, _: &A| {});",
        "tasks.spawn(|_| 0_u8, |_: u8, _: &A| {});",
    ];
    let mut program = "use frameweave::prelude::*; struct A;\n".to_owned();
    for (number, call) in calls.iter().enumerate() {
        program += &format!("fn call_{number}(app: &mut App, tasks: &mut Tasks) {{ {call} }}\n");
    }
    let errors = compiler_errors(&program);
    let count = |text| errors.matches(text).count();
    let headline = "]: this closure does not take the parameters that a frame can give";
    assert_eq!((count("error["), count(headline)), (calls.len(), calls.len()), "{errors}");
    assert_eq!(count("such as `Read<T>`, `Write<T>` and `Commands`"), calls.len(), "{errors}");
}
