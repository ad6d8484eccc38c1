//! The parsers of JSON and YAML, as events for the standard library.

#[cfg(feature = "json")]
mod json_reader;
#[cfg(feature = "yaml")]
mod yaml_reader;

use crate::any::Any;
use crate::list::List;
use crate::text::Str;
use crate::value::Value;

/// What a parser found, as `json.events` in the compiler's `ir/intrinsics.py` describes it.
#[derive(Default)]
struct Events {
    kinds: Vec<Str>,
    texts: Vec<Str>,
    lines: Vec<i64>,
    depth: i32,
}

impl Events {
    #[inline]
    fn add(&mut self, kind: &str, text: &str, line: usize) {
        self.kinds.push(kind.into());
        self.texts.push(text.into());
        self.lines.push(line as i64);
        self.depth += i32::from(matches!(kind, "[" | "{")) - i32::from(kind == "]");
    }

    /// Whether the standard library will refuse the text, whatever follows.
    #[cfg(any(feature = "json", feature = "yaml"))]
    fn is_too_deep(&self) -> bool {
        self.depth > 520
    }

    fn of(text: &str, read: fn(&str, &mut Self)) -> List<Any> {
        let mut events = Self::default();
        read(text, &mut events);
        List::from([
            List::from_iter(events.kinds).into_any(),
            List::from_iter(events.texts).into_any(),
            List::from_iter(events.lines).into_any(),
        ])
    }
}

#[cfg(not(all(feature = "json", feature = "yaml")))]
fn without_feature(_: &str, events: &mut Events) {
    events.add("!", "the runtime was built without this format's feature", 1);
}

#[cfg(feature = "json")]
use self::json_reader::read as read_json;
#[cfg(not(feature = "json"))]
use self::without_feature as read_json;
#[cfg(not(feature = "yaml"))]
use self::without_feature as read_yaml;
#[cfg(feature = "yaml")]
use self::yaml_reader::read as read_yaml;

/// `json.events` in the compiler's `ir/intrinsics.py`.
pub fn json_events(text: &str) -> List<Any> {
    Events::of(text, read_json)
}

/// As [`json_events`].
pub fn yaml_events(text: &str) -> List<Any> {
    Events::of(text, read_yaml)
}
