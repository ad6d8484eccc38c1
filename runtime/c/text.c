// The built-in functions on strings.
#include "private.h"

static mochi_string finished(mochi_buffer *buffer) {
    mochi_string text = mochi_string_of(buffer->bytes, buffer->size);
    free(buffer->bytes);
    return text;
}

int64_t mochi_string_code_at(mochi_string text, int64_t index) {
    return mochi_code_point_of(mochi_string_get(text, index, NULL));
}

mochi_string mochi_string_units(mochi_string text, int64_t start, int64_t end) {
    return mochi_string_part(text, (size_t)start, (size_t)end);
}

mochi_list *mochi_string_split(mochi_string text, mochi_string separator) {
    mochi_list *pieces = mochi_list_new(&mochi_type_list_string, 0);
    size_t offset = 0;
    for (mochi_string piece; (piece = mochi_string_piece(text, separator, &offset)).bits;) {
        mochi_list_add_string(pieces, piece);
    }
    return pieces;
}

mochi_string mochi_string_join(mochi_list *parts, mochi_string separator) {
    mochi_string joined = mochi_short("");
    for (int64_t at = 0; at < parts->length; at++) {
        if (at) joined = mochi_string_concat(joined, separator);
        joined = mochi_string_concat(joined, ((mochi_string *)parts->items)[at]);
    }
    return joined;
}

static mochi_string recased(mochi_string text, uint32_t first_letter,
                            int64_t (*mapped)(int64_t, mochi_site)) {
    mochi_buffer out = {0};
    for (size_t offset = 0, size = mochi_string_size(text); offset < size;) {
        uint32_t point = mochi_code_point_of(mochi_string_next(text, &offset));
        if (point - first_letter < 26) point ^= 'a' ^ 'A';
        mochi_buffer_add_code_point(&out, point < 0x80 ? point : (uint32_t)mapped(point, NULL));
    }
    return finished(&out);
}

mochi_string mochi_string_upper(mochi_string text) { return recased(text, 'a', mochi_rule_upper); }

mochi_string mochi_string_lower(mochi_string text) { return recased(text, 'A', mochi_rule_lower); }

// Unicode's White_Space.
static bool is_space(uint32_t point) {
    if (point < 0x85) return point == ' ' || (point >= '\t' && point <= '\r');
    return point == 0x85 || point == 0xa0 || point == 0x1680 ||
           (point >= 0x2000 && point <= 0x200a) || point == 0x2028 || point == 0x2029 ||
           point == 0x202f || point == 0x205f || point == 0x3000;
}

static size_t previous_start(const char *bytes, size_t offset) {
    while ((bytes[--offset] & 0xc0) == 0x80) {
    }
    return offset;
}

mochi_string mochi_string_trim(mochi_string text) {
    size_t start = 0, end = mochi_string_size(text);
    for (size_t next = 0;
         start < end && is_space(mochi_code_point_of(mochi_string_next(text, &next)));) {
        start = next;
    }
    while (start < end) {
        size_t last = previous_start(mochi_string_bytes(&text), end), next = last;
        if (!is_space(mochi_code_point_of(mochi_string_next(text, &next)))) break;
        end = last;
    }
    return mochi_string_part(text, start, end);
}

mochi_string mochi_string_repeat(mochi_string text, int64_t count) {
    size_t size = mochi_string_size(text);
    if (count < 1 || !size) return mochi_short("");
    if ((uint64_t)count > UINT32_MAX / size) mochi_out_of_memory();
    mochi_buffer out = {0};
    mochi_buffer_room(&out, size * (size_t)count);
    mochi_buffer_add(&out, BYTES(text));
    for (size_t left = size * (size_t)(count - 1), step; left; left -= step) {
        mochi_buffer_add(&out, out.bytes, step = left < out.size ? left : out.size);
    }
    return finished(&out);
}

mochi_string mochi_string_reverse(mochi_string text) {
    const char *bytes = mochi_string_bytes(&text);
    mochi_buffer out = {0};
    for (size_t end = mochi_string_size(text), start; end; end = start) {
        start = previous_start(bytes, end);
        mochi_buffer_add(&out, bytes + start, end - start);
    }
    return finished(&out);
}

mochi_list *mochi_string_utf8(mochi_string text) { return mochi_list_of_bytes(BYTES(text)); }

mochi_string mochi_string_from_utf8(mochi_list *bytes) {
    BUFFER(narrow);
    mochi_buffer_add_list(&narrow, bytes);
    return mochi_string_from_bytes(narrow.bytes, narrow.size);
}

mochi_string mochi_string_from_code_points(mochi_list *points) {
    mochi_buffer out = {0};
    for (int64_t at = 0; at < points->length; at++) {
        int64_t point = ((int64_t *)points->items)[at];
        bool is_character = point >= 0 && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
        if (is_character) mochi_buffer_add_code_point(&out, (uint32_t)point);
    }
    return finished(&out);
}
