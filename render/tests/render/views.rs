use frameweave_render::{Area, Backend, Color, Line, Material, TextureId};
use glam::{UVec2, Vec3};

use crate::stage::{BLACK, BLUE, GREEN, RED, Stage, assert_near, square, tinted, whole_view};

fn area(min: [u32; 2], max: [u32; 2]) -> Area {
    Area { min: UVec2::from(min), max: UVec2::from(max) }
}

#[test]
fn a_view_keeps_to_its_area_and_its_own_order() {
    let mut stage = Stage::new(Backend::Auto);
    stage.set(0, whole_view(), tinted(Color::RED), TextureId::WHITE);
    stage.set(1, square(-50.0, -50.0, 60.0), tinted(Color::GREEN), TextureId::WHITE);
    stage.order(&[0]);
    let inset = stage.add_view();
    (inset.area, inset.background) = (area([10, 0], [500, 10]), Color::BLUE.with_alpha(0.5));
    stage.order_in(1, &[1]);
    for empty in [area([5, 5], [2, 9]), area([30, 30], [40, 40])] {
        let view = stage.add_view();
        (view.area, view.background) = (empty, Color::WHITE);
    }
    stage.order_in(2, &[1]);
    // The second frame sends no order.
    for _ in 0..2 {
        let image = stage.shoot();
        assert_eq!([(9, 7), (12, 10), (12, 7)].map(|(x, y)| image.pixel(x, y)), [RED, RED, GREEN]);
        assert_near(image.pixel(17, 2), [188, 0, 188, 255]);
        assert_eq!((stage.packet.visible(), stage.packet.draw_calls()), (3, 3));
    }
}

#[test]
fn a_clip_holds_only_its_own_instances_with_batching_on_or_off() {
    let mut stage = Stage::new(Backend::Auto);
    stage.packet.views[0].clips = vec![(3, Area::default()), (1 << 24, area([10, 0], [99, 5]))];
    let clipped = |clip| Material::default().clipped(clip);
    stage.place(0, whole_view(), tinted(Color::RED), clipped(1 << 24));
    stage.place(1, whole_view(), tinted(Color::WHITE), clipped(3));
    stage.place(2, square(0.0, 0.0, 8.0), tinted(Color::GREEN), clipped(0));
    stage.place(3, square(0.0, 0.0, 4.0), tinted(Color::BLUE), clipped(0));
    for (batching, calls) in [(true, 3), (false, 4)] {
        stage.packet.views[0].batching = batching;
        stage.order(&[0, 1, 2, 3]);
        let image = stage.shoot();
        let found = [(10, 4), (9, 4), (10, 5), (6, 19), (2, 19)].map(|(x, y)| image.pixel(x, y));
        assert_eq!((found, stage.packet.draw_calls()), ([RED, BLACK, BLACK, GREEN, BLUE], calls));
    }
}

#[test]
fn lines_are_one_pixel_wide_and_on_top_in_views_that_show_them() {
    let mut stage = Stage::new(Backend::Auto);
    stage.set(0, whole_view(), tinted(Color::RED), TextureId::WHITE);
    stage.order(&[0]);
    let end = |x| Vec3::new(x, 9.5, -9.0);
    stage.packet.lines.push(Line::new(end(0.0), end(20.0), Color::GREEN));
    for (shows_lines, wanted) in [(false, RED), (true, GREEN)] {
        stage.packet.views[0].shows_lines = shows_lines;
        let image = stage.shoot();
        assert_eq!([9, 10, 11].map(|y| image.pixel(5, y)), [RED, wanted, RED]);
    }
}
