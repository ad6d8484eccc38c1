//! The operations of `std/fs`.

#![allow(missing_docs, reason = "the compiler's `ir/intrinsics.py` describes them")]

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};

use crate::console::BYTE_ORDER_MARK;
use crate::fault::{OrRaise, Site};
use crate::files::{failure, replace, undecodable};
use crate::{Fun, List, Str};

fn checked<T>(outcome: io::Result<T>, verb: &str, path: &str, site: Site) -> T {
    outcome.map_err(|error| failure(verb, path, &error)).or_raise(site)
}

pub fn kind(path: &str, follows_links: bool) -> Str {
    Str::literal(
        match if follows_links { fs::metadata(path) } else { fs::symlink_metadata(path) } {
            Ok(found) if found.is_file() => "file",
            Ok(found) if found.is_dir() => "directory",
            Ok(found) if found.is_symlink() => "link",
            Ok(_) => "other",
            Err(_) => "",
        },
    )
}

pub fn size(path: &str, site: Site) -> i64 {
    checked(fs::metadata(path), "measure", path, site).len() as i64
}

pub fn list(path: &str, site: Site) -> List<Str> {
    let entries = checked(fs::read_dir(path), "list", path, site);
    let names = entries.map(|entry| checked(entry, "list", path, site).file_name());
    names.map(|name| Str::from(&*name.to_string_lossy())).collect()
}

pub fn make_directories(path: &str, site: Site) {
    checked(fs::create_dir_all(path), "make the directory", path, site);
}

pub fn remove(path: &str, site: Site) {
    let is_directory = fs::symlink_metadata(path).is_ok_and(|found| found.is_dir());
    let removed = if is_directory { fs::remove_dir(path) } else { fs::remove_file(path) };
    checked(removed, "remove", path, site);
}

pub fn rename(from: &str, to: &str, site: Site) {
    checked(fs::rename(from, to), "rename", from, site);
}

pub fn read_bytes(path: &str, site: Site) -> List<i64> {
    List::of(&checked(fs::read(path), "read", path, site))
}

pub fn write_bytes(path: &str, bytes: &List<i64>, site: Site) {
    let bytes: Vec<u8> = bytes.iter().map(|byte| byte as u8).collect();
    replace(path, &bytes).or_raise(site);
}

pub fn each_line(path: &str, keeps_return: bool, visit: Fun<(Str,), bool>, site: Site) {
    let mut file = BufReader::with_capacity(1 << 16, checked(File::open(path), "read", path, site));
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        if checked(file.read_until(b'\n', &mut bytes), "read", path, site) == 0 {
            return;
        }
        let line =
            std::str::from_utf8(&bytes).map_err(|_| undecodable(path, number)).or_raise(site);
        let line = line.strip_prefix(BYTE_ORDER_MARK).filter(|_| number == 1).unwrap_or(line);
        let line = line.strip_suffix('\n').unwrap_or(line);
        if !visit.call((line.strip_suffix('\r').filter(|_| !keeps_return).unwrap_or(line).into(),))
        {
            return;
        }
    }
}
