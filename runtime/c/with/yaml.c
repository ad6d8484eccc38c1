// Reads YAML with libyaml.
#include "../private.h"

#define YAML_DECLARE_STATIC
#include "../third_party/libyaml/yaml.h"

typedef struct {
    mochi_events events;
    // The number of each name's latest anchor in this document.
    mochi_table *anchors;
    int64_t anchor_count;
} reading;

static const mochi_type ANCHORS = {.kind = MOCHI_MAP, PARTS(PART(string), PART(int))};

// libyaml has YAML 1.1, where U+2028 and U+2029 break lines and no escape is half of a character.
// So it is shown, in their place, characters that Unicode sets aside for a program's own use. The
// third stands for the backslashes of a pair of such escapes.
static const char *const DISGUISES[][2] = {
    {"\u2028", "\ufde0"}, {"\u2029", "\ufde1"}, {"\\", "\ufde2"}};
enum { STAND_IN_SIZE = 3, ESCAPE_DIGITS = 5 };

// What `u` and four digits spell, or 0.
static uint32_t unit_at(const char *text, const char *end) {
    if (end - text < ESCAPE_DIGITS || *text != 'u' || text[1] == '+' || text[1] == '-') return 0;
    return (uint32_t)mochi_int_read(mochi_string_of(text + 1, 4), 16).value;
}

static bool starts_with(const char *text, const char *end, const char *start) {
    return (size_t)(end - text) >= strlen(start) && !memcmp(text, start, strlen(start));
}

static void disguise(const char *at, size_t size, mochi_buffer *out) {
    for (const char *end = at + size; at < end;) {
        const char *second = end - at > 2 * ESCAPE_DIGITS + 1 ? at + ESCAPE_DIGITS + 1 : at;
        if (*at == '\\' && *second == '\\' && unit_at(at + 1, end) >> 10 == 0xd800 >> 10 &&
            unit_at(second + 1, end) >> 10 == 0xdc00 >> 10) {
            for (int half = 0; half < 2; half++, at += ESCAPE_DIGITS + 1) {
                mochi_buffer_add(out, DISGUISES[2][1], STAND_IN_SIZE);
                mochi_buffer_add(out, at + 1, ESCAPE_DIGITS);
            }
        } else if (starts_with(at, end, DISGUISES[0][0]) || starts_with(at, end, DISGUISES[1][0])) {
            mochi_buffer_add(out, DISGUISES[at[2] & 1][1], STAND_IN_SIZE);
            at += STAND_IN_SIZE;
        } else {
            size_t step = starts_with(at, end, "\\\\") ? 2 : 1;
            mochi_buffer_add(out, at, step);
            at += step;
        }
    }
}

static mochi_string restored(const char *at, size_t size, bool has_escapes) {
    if (!memchr(at, *DISGUISES[0][1], size)) return mochi_string_from_bytes(at, size);
    BUFFER(out);
    for (const char *end = at + size; at < end;) {
        size_t which = 0, half = STAND_IN_SIZE + ESCAPE_DIGITS;
        while (which < COUNT(DISGUISES) && !starts_with(at, end, DISGUISES[which][1])) which++;
        if (which == COUNT(DISGUISES)) {
            mochi_buffer_add(&out, at++, 1);
        } else if (which == 2 && has_escapes && (size_t)(end - at) >= 2 * half) {
            uint32_t high = unit_at(at + STAND_IN_SIZE, end),
                     low = unit_at(at + half + STAND_IN_SIZE, end);
            mochi_buffer_add_code_point(&out, 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
            at += 2 * half;
        } else {
            mochi_buffer_add(&out, DISGUISES[which][0], strlen(DISGUISES[which][0]));
            at += STAND_IN_SIZE;
        }
    }
    return mochi_string_from_bytes(out.bytes, out.size);
}

static void add_anchor(reading *it, const yaml_char_t *anchor, size_t line) {
    if (!anchor) return;
    mochi_owned mochi_string name = mochi_string_from_c((const char *)anchor);
    char *entry = mochi_table_put_string(it->anchors, name);
    it->anchor_count++;
    memcpy(entry + sizeof name, &it->anchor_count, sizeof it->anchor_count);
    mochi_events_add(&it->events, '&', mochi_int_str(it->anchor_count), line);
}

static bool add_alias(reading *it, const yaml_char_t *anchor, size_t line) {
    mochi_owned mochi_string name = mochi_string_from_c((const char *)anchor);
    const char *entry = mochi_table_find_string(it->anchors, name);
    int64_t number = 0;
    if (entry) memcpy(&number, entry + sizeof name, sizeof number);
    return mochi_events_add(&it->events, '*', entry ? mochi_int_str(number) : mochi_short(""),
                            line);
}

static bool add_scalar(reading *it, const yaml_event_t *event, size_t line) {
    add_anchor(it, event->data.scalar.anchor, line);
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag) mochi_events_add(&it->events, 't', mochi_string_from_c(tag), line);
    yaml_scalar_style_t style = event->data.scalar.style;
    bool is_block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
    mochi_string text = restored((const char *)event->data.scalar.value, event->data.scalar.length,
                                 style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    return mochi_events_add(&it->events,
                            style == YAML_PLAIN_SCALAR_STYLE ? '='
                            : is_block                       ? '|'
                                                             : '"',
                            text, line);
}

// Tells whether to go on.
static bool add_event(reading *it, const yaml_event_t *event) {
    size_t line = event->start_mark.line + 1;
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        mochi_assign(&it->anchors, mochi_table_new(&ANCHORS));
        return true;
    case YAML_SCALAR_EVENT: return add_scalar(it, event, line);
    case YAML_ALIAS_EVENT: return add_alias(it, event->data.alias.anchor, line);
    case YAML_SEQUENCE_START_EVENT:
        add_anchor(it, event->data.sequence_start.anchor, line);
        return mochi_events_add(&it->events, '[', mochi_short(""), line);
    case YAML_MAPPING_START_EVENT:
        add_anchor(it, event->data.mapping_start.anchor, line);
        return mochi_events_add(&it->events, '{', mochi_short(""), line);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: return mochi_events_add(&it->events, ']', mochi_short(""), line);
    default: return event->type != YAML_STREAM_END_EVENT;
    }
}

mochi_list *mochi_yaml_events(mochi_string text) {
    reading it = {.events = mochi_events_new()};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) mochi_out_of_memory();
    BUFFER(shown);
    mochi_buffer_room(&shown, mochi_string_size(text));
    disguise(BYTES(text), &shown);
    yaml_parser_set_input_string(&parser, (const unsigned char *)shown.bytes, shown.size);
    yaml_event_t event;
    for (bool goes_on = true; goes_on && yaml_parser_parse(&parser, &event);
         yaml_event_delete(&event)) {
        goes_on = add_event(&it, &event);
    }
    if (parser.error == YAML_MEMORY_ERROR) mochi_out_of_memory();
    if (parser.error) {
        yaml_mark_t mark = parser.problem_mark;
        mochi_string problem =
            mochi_format("column %zu: invalid YAML: %s", mark.column + 1, parser.problem);
        mochi_events_add(&it.events, '!', problem, mark.line + 1);
    }
    yaml_parser_delete(&parser);
    mochi_release(it.anchors);
    return mochi_events_end(&it.events);
}
