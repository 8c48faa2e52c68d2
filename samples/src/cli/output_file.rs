//! The files that a command writes. They are checked before any work, and an older file stays as
//! it is until the new one has something to hold.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use same_file::Handle;
use tempfile::NamedTempFile;

use super::{Error, interrupt};

/// How long to wait for a named pipe's reader, which a shell may start just after this process.
const PIPE_TIMEOUT: Duration = Duration::from_secs(2);

/// A path that has been found writable. Nothing has been written to it yet.
pub(super) struct OutputFile {
    flag: &'static str,
    pub(super) path: PathBuf,
    target: Target,
}

/// What an output's path leads to. The paths here are absolute, with all links followed.
enum Target {
    NewFile(PathBuf),
    OldFile(PathBuf),
    /// A pipe or a device. It stays open, because closing a pipe would end its reader.
    Stream(File),
}

impl OutputFile {
    /// Checks the path that was given to `flag`, if there is one.
    pub(super) fn check(flag: &'static str, path: Option<&Path>) -> Result<Option<Self>, Error> {
        let check = |path: &Path| {
            Ok(Self {
                flag,
                path: path.into(),
                target: inspect(path).map_err(Error::saving(path))?,
            })
        };
        path.map(check).transpose()
    }

    pub(super) fn is_stream(&self) -> bool {
        matches!(self.target, Target::Stream(_))
    }

    /// Makes `bytes` the file's contents, and returns it open for more. Until all of them have
    /// been written, the path keeps its older file, or none.
    pub(super) fn replace(&self, bytes: &[u8]) -> io::Result<File> {
        let path = match &self.target {
            Target::NewFile(path) | Target::OldFile(path) => path,
            Target::Stream(stream) => {
                let mut stream = stream.try_clone()?;
                return stream.write_all(bytes).map(|()| stream);
            }
        };
        let _whole = interrupt::defer_exit();
        let mut staged = temporary_beside(path)?;
        staged.as_file_mut().write_all(bytes)?;
        if let Ok(old) = path.metadata() {
            staged.as_file().set_permissions(old.permissions())?;
        }
        Ok(staged.persist(path)?)
    }

    /// Removes the file, unless the path had one before the command started.
    pub(super) fn remove_if_new(&self) {
        if let Target::NewFile(path) = &self.target {
            _ = fs::remove_file(path);
        }
    }

    /// Identifies what is at the path now, under any of its names. The null device has none, because
    /// any number of outputs can share it. It is not kept, since Windows cannot replace an open file.
    fn identity(&self) -> Option<Handle> {
        let file = match &self.target {
            Target::NewFile(_) => return None,
            Target::OldFile(path) => File::options().write(true).open(path),
            Target::Stream(stream) => stream.try_clone(),
        };
        file.and_then(Handle::from_file).ok().filter(|it| !is_file_at(it, Path::new("/dev/null")))
    }

    fn is_same_as(&self, other: &Self) -> bool {
        match (&self.target, &other.target) {
            (Target::NewFile(one), Target::NewFile(other)) => one == other,
            _ => self.identity().is_some_and(|it| Some(it) == other.identity()),
        }
    }
}

/// Refuses an output that is also an input, another output, or where the command prints.
pub(super) fn check_distinct<'a>(
    outputs: impl IntoIterator<Item = &'a OutputFile>,
    inputs: &[&Path],
) -> Result<(), Error> {
    let outputs: Vec<_> = outputs.into_iter().collect();
    let console = [("standard output", Handle::stdout()), ("standard error", Handle::stderr())];
    for (index, output) in outputs.iter().enumerate() {
        let refuse =
            |other| Err(Error::Overwrite { flag: output.flag, path: output.path.clone(), other });
        if let Some(other) = outputs[..index].iter().find(|other| other.is_same_as(output)) {
            return refuse(format!("the file of {}", other.flag));
        }
        let Some(identity) = &output.identity() else { continue };
        // Only regular files can be inputs, and opening a pipe to compare it could block.
        if let Some(input) = inputs.iter().find(|it| it.is_file() && is_file_at(identity, it)) {
            return refuse(format!("the input `{}`", input.display()));
        }
        if let Some((name, _)) = console.iter().find(|(_, it)| it.as_ref().ok() == Some(identity)) {
            return refuse(format!("what is printed on {name}"));
        }
    }
    Ok(())
}

fn is_file_at(file: &Handle, path: &Path) -> bool {
    Handle::from_path(path).is_ok_and(|other| other == *file)
}

fn inspect(path: &Path) -> io::Result<Target> {
    let metadata = match path.metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let path = locate_new(path)?;
            check_folder(&path)?;
            return Ok(Target::NewFile(path));
        }
        metadata => metadata?,
    };
    let file = open_existing(path, &metadata)?;
    if !metadata.is_file() {
        return Ok(Target::Stream(file));
    }
    let path = path.canonicalize()?;
    check_folder(&path)?;
    Ok(Target::OldFile(path))
}

/// Opens what is at `path` for writing, without changing it.
fn open_existing(path: &Path, metadata: &Metadata) -> io::Result<File> {
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder; name a file"));
    }
    // The system would let a privileged user write to it all the same.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let path = path.to_owned();
    let open = move || File::options().write(true).open(path);
    if metadata.is_file() {
        return open();
    }
    // Opening a named pipe blocks until it has a reader, so another thread does it.
    let (sender, opened) = mpsc::channel();
    thread::spawn(move || _ = sender.send(open()));
    let no_reader = |_| io::Error::other("it is a pipe that nothing reads");
    let mut stream = opened.recv_timeout(PIPE_TIMEOUT).map_err(no_reader)??;
    // A device that takes no data, such as /dev/full, refuses even an empty write.
    stream.write(&[]).map(|_| stream)
}

/// Where creating `path` would put a file.
fn locate_new(path: &Path) -> io::Result<PathBuf> {
    // `file_name` overlooks a trailing separator, with which the path names a folder.
    let text = path.as_os_str().as_encoded_bytes();
    let name = path.file_name().filter(|name| text.ends_with(name.as_encoded_bytes()));
    let name = name.ok_or_else(|| io::Error::other("it does not end in a file's name"))?;
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => io::Error::other("its folder does not exist"),
        _ => cause,
    })?;
    // A link may point to a file that does not exist yet. A loop of links has been refused before.
    match path.read_link() {
        Ok(target) => locate_new(&folder.join(target)),
        Err(_) => Ok(folder.join(name)),
    }
}

fn check_folder(path: &Path) -> io::Result<()> {
    let refusal = |cause: io::Error| format!("its folder takes no new file: {}", cause.kind());
    temporary_beside(path).map(drop).map_err(|cause| io::Error::other(refusal(cause)))
}

/// A file in the folder of `path`, which is removed when dropped. It has the usual permissions,
/// not the private ones of `tempfile`'s own files.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".frameweave-").make_in(folder, |path| File::create_new(path))
}
