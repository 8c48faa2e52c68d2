//! An app in a window that obeys lines on stdin, and answers each with its state in JSON.
//!
//! It shows a green texture of 40 logical pixels in the middle of a blue view.

use std::io::{Write as _, stdin};
use std::sync::mpsc;

use frameweave::prelude::*;
use frameweave::raw::{Pass, PassContext, PassPlace, Passes, wgpu};
use serde_json::{Value, json};

/// Sees the frames that are drawn, and copies a pixel of each.
#[derive(Default)]
struct Witness {
    drawn: u64,
    device: u64,
    /// How many devices are yet to be destroyed.
    strikes: u32,
    /// As a pass with GPU objects of its own does, it keeps the device alive.
    kept: Option<wgpu::Device>,
}

impl Pass for Witness {
    fn device_lost(&mut self) {
        self.kept = None;
    }

    fn record(&mut self, context: &mut PassContext<'_>) {
        (self.drawn, self.device) = (self.drawn + 1, context.device_number);
        assert!(
            self.kept.replace(context.device.clone()).is_none_or(|kept| kept == *context.device)
        );
        let (picture, usage) = (context.target.texture(), wgpu::TextureUsages::COPY_DST);
        let (size, format, dimension) =
            (wgpu::Extent3d::default(), picture.format(), picture.dimension());
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage,
            view_formats: &[],
        };
        let copy = context.device.create_texture(&descriptor);
        context.encoder.copy_texture_to_texture(
            picture.as_image_copy(),
            copy.as_image_copy(),
            size,
        );
        if self.strikes > 0 {
            self.strikes -= 1;
            context.device.destroy();
        }
    }
}

/// The order that the next frame carries out.
struct Order(String);

/// All the cursor's motion so far.
struct Travel(Vec2);

/// All that has been typed.
struct Typed(String);

fn main() -> Result<()> {
    env_logger::Builder::new()
        // What this machine lacks, such as a GPU or access to gamepads, is no fault of a run.
        .parse_filters("error,frameweave=warn,frameweave_render::gpu::device::choice=off,frameweave::window::gamepads=off,gilrs=off")
        .format(|out, record| writeln!(out, "logged: {}", record.args()))
        .init();
    let mut app = stage()?;
    let (mut window, mut lingers) = (Window::new(), false);
    for argument in std::env::args().skip(1) {
        match &*argument {
            "--pipelined" => app.set_pipelined(true),
            "--small" => window = window.size(UVec2::new(200, 100)),
            "--dressed" => dress(&mut app)?,
            "--linger" => lingers = true,
            "--unusual" => {
                window = window.title("Odd").fullscreen(true).vsync(false).cursor(Cursor::Confined);
            }
            _ => panic!("unknown argument {argument}"),
        }
    }
    let (sender, orders) = mpsc::channel();
    std::thread::spawn(move || stdin().lines().try_for_each(|line| sender.send(line.unwrap())));
    let mut owes_an_answer = false;
    let result = app.run_with(window, |app, _| {
        if owes_an_answer {
            println!("{}", state(app).unwrap());
        }
        let order = orders.try_recv().ok();
        owes_an_answer = order.is_some();
        app.get_mut::<Order>().unwrap().0 = order.unwrap_or_default();
    });
    println!("{}", result.map_or_else(|error| error.to_string(), |()| "run ended".into()));
    if lingers {
        orders.iter().for_each(drop);
    }
    Ok(())
}

fn stage() -> Result<App> {
    let mut app = App::new();
    let green = app.get_mut::<Textures>()?.add(Image::from_rgba(1, 1, vec![0, 255, 0, 255])?);
    app.scene_mut().camera_mut().background = Color::BLUE;
    app.scene_mut().spawn().sprite(Sprite::new(green, Vec2::splat(40.0)));
    app.scene_mut().on_exit(|_| println!("scene exited"));
    app.get_mut::<Passes>()?.insert(PassPlace::Last, Witness::default());
    app.insert(Order(String::new()));
    app.insert(Travel(Vec2::ZERO));
    app.add_job(Phase::Update, "obey", obey)?;
    app.add_job(Phase::Update, "travel", |input: Read<Input>, mut travel: Write<Travel>| {
        travel.0 += input.motion();
    })?;
    app.insert(Typed(String::new()));
    app.add_job(Phase::Update, "type", |input: Read<Input>, mut typed: Write<Typed>| {
        typed.0 += input.text()
    })?;
    Ok(app)
}

/// Shows the same picture by a detour: a material makes the square too bright, under MSAA and HDR,
/// and an effect undoes that.
fn dress(app: &mut App) -> Result<()> {
    let mut material = |color| {
        app.get_mut::<Materials>()?
            .add(&format!("fn shade(in: Surface) -> vec4<f32> {{ return {color}; }}"))
            .map_err(Error::from)
    };
    let (bright, undo) = (
        material("vec4(4.0, 0.0, 0.0, 1.0)")?,
        material("vec4(0.0, in.color.r / 4.0, in.color.b, 1.0)")?,
    );
    app.scene_mut().spawn().sprite(Sprite::solid(Color::WHITE, 40.0).material(bright));
    app.scene_mut().camera_mut().msaa = true;
    app.get_mut::<Effects>()?.set_hdr(true);
    app.get_mut::<Effects>()?.push(Effect::new(undo))?;
    Ok(())
}

fn obey(
    order: Read<Order>,
    mut window: Write<WindowSettings>,
    mut passes: Write<Passes>,
) -> Result<()> {
    let number = |text: &str| text.parse().unwrap();
    match order.0.split_whitespace().collect::<Vec<_>>()[..] {
        [] => {}
        ["title", title] => window.set_title(title)?,
        ["size", x, y] => window.set_size(UVec2::new(number(x), number(y)))?,
        ["fullscreen", switch] => window.set_fullscreen(switch == "on"),
        ["vsync", switch] => window.set_vsync(switch == "on"),
        ["cursor", "visible"] => window.set_cursor(Cursor::Visible),
        ["cursor", "hidden"] => window.set_cursor(Cursor::Hidden),
        ["cursor", "confined"] => window.set_cursor(Cursor::Confined),
        ["cursor", "grabbed"] => window.set_cursor(Cursor::Grabbed),
        ["text", switch] => window
            .set_text_input((switch == "on").then_some(Rect::new(Vec2::ONE, Vec2::splat(20.0)))),
        ["destroy", count] => passes.get_mut::<Witness>().unwrap().strikes = number(count),
        _ => panic!("unknown order {}", order.0),
    }
    Ok(())
}

fn state(app: &mut App) -> Result<Value> {
    let witness = app.get_mut::<Passes>()?.get_mut().map(|it: &mut Witness| (it.drawn, it.device));
    let ((drawn, device), viewport) = (witness.unwrap(), *app.get::<Viewport>()?);
    Ok(json!({
        "frame": app.get::<Time>()?.frame(),
        "drawn": drawn,
        "device": device,
        "size": viewport.size().as_uvec2().to_array(),
        "scale": viewport.scale(),
        "hertz": app.refresh_rate(),
        "typed": app.get::<Typed>()?.0,
        "holds_a": app.get::<Input>()?.held(Key::A),
        "travel": app.get::<Travel>()?.0.as_ivec2().to_array(),
    }))
}
