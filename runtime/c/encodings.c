// UTF-16 and Windows-1252.
#include "private.h"

enum { REPLACEMENT = 0xfffd };

// The characters of the bytes from 0x80 to 0x9f. Any other byte is its own code point.
static const uint16_t WINDOWS[32] = {
    0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
    0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178,
};

static uint32_t unit_at(const uint8_t *bytes, bool is_big_endian) {
    return (uint32_t)(bytes[!is_big_endian] << 8 | bytes[is_big_endian]);
}

bool mochi_decode(const char *encoding, const char *text, size_t size, mochi_buffer *out) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (!strcmp(encoding, "windows-1252")) {
        for (size_t at = 0; at < size; at++) {
            mochi_buffer_add_code_point(out,
                                        bytes[at] >> 5 == 4 ? WINDOWS[bytes[at] & 31] : bytes[at]);
        }
        return true;
    }
    bool is_big_endian = !strcmp(encoding, "utf-16be"), is_whole = size % 2 == 0;
    for (size_t at = 0; at + 1 < size; at += 2) {
        uint32_t unit = unit_at(bytes + at, is_big_endian);
        uint32_t next = at + 3 < size ? unit_at(bytes + at + 2, is_big_endian) : 0;
        if (unit >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        } else if (unit >> 11 == 0xd800 >> 11) {
            unit = REPLACEMENT;
            is_whole = false;
        }
        mochi_buffer_add_code_point(out, unit);
    }
    if (size % 2) mochi_buffer_add_code_point(out, REPLACEMENT);
    return is_whole;
}

static void add_unit(mochi_buffer *out, uint32_t unit) {
    mochi_buffer_add(out, (char[]){(char)unit, (char)(unit >> 8)}, 2);
}

bool mochi_encode(const char *encoding, mochi_string text, mochi_buffer *out) {
    bool is_wide = !strcmp(encoding, "utf-16");
    if (is_wide) add_unit(out, 0xfeff);
    for (size_t offset = 0; offset < mochi_string_size(text);) {
        uint32_t point = mochi_code_point_of(mochi_string_next(text, &offset));
        if (is_wide) {
            if (point >= 0x10000) add_unit(out, 0xd800 | (point - 0x10000) >> 10);
            add_unit(out, point >= 0x10000 ? 0xdc00 | (point & 0x3ff) : point);
            continue;
        }
        if (point > 0xff || point >> 5 == 4) {
            uint32_t at = 0;
            while (at < COUNT(WINDOWS) && WINDOWS[at] != point) at++;
            if (at == COUNT(WINDOWS)) return false;
            point = 0x80 + at;
        }
        mochi_buffer_add(out, &(char){(char)point}, 1);
    }
    return true;
}
