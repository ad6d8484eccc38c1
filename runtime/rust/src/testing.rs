//! Runs the `test` blocks of a library, each by itself, after its top level.

use std::time::Instant;

use crate::fault::Site;
use crate::launch::launch;
use crate::program::{end, finish, Role, ROLE};
use crate::text::Str;
use crate::{console, files, unwind};

const USAGE: &str = "arguments: [--list] [--filter TEXT]... [--file FILE] [--results FILE]";

/// A `test` block.
pub struct Test {
    /// Its title.
    pub title: &'static str,
    /// The Mochi file that it is in.
    pub file: &'static str,
    /// The line at which it starts.
    pub line: u32,
    /// It fails by panicking.
    pub body: fn(),
}

#[derive(Default)]
struct Options {
    only_list: bool,
    filters: Vec<String>,
    file: Option<String>,
    results: Option<String>,
}

impl Options {
    fn parse() -> Self {
        let mut options = Self::default();
        let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = words.next() {
            if word == "--list" {
                options.only_list = true;
                continue;
            }
            match (word.as_str(), words.next()) {
                ("--filter", Some(text)) => options.filters.push(text),
                ("--file", Some(path)) => options.file = Some(path),
                ("--results", Some(path)) => options.results = Some(path),
                _ => {
                    console::report(&format_args!("unexpected {word}\n{USAGE}"));
                    end(2);
                }
            }
        }
        options
    }

    fn selects(&self, test: &Test) -> bool {
        self.file.as_deref().is_none_or(|file| file == test.file)
            && (self.filters.is_empty() || self.filters.iter().any(|t| test.title.contains(t)))
    }
}

/// The `main` of a test program. Its status is 1 if a test fails.
pub fn run_tests(file: &'static str, top_level: fn(), tests: &[Test]) {
    launch(&|| run_selected(file, top_level, tests))
}

fn run_selected(file: &'static str, top_level: fn(), tests: &[Test]) -> ! {
    ROLE.set(Role::Tests);
    let options = Options::parse();
    let tests: Vec<_> = tests.iter().filter(|test| options.selects(test)).collect();
    if options.only_list {
        tests.iter().for_each(|test| console::print(&[&Str::from(test.title)]));
        end(0);
    }
    let results = options.results.as_deref();
    if let Some(path) = results {
        files::write_file(path, "", Site::UNKNOWN);
    }
    let top_level = Test { title: "top level", file, line: 1, body: top_level };
    let start = Outcome::of(top_level.body);
    let (mut passed, mut failed) = (0, 1);
    if start.failure.is_none() {
        passed = tests.iter().filter(|test| Outcome::of(test.body).report(test, results)).count();
        failed = tests.len() - passed;
    } else {
        start.report(&top_level, results);
    }
    console::report(&format_args!("{passed} passed, {failed} failed"));
    if failed > 0 {
        end(1);
    }
    finish()
}

struct Outcome {
    failure: Option<String>,
    seconds: f64,
}

impl Outcome {
    fn of(body: fn()) -> Self {
        let start = Instant::now();
        let failure = unwind::attempt(body).err();
        let seconds = start.elapsed().as_micros() as f64 / 1e6;
        Self { failure: failure.map(|panic| panic.to_string()), seconds }
    }

    /// Tells whether the test passed.
    fn report(&self, test: &Test, results: Option<&str>) -> bool {
        let passed = self.failure.is_none();
        let message = self.failure.as_deref().unwrap_or_default();
        console::report(&format_args!("{} {}", if passed { "PASS" } else { "FAIL" }, test.title));
        for line in message.lines() {
            console::report(&format_args!("  {line}"));
        }
        if let Some(path) = results {
            let status = if passed { "passed" } else { "failed" };
            let [name, file, message] = [test.title, test.file, message].map(escaped);
            let (line, seconds) = (test.line, self.seconds);
            let texts = format!(r#""name":"{name}","file":"{file}","message":"{message}""#);
            let rest = format!(r#""status":"{status}","line":{line},"seconds":{seconds}"#);
            files::append_file(path, &format!("{{{texts},{rest}}}\n"), Site::UNKNOWN);
        }
        passed
    }
}

/// For the inside of a string of JSON.
fn escaped(text: &str) -> String {
    let spell = |each| match each {
        ..' ' | '"' | '\\' => format!("\\u{:04x}", u32::from(each)),
        _ => String::from(each),
    };
    text.chars().map(spell).collect()
}
