//! Editing a plan, and the edits that it refuses.

use frameweave_jobs::{
    Access, Error, Graph, Group, MAX_DEPTH, MAX_REPEAT_DEPTH, Place, Plan, Workers,
};

use crate::fixtures::{A, Log, logging, plan_of, times};

fn sample() -> Plan<Log> {
    plan_of([Group::new("g").with(logging("a")).with(logging("b").after("g/a"))])
}

#[track_caller]
fn assert_refused<T>(edit: impl FnOnce(&mut Plan<Log>) -> Result<T, Error>, message: &str) {
    let mut plan = sample();
    let error = edit(&mut plan).err().expect("the edit went through").to_string();
    assert!(error.contains(message), "{error}");
    assert_eq!(plan.to_string(), sample().to_string());
}

#[test]
fn edits_land_where_they_are_aimed() -> Result<(), Error> {
    let mut plan = sample();
    plan.insert(Place::Before("g/b"), logging("before"))?;
    plan.insert(Place::After("g/b"), logging("after").pinned())?;
    plan.insert(Place::Start("g"), logging("start"))?;
    plan.insert(Place::End("g"), logging("end"))?;
    assert_eq!(plan.remove("g/b")?.name(), "b");
    plan.replace("g/a", Group::new("new").repeat_while(times(2)).with(logging("line\n")))?;
    plan.set_enabled("g/end", false)?;
    plan.widen("g/start", Access::new().write(A))?;

    assert!(plan.get("g/start").unwrap().access().unwrap().keys().eq([A]));
    let printed = "g\n  start\n  new [repeats]\n    line\\n\n  before\n  after [main thread]\n";
    assert_eq!(plan.to_string(), format!("{printed}  end [disabled]\n"));
    let log = Log::default();
    Graph::new(&plan).run(Workers::SERIAL, &log)?;
    assert_eq!(*log.lock().unwrap(), ["start", "line\n", "line\n", "before", "after"]);
    Ok(())
}

#[test]
fn bad_paths_and_names_are_refused_by_name() {
    let new = || logging("new");
    assert_refused(|plan| plan.insert(Place::End("g"), logging("a")), "`g/a` is already taken");
    assert_refused(|plan| plan.replace("g/b", logging("a")), "`g/a` is already taken");
    let twice = Group::new("h").with(new()).with(new());
    assert_refused(|plan| plan.insert(Place::End(""), twice), "`h/new` is already taken");
    assert_refused(|plan| plan.insert(Place::Start("g/a"), new()), "`g/a` is a job");
    for path in ["g/x", "g/", "/g", "g/a/x"] {
        let message = format!("no job or group at `{path}`");
        assert_refused(|plan| plan.insert(Place::After(path), new()), &message);
        assert_refused(|plan| plan.insert(Place::End(""), new().after(path)), &message);
        assert_refused(|plan| plan.remove(path), &message);
        assert_refused(|plan| plan.set_enabled(path, false), &message);
    }
    assert_refused(|plan| plan.remove(""), "no job or group");
    for name in ["", "x/y"] {
        assert_refused(|plan| plan.insert(Place::End(""), logging(name)), "cannot name");
    }
}

#[test]
fn an_order_against_the_serial_one_is_a_cycle() {
    let add = |job| move |plan: &mut Plan<Log>| plan.insert(Place::After("g/a"), job);
    assert_refused(add(logging("x").after("g/b")), "cycle: `g/b` has to run before `g/x`");
    assert_refused(add(logging("x").before("g/a")), "cycle: `g/x` has to run before `g/a`");
    for own in ["g", "g/x"] {
        assert_refused(add(logging("x").after(own)), "cycle");
        assert_refused(add(logging("x").before(own)), "cycle");
    }
}

#[test]
fn a_job_that_another_names_can_only_give_way_to_its_namesake() {
    assert_refused(|plan| plan.remove("g/a"), "`g/a` cannot go while `g/b`");
    assert_refused(|plan| plan.replace("g/a", logging("x")), "`g/a` cannot go while `g/b`");
    sample().replace("g/a", logging("a")).unwrap();
    sample().remove("g").unwrap();
}

#[test]
fn nesting_works_up_to_its_limits() {
    let nest = |groups, repeats: bool| {
        let wrap = |inner| {
            let group = Group::new("n").with(inner);
            if repeats { group.repeat_while(times(1)) } else { group }.into()
        };
        (0..groups).fold(frameweave_jobs::Entry::from(logging("deep")), |inner, _| wrap(inner))
    };
    for (groups, repeats) in [(MAX_DEPTH - 1, false), (MAX_REPEAT_DEPTH, true)] {
        let log = Log::default();
        Graph::new(&plan_of([nest(groups, repeats)])).run(Workers::SERIAL, &log).unwrap();
        assert_eq!(*log.lock().unwrap(), ["deep"]);
        assert_refused(|plan| plan.insert(Place::End(""), nest(groups + 1, repeats)), "nests past");
    }
}
