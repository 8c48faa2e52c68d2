//! The weapons. Each is held at the origin, and points to the right.

use super::canvas::Canvas;
use crate::scenes::demos::siege::troops::Arms;

pub(super) const WOOD: u32 = 0xa87848;
pub(super) const DARK_WOOD: u32 = 0x66452a;
const STEEL: u32 = 0xe4eaf2;
const STRING: u32 = 0xe8e0c8;

/// Frame 0 has just been used, and frame 2 is ready.
pub(super) fn weapon(arms: Arms, frame: usize) -> Canvas {
    let (drawn, is_loaded) = (frame as f32 / 2.0, frame > 0);
    let mut canvas = Canvas::new((-10.0, -12.0), (28.0, 12.0));
    match arms {
        Arms::Lance => {
            let tip = 26.0 - 5.0 * drawn;
            canvas.line((tip - 28.0, 0.0), (tip - 3.0, 0.0), 1.3, WOOD);
            canvas.polygon([(tip - 5.0, -1.5), (tip + 1.0, 0.0), (tip - 5.0, 1.5)], STEEL);
        }
        Arms::Sword => {
            canvas
                .polygon([(4.5, -1.0), (13.0, -1.0), (15.0, 0.0), (13.0, 1.0), (4.5, 1.0)], STEEL);
            canvas.line((4.5, -2.2), (4.5, 2.2), 1.1, 0xd8b040);
        }
        Arms::Staff => {
            canvas.line((-4.0, 0.0), (13.0, 0.0), 1.2, WOOD);
            canvas.ball((14.0, 0.0), (2.0, 2.0), 0xffe070);
        }
        Arms::Bow => bow(&mut canvas, 7.0, 6.0, drawn, is_loaded),
        Arms::Crossbow => {
            canvas.line((0.0, 0.0), (9.0, 0.0), 1.8, DARK_WOOD);
            bow(&mut canvas, 9.0, 4.0, drawn, is_loaded);
        }
        Arms::Ballista => {
            canvas.line((-8.0, 0.0), (13.0, 0.0), 4.0, DARK_WOOD);
            bow(&mut canvas, 12.0, 10.5, drawn, is_loaded);
        }
        Arms::Sling => {
            canvas.line((-3.0, 0.0), (16.0, 0.0), 2.2, WOOD);
            canvas.ball((17.0, 0.0), (3.0, 3.0), if is_loaded { 0xb0aca4 } else { DARK_WOOD });
        }
    }
    canvas.outline();
    canvas.trimmed()
}

/// A bow whose grip is at x = `grip`, and whose arms are `span` long.
fn bow(canvas: &mut Canvas, grip: f32, span: f32, drawn: f32, is_loaded: bool) {
    let tips = grip - span * (0.4 + 0.15 * drawn);
    let nock = tips - span * 0.55 * drawn;
    for y in [-span, span] {
        canvas.line((nock, 0.0), (tips, y), 0.4, STRING);
        canvas.line((grip, 0.0), (grip - 0.12 * span, y / 2.0), 0.2 * span, WOOD);
        canvas.line((grip - 0.12 * span, y / 2.0), (tips, y), 0.17 * span, WOOD);
    }
    if is_loaded {
        canvas.line((nock, 0.0), (nock + 1.5 * span, 0.0), 0.7, STRING);
    }
}
