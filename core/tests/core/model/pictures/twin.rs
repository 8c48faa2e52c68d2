//! One of two apps that are given the same calls, but for one choice.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use frameweave::prelude::*;

use super::choices::Choices;
use super::stage::{Assets, Cast};
use crate::canvas::{SIDE, geometry, offscreen, texture};
use crate::model::dice::PHASES;

/// Where in the frame an edit is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Site {
    Host,
    Job(Phase),
    AfterVisit,
    AfterDraw,
}

type Edit = Box<dyn FnOnce(&mut Scene) + Send>;

/// An edit that waits for the frame to reach its site.
#[derive(Clone, Default)]
struct Pending(Arc<Mutex<Option<(Site, Edit)>>>);

impl Pending {
    fn reach(&self, site: Site, scene: &mut Scene) {
        if let Some((_, edit)) = self.0.lock().unwrap().take_if(|(due, _)| *due == site) {
            edit(scene);
        }
    }
}

/// The debug line that is drawn in each frame. The hash knows nothing of this resource.
struct Line(Option<(Vec3, Vec3, Color)>);

pub(super) struct Twin {
    pub(super) app: App,
    assets: Assets,
    pending: Pending,
}

impl Twin {
    pub(super) fn new(workers: usize) -> Self {
        let (mut app, pending) = (offscreen(workers), Pending::default());
        app.get_mut::<Textures>().unwrap().set_upload_budget(Duration::from_secs(60), 1 << 24);
        let textures = [1, 2].map(|pattern| texture(&mut app, 4, &texels(pattern)));
        let meshes = [Geometry::cube(), tiled_triangle()].map(|it| geometry(&mut app, it));
        for phase in PHASES {
            let pending = pending.clone();
            let edit = move |mut scene: Write<Scene>| pending.reach(Site::Job(phase), &mut scene);
            app.add_job(phase, "edit", edit).unwrap();
        }
        listen::<AfterVisit>(&mut app, Site::AfterVisit, pending.clone());
        listen::<AfterDraw>(&mut app, Site::AfterDraw, pending.clone());
        app.insert(Line(None));
        let draw = |line: Read<Line>, lines: Read<DebugLines>| {
            line.0.into_iter().for_each(|(from, to, color)| lines.add(from, to, color));
        };
        app.add_job(Phase::PreUpdate, "line", draw).unwrap();
        Self { app, assets: Assets { textures, meshes }, pending }
    }

    /// Starts again with a bare stage, which comes after `extras` nodes that draw nothing.
    pub(super) fn restart(&mut self, extras: usize) -> Cast {
        self.app.get_mut::<Director>().unwrap().restart(|_| {});
        self.app.step(Duration::ZERO).unwrap();
        let mut scene = self.app.scene_mut();
        (0..extras).for_each(|_| _ = scene.spawn());
        Cast::spawn(&mut scene, self.assets)
    }

    pub(super) fn edit_at(&mut self, site: Site, edit: impl FnOnce(&mut Scene) + Send + 'static) {
        *self.pending.0.lock().unwrap() = Some((site, Box::new(edit)));
        self.pending.reach(Site::Host, &mut self.app.scene_mut());
    }

    /// Sets what shows in the picture and is not part of any scene.
    pub(super) fn set_surroundings(&mut self, choose: &mut Choices) {
        let from = choose.offset("line start").extend(0.0) - Vec3::X * 25.0;
        let to = choose.offset("line end").extend(0.0) + Vec3::X * 25.0;
        let line = (from, to, choose.color("line colour"));
        self.app.insert(Line(choose.first("line", &[Some(line), None])));

        let image = Image::from_rgba(4, 4, texels(choose.any("texels", &[1, 3])).concat()).unwrap();
        self.app.get_mut::<Textures>().unwrap().replace(self.assets.textures[0], image).unwrap();

        let scale = choose.first("viewport scale", &[1.0, 1.25]);
        self.app.set_viewport(Viewport::new(UVec2::splat(SIDE), scale).unwrap()).unwrap();
    }
}

fn listen<E: 'static>(app: &mut App, site: Site, pending: Pending) {
    app.listen(0, move |_: &Event<E>, mut scene: Write<Scene>| pending.reach(site, &mut scene))
        .unwrap();
}

/// Sixteen bright texels, some of them half clear.
fn texels(pattern: u64) -> [[u8; 4]; 16] {
    let mut random = Random::new(pattern, 0);
    [(); 16].map(|()| (random.bits() as u32 | 0x4040_4040).to_le_bytes())
}

/// Its texture coordinates go beyond `0..1`, so that wrap modes show.
fn tiled_triangle() -> Geometry {
    let corners = [Vec2::splat(-0.7), Vec2::new(0.7, -0.7), Vec2::new(0.0, 0.7)];
    let triangle = Geometry::new(corners.map(|it| it.extend(0.0)).into(), vec![0, 1, 2]);
    triangle.unwrap().with_uvs(corners.map(|it| it * 2.0).into()).unwrap()
}
