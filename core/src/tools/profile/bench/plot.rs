//! Speed-up against workers, as SVG. Both axes double at each grid line.

#![allow(clippy::disallowed_methods, reason = "a plot never reaches the state")]

use std::fmt::{self, Write};

const COLORS: [&str; 10] = [
    "#4e79a7", "#f28e2b", "#e15759", "#3a9c9c", "#59a14f", "#b59a1e", "#9b62b3", "#e377c2",
    "#9c755f", "#17324d",
];
const DASHED: &str = r#"stroke-dasharray="6 4""#;

/// The square that the axes enclose, in pixels.
const LEFT: f64 = 60.0;
const TOP: f64 = 20.0;
const SIDE: f64 = 440.0;
const LEGEND_ROW: f64 = 36.0;

/// One app's lines. Each point is a worker count and its speed-up.
pub(super) struct Curve {
    pub(super) name: String,
    pub(super) bottleneck: String,
    pub(super) measured: Vec<(usize, f64)>,
    pub(super) predicted: Vec<(usize, f64)>,
}

/// The range of the axes, as exponents of two. The workers axis always starts at one worker.
struct Axes {
    lowest: i32,
    highest: i32,
}

pub(super) fn write(out: &mut impl Write, curves: &[Curve]) -> fmt::Result {
    let axes = Axes::around(curves);
    let height = TOP + SIDE.max(LEGEND_ROW * (curves.len() + 2) as f64) + 50.0;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 {height}" "#)?;
    writeln!(out, r#"font-family="sans-serif" font-size="13">"#)?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    axes.write(out)?;
    write_key(out, 0, "black", "", ["measured", ""])?;
    write_key(out, 1, "black", DASHED, ["predicted from the job graph", ""])?;
    for (index, (curve, color)) in curves.iter().zip(COLORS.iter().cycle()).enumerate() {
        write_line(out, curve.predicted.iter().map(|&point| axes.place(point)), color, DASHED)?;
        let measured = curve.measured.iter().map(|&point| axes.place(point));
        write_line(out, measured.clone(), color, "")?;
        for (x, y) in measured {
            writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{color}"/>"#)?;
        }
        let note = format!("limited by {}", curve.bottleneck);
        write_key(out, index + 2, color, "", [&curve.name, &note])?;
    }
    writeln!(out, "</svg>")
}

impl Axes {
    fn around(curves: &[Curve]) -> Self {
        let points = curves.iter().flat_map(|curve| curve.measured.iter().chain(&curve.predicted));
        let powers =
            points.flat_map(|&(workers, speedup)| [workers as f64, speedup]).map(f64::log2);
        let ends = |(low, high): (f64, f64), power| (low.min(power), high.max(power));
        let (low, high) = powers.filter(|power| power.is_finite()).fold((0.0, 1.0), ends);
        Self { lowest: low.floor() as i32, highest: high.ceil() as i32 }
    }

    fn place(&self, (workers, speedup): (usize, f64)) -> (f64, f64) {
        let (lowest, highest) = (f64::from(self.lowest), f64::from(self.highest));
        let down = (highest - speedup.log2()) / (highest - lowest);
        (LEFT + SIDE * (workers as f64).log2() / highest, TOP + SIDE * down.clamp(0.0, 1.0))
    }

    fn write(&self, out: &mut impl Write) -> fmt::Result {
        let (right, bottom) = (LEFT + SIDE, TOP + SIDE);
        for workers in (0..=self.highest).map(|power| 1 << power) {
            let (x, _) = self.place((workers, 1.0));
            write_line(out, [(x, TOP), (x, bottom)], "#eee", "")?;
            write_text(out, (x, bottom + 18.0), r#"text-anchor="middle""#, &workers.to_string())?;
        }
        for speedup in (self.lowest..=self.highest).map(|power| 2_f64.powi(power)) {
            let (_, y) = self.place((1, speedup));
            write_line(out, [(LEFT, y), (right, y)], "#eee", "")?;
            write_text(out, (LEFT - 6.0, y + 4.0), r#"text-anchor="end""#, &format!("{speedup}×"))?;
        }
        write_text(out, (LEFT + SIDE / 2.0, bottom + 40.0), r#"text-anchor="middle""#, "workers")?;
        let upright = r#"text-anchor="middle" transform="rotate(-90)""#;
        write_text(out, (-TOP - SIDE / 2.0, 16.0), upright, "speed-up over serial mode")
    }
}

fn write_key(
    out: &mut impl Write,
    row: usize,
    color: &str,
    style: &str,
    [name, note]: [&str; 2],
) -> fmt::Result {
    let (x, y) = (LEFT + SIDE + 24.0, TOP + 6.0 + LEGEND_ROW * row as f64);
    write_line(out, [(x, y), (x + 26.0, y)], color, style)?;
    write_text(out, (x + 34.0, y + 4.0), "", name)?;
    write_text(out, (x + 34.0, y + 18.0), r#"font-size="11" fill="dimgray""#, note)
}

fn write_line(
    out: &mut impl Write,
    points: impl IntoIterator<Item = (f64, f64)>,
    color: &str,
    style: &str,
) -> fmt::Result {
    write!(out, r#"<polyline fill="none" stroke="{color}" stroke-width="2" {style} points=""#)?;
    points.into_iter().try_for_each(|(x, y)| write!(out, "{x:.1},{y:.1} "))?;
    writeln!(out, r#""/>"#)
}

fn write_text(out: &mut impl Write, (x, y): (f64, f64), style: &str, text: &str) -> fmt::Result {
    // XML cannot represent most control characters, U+FFFE or U+FFFF.
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" {style}>{text}</text>"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn svg(bottleneck: &str) -> String {
        let (measured, predicted) = (vec![(1, 1.0), (2, 2.0)], vec![(2, 2.0), (4, 4.0)]);
        let curve =
            Curve { name: "one".into(), bottleneck: bottleneck.into(), measured, predicted };
        let mut svg = String::new();
        write(&mut svg, &[curve]).unwrap();
        svg
    }

    #[test]
    fn a_perfect_speed_up_is_the_diagonal_and_its_predicted_half_is_dashed() {
        let svg = svg("job");
        assert!(svg.contains(r#""2"  points="60.0,460.0 280.0,240.0 ""#), "{svg}");
        assert!(svg.contains(&format!(r#"{DASHED} points="280.0,240.0 500.0,20.0 ""#)), "{svg}");
    }

    #[test]
    fn job_names_stay_text() {
        let svg = svg("\"a\" <b>&lt;\n\0世界");
        assert!(svg.contains(">limited by \"a\" &lt;b&gt;&amp;lt;  世界</text>"), "{svg}");
    }
}
