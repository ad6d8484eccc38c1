//! Reads YAML.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::Events;

pub(super) fn read(text: &str, events: &mut Events) {
    let mut parser = Parser::new_from_str(text);
    loop {
        let (event, line) = match parser.next_token() {
            Ok((event, marker)) => (event, marker.line()),
            Err(error) => {
                let (line, column) = (error.marker().line(), error.marker().col() + 1);
                let text = format!("column {column}: invalid YAML: {}", error.info());
                return events.add("!", &text, line);
            }
        };
        let (kind, text, anchor) = match event {
            Event::StreamEnd => return,
            Event::Scalar(text, style, anchor, tag) => {
                let is_text =
                    style != TScalarStyle::Plain || tag.is_some_and(|it| it.suffix == "str");
                (if is_text { "\"" } else { "=" }, text, anchor)
            }
            Event::SequenceStart(anchor, _) => ("[", String::new(), anchor),
            Event::MappingStart(anchor, _) => ("{", String::new(), anchor),
            Event::SequenceEnd | Event::MappingEnd => ("]", String::new(), 0),
            Event::Alias(anchor) => ("*", anchor.to_string(), 0),
            _ => continue,
        };
        if anchor != 0 {
            events.add("&", &anchor.to_string(), line);
        }
        events.add(kind, &text, line);
    }
}
