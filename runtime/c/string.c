// How strings are stored, joined and cut.
#include "private.h"

enum { LONGEST_SHORT = 7, INDEX_STEP = 16, LEAST_SHARED = 64 };
#define LONGEST (UINT32_MAX - 256)

const mochi_type mochi_type_string = {
    .kind = MOCHI_STRING, .is_counted = true, .size = sizeof(mochi_string), .name = "string"};

char *mochi_buffer_room(mochi_buffer *buffer, size_t more) {
    if (!buffer->bytes || more > buffer->capacity - buffer->size) {
        if (more > PTRDIFF_MAX / 2) mochi_out_of_memory();
        buffer->capacity = buffer->size + (more > buffer->size ? more : buffer->size) + 32;
        buffer->bytes = mochi_reallocate(buffer->bytes, buffer->capacity);
    }
    return buffer->bytes + buffer->size;
}

void mochi_buffer_add(mochi_buffer *buffer, const char *bytes, size_t size) {
    char *room = mochi_buffer_room(buffer, size);
    if (size) memcpy(room, bytes, size);
    buffer->size += size;
}

void mochi_buffer_add_code_point(mochi_buffer *buffer, uint32_t point) {
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char *out = mochi_buffer_room(buffer, 4);
    buffer->size += (size_t)more + 1;
    *out++ = (char)(more ? 0xff80u >> more | point >> 6 * more : point);
    while (more--) *out++ = (char)(0x80 | (point >> 6 * more & 0x3f));
}

uint32_t mochi_code_point_of(mochi_string single) {
    size_t size = mochi_string_size(single);
    uint32_t point = single.bits >> 8 & (size == 1 ? 0x7f : 0x7fu >> size);
    for (size_t at = 1; at < size; at++) point = point << 6 | (single.bits >> (8 * at + 8) & 0x3f);
    return point;
}

static bool is_start(char byte) { return (byte & 0xc0) != 0x80; }

size_t mochi_count_starts(const char *bytes, size_t size) {
    size_t count = 0, at = 0;
    for (uint64_t word; at + 8 <= size; at += 8) {
        memcpy(&word, bytes + at, 8);
        uint64_t continued = word >> 7 & ~word >> 6 & 0x0101010101010101;
        count += 8 - (size_t)(continued * 0x0101010101010101 >> 56);
    }
    for (; at < size; at++) count += is_start(bytes[at]);
    return count;
}

int64_t mochi_count_code_points(mochi_string text) {
    return (int64_t)mochi_count_starts(BYTES(text));
}

// The size of the code point at the start, or the negative size of what stands in place of one.
static int sequence_size(const uint8_t *bytes, size_t size) {
    uint8_t first = bytes[0];
    if (first < 0x80) return 1;
    if (first < 0xc2 || first > 0xf4) return -1;
    int wanted = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    // These leave out the longer spellings, the surrogates, and what is past the last.
    uint8_t low = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    uint8_t high = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    for (int at = 1; at < wanted; at++, low = 0x80, high = 0xbf) {
        if ((size_t)at == size || bytes[at] < low || bytes[at] > high) return -at;
    }
    return wanted;
}

size_t mochi_valid_prefix(const char *bytes, size_t size) {
    size_t at = 0;
    while (at < size) {
        uint64_t word = 0x80;
        if (size - at >= sizeof word) memcpy(&word, bytes + at, sizeof word);
        int step = word & (MOCHI_HIGH_BITS | 0x80)
                       ? sequence_size((const uint8_t *)bytes + at, size - at)
                       : (int)sizeof word;
        if (step < 0) break;
        at += (size_t)step;
    }
    return at;
}

static mochi_text *new_text(size_t capacity) {
    if (capacity > LONGEST) mochi_out_of_memory();
    capacity = MOCHI_PADDED(capacity);
    mochi_text *text = mochi_new(&mochi_type_string, sizeof *text + capacity, MOCHI_TEXT, 0);
    text->bytes = (char *)(text + 1);
    text->lent = 0;
    text->capacity = (uint32_t)capacity;
    text->owner = NULL;
    text->index = NULL;
    return text;
}

static mochi_string filled(mochi_text *text, size_t size, size_t length) {
    text->size = (uint32_t)size;
    text->length = (uint32_t)length;
    return mochi_long(text);
}

static mochi_string short_of(const char *bytes, size_t size) {
    uint64_t bits = 0;
    // The reads overlap, so that no loop depends on the size.
    if (size >= 4) {
        uint32_t first, last;
        memcpy(&first, bytes, 4);
        memcpy(&last, bytes + size - 4, 4);
        bits = first | (uint64_t)last << 8 * (size - 4);
    } else if (size) {
        const uint8_t *few = (const uint8_t *)bytes;
        bits = few[0] | few[size / 2] << 8 * (size / 2) | few[size - 1] << 8 * (size - 1);
    }
    return (mochi_string){bits << 8 | size << 1 | 1};
}

mochi_string mochi_wide_code_point(mochi_string text, size_t offset) {
    const char *start = mochi_string_bytes(&text) + offset;
    return short_of(start, (uint8_t)*start < 0xe0 ? 2 : (uint8_t)*start < 0xf0 ? 3 : 4);
}

mochi_string mochi_string_of(const char *bytes, size_t size) {
    if (size <= LONGEST_SHORT) return short_of(bytes, size);
    mochi_text *text = new_text(size);
    memcpy(text->bytes, bytes, size);
    return filled(text, size, mochi_count_starts(bytes, size));
}

mochi_string mochi_string_from_bytes(const char *bytes, size_t size) {
    size_t valid = mochi_valid_prefix(bytes, size);
    if (valid == size) return mochi_string_of(bytes, size);
    mochi_buffer mended = {0};
    for (size_t at = 0; at < size;) {
        valid = mochi_valid_prefix(bytes + at, size - at);
        mochi_buffer_add(&mended, bytes + at, valid);
        if ((at += valid) == size) break;
        mochi_buffer_add_code_point(&mended, 0xfffd);
        at += (size_t)-sequence_size((const uint8_t *)bytes + at, size - at);
    }
    mochi_string text = mochi_string_of(mended.bytes, mended.size);
    free(mended.bytes);
    return text;
}

mochi_string mochi_string_from_c(const char *text) {
    return mochi_string_from_bytes(text, strlen(text));
}

char *mochi_string_to_c(mochi_string text) {
    size_t size = mochi_string_size(text);
    char *copy = memcpy(mochi_reallocate(NULL, size + 1), mochi_string_bytes(&text), size);
    copy[size] = '\0';
    return copy;
}

bool mochi_string_is(mochi_string text, const char *literal) {
    return mochi_string_size(text) == strlen(literal) && !memcmp(literal, BYTES(text));
}

int mochi_compare_bytes(mochi_string left, mochi_string right) {
    size_t first = mochi_string_size(left), second = mochi_string_size(right);
    int order = memcmp(mochi_string_bytes(&left), mochi_string_bytes(&right),
                       first < second ? first : second);
    return order ? order : first < second ? -1 : first > second;
}

static mochi_text *owner_of(mochi_text *text) { return text->owner ? text->owner : text; }

static mochi_string view(mochi_text *whole, char *bytes, size_t size, size_t length) {
    mochi_text *text = new_text(0);
    text->bytes = bytes;
    text->owner = mochi_share(owner_of(whole));
    return filled(text, size, length);
}

mochi_string mochi_append_bytes(mochi_string start, mochi_string end) {
    size_t before = mochi_string_size(start), more = mochi_string_size(end);
    if (!more) return start;
    if (!before) return mochi_share_string(end);
    uint64_t size = (uint64_t)before + more;
    if (size <= LONGEST_SHORT) {
        return (mochi_string){(start.bits | end.bits >> 8 << (8 * before + 8)) + 2 * more};
    }
    if (size > LONGEST) mochi_out_of_memory();
    size_t length = (size_t)(mochi_string_length(start) + mochi_string_length(end));
    uint64_t capacity = size;
    if (!mochi_is_short(start)) {
        mochi_text *text = mochi_text_of(start), *owner = owner_of(text);
        size_t offset = (size_t)(text->bytes - owner->bytes) + before;
        bool is_alone = mochi_has_one_owner(text);
        bool has_all = is_alone && owner == text;
        if (has_all || offset == (size_t)owner->size + owner->lent) {
            // Another thread might take the same room.
            if (offset + more <= owner->capacity && (has_all || !mochi_is_parallel)) {
                memcpy(text->bytes + before, mochi_string_bytes(&end), more);
                owner->lent = has_all ? 0 : (uint32_t)(offset + more) - owner->size;
                if (is_alone) return filled(text, size, length);
                text->object.owners--;
                return view(text, text->bytes, size, length);
            }
            capacity = size + size / 2 + 8 < LONGEST ? size + size / 2 + 8 : LONGEST;
        }
    }
    mochi_text *joined = new_text(capacity);
    memcpy(joined->bytes, mochi_string_bytes(&start), before);
    memcpy(joined->bytes + before, mochi_string_bytes(&end), more);
    mochi_drop(&start);
    return filled(joined, size, length);
}

// It shares the bytes if it covers a quarter of them, so that little is kept for nothing.
static mochi_string part_of_length(mochi_string text, size_t start, size_t end, size_t length) {
    size_t size = end - start;
    if (size <= LONGEST_SHORT) return short_of(mochi_string_bytes(&text) + start, size);
    mochi_text *whole = mochi_text_of(text);
    if (size == whole->size) return mochi_share_string(text);
    if (size >= LEAST_SHARED &&
        size >= ((size_t)owner_of(whole)->size + owner_of(whole)->lent) / 4) {
        return view(whole, whole->bytes + start, size, length);
    }
    mochi_text *copy = new_text(size);
    memcpy(copy->bytes, whole->bytes + start, size);
    return filled(copy, size, length);
}

mochi_string mochi_string_part(mochi_string text, size_t start, size_t end) {
    bool is_ascii = (size_t)mochi_string_length(text) == mochi_string_size(text);
    const char *bytes = mochi_string_bytes(&text) + start;
    return part_of_length(text, start, end,
                          is_ascii ? end - start : mochi_count_starts(bytes, end - start));
}

static size_t skip(const char *bytes, size_t offset, size_t count) {
    while (count--) {
        uint8_t byte = (uint8_t)bytes[offset];
        offset += byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
    }
    return offset;
}

// The index grows only as far as it is needed, and stays right when the string does.
static size_t indexed_offset(mochi_text *text, size_t step) {
    mochi_lock(&text->object.tag);
    size_t known = text->index ? text->index[0] : 0;
    if (step > known) {
        size_t wanted = step > 2 * known ? step : 2 * known;
        if (wanted > text->length / INDEX_STEP) wanted = text->length / INDEX_STEP;
        text->index = mochi_reallocate(text->index, (wanted + 1) * sizeof(uint32_t));
        for (size_t at = known ? text->index[known] : 0; known < wanted;) {
            at = skip(text->bytes, at, INDEX_STEP);
            text->index[++known] = (uint32_t)at;
        }
        text->index[0] = (uint32_t)known;
    }
    size_t offset = text->index[step];
    mochi_store(text->object.tag, 0);
    return offset;
}

static size_t offset_of(mochi_string text, size_t index) {
    size_t size = mochi_string_size(text), length = (size_t)mochi_string_length(text);
    const char *bytes = mochi_string_bytes(&text);
    if (size == length) return index;
    if (index < INDEX_STEP) return skip(bytes, 0, index);
    if (length - index < INDEX_STEP) {
        while (length > index) length -= is_start(bytes[--size]);
        return size;
    }
    return skip(bytes, indexed_offset(mochi_text_of(text), index / INDEX_STEP), index % INDEX_STEP);
}

mochi_string mochi_string_slice(mochi_string text, int64_t start, int64_t end) {
    int64_t length = mochi_string_length(text);
    start = mochi_clamp(start, length), end = mochi_clamp(end, length);
    if (start >= end) return mochi_short("");
    size_t from = offset_of(text, (size_t)start), to = offset_of(text, (size_t)end);
    return part_of_length(text, from, to, (size_t)(end - start));
}

mochi_string mochi_find_code_point(mochi_string text, int64_t index, mochi_site site) {
    size_t offset = offset_of(text, (size_t)mochi_position(index, mochi_string_length(text), site));
    return mochi_string_next(text, &offset);
}

static const char *search(const char *bytes, size_t size, const char *part, size_t part_size) {
    if (part_size == 1) return memchr(bytes, part[0], size);
#ifdef _WIN32
    for (size_t at = 0; at + part_size <= size; at++) {
        if (!memcmp(bytes + at, part, part_size)) return bytes + at;
    }
    return NULL;
#else
    return part_size ? memmem(bytes, size, part, part_size) : bytes;
#endif
}

int64_t mochi_string_find(mochi_string text, mochi_string part) {
    const char *bytes = mochi_string_bytes(&text), *found = search(BYTES(text), BYTES(part));
    if (!found) return -1;
    if ((size_t)mochi_string_length(text) == mochi_string_size(text)) return found - bytes;
    return (int64_t)mochi_count_starts(bytes, (size_t)(found - bytes));
}

mochi_string mochi_string_piece(mochi_string text, mochi_string separator, size_t *offset) {
    size_t size = mochi_string_size(text), start = *offset, gap = mochi_string_size(separator);
    if (!gap) return start < size ? mochi_string_next(text, offset) : (mochi_string){0};
    if (start > size) return (mochi_string){0};
    const char *bytes = mochi_string_bytes(&text);
    const char *found = search(bytes + start, size - start, BYTES(separator));
    size_t end = found ? (size_t)(found - bytes) : size;
    *offset = end + gap;
    return mochi_string_part(text, start, end);
}

mochi_string mochi_int_str(int64_t number) {
    char digits[20], *start = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--start = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (number < 0) *--start = '-';
    return mochi_string_of(start, (size_t)(digits + sizeof digits - start));
}

mochi_string mochi_bool_str(bool truth) {
    return truth ? mochi_short("true") : mochi_short("false");
}
