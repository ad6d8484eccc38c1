//! Runs other programs.

#![allow(missing_docs, reason = "the compiler's `ir/intrinsics.py` describes them")]

use std::io::{self, Write};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::thread;

use crate::fault::{OrRaise, Site};
use crate::files::failure;
use crate::{console, List, Str};

pub fn run_process(command: &List<Str>, input: &str, site: Site) -> List<Str> {
    let words: Vec<String> = command.iter().map(String::from).collect();
    console::flush();
    let ended = crate::host::blocking(|| finish(&words, input));
    let ended = ended.map_err(|it| failure("run", &words[0], &it)).or_raise(site);
    let text = |bytes| Str::from(&*String::from_utf8_lossy(bytes));
    List::from([number(ended.status).to_string().into(), text(&ended.stdout), text(&ended.stderr)])
}

fn finish(words: &[String], input: &str) -> io::Result<Output> {
    let mut child = Command::new(&words[0])
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let pipe = child.stdin.take();
    // It may wait to write before it reads, and may end without reading.
    thread::scope(|scope| {
        scope.spawn(move || pipe.map(|mut pipe| pipe.write_all(input.as_bytes())));
        child.wait_with_output()
    })
}

/// As a shell gives it.
fn number(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
