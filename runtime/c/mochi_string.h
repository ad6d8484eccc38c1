// Strings. One of up to seven bytes is always in the word itself, after a byte with its size.
#ifndef MOCHI_STRING_H
#define MOCHI_STRING_H

#include "mochi_list.h"

typedef struct {
    uint64_t bits;
} mochi_string;

// A longer one. Its bytes follow it, or are a part of its `owner`'s.
typedef struct mochi_text {
    mochi_object object;
    char *bytes;
    // In bytes, and in code points.
    uint32_t size, length;
    // Longer strings may have taken `lent` bytes past its size. Whichever string ends there may
    // grow in place, even if it is shared.
    uint32_t lent, capacity;
    struct mochi_text *owner;
    // For text outside ASCII: how many offsets are known, and that of every 16th code point.
    uint32_t *index;
} mochi_text;

#define MOCHI_TEXT(literal, length)                                                                \
    {MOCHI_STATIC(&mochi_type_string, MOCHI_TEXT, 0),                                              \
     literal,                                                                                      \
     sizeof literal - 1,                                                                           \
     length,                                                                                       \
     0,                                                                                            \
     0,                                                                                            \
     0,                                                                                            \
     0}
#define MOCHI_BYTE(literal, at) ((uint64_t)(uint8_t)(literal "\0\0\0\0\0\0")[at] << (8 * at + 8))
#define mochi_short(literal)                                                                       \
    ((mochi_string){(2 * sizeof literal - 1) | MOCHI_BYTE(literal, 0) | MOCHI_BYTE(literal, 1) |   \
                    MOCHI_BYTE(literal, 2) | MOCHI_BYTE(literal, 3) | MOCHI_BYTE(literal, 4) |     \
                    MOCHI_BYTE(literal, 5) | MOCHI_BYTE(literal, 6)})
#define mochi_long(text) ((mochi_string){(uintptr_t)(text)})
#define MOCHI_HIGH_BITS UINT64_C(0x8080808080808000)

MOCHI_INLINE bool mochi_is_short(mochi_string text) { return text.bits & 1; }

// One character of ASCII. Code that walks a text has little else, and each test is then this one.
MOCHI_INLINE bool mochi_is_byte(mochi_string text) { return (uint8_t)text.bits == 3; }

MOCHI_INLINE mochi_text *mochi_text_of(mochi_string text) {
    return (mochi_text *)(uintptr_t)text.bits;
}

// In bytes.
MOCHI_INLINE size_t mochi_string_size(mochi_string text) {
    return mochi_is_short(text) ? (text.bits & 15) >> 1 : mochi_text_of(text)->size;
}

// UTF-8, without a NUL at its end. It lasts as long as `*text` does.
MOCHI_INLINE const char *mochi_string_bytes(const mochi_string *text) {
    return mochi_is_short(*text) ? (const char *)text + 1 : mochi_text_of(*text)->bytes;
}

MOCHI_COUNTED(string, bits)

MOCHI_INLINE mochi_string mochi_unwrap_string(mochi_string optional, mochi_site site) {
    if (mochi_unlikely(!optional.bits)) mochi_absent(site);
    return optional;
}

// What is not UTF-8 becomes U+FFFD.
mochi_string mochi_string_from_bytes(const char *bytes, size_t size);
mochi_string mochi_string_from_c(const char *text);
// For `free` to release.
char *mochi_string_to_c(mochi_string text);

MOCHI_PURE int64_t mochi_count_code_points(mochi_string text);
MOCHI_PURE int mochi_compare_bytes(mochi_string left, mochi_string right);
MOCHI_PURE mochi_string mochi_wide_code_point(mochi_string text, size_t offset);
MOCHI_PURE int64_t mochi_string_find(mochi_string text, mochi_string part);
mochi_string mochi_append_bytes(mochi_string start, mochi_string end);
mochi_string mochi_find_code_point(mochi_string text, int64_t index, mochi_site site);
mochi_string mochi_string_slice(mochi_string text, int64_t start, int64_t end);

MOCHI_INLINE int64_t mochi_string_length(mochi_string text) {
    if (mochi_is_byte(text)) return 1;
    if (!mochi_is_short(text)) return mochi_text_of(text)->length;
    if (mochi_unlikely(text.bits & MOCHI_HIGH_BITS)) return mochi_count_code_points(text);
    return (int64_t)(text.bits & 15) >> 1;
}

MOCHI_INLINE bool mochi_string_equal(mochi_string left, mochi_string right) {
    if (mochi_likely((left.bits | right.bits) & 1)) return left.bits == right.bits;
    return mochi_text_of(left)->size == mochi_text_of(right)->size &&
           mochi_compare_bytes(left, right) == 0;
}

MOCHI_INLINE int mochi_string_compare(mochi_string left, mochi_string right) {
    if (mochi_is_byte(left) && mochi_is_byte(right)) {
        return left.bits < right.bits ? -1 : left.bits > right.bits;
    }
    if (!(left.bits & right.bits & 1)) return mochi_compare_bytes(left, right);
    uint64_t first = __builtin_bswap64(left.bits >> 8) | (left.bits & 15);
    uint64_t second = __builtin_bswap64(right.bits >> 8) | (right.bits & 15);
    return first < second ? -1 : first > second;
}

// The string of the byte at that index, if the text is ASCII and has one there. Otherwise null.
MOCHI_INLINE mochi_string mochi_ascii_at(mochi_string text, int64_t index) {
    if (mochi_is_short(text)) {
        bool has = !(text.bits & MOCHI_HIGH_BITS) && (uint64_t)index < (text.bits & 15) >> 1;
        return (mochi_string){has ? (text.bits >> 8 * index & 0xff00) | 3 : 0};
    }
    const mochi_text *whole = mochi_text_of(text);
    if (mochi_likely((uint64_t)index < whole->size && whole->size == whole->length)) {
        return (mochi_string){(uint64_t)(uint8_t)whole->bytes[index] << 8 | 3};
    }
    return (mochi_string){0};
}

// A code point is short, so these three give what needs no release.
MOCHI_INLINE mochi_string mochi_string_get(mochi_string text, int64_t index, mochi_site site) {
    mochi_string found = mochi_ascii_at(text, index);
    if (mochi_unlikely(!found.bits)) found.bits = mochi_find_code_point(text, index, site).bits | 1;
    return found;
}

MOCHI_INLINE mochi_string mochi_string_character(mochi_string text, int64_t index) {
    mochi_string found = mochi_ascii_at(text, index);
    if (mochi_likely(found.bits)) return found;
    return (mochi_string){mochi_string_slice(text, index, (int64_t)((uint64_t)index + 1)).bits | 1};
}

MOCHI_INLINE int64_t mochi_string_unit_at(mochi_string text, int64_t offset) {
    if ((uint64_t)offset >= mochi_string_size(text)) return -1;
    return (uint8_t)mochi_string_bytes(&text)[offset];
}

MOCHI_INLINE int64_t mochi_string_after(mochi_string text, int64_t start, mochi_string part) {
    uint64_t size = mochi_string_size(part), end = (uint64_t)start + size;
    if (end > mochi_string_size(text)) return size ? -1 : start;
    const char *there = mochi_string_bytes(&text) + start;
    return __builtin_memcmp(there, mochi_string_bytes(&part), size) ? -1 : (int64_t)end;
}

// Of a literal in ASCII, whose bytes the optimiser then knows. `otherwise` is for any other index.
#define mochi_literal_at(literal, index, otherwise)                                                \
    (mochi_likely((uint64_t)(index) < sizeof literal - 1)                                          \
         ? (mochi_string){(uint64_t)(uint8_t)(literal)[index] << 8 | 3}                            \
         : (otherwise))

// In a literal in ASCII. `places` has, for each character, its first position plus one.
MOCHI_INLINE int64_t mochi_literal_find(const uint8_t *places, mochi_string text,
                                        mochi_string part) {
    if (mochi_is_byte(part)) return places[part.bits >> 8 & 0x7f] - 1;
    return mochi_string_find(text, part);
}

// The code point at a byte's offset, which it moves past it.
MOCHI_INLINE mochi_string mochi_string_next(mochi_string text, size_t *offset) {
    uint64_t first = mochi_is_short(text) ? (uint8_t)(text.bits >> (8 * *offset + 8))
                                          : (uint8_t)mochi_text_of(text)->bytes[*offset];
    if (mochi_likely(first < 0x80)) return ++*offset, (mochi_string){first << 8 | 3};
    uint64_t bits = mochi_wide_code_point(text, *offset).bits | 1;
    *offset += (bits & 15) >> 1;
    return (mochi_string){bits};
}

// It owns `start`.
MOCHI_INLINE mochi_string mochi_string_concat(mochi_string start, mochi_string end) {
    bool is_byte = mochi_is_byte(end);
    if (!mochi_is_short(start) && (is_byte || (end.bits & (MOCHI_HIGH_BITS | 1)) == 1)) {
        mochi_text *text = mochi_text_of(start);
        // Both counts as one word: a load that spans two recent stores would stall.
        char *place = (char *)text + offsetof(mochi_text, size);
        uint64_t counts, more = is_byte ? 1 : (end.bits & 15) >> 1, bytes = end.bits >> 8;
        __builtin_memcpy(&counts, place, 8);
        uint32_t size = (uint32_t)counts;
        if (mochi_likely(mochi_has_one_owner(text) && size + 8 <= text->capacity)) {
            counts += more << 32 | more;
            __builtin_memcpy(place, &counts, 8);
            __builtin_memcpy(text->bytes + size, &bytes, 8);
            return start;
        }
    }
    return mochi_append_bytes(start, end);
}

// What `split` would give next, from a byte's offset on. Null after the last.
mochi_string mochi_string_piece(mochi_string text, mochi_string separator, size_t *offset);

mochi_string mochi_int_str(int64_t number);
mochi_string mochi_bool_str(bool truth);

MOCHI_FATAL void mochi_panic(int64_t code, mochi_string message, mochi_site site);
MOCHI_FATAL void mochi_test_fail(mochi_string message, mochi_site site);

#endif
