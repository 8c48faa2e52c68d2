use frameweave_render::{Backend, Error, Look, Packet, Renderer, TextureId};
use glam::UVec2;

use crate::stage::{Stage, renderer, whole_view};

#[test]
fn the_noop_backend_runs_frames_and_refuses_a_screenshot() {
    let mut stage = Stage::new(Backend::Noop);
    assert_eq!(stage.renderer.backend(), Backend::Noop);
    stage.order(&[0]);
    for _ in 0..100 {
        stage.set(0, whole_view(), Look::default(), TextureId::WHITE);
        stage.submit().unwrap();
        assert!(!stage.packet.begin());
    }
    assert!(matches!(stage.screenshot(), Err(Error::NoPixels { .. })));
}

#[test]
fn bad_slots_are_errors_and_the_next_frame_recovers() {
    let mut stage = Stage::new(Backend::Noop);
    stage.packet.slots = u32::MAX;
    assert!(matches!(stage.submit(), Err(Error::TooManySlots { .. })));
    assert!(stage.packet.begin());
    stage.packet.slots = 4;
    stage.packet.write(|writer| writer.quads(4, &[whole_view()]));
    assert!(matches!(stage.submit(), Err(Error::SlotOutOfRange { slot: 4, slots: 4 })));
    assert!(stage.packet.begin());
    stage.submit().unwrap();
}

#[test]
fn a_packet_goes_only_to_its_own_renderer() {
    let (mut stage, mut other) = (Stage::new(Backend::Noop), renderer(Backend::Noop));
    assert!(matches!(
        other.submit(std::slice::from_mut(&mut stage.packet), &mut stage.passes),
        Err(Error::NotAttached)
    ));
    assert!(matches!(
        other.submit(&mut [Packet::default()], &mut stage.passes),
        Err(Error::NotAttached)
    ));
}

#[test]
fn a_backend_of_another_system_is_an_error_that_names_it() {
    let backend = if cfg!(windows) { Backend::Metal } else { Backend::Dx12 };
    let message = Renderer::headless(backend, UVec2::ONE).unwrap_err().to_string();
    assert!(message.contains(&backend.to_string()), "{message}");
}

#[test]
fn renderer_and_packet_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Renderer, Packet)>();
}
