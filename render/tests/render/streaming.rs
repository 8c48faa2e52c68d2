use std::time::Duration;

use frameweave_render::{Backend, Color, Image, Look, TextureId, View};

use crate::stage::{BLACK, BLUE, GREEN, RED, Stage, square, tinted, whole_view};

#[test]
fn a_texture_is_reserved_filled_by_rows_and_released() {
    let mut stage = Stage::new(Backend::Auto);
    let id = stage.textures.reserve();
    stage.set(0, whole_view(), Look::default(), id);
    stage.order(&[0]);
    assert_eq!(stage.shoot().pixel(9, 19), BLACK);
    for (time, bytes, color, slices) in [
        (Duration::MAX, 0, RED, vec![4096; 32]),
        (Duration::MAX, 100_000, GREEN, vec![98_304, 32_768]),
        (Duration::ZERO, usize::MAX, BLUE, vec![65_536; 2]),
    ] {
        stage.textures.set_upload_budget(time, bytes);
        stage
            .textures
            .replace(id, Image::from_rgba(1024, 32, color.repeat(1024 * 32)).unwrap())
            .unwrap();
        for slice in slices {
            assert!(stage.textures.is_uploading());
            stage.renderer.upload(&mut stage.textures).unwrap();
            assert_eq!(stage.textures.uploaded_bytes(), slice);
        }
        assert!(!stage.textures.is_uploading());
        let image = stage.shoot();
        assert_eq!([0, 19].map(|y| image.pixel(9, y)), [color; 2]);
    }
    stage.textures.set_upload_budget(Duration::ZERO, 0);
    stage.textures.replace(id, Image::from_rgba(1, 4, RED.repeat(4)).unwrap()).unwrap();
    stage.textures.release(id).unwrap();
    assert_eq!(stage.shoot().pixel(9, 19), RED, "a screenshot finishes uploads");
    stage.textures.end_frame();
    assert_eq!(stage.shoot().pixel(9, 19), BLACK);
    assert!(stage.textures.release(id).is_err());
    assert_ne!(stage.textures.reserve(), id);
}

#[test]
fn packets_draw_in_order_and_keep_their_data_when_left_out() {
    let mut stage = Stage::new(Backend::Auto);
    stage.packet.views[0].background = Color::BLUE;
    stage.set(0, square(0.0, 0.0, 12.0), tinted(Color::RED), TextureId::WHITE);
    stage.order(&[0]);
    stage.shoot();
    let sibling = stage.packet.sibling();
    let lower = std::mem::replace(&mut stage.packet, sibling);
    assert!(stage.packet.begin());
    stage.packet.views.push(View::default());
    // The default view is clip space.
    stage.set(0, square(-1.0, -1.0, 0.5), tinted(Color::GREEN), TextureId::WHITE);
    stage.order(&[0]);
    assert_eq!(stage.shoot().pixel(9, 19), [0; 4]);
    let mut packets = [lower, stage.packet];
    stage.renderer.submit(&mut packets, &mut stage.passes).unwrap();
    let image =
        stage.renderer.screenshot(&mut stage.textures, &packets, &mut stage.passes).unwrap();
    assert_eq!([2, 9, 15].map(|x| image.pixel(x, 19)), [GREEN, RED, BLUE]);
}

#[test]
fn large_images_keep_to_the_default_bytes_and_arrive_intact() {
    let mut stage = Stage::new(Backend::Auto);
    let bytes = [RED, GREEN].map(|color| color.repeat(4001 * 600)).concat();
    let id = stage.textures.add(Image::from_rgba(4001, 1200, bytes).unwrap());
    stage.set(0, whole_view(), Look::default(), id);
    stage.order(&[0]);
    stage.renderer.upload(&mut stage.textures).unwrap();
    assert!(stage.textures.is_uploading());
    assert!((1..=16 << 20).contains(&stage.textures.uploaded_bytes()));
    let image = stage.shoot();
    assert_eq!([0, 9, 10, 19].map(|y| image.pixel(19, y)), [RED, RED, GREEN, GREEN]);
}
