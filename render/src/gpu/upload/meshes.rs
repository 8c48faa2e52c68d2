//! Meshes on the GPU.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use wgpu::BufferUsages;

use crate::gpu::device::Gpu;
use crate::{Color, Error, Geometry, Meshes, Result};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Color,
}

#[derive(Debug)]
pub(crate) struct GpuMesh {
    pub(crate) vertices: wgpu::Buffer,
    pub(crate) indices: wgpu::Buffer,
    pub(crate) index_count: u32,
}

#[derive(Debug, Default)]
pub(crate) struct GpuMeshes {
    meshes: BTreeMap<u32, GpuMesh>,
    /// A token shared with the store that these meshes came from. A store without it is a different
    /// one, or has served another renderer since.
    renderer_token: Arc<()>,
}

impl GpuMeshes {
    pub(crate) fn get(&self, number: u32) -> Option<&GpuMesh> {
        self.meshes.get(&number)
    }

    /// Applies the store's changes. Every mesh is tried, and the first failure is returned.
    pub(crate) fn update(&mut self, gpu: &Gpu, store: &mut Meshes) -> Result<()> {
        if !store
            .renderer_token
            .as_ref()
            .is_some_and(|token| Arc::ptr_eq(token, &self.renderer_token))
        {
            *self = Self::default();
            store.renderer_token = Some(self.renderer_token.clone());
            store.changed = store.geometries.keys().copied().collect();
        }
        let mut outcome = Ok(());
        for number in store.changed.drain(..) {
            match store.geometries.get(&number).map(|geometry| upload(gpu, number, geometry)) {
                Some(Ok(mesh)) => drop(self.meshes.insert(number, mesh)),
                Some(Err(error)) => outcome = outcome.and(Err(error)),
                None => drop(self.meshes.remove(&number)),
            }
        }
        outcome
    }
}

fn upload(gpu: &Gpu, id: u32, geometry: &Geometry) -> Result<GpuMesh> {
    let Geometry { positions, indices, normals, uvs, colors } = geometry;
    // Flat triangles cannot share corners, since each has a normal of its own.
    let count = if normals.is_empty() { indices.len() } else { positions.len() };
    let bytes = (count * size_of::<Vertex>()).max(size_of_val(&indices[..])) as u64;
    let limit = gpu.device.limits().max_buffer_size;
    if bytes > limit {
        return Err(Error::MeshTooLarge { id, bytes, limit });
    }
    let vertex = |index: usize, normal: Vec3| Vertex {
        position: positions[index],
        normal: normal.normalize_or_zero(),
        uv: uvs.get(index).copied().unwrap_or_default(),
        color: colors.get(index).copied().unwrap_or_default(),
    };
    let mut vertices = Vec::with_capacity(count);
    let sequential: Vec<u32>;
    let indices = if normals.is_empty() {
        for triangle in indices.as_chunks::<3>().0 {
            // The normal is computed in `f64`, because the squared area of a very large or small
            // triangle is outside the range of `f32`.
            let [a, b, c] = triangle.map(|index| positions[index as usize].as_dvec3());
            let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
            vertices.extend(triangle.map(|index| vertex(index as usize, normal)));
        }
        sequential = (0..count as u32).collect();
        &sequential
    } else {
        vertices.extend(normals.iter().enumerate().map(|(index, &normal)| vertex(index, normal)));
        indices
    };
    let fill = |label, bytes: &[u8], usage| {
        let buffer = gpu.buffer(label, bytes.len() as u64, usage | BufferUsages::COPY_DST);
        gpu.queue.write_buffer(&buffer, 0, bytes);
        buffer
    };
    let mesh = GpuMesh {
        vertices: fill("vertices", bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
        indices: fill("indices", bytemuck::cast_slice(indices), BufferUsages::INDEX),
        index_count: indices.len() as u32,
    };
    gpu.check().map(|()| mesh)
}
