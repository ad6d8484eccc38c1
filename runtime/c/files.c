// Reads and writes whole files, and lines of them.
#include "private.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define OPEN_FLAGS (O_BINARY | O_NOINHERIT)
#define lstat stat
#define realpath(path, into) _fullpath(into, path, 0)
#define rename(from, to) (!MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING))
#else
#define OPEN_FLAGS O_CLOEXEC
#endif

static mochi_string complaint(const char *action, mochi_string path) {
    const char *reason = errno == ENOENT                     ? "no such file or directory"
                         : errno == EACCES || errno == EPERM ? "permission denied"
                                                             : strerror(errno);
    return mochi_format("cannot %s %.*s: %s", action, SHOWN(path), reason);
}

void mochi_cannot(const char *action, mochi_string path, mochi_site site) {
    mochi_throw((mochi_failure){complaint(action, path), CODE_OTHER, site, true});
}

char *mochi_path(mochi_string path) {
    mochi_come_home();
    char *name = mochi_string_to_c(path);
    if (strlen(name) != mochi_string_size(path)) name[0] = '\0';
    return name;
}

static void close_reader(mochi_reader *reader) {
    if (reader->file >= 0) close(reader->file);
    free(reader->buffer.bytes);
}

static int open_to_read(mochi_string path) {
    char *name FREED = mochi_path(path);
    return open(name, O_RDONLY | OPEN_FLAGS);
}

#define READER(name, path) mochi_reader name CLEANUP(close_reader) = {.file = open_to_read(path)}

static bool read_all(mochi_reader *reader) { return reader->file >= 0 && mochi_read_rest(reader); }

// Null if it is not UTF-8, and then `line` is the one at fault.
static mochi_string as_utf8(const char *bytes, size_t size, int64_t *line) {
    size_t valid = mochi_valid_prefix(bytes, size), mark = mochi_mark_size(bytes, size);
    if (valid == size) return mochi_string_of(bytes + mark, size - mark);
    for (size_t at = 0; at < valid; at++) *line += bytes[at] == '\n';
    return (mochi_string){0};
}

MOCHI_FATAL static void undecodable(mochi_string path, int64_t line, mochi_site site) {
    mochi_raise(CODE_OTHER, site,
                "%.*s, line %" PRId64 ": this is not UTF-8 text; save it as UTF-8", SHOWN(path),
                line);
}

mochi_string mochi_file_read(mochi_string path, mochi_site site) {
    READER(reader, path);
    if (!read_all(&reader)) mochi_cannot("read", path, site);
    int64_t line = 1;
    mochi_string text = as_utf8(reader.buffer.bytes, reader.buffer.size, &line);
    if (!text.bits) undecodable(path, line, site);
    return text;
}

mochi_list *mochi_file_read_bytes(mochi_string path, mochi_site site) {
    READER(reader, path);
    if (!read_all(&reader)) mochi_cannot("read", path, site);
    return mochi_list_of_bytes(reader.buffer.bytes, reader.buffer.size);
}

// Null after the last.
static mochi_string next_line(mochi_reader *reader, mochi_string path, int64_t number,
                              bool keeps_return, mochi_site site) {
    const char *line;
    ptrdiff_t found = reader->file < 0 ? -1 : mochi_next_line(reader, &line);
    if (found < 0) mochi_cannot("read", path, site);
    size_t size = (size_t)found, start = number == 1 && found ? mochi_mark_size(line, size) : 0;
    if (size == start) return (mochi_string){0};
    if (mochi_valid_prefix(line, size) < size) undecodable(path, number, site);
    size -= line[size - 1] == '\n';
    size -= !keeps_return && size > start && line[size - 1] == '\r';
    return mochi_string_of(line + start, size - start);
}

mochi_list *mochi_file_lines(mochi_string path, mochi_site site) {
    mochi_owned mochi_list *lines = mochi_list_new(&mochi_type_list_string, 0);
    READER(reader, path);
    for (mochi_string line;
         (line = next_line(&reader, path, lines->length + 1, false, site)).bits;) {
        mochi_list_add_string(lines, line);
    }
    return mochi_take(&lines);
}

void mochi_file_each_line(mochi_string path, bool keeps_return, mochi_function *visit,
                          mochi_site site) {
    mochi_own(visit);
    READER(reader, path);
    bool goes_on = true;
    for (int64_t number = 1; goes_on; number++) {
        mochi_string line = next_line(&reader, path, number, keeps_return, site);
        if (!line.bits) return;
        visit->object.type->invoke(visit, (void *[]){&line}, &goes_on);
    }
}

static mochi_string decoded(const mochi_buffer *raw, mochi_string encoding, int64_t *line) {
    // A byte-order mark knows better than the program does.
    const char *name = raw->size < 2                        ? NULL
                       : !memcmp(raw->bytes, "\xff\xfe", 2) ? "utf-16"
                       : !memcmp(raw->bytes, "\xfe\xff", 2) ? "utf-16be"
                                                            : NULL;
    bool is_wide = mochi_string_is(encoding, "utf-16");
    if (mochi_mark_size(raw->bytes, raw->size) ||
        !(is_wide || mochi_string_is(encoding, "windows-1252"))) {
        return as_utf8(raw->bytes, raw->size, line);
    }
    BUFFER(text);
    mochi_buffer_room(&text, raw->size);
    bool is_whole = mochi_decode(name      ? name
                                 : is_wide ? "utf-16"
                                           : "windows-1252",
                                 raw->bytes, raw->size, &text);
    return is_whole ? as_utf8(text.bytes, text.size, line) : (mochi_string){0};
}

mochi_list *mochi_file_read_text(mochi_string path, mochi_string encoding, mochi_site site) {
    mochi_come_home();
    (void)site;
    bool is_standard = mochi_string_is(path, "-");
    mochi_reader own CLEANUP(close_reader) = {.file = is_standard ? -1 : open_to_read(path)};
    mochi_reader *reader = is_standard ? &mochi_standard_input : &own;
    mochi_string parts[] = {mochi_short(""), mochi_short(""), mochi_short("")}, text;
    int64_t line = 1;
    if (!read_all(reader)) {
        parts[2] = complaint("read", path);
        parts[1] = mochi_string_from_c("unreadable");
    } else if ((text = decoded(&reader->buffer, encoding, &line)).bits) {
        parts[0] = text;
    } else {
        parts[1] = mochi_string_from_c("undecodable");
        parts[2] = mochi_int_str(line);
    }
    reader->buffer.size = 0;
    return mochi_list_of(&mochi_type_list_string, COUNT(parts), parts);
}

static bool fill(int file, const char *bytes, size_t size) {
    if (file < 0) return false;
    bool is_written = mochi_write_all(file, bytes, size);
    int error = errno;
    if (close(file) && is_written) return false;
    errno = error;
    return is_written;
}

static bool write_in_place(const char *name, int flags, const char *bytes, size_t size) {
    return fill(open(name, O_WRONLY | O_CREAT | OPEN_FLAGS | flags, 0666), bytes, size);
}

static bool is_stream(const char *name) {
    return !strncmp(name, "/proc/", 6) ||
           (!strncmp(name, "/dev/", 5) && strncmp(name, "/dev/shm/", 9));
}

// Through a new file beside it, unless it is a device, a pipe, or in a directory that takes none.
static bool replace(const char *name, const char *bytes, size_t size) {
    struct stat old;
    bool exists = !stat(name, &old);
    if (exists ? !S_ISREG(old.st_mode) || is_stream(name) : !lstat(name, &old) || !*name) {
        return write_in_place(name, O_TRUNC, bytes, size);
    }
    if (exists && !write_in_place(name, O_APPEND, "", 0)) return false;
    char *real FREED = exists ? realpath(name, NULL) : NULL;
    const char *target = real ? real : name, *base = target;
    for (const char *at = target; *at; at++)
        base = *at == '/' || (*at == '\\' && real && real[0] != '/') ? at + 1 : base;
    size_t room = strlen(target) + 32;
    char *draft FREED = mochi_reallocate(NULL, room);
    int file = -1;
    for (unsigned number = 0; file < 0; number++) {
        snprintf(draft, room, "%.*s.mochi-draft-%u", (int)(base - target), target, number);
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS,
                    exists ? old.st_mode & 0777 : 0666);
        if (file < 0 && errno != EEXIST)
            return errno == EACCES && write_in_place(name, O_TRUNC, bytes, size);
    }
#ifdef MOCHI_POSIX
    if (exists) fchmod(file, old.st_mode & 07777);
#endif
    bool is_filled = fill(file, bytes, size);
    if (is_filled && !rename(draft, target)) return true;
    int error = errno;
    unlink(draft);
    errno = error;
    // A file that is mounted by itself cannot be renamed over.
    return is_filled && write_in_place(target, O_TRUNC, bytes, size);
}

static void write_file(mochi_string path, const char *bytes, size_t size, mochi_site site) {
    char *name FREED = mochi_path(path);
    if (!replace(name, bytes, size)) mochi_cannot("write", path, site);
}

void mochi_file_write(mochi_string path, mochi_string text, mochi_site site) {
    write_file(path, BYTES(text), site);
}

void mochi_file_append(mochi_string path, mochi_string text, mochi_site site) {
    char *name FREED = mochi_path(path);
    if (!write_in_place(name, O_APPEND, BYTES(text))) mochi_cannot("write", path, site);
}

void mochi_file_write_bytes(mochi_string path, mochi_list *bytes, mochi_site site) {
    BUFFER(narrow);
    mochi_buffer_add_list(&narrow, bytes);
    write_file(path, narrow.bytes, narrow.size, site);
}

void mochi_file_write_text(mochi_string path, mochi_string text, mochi_string encoding,
                           mochi_site site) {
    mochi_come_home();
    BUFFER(bytes);
    char *name FREED = mochi_string_to_c(encoding);
    if (strcmp(name, "utf-16") && strcmp(name, "windows-1252")) {
        mochi_buffer_add(&bytes, BYTES(text));
    } else if (!mochi_encode(name, text, &bytes)) {
        mochi_raise(CODE_OTHER, site, "cannot write %.*s: %s lacks one of its characters",
                    SHOWN(path), name);
    }
    if (mochi_string_is(path, "-")) {
        mochi_write(bytes.bytes, bytes.size);
    } else {
        write_file(path, bytes.bytes, bytes.size, site);
    }
}

void mochi_file_rename(mochi_string from, mochi_string to, mochi_site site) {
    char *old FREED = mochi_path(from), *new FREED = mochi_path(to);
    if (rename(old, new)) mochi_cannot("rename", from, site);
}
