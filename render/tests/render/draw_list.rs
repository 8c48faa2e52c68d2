use frameweave_jobs::{Pool, Workers};
use frameweave_render::{DrawList, Material, Packet, View};

#[test]
fn batches_are_runs_of_one_material_at_any_worker_count() {
    const COUNT: usize = 40_000;
    let two = [Material::default(), Material::default().clipped(1)];
    let pool = Pool::new(3).unwrap();
    for workers in [Workers::SERIAL, pool.workers()] {
        let (mut list, mut packet) = (DrawList::default(), Packet::default());
        packet.views.push(View::default());
        // The runs of one material end within, at and beyond the chunks that workers batch.
        for run in [1, 1000, 8192, 20_000, COUNT] {
            let materials: Vec<_> =
                (0..COUNT).map(|slot| two[(COUNT - 1 - slot) / run % 2]).collect();
            list.fill(workers, COUNT, |slots, list| {
                slots.for_each(|slot| list.push(-(slot as f32), slot as u32));
            });
            // The second frame is not filled, and must give the same.
            for _ in 0..2 {
                assert!(!packet.begin());
                list.finish(workers, &materials, &mut packet, 0);
                assert!(list.order().iter().copied().eq((0..COUNT as u32).rev()));
                assert_eq!((packet.visible(), packet.draw_calls()), (COUNT, COUNT.div_ceil(run)));
            }
        }
        list.fill(workers, 0, |_, _| ());
        list.finish(workers, &[], &mut packet, 0);
        assert_eq!((packet.visible(), packet.draw_calls()), (0, 0));
    }
}
