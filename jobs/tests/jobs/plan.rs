//! Editing a plan, and the edits that it refuses.

use frameweave_jobs::{
    Access, Entry, Error, Graph, Group, MAX_DEPTH, MAX_JOBS, MAX_REPEAT_DEPTH, Place, Plan, Random,
    Workers,
};

use crate::fixtures::{A, CalledJobs, logging, plan_of, times};

fn sample() -> Plan<CalledJobs> {
    plan_of([Group::new("g").with(logging("a")).with(logging("b").after("g/a"))])
}

#[track_caller]
fn assert_refused<T>(edit: impl FnOnce(&mut Plan<CalledJobs>) -> Result<T, Error>, message: &str) {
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
    let log = CalledJobs::default();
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
    let add = |job| move |plan: &mut Plan<CalledJobs>| plan.insert(Place::After("g/a"), job);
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
        (0..groups).fold(Entry::from(logging("deep")), |inner, _| wrap(inner))
    };
    for (groups, repeats) in [(MAX_DEPTH - 1, false), (MAX_REPEAT_DEPTH, true)] {
        let log = CalledJobs::default();
        Graph::new(&plan_of([nest(groups, repeats)])).run(Workers::SERIAL, &log).unwrap();
        assert_eq!(*log.lock().unwrap(), ["deep"]);
        assert_refused(|plan| plan.insert(Place::End(""), nest(groups + 1, repeats)), "nests past");
    }
    assert_refused(|plan| plan.insert(Place::End(""), nest(100_000, false)), "nests past");
}

#[test]
fn a_full_plan_refuses_more_until_something_goes() -> Result<(), Error> {
    let mut plan = sample();
    let fill = |group: Group<CalledJobs>, number: usize| group.with(Group::new(number.to_string()));
    plan.insert(Place::End(""), (4..MAX_JOBS).fold(Group::new("rest"), fill))?;
    let pair = Group::new("pair").with(logging("inner"));
    for refused in [plan.insert(Place::End(""), logging("x")), plan.replace("g/b", pair).map(drop)]
    {
        let error = refused.unwrap_err().to_string();
        assert!(error.contains("100001 jobs and groups, and 100000 is the most"), "{error}");
    }
    assert_eq!(plan.walk().count(), MAX_JOBS);
    plan.replace("g/b", logging("c"))?;
    plan.remove("g/a")?;
    plan.insert(Place::End(""), logging("x"))
}

#[test]
fn entries_that_name_each_other_go_together_or_not_at_all() -> Result<(), Error> {
    assert_refused(|plan| plan.remove_all(["g/a", "none"]), "`g/a` cannot go while `g/b`");
    let mut plan = sample();
    plan.replace("g/a", logging("a").before("g/b"))?;
    assert!(plan.remove("g/a").is_err() && plan.remove("g/b").is_err());
    assert_eq!(plan.remove_all(["g/a", "none", "g/b"])?.len(), 2);
    assert_eq!(plan.to_string(), "g\n");
    Ok(())
}

#[test]
fn a_replacement_must_keep_the_orders_that_name_it() {
    let inner = |name| Group::new("g").with(logging(name));
    let mut plan = sample();
    plan.insert(Place::End(""), logging("last").after("g/a")).unwrap();
    let before = plan.to_string();
    assert!(matches!(plan.replace("g", inner("other")), Err(Error::StillNamed { .. })));
    assert_eq!(plan.to_string(), before);
    assert!(matches!(plan.remove("g/b"), Ok(old) if old.name() == "b"));
    plan.replace("g", inner("a")).unwrap();
}

#[test]
fn order_survives_many_edits_at_one_place() -> Result<(), Error> {
    for seed in 0..8 {
        let (mut plan, mut random) = (Plan::<CalledJobs>::new(), Random::new(seed, 0));
        plan.insert(Place::End(""), Group::new("0"))?;
        let (mut expected, mut at) = (vec!["0".to_owned()], 0);
        for name in (1..600).map(|number| number.to_string()) {
            // Mostly beside the latest insertion, which uses up the gaps.
            at = if random.below(50) == 0 { random.below(expected.len()) } else { at };
            let goes_after = random.below(7) < seed as usize;
            let place = if goes_after { Place::After } else { Place::Before };
            plan.insert(place(&expected[at]), Group::new(&name))?;
            at += usize::from(goes_after);
            expected.insert(at, name);
            if random.below(10) == 0 {
                plan.remove(&expected.remove(random.below(expected.len())))?;
                at = at.min(expected.len() - 1);
            }
        }
        assert_eq!(Vec::from_iter(plan.walk().map(|(path, _)| path)), expected);
    }
    Ok(())
}
