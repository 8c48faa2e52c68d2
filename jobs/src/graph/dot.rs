//! The graph as Graphviz text.

use std::collections::BTreeMap;

use super::compile::{Dependency, shown};
use super::vertex::{Role, Vertex};

pub(super) fn write<C>(vertices: &[Vertex<C>], dependencies: &[Dependency]) -> String {
    let mut dot = String::from("digraph jobs {\n  node [shape=box];\n");
    for (index, vertex) in vertices.iter().enumerate() {
        let (prefix, style) = match &vertex.role {
            Role::Job(job) if job.on_main_thread => ("", ", style=bold"),
            Role::Job(_) => ("", ""),
            Role::Junction if vertex.path.is_empty() => ("", ", shape=point"),
            Role::Junction => ("", ", style=dashed"),
            Role::Gate { .. } => ("if ", ", shape=hexagon"),
            Role::Head { .. } => ("while ", ", shape=hexagon"),
            Role::Tail => ("end of ", ", shape=point"),
            Role::Finish => continue,
        };
        dot += &format!("  v{index} [label=\"{prefix}{}\"{style}];\n", escape(&vertex.path));
        if let Role::Head { body, tail, .. } = &vertex.role {
            let starts = body.iter().map(|&first| (index as u32, first));
            for (from, to) in starts.chain([(*tail, index as u32)]) {
                dot += &format!("  v{from} -> v{to} [style=dotted];\n");
            }
        }
    }

    let mut causes = BTreeMap::<_, Vec<String>>::new();
    for &Dependency { from, to, cause } in dependencies {
        let label = cause.map(|key| shown(key).to_string());
        causes.entry((from, to)).or_default().extend(label);
    }
    let indirect = indirect_reach(vertices);
    for ((from, to), keys) in causes {
        let implied = indirect[from as usize][to as usize / 64] >> (to % 64) & 1 == 1;
        if !implied && !matches!(vertices[to as usize].role, Role::Finish) {
            dot += &format!("  v{from} -> v{to} [label=\"{}\"];\n", escape(&keys.join("\n")));
        }
    }
    dot + "}\n"
}

/// For each vertex, a bit for each one that it reaches by two edges or more.
fn indirect_reach<C>(vertices: &[Vertex<C>]) -> Vec<Vec<u64>> {
    let mut reach = vec![vec![0; vertices.len().div_ceil(64)]; vertices.len()];
    let onward = |index: usize| {
        vertices[index].successors.iter().map(|&next| next as usize).filter(move |&to| to > index)
    };
    for index in (0..vertices.len()).rev() {
        let mut row = std::mem::take(&mut reach[index]);
        for next in onward(index) {
            row.iter_mut().zip(&reach[next]).for_each(|(word, more)| *word |= more);
            onward(next).for_each(|far| row[far / 64] |= 1 << (far % 64));
        }
        reach[index] = row;
    }
    reach
}

/// Graphviz reads backslash codes and HTML entities in a quoted label.
fn escape(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    text.replace('\n', "\\n").replace(char::is_control, " ")
}
