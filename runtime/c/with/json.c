// Reads JSON with yyjson.
#include "../private.h"

#include "../third_party/yyjson/yyjson.h"

// Only an error has its line, since the parser tells no other.
static bool add(mochi_events *events, char kind, mochi_string text) {
    return mochi_events_add(events, kind, text, 1);
}

static bool add_value(mochi_events *events, yyjson_val *value) {
    mochi_string empty = mochi_short("");
    if (yyjson_is_str(value))
        return add(events, '"', mochi_string_of(yyjson_get_str(value), yyjson_get_len(value)));
    if (yyjson_is_raw(value))
        return add(events, '=', mochi_string_of(yyjson_get_raw(value), yyjson_get_len(value)));
    if (yyjson_is_bool(value)) return add(events, '=', mochi_bool_str(yyjson_get_bool(value)));
    if (yyjson_is_null(value)) return add(events, '~', empty);
    size_t at, count;
    yyjson_val *key, *part;
    if (!add(events, yyjson_is_arr(value) ? '[' : '{', empty)) return false;
    yyjson_arr_foreach(value, at, count, part) {
        if (!add_value(events, part)) return false;
    }
    yyjson_obj_foreach(value, at, count, key, part) {
        if (!add_value(events, key) || !add_value(events, part)) return false;
    }
    return add(events, ']', empty);
}

// The parser gives nothing of a text that it refuses, in which this may be the earlier fault.
static bool is_too_deep(const char *bytes, size_t size) {
    int depth = 0;
    bool is_quoted = false;
    for (size_t at = 0; at < size && depth <= MOCHI_TOO_DEEP; at++) {
        char byte = bytes[at];
        is_quoted ^= byte == '"';
        at += byte == '\\';
        if (!is_quoted) depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    }
    return depth > MOCHI_TOO_DEEP;
}

static void add_error(mochi_events *events, const char *bytes, yyjson_read_err error) {
    if (error.code == YYJSON_READ_ERROR_MEMORY_ALLOCATION) mochi_out_of_memory();
    if (is_too_deep(bytes, error.pos)) {
        while (add(events, '[', mochi_short(""))) {
        }
        return;
    }
    size_t line = 1, start = 0;
    for (size_t at = 0; at < error.pos; at++) {
        if (bytes[at] == '\n') line++, start = at + 1;
    }
    size_t column = mochi_count_starts(bytes + start, error.pos - start) + 1;
    mochi_events_add(events, '!', mochi_format("column %zu: invalid JSON: %s", column, error.msg),
                     line);
}

mochi_list *mochi_json_events(mochi_string text) {
    mochi_events events = mochi_events_new();
    yyjson_read_err error;
    // It writes to the text only when it is told that it may.
    yyjson_doc *document =
        yyjson_read_opts((char *)mochi_string_bytes(&text), mochi_string_size(text),
                         YYJSON_READ_NUMBER_AS_RAW, NULL, &error);
    if (document) {
        add_value(&events, yyjson_doc_get_root(document));
    } else {
        add_error(&events, mochi_string_bytes(&text), error);
    }
    yyjson_doc_free(document);
    return mochi_events_end(&events);
}
