//! Reads YAML.

use granit_parser::{options, Event, Parser, ScalarStyle, StructureStyle};

use super::Events;

/// The parser lets this pass after the `-` of an item.
fn is_indented_by_tab(event: &Event<'_>, before: &str) -> bool {
    matches!(event, Event::MappingStart { style: StructureStyle::Block, .. })
        && before.trim_end_matches(' ').ends_with('\t')
}

pub(super) fn read(text: &str, events: &mut Events) {
    // The standard library has the limit of nesting, and the words for an unknown alias.
    let options = options! {
        emit_unresolved_aliases: true,
        flow_nesting_limit: usize::MAX,
        block_nesting_limit: usize::MAX,
    };
    for next in Parser::new_from_str_with_options(text, options) {
        let (event, span) = match next {
            Ok(found) => found,
            Err(error) => {
                let (line, column) = (error.marker().line(), error.marker().col() + 1);
                let text = format!("column {column}: invalid YAML: {}", error.info());
                return events.add("!", &text, line);
            }
        };
        let line = span.start.line();
        if is_indented_by_tab(&event, &text[..span.start.byte_offset().unwrap_or(0)]) {
            let column = span.start.col() + 1;
            let problem = format!("column {column}: invalid YAML: a tab cannot indent a key");
            return events.add("!", &problem, line);
        }
        if let Some(anchor) = event.anchor_id() {
            events.add("&", &anchor.to_string(), line);
        }
        match event {
            Event::Scalar { value, style, tag, .. } => {
                if let Some(tag) = tag {
                    events.add("t", &[tag.handle(), tag.suffix()].concat(), line);
                }
                match style {
                    // The parser spells a value that was left out as `~`.
                    ScalarStyle::Plain { implicit: true, .. } => events.add("=", "", line),
                    ScalarStyle::Plain { .. } => events.add("=", &value, line),
                    ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                        events.add("|", &value, line)
                    }
                    _ => events.add("\"", &value, line),
                }
            }
            Event::SequenceStart { .. } => events.add("[", "", line),
            Event::MappingStart { .. } => events.add("{", "", line),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => events.add("]", "", line),
            Event::Alias { anchor_id, .. } => events.add("*", &anchor_id.to_string(), line),
            Event::UnresolvedAlias { .. } => events.add("*", "", line),
            _ => {}
        }
        if events.is_too_deep() {
            return;
        }
    }
}
