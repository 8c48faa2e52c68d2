//! The graph as Graphviz text.

use std::collections::{BTreeMap, HashSet};

use super::compile::{Dependency, shown};
use super::vertex::{Role, Vertex};
use crate::escape::dot_label;

pub(super) fn write<C>(vertices: &[Vertex<C>], dependencies: &[Dependency]) -> String {
    let mut dot = String::from("digraph jobs {\n  node [shape=box];\n");
    for (index, vertex) in vertices.iter().enumerate() {
        let (prefix, style) = match &vertex.role {
            Role::Job(job) if job.on_main_thread => ("", ", style=bold"),
            Role::Job(_) => ("", ""),
            Role::Junction if vertex.path.is_empty() => ("", ", shape=point"),
            Role::Junction => ("", ", style=dashed"),
            Role::Gate { .. } => ("if ", ", shape=hexagon"),
            Role::LoopHead { .. } => ("while ", ", shape=hexagon"),
            Role::LoopTail => ("end of ", ", shape=point"),
            Role::Finish => continue,
        };
        dot += &format!("  v{index} [label=\"{prefix}{}\"{style}];\n", dot_label(&vertex.path));
        if let Role::LoopHead { body, tail, .. } = &vertex.role {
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
    let implied = implied_edges(vertices);
    for ((from, to), keys) in causes {
        if !implied.contains(&(from, to)) && !matches!(vertices[to as usize].role, Role::Finish) {
            dot += &format!("  v{from} -> v{to} [label=\"{}\"];\n", dot_label(&keys.join("\n")));
        }
    }
    dot + "}\n"
}

/// Finds the edges whose ends are also joined by a longer path. It looks at 64 target vertices at
/// a time, so that one word for each vertex says which of them it reaches.
fn implied_edges<C>(vertices: &[Vertex<C>]) -> HashSet<(u32, u32)> {
    let (count, mut implied) = (vertices.len() as u32, HashSet::new());
    for first in (0..count).step_by(64) {
        let end = count.min(first + 64);
        let bit = |vertex: u32| vertex.checked_sub(first).map_or(0, |offset| 1_u64 << offset);
        let mut reach = vec![0; end as usize];
        for from in (0..end).rev() {
            let successors = vertices[from as usize].successors.iter().copied();
            let onward = successors.filter(|&to| from < to && to < end);
            let indirect = onward.clone().fold(0, |all, to| all | reach[to as usize]);
            implied
                .extend(onward.clone().filter(|&to| indirect & bit(to) != 0).map(|to| (from, to)));
            reach[from as usize] = onward.fold(indirect, |all, to| all | bit(to));
        }
    }
    implied
}
