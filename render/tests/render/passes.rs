use frameweave_render::raw::{Pass, PassContext, PassPlace, wgpu};
use frameweave_render::{Backend, Color, Error, TextureId};

use crate::stage::{BLUE, GREEN, RED, Stage, renderer, square, tinted};

/// Clears the target to green, and notes the device each time it runs.
#[derive(Default)]
struct Green(Vec<u64>);

impl Pass for Green {
    fn record(&mut self, context: &mut PassContext<'_>) {
        self.0.push(context.device_number);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::GREEN),
            ..Default::default()
        };
        context.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: context.target,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
    }
}

/// Red at the left from a camera of order 0, and blue at the right from one of order 5.
fn two_cameras() -> Stage {
    let mut stage = Stage::new(Backend::Auto);
    stage.packet.views[0].background = Color::TRANSPARENT;
    stage.add_view().order = 5;
    stage.set(0, square(0.0, 0.0, 10.0), tinted(Color::RED), TextureId::WHITE);
    stage.set(1, square(10.0, 0.0, 10.0), tinted(Color::BLUE), TextureId::WHITE);
    stage.order_in(0, &[0]);
    stage.order_in(1, &[1]);
    stage
}

#[test]
fn a_render_pass_runs_once_at_its_place() {
    let mut stage = two_cameras();
    for (place, wanted, runs) in [
        (PassPlace::First, [RED, BLUE, GREEN], 1),
        (PassPlace::AfterCamera(0), [GREEN, BLUE, GREEN], 1),
        (PassPlace::AfterCamera(5), [GREEN; 3], 1),
        (PassPlace::AfterCamera(7), [RED, BLUE, [0; 4]], 0),
        (PassPlace::Last, [GREEN; 3], 1),
    ] {
        stage.passes.insert(place, Green::default());
        let image = stage.shoot();
        assert_eq!([(5, 15), (15, 15), (5, 5)].map(|(x, y)| image.pixel(x, y)), wanted);
        assert_eq!(stage.passes.get_mut::<Green>().unwrap().0.len(), runs);
    }
    stage.renderer = renderer(Backend::Noop);
    stage.renderer.attach(&mut stage.packet);
    stage.packet.begin();
    stage.submit().unwrap();
    let Green(devices) = stage.passes.remove().unwrap();
    assert_ne!(devices[0], devices[1]);
    assert!(stage.passes.get_mut::<Green>().is_none());
}

/// Squares the numbers below 4 into a buffer that can be read back.
#[derive(Default)]
struct Squares(Option<wgpu::Buffer>);

impl Pass for Squares {
    fn record(&mut self, PassContext { device, encoder, .. }: &mut PassContext<'_>) {
        use wgpu::BufferUsages as Usage;
        let source = "@group(0) @binding(0) var<storage, read_write> squares: array<u32>;
            @compute @workgroup_size(4)
            fn main(@builtin(local_invocation_index) n: u32) { squares[n] = n * n; }";
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let usages = [Usage::STORAGE | Usage::COPY_SRC, Usage::MAP_READ | Usage::COPY_DST];
        let [squares, readable] = usages.map(|usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 16,
                usage,
                mapped_at_creation: false,
            })
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: squares.as_entire_binding() }],
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&squares, 0, &readable, 0, 16);
        encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., Result::unwrap);
        self.0 = Some(readable);
    }
}

#[test]
fn a_compute_pass_hands_back_its_results() {
    let mut stage = two_cameras();
    stage.passes.insert(PassPlace::AfterCamera(0), Squares::default());
    assert_eq!(stage.shoot().pixel(15, 15), BLUE);
    let results = stage.passes.remove::<Squares>().unwrap().0.unwrap();
    let bytes = results.get_mapped_range(..).unwrap();
    assert_eq!(bytemuck::pod_read_unaligned::<[u32; 4]>(&bytes), [0, 1, 4, 9]);
}

struct Faulty(fn(&mut PassContext<'_>));

impl Pass for Faulty {
    fn record(&mut self, context: &mut PassContext<'_>) {
        Green::default().record(context);
        self.0(context);
    }
}

#[test]
fn a_failed_pass_is_named_and_spoils_neither_its_frame_nor_the_next() {
    let panics = Faulty(|context| {
        let _open = context.encoder.begin_compute_pass(&Default::default());
        panic!("out of ideas");
    });
    let lacks_a_pipeline = Faulty(|context| {
        context.encoder.begin_compute_pass(&Default::default()).dispatch_workgroups(1, 1, 1);
    });
    let uses_a_destroyed_buffer = Faulty(|context| {
        let usage = wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        let buffer = context.device.create_buffer(&descriptor);
        context.encoder.clear_buffer(&buffer, 0, None);
        buffer.destroy();
    });
    for (pass, cause) in [
        (panics, "out of ideas"),
        (lacks_a_pipeline, "pipeline"),
        (uses_a_destroyed_buffer, "destroyed"),
    ] {
        let mut stage = two_cameras();
        stage.passes.insert(PassPlace::AfterCamera(0), pass);
        // More frames than can be in flight.
        for _ in 0..5 {
            let error = stage.submit().unwrap_err();
            assert!(
                matches!(error, Error::Pass { name, .. } if name.ends_with("Faulty")),
                "{error}"
            );
            assert!(error.to_string().contains(cause), "{error}");
            let image = stage.screenshot().unwrap();
            assert_eq!([5, 15].map(|x| image.pixel(x, 15)), [RED, BLUE]);
            assert!(!stage.packet.begin());
        }
        stage.passes.remove::<Faulty>();
        assert_eq!(stage.shoot().pixel(5, 15), RED);
    }
}
