//! The six planes of a view.

use glam::{Mat4, Vec3A, Vec4};

/// A plane that everything is inside.
const OPEN: Vec4 = Vec4::new(0.0, 0.0, 0.0, f32::MAX);

/// A view's planes, transposed so that four are tested at once. The first matrix holds the sides,
/// and the second near and far. Each normal has an L1 length of 1, so that an upright cube reaches
/// exactly its half-width towards the plane.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Frustum([Mat4; 2]);

impl Frustum {
    pub(crate) const EVERYTHING: Self =
        Self([Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::MAX); 2]);

    pub(crate) fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        // An infinite far plane has no normal, nor has any plane of a degenerate camera. Such a
        // plane passes everything or nothing, by the sign of its distance.
        let scaled = |plane: Vec4| {
            let scaled = plane / plane.truncate().abs().element_sum();
            if scaled.is_finite() { scaled } else { OPEN * if plane.w > 0.0 { 1.0 } else { -1.0 } }
        };
        Self([[w + x, w - x, w + y, w - y], [z, w - z, z, w - z]].map(|planes| {
            let [a, b, c, d] = planes.map(scaled);
            Mat4::from_cols(a, b, c, d).transpose()
        }))
    }

    /// Whether a cube, given as a centre and a half-width, reaches into view.
    #[inline]
    pub(crate) fn touches(&self, cube: Vec4) -> bool {
        self.reach(cube).cmpge(Vec4::ZERO).all()
    }

    pub(crate) fn spread(&self) -> SpreadPlanes {
        let plane = |(set, lane): (usize, usize)| self.0[set].row(lane).to_array().map(Vec4::splat);
        SpreadPlanes([(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1)].map(plane))
    }

    /// Whether a box is wholly in view. Each plane is tested against the corner furthest outside
    /// it.
    pub(crate) fn holds(&self, min: Vec3A, max: Vec3A) -> bool {
        self.0.iter().all(|planes| {
            let worst = |axis: Vec4, low: f32, high: f32| (axis * low).min(axis * high);
            let distances = worst(planes.x_axis, min.x, max.x)
                + worst(planes.y_axis, min.y, max.y)
                + worst(planes.z_axis, min.z, max.z);
            (distances + planes.w_axis).cmpge(Vec4::ZERO).all()
        })
    }

    /// How far the planes must move before [`touches`](Self::touches) can change for this cube.
    #[inline]
    pub(crate) fn clearance(&self, cube: Vec4) -> f32 {
        self.reach(cube).min_element().abs()
    }

    /// The furthest that any plane has moved since `earlier`, or `None` if one has turned.
    pub(crate) fn shift_since(&self, earlier: &Self) -> Option<f32> {
        let shift = |a: Mat4, b: Mat4| {
            let is_parallel = (a.x_axis, a.y_axis, a.z_axis) == (b.x_axis, b.y_axis, b.z_axis);
            is_parallel.then(|| (a.w_axis - b.w_axis).abs().max_element())
        };
        Some(shift(self.0[0], earlier.0[0])?.max(shift(self.0[1], earlier.0[1])?))
    }

    /// How far a cube reaches inside the planes. It is out of view if any lane is negative.
    #[inline]
    fn reach(&self, cube: Vec4) -> Vec4 {
        let distances = |planes: &Mat4| {
            planes.x_axis * cube.x + planes.y_axis * cube.y + planes.z_axis * cube.z + planes.w_axis
        };
        distances(&self.0[0]).min(distances(&self.0[1])) + cube.w
    }
}

/// A view's planes with each number in all four lanes, so that four points are tested at once.
pub(crate) struct SpreadPlanes([[Vec4; 4]; 6]);

impl SpreadPlanes {
    /// For each point, how far it lies inside the plane that it is least inside of. A cube around it
    /// [touches](Frustum::touches) the view if the sum of that and its half-width is 0 or more.
    #[inline]
    pub(crate) fn insets(&self, points: &[Vec3A; 4]) -> Vec4 {
        let [a, b, c, d] = points.map(|point| point.extend(0.0));
        let [x, y, z] = [0, 1, 2].map(|axis| Mat4::from_cols(a, b, c, d).transpose().col(axis));
        let distance = |&[a, b, c, d]: &[Vec4; 4]| a * x + b * y + c * z + d;
        self.0[1..].iter().map(distance).fold(distance(&self.0[0]), Vec4::min)
    }
}
