//! Writing down what each frame is given, as it is given.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::destination::Destination;
use super::format::{Hex, Line, Switches, TITLE, VERSION};
use crate::app::steps::Call;
use crate::error::{Error, Result};
use crate::input::InputEvent;
use crate::scene::Viewport;
use crate::schedule::{FrameMode, Resources};
use crate::update::{Director, Mail, Mailbox, one_line_of_json};

pub(crate) struct Recorder {
    path: PathBuf,
    file: Destination,
    json: Vec<u8>,
    checksum: Hex,
    /// The first failure to write, kept for the end of the frame.
    failure: Option<io::Error>,
    viewport: Option<Viewport>,
    switches: Option<Switches>,
    /// That of the running frame, or `None` in a step.
    delta: Option<Duration>,
    /// The hash of the last frame.
    pub(crate) hash: Option<u64>,
    has_warned: bool,
}

impl Recorder {
    pub(crate) fn create(path: &Path, metadata: &impl Serialize) -> Result<Self> {
        let failure = |cause| Error::Record { path: path.into(), cause };
        let metadata = one_line_of_json(metadata)
            .map_err(|cause| failure(format!("its metadata was refused: {cause}")))?;
        let mut file = Destination::new(path).map_err(|cause| failure(cause.to_string()))?;
        let mut recorder = Self {
            failure: writeln!(file, "{TITLE}{VERSION}").err(),
            path: path.into(),
            file,
            json: Vec::with_capacity(256),
            checksum: Hex(VERSION),
            viewport: None,
            switches: None,
            delta: None,
            hash: None,
            has_warned: false,
        };
        let engine = env!("CARGO_PKG_VERSION").into();
        recorder.write(&Line::Header { engine, metadata: &metadata });
        recorder.flush().map(|()| recorder)
    }

    pub(super) fn input(&mut self, event: InputEvent) {
        // JSON cannot hold a number that is not finite, and `Input` ignores such events anyway.
        if event.is_finite() {
            self.write(&Line::Input(event));
        }
    }

    pub(super) fn call(&mut self, call: &Call) {
        self.write(&Line::Call(call.clone()));
    }

    /// With no `frame`, it begins a step.
    pub(super) fn begin(
        &mut self,
        resources: &mut Resources,
        mailbox: &Mailbox,
        frame: Option<(FrameMode, Duration)>,
    ) {
        self.delta = frame.map(|(_, delta)| delta);
        let viewport = *resources.built_in::<Viewport>();
        if self.viewport.replace(viewport) != Some(viewport) {
            let (width, height) = viewport.pixels.into();
            self.write(&Line::Viewport { width, height, scale: viewport.scale() });
        }
        let director = resources.built_in::<Director>();
        let (playing, paused) = (director.is_playing(), director.is_paused());
        let single_step = paused && frame.is_some_and(|(mode, _)| !mode.paused);
        let switches = Switches { playing, paused, single_step };
        if self.switches.replace(switches) != Some(switches) {
            self.write(&Line::Director(switches));
        }
        let mut has_closures = false;
        mailbox.admit(|mail| {
            match mail {
                Mail::Edit(edit) => {
                    self.write(&Line::Edit {
                        name: (&edit.edit_type.name).into(),
                        value: &edit.json,
                    });
                }
                // A cancelled task's result does nothing, and a replay may never start that task.
                Mail::Finish(task, _) if task.is_cancelled() => {}
                Mail::Finish(task, _) => self.write(&Line::Task(task.number)),
                Mail::Closure(_) => {
                    has_closures = true;
                    self.write(&Line::Closure);
                }
            }
            true
        });
        if has_closures {
            self.warn("a posted closure");
        }
    }

    pub(super) fn end_frame(&mut self, hash: u64) -> Result<()> {
        self.hash = Some(hash);
        let (nanos, hash) =
            (self.delta.map(|it| it.as_nanos().try_into().unwrap_or(u64::MAX)), Hex(hash));
        self.write(&nanos.map_or(Line::Step { hash }, |nanos| Line::Frame { nanos, hash }));
        self.failure = self.failure.take().or_else(|| self.file.commit().err());
        self.flush()
    }

    /// Warns once that the recording cannot hold `what`. Changes before the first frame get no
    /// warning, since they are a part of building the app.
    pub(super) fn warn(&mut self, what: &str) {
        if self.viewport.is_some() && !std::mem::replace(&mut self.has_warned, true) {
            let path = self.path.display();
            log::warn!("`{path}` cannot hold {what}, so its replay may differ; send a typed edit");
        }
    }

    fn write(&mut self, line: &Line<'_>) {
        if self.failure.is_none() {
            self.failure = self.try_to_write(line).err();
        }
    }

    fn try_to_write(&mut self, line: &Line<'_>) -> io::Result<()> {
        self.json.clear();
        serde_json::to_writer(&mut self.json, line)?;
        self.checksum = self.checksum.next_checksum(&self.json);
        self.json.push(b'\n');
        write!(self.file, "{} ", self.checksum)?;
        self.file.write_all(&self.json)
    }

    fn flush(&mut self) -> Result<()> {
        let written = self.failure.take().map_or_else(|| self.file.flush(), Err);
        written.map_err(|cause| Error::Record { path: self.path.clone(), cause: cause.to_string() })
    }
}
