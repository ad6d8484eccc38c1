//! Runs the `test` blocks of a library, each by itself, after its top level.

use std::time::Instant;

use crate::fault::Site;
use crate::launch::launch;
use crate::list::List;
use crate::program::{args, end, finish, Role, ROLE};
use crate::text::Str;
use crate::{console, standard, unwind};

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

/// The `main` of a test program. Its status is 1 if a test fails.
pub fn run_tests(file: &'static str, top_level: fn(), tests: &[Test]) {
    launch(&|| run_selected(file, top_level, tests))
}

fn run_selected(file: &'static str, top_level: fn(), tests: &[Test]) -> ! {
    ROLE.set(Role::Program);
    let words = args();
    let titles = tests.iter().map(|test| Str::from(test.title)).collect();
    let files = tests.iter().map(|test| Str::from(test.file)).collect();
    let chosen = standard::rule_tests_chosen(&words, &titles, &files, Site::UNKNOWN);
    ROLE.set(Role::Tests);
    let (mut passed, mut failed) = (0, 1);
    if passes(&Test { title: "top level", file, line: 1, body: top_level }, false, &words) {
        passed = chosen.iter().filter(|&at| passes(&tests[at as usize], true, &words)).count();
        failed = chosen.iter().count() - passed;
    }
    console::report(&format_args!("{passed} passed, {failed} failed"));
    if failed > 0 {
        end(1);
    }
    finish()
}

fn passes(test: &Test, reports_success: bool, words: &List<Str>) -> bool {
    let start = Instant::now();
    let failure = unwind::attempt(test.body).err().map(|panic| Str::from(panic.to_string()));
    if reports_success || failure.is_some() {
        let (title, file) = (Str::from(test.title), Str::from(test.file));
        let (line, nanos) = (i64::from(test.line), start.elapsed().as_nanos() as i64);
        standard::rule_test_report(words, &title, &file, line, &failure, nanos, Site::UNKNOWN);
    }
    failure.is_none()
}
