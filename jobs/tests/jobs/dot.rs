//! The graph as Graphviz text.

use frameweave_jobs::{Graph, Group, Key};

use crate::fixtures::{A, B, logging, plan_of, times};

#[test]
fn edges_name_their_cause_and_implied_ones_are_left_out() {
    let bytes = Key::of::<Vec<String>>();
    let plan = plan_of([
        logging("first").writes(A).writes(B),
        logging("second").reads(A).writes(bytes),
        logging("third").reads(B).reads(bytes),
        logging("fourth").after("third"),
    ]);
    let dot = Graph::new(&plan).to_dot();
    let edges: Vec<_> = dot.lines().map(str::trim).filter(|line| line.contains("->")).collect();
    let expected = [
        r#"v0 -> v1 [label="a"];"#,
        r#"v1 -> v2 [label="Vec<String>"];"#,
        r#"v2 -> v3 [label="named order"];"#,
    ];
    assert_eq!(edges, expected);
}

#[test]
fn a_long_chain_has_one_edge_for_each_link() {
    let link = |number: u32| Group::new(number.to_string()).with(logging("job").writes(A).reads(B));
    let first = Group::new("first").with(logging("job").writes(A).writes(B));
    let dot = Graph::new(&plan_of([first].into_iter().chain((0..200).map(link)))).to_dot();
    assert_eq!(dot.matches("->").count(), 200);
}

#[test]
fn names_and_keys_are_escaped() {
    let key = Key::named("\"key\\");
    let plan = plan_of([logging("a\"b\\N&lt;\n\t").writes(key), logging("next").reads(key)]);
    let dot = Graph::new(&plan).to_dot();
    assert!(dot.contains(r#"v0 [label="a\"b\\N&amp;lt;\n "];"#), "{dot}");
    assert!(dot.contains(r#"v0 -> v1 [label="\"key\\"];"#), "{dot}");
}

#[test]
fn a_repeating_group_is_drawn_as_a_ring() {
    let plan = plan_of([Group::new("loop").repeat_while(times(1)).with(logging("job"))]);
    let dot = Graph::new(&plan).to_dot();
    for part in ["while loop", "v0 -> v1", "v1 -> v2", "v2 -> v0"] {
        assert!(dot.contains(part), "no {part} in {dot}");
    }
}
