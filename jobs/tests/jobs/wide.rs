//! Wide work against the standard library.

use frameweave_jobs::{Bins, Pool, Random, Scratch, SortKey, Sorter, Workers, contain_panic};
use proptest::prelude::*;

use crate::fixtures::{in_every_mode, seeded};

fn sorted<K: Ord>(indices: impl Iterator<Item = usize>, key: impl Fn(usize) -> K) -> Vec<u32> {
    let mut order: Vec<_> = indices.map(|index| index as u32).collect();
    order.sort_by_key(|&index| key(index as usize));
    order
}

fn noise(seed: u64, index: usize) -> u64 {
    Random::new(seed, index as u64).bits()
}

#[test]
fn a_reused_sorter_equals_a_stable_sort_of_what_was_emitted() {
    let pools = [2, 3, 16].map(|count| Pool::new(count).unwrap());
    let sorter = std::cell::RefCell::new(Sorter::default());
    let all = (1_u64 << 36) - 1;
    let counts = prop_oneof![0..600_usize, 4000..40_000_usize];
    let masks = prop_oneof![Just(0), Just(3), Just(all), Just(1 << 35 | 1), 0..all];
    proptest!(seeded(64), |(count in counts, mask in masks, shape in 0..4, seed: u64)| {
        let key = |index: usize| match shape {
            0 => index as u64 & mask,
            1 => !index as u64 & mask,
            _ => noise(seed, index) & mask,
        };
        // The last shape leaves some lists empty, as culling does.
        let kept = |index: &usize| shape < 3 || noise(seed, index / 3000) & 1 == 0;
        let expected = sorted((0..count).filter(kept), key);
        let mut sorter = sorter.borrow_mut();
        for workers in pools.iter().map(Pool::workers).chain([Workers::SERIAL]) {
            sorter.fill(workers, count, |range, list| {
                range.filter(kept).for_each(|i| list.push(SortKey::from_bits(key(i)), i as u32));
            });
            prop_assert!(sorter.sort(workers) == expected, "on {} workers", workers.count());
        }
    });
}

#[test]
fn signed_and_float_keys_keep_their_order() {
    let floats = [-f32::NAN, f32::NEG_INFINITY, -1.5, -0.0, 0.0, 1e-45, f32::INFINITY, f32::NAN];
    assert!(floats.map(SortKey::from).is_sorted_by(|a, b| a < b));
    assert!([i32::MIN, -1, 0, 1, i32::MAX].map(SortKey::from).is_sorted_by(|a, b| a < b));
}

#[test]
fn groups_hold_their_indices_in_rising_order() {
    let mut groups = Bins::default();
    assert!(groups.get(0).is_empty());
    in_every_mode(|workers| {
        for (count, cells) in [(20_000, 9000), (0, 3), (50, 0), (9000, 1), (30, 4096)] {
            // Some indices fall in no group.
            let cell = |index| (noise(1, index) % u64::from(cells + 2)) as u32;
            groups.rebuild(workers, count, cells, cell);
            let mut expected = vec![Vec::new(); cells as usize + 2];
            (0..count).for_each(|index| expected[cell(index) as usize].push(index as u32));
            assert!((0..cells).all(|cell| groups.get(cell) == expected[cell as usize]));
            assert!(groups.get(cells).is_empty() && groups.get(u32::MAX).is_empty());
            assert_eq!(groups.order(), sorted(0..count, cell));
        }
    });
}

#[test]
fn a_reduction_sees_fixed_chunks_in_order() {
    in_every_mode(|workers| {
        for (count, length) in [(0, 4), (1, 4), (9, 0), (1000, 7), (1024, 256), (5, usize::MAX)] {
            let items: Vec<_> = (0..count).collect();
            let list = |first, chunk: &[usize]| vec![(first, chunk.len())];
            let chunks = workers.reduce(&items[..], length, list, |a, b| [a, b].concat());
            let expected = items.chunks(length.max(1)).map(|chunk| (chunk[0], chunk.len()));
            assert_eq!(chunks, (count > 0).then(|| expected.collect()));
        }
    });
}

#[test]
fn a_float_sum_has_the_same_bits_on_any_workers() {
    let values: Vec<_> = (0..50_000).map(|index| Random::new(3, index).range(-1e6..1e6)).collect();
    let sum = |workers: Workers<'_>| {
        let add_up = |_, chunk: &[f32]| chunk.iter().sum::<f32>();
        workers.reduce(&values[..], 100, add_up, |a, b| a + b).map(f32::to_bits)
    };
    in_every_mode(|workers| assert_eq!(sum(workers), sum(Workers::SERIAL)));
}

#[test]
fn zipped_slices_stay_in_step_and_must_be_of_one_length() {
    in_every_mode(|workers| {
        let mut copy = vec![0; 1000];
        workers.for_each((&mut copy[..], 5..1005), 64, |_, (copy, numbers)| {
            copy.iter_mut().zip(numbers).for_each(|(slot, number)| *slot = number);
        });
        assert!(copy.into_iter().eq(5..1005));
    });
    let uneven = contain_panic(|| Workers::SERIAL.for_each((0..3, 0..4), 1, |_, _| ()));
    assert!(uneven.unwrap_err().contains("[3, 4]"));
}

#[test]
fn scratch_is_reused_but_never_lent_twice_at_once() {
    let mut scratch = Scratch::<u32>::default();
    for _ in 0..3 {
        scratch.lease(|outer| scratch.lease(|inner| (*outer, *inner) = (*outer + 1, *inner + 10)));
    }
    assert_eq!(scratch.reserve(0), [30, 3]);
}
