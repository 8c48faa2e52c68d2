//! glTF's typed arrays: strided, sparse, or of normalised integers.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::{Index, buffer};

use super::LoadResult;
use super::source::{Budget, Source, byte_range, lookup, valid};

/// The limit on numbers in the decoded arrays, and in the meshes and tracks made from them.
const MAX_NUMBERS: u64 = 1 << 28;

/// A decoded accessor: elements of `width` numbers each.
#[derive(Clone, Debug)]
pub(super) struct Floats {
    pub(super) numbers: Arc<[f32]>,
    pub(super) width: usize,
}

impl Floats {
    pub(super) fn len(&self) -> usize {
        self.numbers.len() / self.width
    }

    /// The element at `index`, padded with ones to `N` numbers.
    #[inline]
    pub(super) fn get<const N: usize>(&self, index: usize) -> [f32; N] {
        let item = &self.numbers[index * self.width..][..self.width];
        std::array::from_fn(|axis| item.get(axis).copied().unwrap_or(1.0))
    }
}

pub(super) struct Accessors<'a> {
    source: &'a Source,
    /// The accessors decoded so far, by index. Primitives and channels often share one.
    decoded: HashMap<usize, Floats>,
    pub(super) numbers: Budget,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        let numbers = Budget::new(MAX_NUMBERS, "numbers in meshes and animations");
        Self { source, decoded: HashMap::new(), numbers }
    }

    /// Decodes an accessor as floats. They must be finite, and an element's width must be in
    /// `widths`.
    pub(super) fn floats(
        &mut self,
        index: Index<Accessor>,
        widths: RangeInclusive<usize>,
    ) -> LoadResult<Floats> {
        let (accessor, kind, width) = self.describe(index, widths)?;
        if let Some(floats) = self.decoded.get(&index.value()) {
            return Ok(floats.clone());
        }
        let numbers = self.decode(accessor, kind, width, |it| float(it, kind, accessor.normalized));
        let numbers = numbers.map_err(|cause| format!("accessor {index}: {cause}"))?;
        if let Some(number) = numbers.iter().find(|number| !number.is_finite()) {
            return Err(format!("accessor {index} holds {number}, but numbers must be finite"));
        }
        let floats = Floats { numbers: numbers.into(), width };
        self.decoded.insert(index.value(), floats.clone());
        Ok(floats)
    }

    pub(super) fn indices(&self, index: Index<Accessor>) -> LoadResult<Vec<u32>> {
        let (accessor, kind, width) = self.describe(index, 1..=1)?;
        if !matches!(kind, ComponentType::U8 | ComponentType::U16 | ComponentType::U32) {
            return Err(format!("accessor {index} holds {kind:?}, but indices must be unsigned"));
        }
        self.decode(accessor, kind, width, unsigned)
            .map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn describe(
        &self,
        index: Index<Accessor>,
        widths: RangeInclusive<usize>,
    ) -> LoadResult<(&'a Accessor, ComponentType, usize)> {
        let accessor = lookup(&self.source.root.accessors, index, "accessor")?;
        let kind = valid(accessor.component_type, format_args!("accessor {index}'s component"))?.0;
        let width = valid(accessor.type_, format_args!("accessor {index}'s type"))?.multiplicity();
        if !widths.contains(&width) {
            let wanted = widths.end();
            return Err(format!(
                "accessor {index} has {width} numbers an item, but needs {wanted}"
            ));
        }
        Ok((accessor, kind, width))
    }

    fn decode<T: Copy + Default>(
        &self,
        accessor: &Accessor,
        kind: ComponentType,
        width: usize,
        number: impl Fn(&[u8]) -> T,
    ) -> LoadResult<Vec<T>> {
        let (count, size) = (accessor.count.0, kind.size() * width);
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense = accessor.buffer_view.map(|view| self.items(view, offset, count, size));
        let dense = dense.transpose()?;
        self.numbers.spend(count.saturating_mul(width as u64))?;

        let mut numbers = vec![T::default(); count as usize * width];
        let set = |item: &mut [T], bytes: &[u8]| {
            item.iter_mut().zip(bytes.chunks(kind.size())).for_each(|(to, it)| *to = number(it));
        };
        for (item, bytes) in numbers.chunks_mut(width).zip(dense.into_iter().flatten()) {
            set(item, bytes);
        }
        if let Some(sparse) = &accessor.sparse {
            let (indices, values, changes) = (&sparse.indices, &sparse.values, sparse.count.0);
            self.numbers.spend(changes)?;
            let index_size = valid(indices.component_type, "sparse index type")?.0.size();
            let places =
                self.items(indices.buffer_view, indices.byte_offset.0, changes, index_size)?;
            let values = self.items(values.buffer_view, values.byte_offset.0, changes, size)?;
            for (place, bytes) in places.map(unsigned).zip(values) {
                let beyond = || format!("a sparse index is {place}, but it has {count} items");
                set(numbers.chunks_mut(width).nth(place as usize).ok_or_else(beyond)?, bytes);
            }
        }
        Ok(numbers)
    }

    /// The bytes of each of `count` elements in a buffer view. An element has `size` bytes.
    fn items(
        &self,
        view: Index<buffer::View>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> LoadResult<impl Iterator<Item = &'a [u8]> + use<'a>> {
        let (bytes, stride) = self.source.view(view)?;
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
        if stride < size {
            return Err(format!("its stride is {stride} bytes, but an item takes {size}"));
        }
        let length = |last: u64| last.saturating_mul(stride as u64).saturating_add(size as u64);
        let bytes = byte_range(bytes, offset, count.checked_sub(1).map_or(0, length))?;
        Ok(bytes.chunks(stride).map(move |item| &item[..size]))
    }
}

/// Reads a little-endian integer of one, two or four bytes.
fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |high, &byte| high << 8 | u32::from(byte))
}

fn float(bytes: &[u8], kind: ComponentType, normalized: bool) -> f32 {
    let bits = unsigned(bytes);
    let (value, full) = match kind {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
        ComponentType::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
        ComponentType::U8 => (bits as f32, f32::from(u8::MAX)),
        ComponentType::U16 => (bits as f32, f32::from(u16::MAX)),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalized { (value / full).max(-1.0) } else { value }
}
