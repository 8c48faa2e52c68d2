//! The file of `FRAMEWEAVE_TRACE`. It is checked before the first frame and written after the last,
//! and an older file stays as it is until the new one is whole.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{self, Path, PathBuf};

use frameweave_jobs::Trace;

use super::recent_frames::RecentFrames;

/// The path is absolute, since the program may change its working directory.
pub(super) struct TraceFile(PathBuf);

impl TraceFile {
    /// The first app of a process gets `path` itself. The second gets `NAME-2.json`, and so on.
    pub(super) fn check(path: &Path, app: u64) -> Result<Self, String> {
        let mut path = path.to_owned();
        if app > 1 {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{app}.json"));
            path.set_file_name(name);
        }
        let checked = locate(&path).and_then(|path| {
            let (staged, _) = stage_beside(&path)?;
            fs::remove_file(staged).map(|()| Self(path))
        });
        checked.map_err(|cause| format!("`{}` cannot be written: {cause}", path.display()))
    }

    /// Writes the file, and returns a line that says so, or why not.
    pub(super) fn save(&self, frames: &RecentFrames) -> String {
        let (path, kept, count) = (self.0.display(), frames.iter().len(), frames.count());
        match self.replace(frames) {
            Ok(()) if kept as u64 == count => format!("Saved the trace as {path}"),
            Ok(()) => format!("Saved a trace of the last {kept} of {count} frames as {path}"),
            Err(cause) => format!("FRAMEWEAVE_TRACE: `{path}` could not be written: {cause}"),
        }
    }

    fn replace(&self, frames: &RecentFrames) -> io::Result<()> {
        let (staged, file) = stage_beside(&self.0)?;
        let written = write(file, frames).and_then(|()| {
            if let Ok(old) = self.0.metadata() {
                fs::set_permissions(&staged, old.permissions())?;
            }
            fs::rename(&staged, &self.0)
        });
        written.inspect_err(|_| _ = fs::remove_file(&staged))
    }
}

fn write(file: File, frames: &RecentFrames) -> io::Result<()> {
    let mut trace = Trace::new(BufWriter::new(file))?;
    trace.skip_frames(frames.count() - frames.iter().len() as u64);
    frames.iter().try_for_each(|timeline| trace.add(timeline))?;
    trace.finish().map(drop)
}

/// The file that `path` leads to, if it may be replaced or does not exist yet.
fn locate(path: &Path) -> io::Result<PathBuf> {
    match path.metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => match path.read_link() {
            // A link may point to a file that does not exist yet. A loop of links is another error.
            Ok(target) => locate(&path.with_file_name("").join(target)),
            Err(_) => path::absolute(path),
        },
        Err(cause) => Err(cause),
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
        // The system would let a privileged user write to it all the same.
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => File::options().write(true).open(path).and_then(|_| path.canonicalize()),
    }
}

/// Makes a new file in the folder of `path`.
fn stage_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let unique = RandomState::new().hash_one(path);
    let staged = path.with_file_name(format!(".frameweave-{unique:016x}"));
    match File::create_new(&staged) {
        Ok(file) => Ok((staged, file)),
        Err(cause) => Err(io::Error::other(match cause.kind() {
            ErrorKind::NotFound => "its folder does not exist".into(),
            kind => format!("its folder takes no new file: {kind}"),
        })),
    }
}
