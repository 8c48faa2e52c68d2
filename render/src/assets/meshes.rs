//! The meshes that instances can show.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::digests::Digests;
use crate::{Error, Geometry, Result};

/// Names a mesh in [`Meshes`]. It carries the mesh's bounds, so that culling needs no lookup.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "SavedId", try_from = "SavedId")]
pub struct MeshId {
    number: u32,
    centre: Vec3,
    reach: f32,
}

// Equality is total although the bounds are floats, because positions are never NaN.
impl Eq for MeshId {}

impl Hash for MeshId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

/// A [`MeshId`] in a file, which must be checked.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct SavedId((u32, Vec3, f32));

impl From<MeshId> for SavedId {
    fn from(MeshId { number, centre, reach }: MeshId) -> Self {
        Self((number, centre, reach))
    }
}

impl TryFrom<SavedId> for MeshId {
    type Error = &'static str;

    fn try_from(SavedId((number, centre, reach)): SavedId) -> Result<Self, Self::Error> {
        let is_valid = (1..=Self::MAX_NUMBER).contains(&number) && !centre.extend(reach).is_nan();
        is_valid.then_some(Self { number, centre, reach }).ok_or("no mesh can have this id")
    }
}

impl MeshId {
    /// How many bits a mesh's number takes. A material keeps its wrap modes in the rest of a `u32`.
    pub(crate) const BITS: u32 = 28;
    pub(crate) const MAX_NUMBER: u32 = (1 << Self::BITS) - 1;

    /// The id as a number, counting up from 1 in the order added.
    #[inline]
    #[doc(hidden)]
    pub const fn bits(self) -> u32 {
        self.number
    }

    /// The middle of the mesh's bounding box.
    #[inline]
    #[doc(hidden)]
    pub const fn centre(self) -> Vec3 {
        self.centre
    }

    /// Half the width of a cube about the [`centre`](Self::centre) that holds the mesh.
    #[inline]
    #[doc(hidden)]
    pub const fn reach(self) -> f32 {
        self.reach
    }
}

/// A store of meshes. They stay in memory, so that a new renderer can upload them again.
#[derive(Debug, Default)]
pub struct Meshes {
    pub(crate) geometries: BTreeMap<u32, Geometry>,
    /// The number of the mesh added last.
    digests: Digests,
    last: u32,
    released: Vec<u32>,
    /// Meshes added or freed that the renderer has not seen, oldest first.
    pub(crate) changed: VecDeque<u32>,
    /// A token shared with the renderer that has all but the `changed` meshes. Any other renderer
    /// must upload the whole store.
    pub(crate) renderer_token: Option<Arc<()>>,
}

impl Meshes {
    /// Adds a mesh. Its instances appear once it is uploaded.
    pub fn add(&mut self, geometry: Geometry) -> MeshId {
        let widen = |(min, max): (Vec3, Vec3), &point| (min.min(point), max.max(point));
        let (min, max) = geometry.positions.iter().fold((Vec3::MAX, Vec3::MIN), widen);
        // The corners are halved before they are added, so that the sum cannot overflow.
        let centre = min / 2.0 + max / 2.0;
        // After the highest number they start from 1 again, passing over the meshes that remain.
        self.last = self.last % MeshId::MAX_NUMBER + 1;
        while self.geometries.contains_key(&self.last) {
            self.last = self.last % MeshId::MAX_NUMBER + 1;
        }
        self.geometries.insert(self.last, geometry);
        self.changed.extend(self.renderer_token.is_some().then_some(self.last));
        MeshId { number: self.last, centre, reach: (max - centre).max(centre - min).max_element() }
    }

    /// Frees a mesh at the end of the frame. Its id is not used again before 268,435,455 meshes
    /// have been added to the store.
    pub fn release(&mut self, id: MeshId) -> Result<()> {
        if !self.geometries.contains_key(&id.number) {
            return Err(Error::NoMesh { id: id.number });
        }
        self.released.push(id.number);
        Ok(())
    }

    /// Frees the released meshes. The GPU's copies go with the next upload.
    #[doc(hidden)]
    pub fn end_frame(&mut self) {
        for number in self.released.drain(..) {
            self.geometries.remove(&number);
            self.digests.forget(number);
            self.changed.extend(self.renderer_token.is_some().then_some(number));
        }
    }

    /// Hashes the ids and the geometry.
    #[doc(hidden)]
    pub fn hash_contents(&self, hasher: &mut impl Hasher) {
        self.last.hash(hasher);
        for (&number, geometry) in &self.geometries {
            (number, self.digests.get(number, || digest(geometry))).hash(hasher);
        }
    }
}

fn digest(Geometry { positions, indices, normals, uvs, colors }: &Geometry) -> u64 {
    [
        cast_slice(positions),
        cast_slice(indices),
        cast_slice(normals),
        cast_slice(uvs),
        cast_slice(colors),
    ]
    .into_iter()
    .fold(0, |seed, bytes| xxh3_64_with_seed(bytes, seed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_start_again_after_the_highest_and_spare_the_meshes_that_remain() {
        let mut meshes = Meshes::default();
        let [_, freed, _] = [(); 3].map(|()| meshes.add(Geometry::square()));
        meshes.release(freed).unwrap();
        meshes.end_frame();
        meshes.last = MeshId::MAX_NUMBER - 1;
        let numbers = [(); 3].map(|()| meshes.add(Geometry::square()).bits());
        assert_eq!(numbers, [MeshId::MAX_NUMBER, 2, 4]);
    }
}
