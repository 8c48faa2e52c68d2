//! Runs another program for its output, with limits on how long it takes and how much it prints.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// A run's results are a few thousand bytes.
const MOST_BYTES: u64 = 4 << 20;
/// How much of a program's own words a message quotes.
const MOST_QUOTED: usize = 200;

/// What `command` prints, or else the rest of a sentence that says what went wrong.
pub(super) fn output(command: &mut Command, limit: Duration) -> Result<String, String> {
    let start = Instant::now();
    let command = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = Running(command.spawn().map_err(|cause| format!("did not start: {cause}"))?);
    let (out, err) = (read(child.0.stdout.take())?, read(child.0.stderr.take())?);
    let left = || limit.saturating_sub(start.elapsed());
    let too_slow = || format!("did not end within {:.0} seconds", limit.as_secs_f64().ceil());

    // This thread sleeps until the output closes, so it takes no time from the run.
    let out = out.recv_timeout(left()).map_err(|_| too_slow())?;
    if out.len() as u64 >= MOST_BYTES {
        return Err(format!("printed over {} MiB", MOST_BYTES >> 20));
    }
    let status = loop {
        match child.0.try_wait().map_err(|cause| format!("could not be awaited: {cause}"))? {
            Some(status) => break status,
            None if left().is_zero() => return Err(too_slow()),
            None => thread::sleep(Duration::from_millis(1)),
        }
    };
    if status.success() {
        return Ok(String::from_utf8_lossy(&out).into_owned());
    }
    let err = err.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
    let err = String::from_utf8_lossy(&err);
    let from_error = err.find("error:").map_or(&*err, |start| &err[start..]);
    Err(format!("failed ({status}) and said {}", quote(from_error)))
}

/// The start of the first line of `text`, in quotes and with control characters escaped.
pub(super) fn quote(text: &str) -> String {
    match text.trim().lines().next() {
        Some(line) => format!("{:?}", String::from_iter(line.chars().take(MOST_QUOTED))),
        None => "nothing".into(),
    }
}

/// Reads a pipe on a thread that is never joined, since a child of the program may hold it open.
fn read(pipe: Option<impl Read + Send + 'static>) -> Result<Receiver<Vec<u8>>, String> {
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        // What came before a failed read is judged like any other output.
        _ = pipe.map(|pipe| pipe.take(MOST_BYTES).read_to_end(&mut bytes));
        _ = sender.send(bytes);
    });
    reader.map(|_| receiver).map_err(|cause| format!("could not be read: {cause}"))
}

/// A child that is ended when this drops.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if self.0.kill().is_ok() {
            _ = self.0.wait();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_does_not_end_is_given_up_whether_or_not_it_closes_its_output() {
        for script in ["exec sleep 600", "exec sleep 600 >&- 2>&-"] {
            let found = output(Command::new("sh").args(["-c", script]), Duration::from_millis(50));
            assert_eq!(found.unwrap_err(), "did not end within 1 seconds");
        }
    }
}
