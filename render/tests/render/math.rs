//! The portable arithmetic: close to references in `f64`, and pinned to exact bits.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use frameweave_jobs::Random;
use frameweave_render::math;
use glam::{Affine3A, Mat3A, Mat4, Quat, Vec2, Vec3, Vec3A, Vec4};

fn randoms() -> impl Iterator<Item = Random> {
    (0..5000).map(|index| Random::new(7, index))
}

fn any_vector(random: &mut Random) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.range(-3.0..3.0)))
}

fn any_rotation(random: &mut Random) -> Quat {
    math::quat_normalize(Quat::from_vec4(any_vector(random).extend(random.range(-3.0..3.0))))
}

/// Checks that `found` is within one unit of the last place of `wanted`.
#[track_caller]
fn assert_last_place(found: f32, wanted: f64, of: impl std::fmt::Debug) {
    let nearest = (wanted as f32).abs();
    let unit = f64::from(nearest.next_up() - nearest);
    assert!((f64::from(found) - wanted).abs() <= unit, "{of:?} gives {found}, not {wanted}");
}

#[test]
fn scalar_functions_are_right_to_the_last_place() {
    let check = |range: Range<f32>, ours: fn(f32) -> f32, reference: fn(f64) -> f64| {
        for x in randoms().map(|mut random| random.range(range.clone())) {
            assert_last_place(ours(x), reference(x.into()), (x, &range));
        }
    };
    // The sine has three methods, each for its range of angles.
    for reach in [0.25, 7.0, 70_000.0, 1e30] {
        check(-reach..reach, math::sin, f64::sin);
        check(-reach..reach, math::cos, f64::cos);
        check(-reach..reach, math::tan, f64::tan);
        check(-reach..reach, math::atan, f64::atan);
        check(-reach..reach, math::cbrt, f64::cbrt);
        check(-reach..reach, |x| math::hypot(x, 3.0), |x| x.hypot(3.0));
        check(0.0..reach, math::ln, f64::ln);
        check(0.0..reach, |x| math::powf(x, 0.75), |x| x.powf(0.75));
    }
    check(-1.0..1.0, math::asin, f64::asin);
    check(-1.0..1.0, math::acos, f64::acos);
    check(-80.0..80.0, math::exp, f64::exp);
    check(-5.0..5.0, |y| math::atan2(y, -2.0), |y| y.atan2(-2.0));
}

#[test]
fn the_sine_stays_precise_beside_its_zeros() {
    for quarters in -45_000..45_000 {
        let angle = (f64::from(quarters) * std::f64::consts::FRAC_PI_2) as f32;
        let ((sin, cos), wanted) = (math::sin_cos(angle), f64::from(angle).sin_cos());
        assert_last_place(sin, wanted.0, angle);
        assert_last_place(cos, wanted.1, angle);
    }
}

#[test]
fn special_values_follow_the_standard() {
    for angle in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(math::sin(angle).is_nan() && math::cos(angle).is_nan());
    }
    assert_eq!((math::sin_cos(0.0), math::sin(FRAC_PI_2), math::cos(PI)), ((0.0, 1.0), 1.0, -1.0));
    let powers = [(2.0, 10.0), (-2.0, 3.0), (0.0, 0.0), (1.0, f32::NAN), (10.0, 50.0), (0.0, 2.0)];
    let wanted = [1024.0, -8.0, 1.0, 1.0, f32::INFINITY, 0.0];
    assert_eq!(powers.map(|(base, exponent)| math::powf(base, exponent)), wanted);
    let powers = [0, 1, 5, -2, i32::MIN].map(|exponent| math::powi(-2.0, exponent));
    assert_eq!(powers, [1.0, -2.0, -32.0, 0.25, 0.0]);
}

#[test]
fn rotations_agree_with_doubles() {
    for random in &mut randoms().collect::<Vec<_>>() {
        let (a, b, vector) = (any_rotation(random), any_rotation(random), any_vector(random));
        let (axis, angle, fraction) = (vector.normalize(), random.range(-7.0..7.0), random.unit());
        let (wide_a, wide_b) = (a.as_dquat(), b.as_dquat());
        let about = |axis: Vec3| glam::DQuat::from_axis_angle(axis.as_dvec3(), angle.into());
        for (found, wanted) in [
            (math::quat_mul(a, b), wide_a * wide_b),
            (math::quat_normalize(a * 3.0), wide_a),
            (math::quat_lerp(a, b, fraction), wide_a.lerp(wide_b, fraction.into())),
            (math::quat_slerp(a, b, fraction), wide_a.slerp(wide_b, fraction.into())),
            (math::quat_slerp(a, -a, fraction), wide_a),
            (math::quat_from_axis_angle(axis, angle), about(axis)),
            (math::quat_from_rotation_x(angle), about(Vec3::X)),
            (math::quat_from_rotation_y(angle), about(Vec3::Y)),
            (math::quat_from_rotation_z(angle), about(Vec3::Z)),
        ] {
            assert!(found.as_dquat().abs_diff_eq(wanted, 5e-7), "{found} is not {wanted}");
        }
        let turned = math::quat_mul_vec3(a, vector).as_dvec3();
        assert!(turned.abs_diff_eq(wide_a * vector.as_dvec3(), 2e-6));
        let angle = math::vec2_to_angle(math::vec2_from_angle(fraction * 6.0 - 3.0) * 9.0);
        assert!((angle - (fraction * 6.0 - 3.0)).abs() < 5e-7);
    }
}

#[test]
fn a_transform_is_inverted_and_split_into_its_parts() {
    for random in &mut randoms().collect::<Vec<_>>() {
        let scale = (any_vector(random).abs() + 0.5)
            * Vec3::new(random.range(-1.0..1.0).signum(), 1.0, 1.0);
        let (rotation, translation) = (any_rotation(random), any_vector(random));
        let transform = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        assert!((math::affine_determinant(transform) / scale.element_product() - 1.0).abs() < 1e-5);
        let identity = math::affine_inverse(transform) * transform;
        assert!(identity.abs_diff_eq(Affine3A::IDENTITY, 1e-5));
        let matrix = Mat4::from(transform).transpose();
        assert!((matrix * math::mat4_inverse(matrix)).abs_diff_eq(Mat4::IDENTITY, 1e-5));

        let parts = math::affine_to_scale_rotation_translation(transform);
        assert!(parts.0.abs_diff_eq(scale, 1e-5) && parts.2 == translation);
        assert!((parts.1.dot(rotation).abs() - 1.0).abs() < 1e-6);
        let sheared = Affine3A::from_scale(Vec3::new(30.0, 1.0, 0.2)) * transform;
        assert!(
            (math::affine_to_scale_rotation_translation(sheared).1.length() - 1.0).abs() < 1e-6
        );
    }
}

#[test]
fn sums_keep_their_order_and_products_are_not_fused() {
    // Summed in any other order, 1e8 swallows a 1.
    assert_eq!(math::vec4_dot(Vec4::new(1e8, 1.0, -1e8, 1.0), Vec4::ONE), 2.0);
    // A fused multiply and subtract would leave the rounding error of 0.1 * 0.3.
    let axis = Vec3A::new(0.0, 0.1, 0.3);
    let flat = Affine3A { matrix3: Mat3A::from_cols(Vec3A::X, axis, axis), ..Affine3A::IDENTITY };
    assert_eq!(math::affine_determinant(flat), 0.0);
}

/// Replays rest on these bits. A change here is a change of every recording's hashes.
#[test]
fn results_have_the_same_bits_on_every_platform() {
    let sines = [0.1, 1.0, 1000.0, 1e9].map(|angle| math::sin(angle).to_bits());
    assert_eq!(sines, [0x3dcc_7577, 0x3f57_6aa4, 0x3f53_ae61, 0x3f0b_bc65], "{sines:x?}");

    let mut digest = 0_u64;
    for random in &mut randoms().collect::<Vec<_>>() {
        let (a, b, vector) = (any_rotation(random), any_rotation(random), any_vector(random));
        let (Vec3 { x, y, z }, unit) = (vector, random.unit());
        let sheared = Affine3A::from_scale(vector) * Affine3A::from_rotation_translation(a, vector);
        let (scale, rotation, _) = math::affine_to_scale_rotation_translation(sheared);
        let scalars = [math::sin, math::cos, math::tan, math::atan, math::exp, math::cbrt];
        let results = [
            &scalars.map(|function| function(x))[..],
            &[math::asin, math::acos, math::ln].map(|function| function(unit)),
            &[math::atan2(y, x), math::hypot(x, y), math::powf(unit, z), math::powi(x, 7)],
            &math::vec2_from_angle(x * 100.0).to_array(),
            &[math::vec2_to_angle(Vec2::new(y, z)), math::affine_determinant(sheared)],
            &math::quat_mul(a, math::quat_from_axis_angle(vector.normalize(), y)).to_array(),
            &math::quat_mul_vec3(a, vector).to_array(),
            &math::quat_lerp(a, b, unit).to_array(),
            &math::quat_slerp(a, b, unit).to_array(),
            &math::affine_inverse(sheared).to_cols_array(),
            &math::mat4_inverse(sheared.into()).to_cols_array(),
            &scale.to_array(),
            &rotation.to_array(),
        ];
        for result in results.concat() {
            digest = (digest ^ u64::from(result.to_bits())).wrapping_mul(0x100_0000_01b3);
        }
    }
    assert_eq!(digest, 0xad8e_40d0_47c8_b35b, "{digest:#x}");
}
