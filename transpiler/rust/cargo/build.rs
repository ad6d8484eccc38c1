//! Compiles the C files under `cffi`, which define the program's `extern fun`s.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=cffi");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let library = format!("{}_c", env!("CARGO_PKG_NAME"));
    let path = out.join(format!("lib{library}.a"));
    // `ar` adds to an archive, and an earlier build may have left one.
    fs::remove_file(&path).ok();
    let mut archive = tool("AR", "ar");
    archive.arg("crs").arg(path);
    for (index, source) in c_files(Path::new("cffi")).iter().enumerate() {
        let object = out.join(format!("{index}.o"));
        run(tool("CC", "cc")
            .args(["-O2", "-fPIC", "-c"])
            .arg(source)
            .arg("-o")
            .arg(&object));
        archive.arg(object);
    }
    run(&mut archive);
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static={library}");
}

fn c_files(directory: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(directory).expect("cffi is readable") {
        let path = entry.expect("cffi is readable").path();
        if path.is_dir() {
            found.extend(c_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "c") {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// The program that `CC_aarch64_unknown_linux_musl`, say, or plain `CC` names.
fn tool(variable: &str, default: &str) -> Command {
    let target = env::var("TARGET")
        .expect("Cargo sets TARGET")
        .replace('-', "_");
    let names = [format!("{variable}_{target}"), variable.to_owned()];
    for name in &names {
        println!("cargo::rerun-if-env-changed={name}");
    }
    let chosen = names.iter().find_map(|name| env::var(name).ok());
    let line = chosen.as_deref().unwrap_or(default);
    if Path::new(line).is_file() {
        return Command::new(line);
    }
    // As in `ccache gcc`.
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(default));
    command.args(words);
    command
}

fn run(command: &mut Command) {
    match command.status() {
        Ok(status) => assert!(status.success(), "{command:?} failed"),
        Err(error) => panic!("cannot run {command:?}: {error}"),
    }
}
