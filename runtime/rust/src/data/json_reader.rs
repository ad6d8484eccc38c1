//! Reads JSON.

use json_event_parser::{JsonEvent, SliceJsonParser};

use super::Events;

/// Only an error has its line, since the parser tells no other.
pub(super) fn read(text: &str, events: &mut Events) {
    for event in SliceJsonParser::new(text.as_bytes()) {
        match event {
            Ok(JsonEvent::String(text) | JsonEvent::ObjectKey(text)) => events.add("\"", &text, 1),
            Ok(JsonEvent::Number(text)) => events.add("=", &text, 1),
            Ok(JsonEvent::Boolean(true)) => events.add("=", "true", 1),
            Ok(JsonEvent::Boolean(false)) => events.add("=", "false", 1),
            Ok(JsonEvent::Null) => events.add("~", "", 1),
            Ok(JsonEvent::StartArray) => events.add("[", "", 1),
            Ok(JsonEvent::StartObject) => events.add("{", "", 1),
            Ok(JsonEvent::EndArray | JsonEvent::EndObject) => events.add("]", "", 1),
            Err(error) => {
                let start = error.location().start;
                let text =
                    format!("column {}: invalid JSON: {}", start.column + 1, error.message());
                return events.add("!", &text, start.line as usize + 1);
            }
        }
        if events.is_too_deep() {
            return;
        }
    }
}
