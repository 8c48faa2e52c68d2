//! Writing a file so that a failure leaves the older one as it was.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Makes `bytes` the contents of `path`, and returns the file, open for more.
///
/// The bytes go to a new file in the same folder, which is then renamed to `path`. It takes over
/// the older file's permissions and symbolic links. A pipe or a device is written directly.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<File> {
    replace(path, bytes, false)
}

/// As [`replace_file`], for a file that nothing could make again. The older one stays until the new
/// one is on the disk, so a folder that cannot be written is an error.
pub fn replace_file_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, true).map(drop)
}

fn replace(path: &Path, bytes: &[u8], is_durable: bool) -> io::Result<File> {
    let write = |mut file: File| file.write_all(bytes).map(|()| file);
    let in_place = || write(File::create(path)?);
    let (target, permissions) = if path.is_file() {
        // Opening it refuses a read-only file, which a rename would replace.
        let old = File::options().write(true).open(path)?;
        (path.canonicalize()?, Some(old.metadata()?.permissions()))
    } else if path.symlink_metadata().is_err() {
        (path.to_owned(), None)
    } else {
        return in_place();
    };

    let unique = RandomState::new().hash_one(path);
    let staged = target.with_file_name(format!(".frameweave-{unique:016x}"));
    let file = match File::create_new(&staged) {
        // A file can be writable in a folder that is not.
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied && !is_durable => {
            return in_place();
        }
        file => file?,
    };
    let replaced = write(file).and_then(|file| {
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        if is_durable {
            file.sync_all()?;
        }
        fs::rename(&staged, &target).map(|()| file)
    });
    replaced.inspect_err(|_| _ = fs::remove_file(&staged))
}
