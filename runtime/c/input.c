// Reads lines, from standard input or a file.
#include "private.h"

#include <unistd.h>

enum { READ_SIZE = 64 << 10 };

mochi_reader mochi_standard_input = {.file = STDIN_FILENO};

static ptrdiff_t read_more(mochi_reader *reader) {
    mochi_buffer *buffer = &reader->buffer;
    if (reader->start) {
        memmove(buffer->bytes, buffer->bytes + reader->start, buffer->size -= reader->start);
        reader->start = 0;
    }
    // Whoever is on the other end may be waiting to see a prompt.
    mochi_console_flush();
    char *room = mochi_buffer_room(buffer, READ_SIZE);
    ptrdiff_t size;
    do {
        size = read(reader->file, room, READ_SIZE);
    } while (size < 0 && errno == EINTR);
    if (size > 0) buffer->size += (size_t)size;
    return size;
}

ptrdiff_t mochi_next_line(mochi_reader *reader, const char **line) {
    size_t size = 0;
    for (;;) {
        size_t held = reader->buffer.size - reader->start;
        if (held > size) {
            const char *start = reader->buffer.bytes + reader->start;
            const char *end = memchr(start + size, '\n', held - size);
            size = end ? (size_t)(end - start) + 1 : held;
            if (end) break;
        }
        ptrdiff_t more = read_more(reader);
        if (more < 0) return -1;
        if (more == 0) break;
    }
    *line = reader->buffer.bytes + reader->start;
    reader->start += size;
    return (ptrdiff_t)size;
}

bool mochi_read_rest(mochi_reader *reader) {
    ptrdiff_t more;
    while ((more = read_more(reader)) > 0) {
    }
    return more == 0;
}

size_t mochi_mark_size(const char *bytes, size_t size) {
    return size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
}

mochi_string mochi_console_read_line(mochi_site site) {
    mochi_come_home();
    static bool has_started;
    const char *line;
    ptrdiff_t found = mochi_next_line(&mochi_standard_input, &line);
    if (found < 0) mochi_raise(CODE_OTHER, site, "cannot read standard input: %s", strerror(errno));
    if (found == 0) return (mochi_string){0};
    size_t size = (size_t)found, start = has_started ? 0 : mochi_mark_size(line, size);
    has_started = true;
    size -= line[size - 1] == '\n';
    size -= size && line[size - 1] == '\r';
    return mochi_string_from_bytes(line + start, size - start);
}

mochi_string mochi_input(void) {
    mochi_string line = mochi_console_read_line(NULL);
    return line.bits ? line : mochi_short("");
}
