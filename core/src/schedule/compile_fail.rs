//! Racy and dangling programs that must not compile.
//!
//! Stable rustdoc takes any error as a pass, so each program has a twin that must compile, and
//! that differs only in the fault. Parameters that alias each other are refused later, as their job
//! is added: see `clashing_parameters_are_refused` among the integration tests.

macro_rules! twins {
    ($name:ident, $code:literal: $before:literal [$right:literal | $wrong:literal] $after:literal) => {
        #[doc = twins!("", $before $right $after)]
        #[doc = twins!(concat!("compile_fail,", $code), $before $wrong $after)]
        mod $name {}
    };
    ($attributes:expr, $($part:literal)+) => {
        concat!(
            "```", $attributes, "\n",
            "use frameweave::prelude::*;\n",
            "let mut app = App::new();\n",
            "app.insert(0_usize);\n",
            $($part,)+
            "\n```",
        )
    };
}

twins!(a_job_cannot_write_what_it_asked_to_read, "E0594":
    "app.add_job(Phase::Update, \"count\", |mut count: " ["Write" | "Read"] "<usize>| {
        *count += 1;
    }).unwrap();"
);

twins!(chunks_cannot_write_outside_their_own_items, "E0594":
    "app.add_job(Phase::Update, \"fill\", |workers: Workers| {
        let (mut items, mut shared) = ([0; 8], [0; 8]);
        workers.for_each(&mut items[..], 2, |first, own| " ["own" | "shared"] "[0] = first);
    }).unwrap();"
);

twins!(a_job_cannot_keep_a_borrow_for_the_next_frame, "E0521":
    "let mut kept = Vec::new();
    app.add_main_thread_job(Phase::Update, \"keep\", move |count: Read<usize>| {
        kept.push(" ["*count" | "count"] ");
    }).unwrap();"
);

twins!(the_host_cannot_hold_a_borrow_across_a_frame, "E0502":
    "let count = " ["*" | ""] "app.get::<usize>().unwrap();
    app.step(std::time::Duration::ZERO).unwrap();
    assert_eq!(count.to_string(), \"0\");"
);

twins!(a_job_for_the_workers_must_be_send, "E0277":
    "let local = std::rc::Rc::new(());
    app." ["add_main_thread_job" | "add_job"] "(Phase::Update, \"share\", move || {
        drop(local.clone());
    }).unwrap();"
);

twins!(a_behaviour_must_be_send, "E0277":
    "struct Shared(" ["std::sync::Arc" | "std::rc::Rc"] "<()>);
    impl Behaviour for Shared {}
    app.scene_mut().spawn().behaviour(Shared(().into()));"
);
