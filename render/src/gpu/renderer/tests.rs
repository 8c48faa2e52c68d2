//! Tests that need private access: a device with low limits, and a picture taken during an upload.

use std::slice;

use frameweave_jobs::Workers;
use glam::{Mat4, Vec3};

use super::*;
use crate::{
    Blend, Color, DrawList, Filter, Geometry, Line, Look, Material, Quad, TextureId, View,
};

const SIDE: u32 = 16;
const SEGMENT_SLOTS: u32 = 50;

fn lowered(limits: wgpu::Limits) -> wgpu::Limits {
    wgpu::Limits {
        max_storage_buffer_binding_size: u64::from(SEGMENT_SLOTS) * size_of::<Quad>() as u64,
        max_buffer_size: 1 << 20,
        max_texture_dimension_2d: 64,
        ..limits
    }
}

/// A renderer, and a packet with a view whose units are pixels from the top left.
fn open(limits: fn(wgpu::Limits) -> wgpu::Limits) -> (Renderer, Packet) {
    let gpu = try_backends(Backend::Auto, |descriptor| {
        Gpu::open_with_limits(&wgpu::Instance::new(descriptor), None, Backend::Auto, limits)
            .map(|gpu| (gpu, ()))
    });
    let renderer = Renderer::new(gpu.unwrap().0, None, UVec2::splat(SIDE)).unwrap();
    let scale = 2.0 / SIDE as f32;
    let view_projection = Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.5))
        * Mat4::from_scale(Vec3::new(scale, -scale, 0.1));
    let mut packet = Packet::default();
    packet.views.push(View { view_projection, shows_lines: true, ..View::default() });
    renderer.attach(&mut packet);
    (renderer, packet)
}

/// Submits the slots of `materials`, the even ones first, and reads the target as it stands.
fn draw(renderer: &mut Renderer, packet: &mut Packet, materials: &[Material]) -> Image {
    let mut list = DrawList::default();
    list.fill(Workers::SERIAL, materials.len(), |slots, list| {
        slots.for_each(|slot| list.push((slot % 2) as f32, slot as u32));
    });
    packet.slots = materials.len() as u32;
    list.finish(Workers::SERIAL, materials, packet, 0);
    renderer.submit(slice::from_mut(packet), &mut Passes::default()).unwrap();
    let encoder = renderer.gpu.device.create_command_encoder(&Default::default());
    readback::read(&renderer.gpu, encoder, renderer.offscreen.as_ref().unwrap()).unwrap()
}

fn pixel_quad(index: u32) -> Quad {
    let origin = Vec3::new((index % SIDE) as f32, (index / SIDE) as f32, 0.0);
    Quad { x: Vec3::X, y: Vec3::Y, origin }
}

#[test]
fn a_scene_of_many_segments_gives_the_same_picture_as_one() {
    // Pixel n is a sprite, a mesh or a line, in a colour of its own.
    const SPRITES: u32 = 130;
    const SLOTS: u32 = 190;
    let color = |index: u32| Color::hex(index << 16 | (255 - index));
    let pictures = [|limits| limits, lowered].map(|limits| {
        let ((mut renderer, mut packet), mut meshes) = (open(limits), Meshes::default());
        // The mesh lies in the plane of y and z, so that it shows only if its z axis arrives.
        let corners = vec![Vec3::ZERO, Vec3::Y, Vec3::Z, Vec3::Y + Vec3::Z];
        let mesh = meshes.add(Geometry::new(corners, vec![0, 1, 2, 1, 2, 3]).unwrap());
        renderer.upload_meshes(&mut meshes).unwrap();
        let mesh = Material::mesh(mesh, TextureId::WHITE, Blend::Opaque, Filter::Linear);
        let mut materials = vec![Material::default(); SPRITES as usize];
        materials.resize(SLOTS as usize, mesh.unlit(true).two_sided(true));
        packet.lines.extend((SLOTS..SIDE * SIDE).map(|index| {
            let start = pixel_quad(index).origin + Vec3::new(0.4, 0.5, 0.0);
            Line::new(start, start + Vec3::X * 0.7, color(index))
        }));
        // The buffers grow twice, and must keep their contents.
        let [_, _, picture] = [0..30, 30..SPRITES, SPRITES..SLOTS].map(|slots| {
            let quads: Vec<_> = slots.clone().map(pixel_quad).collect();
            let look = |slot| Look { color: color(slot), region: [0; 4] };
            packet.begin();
            packet.write(|writer| {
                writer.quads(slots.start, &quads);
                writer.looks(slots.start, &slots.clone().map(look).collect::<Vec<_>>());
                if slots.start == SPRITES {
                    writer.z_axes(SPRITES, &vec![Vec3::X; quads.len()]);
                }
            });
            draw(&mut renderer, &mut packet, &materials[..slots.end as usize])
        });
        (picture, packet.draw_calls())
    });
    let [(whole, whole_calls), (cut, cut_calls)] = pictures;
    assert_eq!(whole.bytes(), cut.bytes());
    // Each half of the order crosses three segments of sprites and two of meshes.
    assert_eq!((whole_calls, cut_calls), (4, 10));
    for (index, found) in (0..).zip(cut.bytes().chunks(4)) {
        let close = found.iter().zip(color(index).to_srgb8()).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(close, "pixel {index} is {found:?}");
    }
}

#[test]
fn what_is_too_large_for_the_device_is_one_error_and_the_rest_is_drawn() {
    let (mut renderer, mut packet) = open(lowered);
    let (mut textures, mut meshes) = (Textures::default(), Meshes::default());
    let wide = textures.add(Image::from_rgba(65, 1, vec![255; 260]).unwrap());
    let small = textures.add(Image::from_rgba(1, 1, vec![255; 4]).unwrap());
    let error = renderer.upload(&mut textures).unwrap_err();
    assert!(matches!(error, Error::TextureTooLarge { width: 65, height: 1, limit: 64 }));
    renderer.upload(&mut textures).unwrap();
    let geometry = Geometry::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], [0, 1, 2].repeat(10_000));
    let huge = meshes.add(geometry.unwrap());
    assert!(matches!(renderer.upload_meshes(&mut meshes), Err(Error::MeshTooLarge { id: 1, .. })));
    renderer.upload_meshes(&mut meshes).unwrap();

    packet.begin();
    packet.write(|writer| {
        writer.quads(0, &[0, 1, 2].map(pixel_quad));
        writer.looks(0, &[Look::default(); 3]);
    });
    let sprite = |texture| Material::sprite(texture, Blend::Alpha, Filter::Linear);
    let mesh = Material::mesh(huge, small, Blend::Opaque, Filter::Linear);
    let image = draw(&mut renderer, &mut packet, &[sprite(wide), mesh, sprite(small)]);
    assert_eq!([0, 1, 2].map(|x| image.pixel(x, 0)), [[0; 4], [0; 4], [255; 4]]);
}

#[test]
fn the_old_image_shows_until_its_successor_is_whole() {
    let ((mut renderer, mut packet), mut textures) = (open(|limits| limits), Textures::default());
    let (red, green) = (Color::RED.to_srgb8(), Color::GREEN.to_srgb8());
    let id = textures.add(Image::from_rgba(1, 1, red.into()).unwrap());
    renderer.upload(&mut textures).unwrap();
    textures.set_upload_budget(Duration::MAX, 4);
    textures.replace(id, Image::from_rgba(1, 3, green.repeat(3)).unwrap()).unwrap();
    for wanted in [red, red, green] {
        renderer.upload(&mut textures).unwrap();
        packet.begin();
        packet.write(|writer| {
            writer.quads(0, &[Quad { y: Vec3::Y * 3.0, ..pixel_quad(0) }]);
            writer.looks(0, &[Look::default()]);
        });
        let materials = [Material::sprite(id, Blend::Alpha, Filter::Linear)];
        let image = draw(&mut renderer, &mut packet, &materials);
        assert_eq!([0, 2].map(|y| image.pixel(0, y)), [wanted; 2]);
    }
}

#[test]
fn a_texture_that_the_device_fails_to_make_is_one_error_and_is_left_out() {
    let ((mut renderer, _), mut textures) = (open(lowered), Textures::default());
    // With our own check lifted, wgpu refuses the texture as it would for want of memory.
    renderer.gpu.max_side = u32::MAX;
    textures.set_upload_budget(Duration::MAX, 260);
    let refused = textures.add(Image::from_rgba(65, 2, vec![255; 520]).unwrap());
    let small = textures.add(Image::from_rgba(1, 1, vec![255; 4]).unwrap());
    assert!(matches!(renderer.upload(&mut textures), Err(Error::Device { .. })));
    assert!(!renderer.is_lost());
    renderer.upload(&mut textures).unwrap();
    let is_shown = [refused, small].map(|id| renderer.painter.textures.bindings.get(id).is_some());
    assert_eq!(is_shown, [false, true]);
}
