use frameweave_render::Color;

#[test]
fn every_srgb_byte_survives_the_round_trip() {
    for byte in 0..=255 {
        assert_eq!(Color::hex(u32::from(byte) << 16 | 0x1234).to_srgb8(), [byte, 0x12, 0x34, 255]);
    }
}

#[test]
fn white_is_an_exact_identity() {
    for channel in 0..=u16::MAX {
        let color: Color = bytemuck::cast([channel; 4]);
        assert_eq!(color * Color::WHITE, color);
    }
}

#[test]
fn hue_goes_round_in_turns() {
    let hues = [0.0, 1.0 / 3.0, -1.0 / 3.0, 2.0].map(|turns| Color::hsv(turns, 1.0, 1.0));
    assert_eq!(hues, [Color::RED, Color::GREEN, Color::BLUE, Color::RED]);
}

#[test]
fn channels_out_of_range_are_clamped() {
    assert_eq!(Color::rgba(7.0, -1.0, f32::NAN, f32::INFINITY), Color::RED);
}
