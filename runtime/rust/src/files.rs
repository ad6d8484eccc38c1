//! Files of text.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use crate::console::{self, BYTE_ORDER_MARK};
use crate::fault::{fault, Fault, OrRaise, Site};
use crate::list::List;
use crate::text::{count_byte, Str};

const STANDARD_STREAM: &str = "-";

/// Why a file gave no text.
enum Unread {
    Refused(Fault),
    /// At this line, where that can be told.
    Undecodable(usize),
}

impl Unread {
    fn fault(self, path: &str) -> Fault {
        match self {
            Self::Refused(fault) => fault,
            Self::Undecodable(line) => undecodable(path, line),
        }
    }
}

/// Gives a UTF-8 file some whole lines at a time, so that a large one is never held twice.
fn read_parts(path: &str, mut visit: impl FnMut(&str)) -> Result<(), Unread> {
    let refused = |error| Unread::Refused(failure("read", path, &error));
    let mut file = BufReader::new(File::open(path).map_err(refused)?);
    let (mut part, mut lines_before) = (Vec::new(), 0);
    while file.by_ref().take(1 << 16).read_to_end(&mut part).map_err(refused)? > 0 {
        file.read_until(b'\n', &mut part).map_err(refused)?;
        let text = utf8(&part).map_err(|line| Unread::Undecodable(lines_before + line))?;
        visit(if lines_before == 0 { without_mark(text) } else { text });
        lines_before += line_breaks(&part);
        part.clear();
    }
    Ok(())
}

fn read_utf8(path: &str) -> Result<Str, Unread> {
    let size = fs::metadata(path).map_or(0, |file| file.len() as usize);
    let mut text = Str::new();
    read_parts(path, |part| text = core::mem::take(&mut text).on_the_way_to(size, part))?;
    Ok(text)
}

/// Mochi's `readFile`.
pub fn read_file(path: &str, site: Site) -> Str {
    read_utf8(path).map_err(|cause| cause.fault(path)).or_raise(site)
}

pub(crate) fn undecodable(path: &str, line: usize) -> Fault {
    fault!(OTHER, "{path}, line {line}: this is not UTF-8 text; save it as UTF-8")
}

/// Mochi's `lines`: without their endings, and without an empty one after the last.
pub fn read_lines(path: &str, site: Site) -> List<Str> {
    let mut lines = List::empty();
    let read = read_parts(path, |part| {
        lines = part.lines().map(Str::from).fold(core::mem::take(&mut lines), List::append);
    });
    read.map_err(|cause| cause.fault(path)).or_raise(site);
    lines
}

/// Mochi's `writeFile`. A failure leaves what the file held before.
pub fn write_file(path: &str, text: &str, site: Site) {
    replace(path, text.as_bytes()).or_raise(site);
}

/// Mochi's `appendFile`.
pub fn append_file(path: &str, text: &str, site: Site) {
    let file = File::options().append(true).create(true).open(path);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| failure("write", path, &error)).or_raise(site);
}

/// `file.read_text` in the compiler's `ir/intrinsics.py`.
pub fn read_text(path: &str, encoding: &str) -> List<Str> {
    let decoded = |bytes: Result<Vec<u8>, Fault>| {
        decode(&bytes.map_err(Unread::Refused)?, encoding).map_err(Unread::Undecodable)
    };
    let read = match (path, encoding) {
        (STANDARD_STREAM, _) => decoded(console::rest_of_input()),
        (_, "utf-8") => read_utf8(path),
        _ => decoded(fs::read(path).map_err(|error| failure("read", path, &error))),
    };
    List::from(match read {
        Ok(text) => [text, Str::new(), Str::new()],
        Err(Unread::Undecodable(line)) => {
            [Str::new(), "undecodable".into(), line.to_string().into()]
        }
        Err(Unread::Refused(fault)) => [Str::new(), "unreadable".into(), fault.message().into()],
    })
}

/// The path `-` is standard output.
pub fn write_text(path: &str, text: &str, encoding: &str, site: Site) {
    let refuse = || fault!(OTHER, "cannot write {path}: {encoding} lacks one of its characters");
    let bytes = encode(text, encoding).ok_or_else(refuse).or_raise(site);
    match path {
        STANDARD_STREAM => console::write(&bytes),
        _ => replace(path, &bytes).or_raise(site),
    }
}

/// The error is the line that is at fault, where that can be told.
fn decode(bytes: &[u8], encoding: &str) -> Result<Str, usize> {
    match encoding {
        #[cfg(feature = "encodings")]
        "utf-16" | "windows-1252" => {
            let named = encoding_rs::Encoding::for_label(encoding.as_bytes()).ok_or(1_usize)?;
            let (text, _, is_damaged) = named.decode(bytes);
            (!is_damaged).then(|| without_mark(&text).into()).ok_or(1)
        }
        _ => Ok(without_mark(utf8(bytes)?).into()),
    }
}

fn utf8(bytes: &[u8]) -> Result<&str, usize> {
    core::str::from_utf8(bytes).map_err(|error| line_breaks(&bytes[..error.valid_up_to()]) + 1)
}

fn line_breaks(bytes: &[u8]) -> usize {
    count_byte(bytes, b'\n')
}

fn without_mark(text: &str) -> &str {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

fn encode<'a>(text: &'a str, encoding: &str) -> Option<Cow<'a, [u8]>> {
    match encoding {
        "utf-16" => {
            let units = [BYTE_ORDER_MARK as u16].into_iter().chain(text.encode_utf16());
            Some(units.flat_map(u16::to_le_bytes).collect())
        }
        #[cfg(feature = "encodings")]
        "windows-1252" => {
            let (bytes, _, is_lossy) = encoding_rs::WINDOWS_1252.encode(text);
            (!is_lossy).then_some(bytes)
        }
        _ => Some(text.as_bytes().into()),
    }
}

pub(crate) fn replace(path: &str, bytes: &[u8]) -> Result<(), Fault> {
    let written = match draft_for(Path::new(path)) {
        Ok(Some((draft, target))) => {
            let filled = fs::write(&draft, bytes);
            if filled.is_ok() && fs::rename(&draft, &target).is_ok() {
                return Ok(());
            }
            // A file that is mounted by itself cannot be renamed over.
            fs::remove_file(&draft).and(filled).and_then(|()| fs::write(&target, bytes))
        }
        Ok(None) => fs::write(path, bytes),
        Err(error) => Err(error),
    };
    written.map_err(|error| failure("write", path, &error))
}

/// A new file beside the real one, and that one. None where it must be written in its place: a
/// device, a pipe, a stream such as `/dev/stdout`, or a file whose directory takes no new one.
fn draft_for(path: &Path) -> io::Result<Option<(PathBuf, PathBuf)>> {
    let is_stream =
        path.starts_with("/proc") || path.starts_with("/dev") && !path.starts_with("/dev/shm");
    let old = fs::metadata(path).ok().filter(|old| old.is_file() && !is_stream);
    let target = match &old {
        Some(_) => File::options().append(true).open(path).and_then(|_| fs::canonicalize(path))?,
        None if fs::symlink_metadata(path).is_err() => path.into(),
        None => return Ok(None),
    };
    for number in 0_u32.. {
        let draft = target.with_file_name(format!(".mochi-draft-{number}"));
        match File::create_new(&draft) {
            Ok(file) => {
                // Not every platform has permissions to carry over.
                old.map(|old| file.set_permissions(old.permissions()));
                return Ok(Some((draft, target)));
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => break,
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

pub(crate) fn failure(action: &str, path: &str, error: &io::Error) -> Fault {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "no such file or directory".into(),
        io::ErrorKind::PermissionDenied => "permission denied".into(),
        _ => error.to_string(),
    };
    let reason = reason.split(" (os error").next().unwrap_or_default();
    fault!(OTHER, "cannot {action} {path}: {reason}")
}
