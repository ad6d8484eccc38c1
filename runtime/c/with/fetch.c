// One HTTP request and its response, with libcurl. That is loaded when it is first needed, so that
// the program builds without it. A problem never holds a header's value or the URL.
#include "../scheduler.h"

#include <dlfcn.h>
#include <poll.h>
#include <sys/select.h>

// libcurl has kept these numbers since each came.
enum {
    NO_BODY = 44,
    NO_SIGNAL = 99,
    TIMEOUT_MS = 155,
    PATH_AS_IS = 234,
    NO_CONNECT_HEADERS = 265,
    WRITE_DATA = 10001,
    URL = 10002,
    POST_FIELDS = 10015,
    USER_AGENT = 10018,
    HEADERS = 10023,
    HEADER_DATA = 10029,
    METHOD = 10036,
    CA_FILE = 10065,
    CA_PATH = 10097,
    SHARE = 10100,
    ACCEPT_ENCODING = 10102,
    WRITE_FUNCTION = 20011,
    HEADER_FUNCTION = 20079,
    POST_SIZE = 30120,
    RESPONSE_CODE = 0x200002,
    SHARE_DATA = 1,
    CONNECTIONS = 5,
    GLOBAL_ALL = 3,
};
enum {
    BAD_URL = 3,
    NO_CONNECTION = 7,
    NOT_WRITTEN = 23,
    TIMED_OUT = 28,
    BAD_TLS = 35,
    BAD_PEER = 60
};
enum { MOST_BODY_BYTES = 1 << 30, LONGEST_NAP_MS = 20 };

typedef struct {
    int kind;
    void *easy;
    union {
        void *unused;
        int result;
    };
} curl_message;

#define FUNCTIONS(F)                                                                               \
    F(int, global_init, long)                                                                      \
    F(void *, share_init, void)                                                                    \
    F(int, share_setopt, void *, int, ...)                                                         \
    F(void *, easy_init, void)                                                                     \
    F(int, easy_setopt, void *, int, ...)                                                          \
    F(int, easy_getinfo, void *, int, ...)                                                         \
    F(int, easy_perform, void *)                                                                   \
    F(const char *, easy_strerror, int)                                                            \
    F(void, easy_cleanup, void *)                                                                  \
    F(void *, slist_append, void *, const char *)                                                  \
    F(void, slist_free_all, void *)                                                                \
    F(void *, multi_init, void)                                                                    \
    F(int, multi_add_handle, void *, void *)                                                       \
    F(int, multi_remove_handle, void *, void *)                                                    \
    F(int, multi_perform, void *, int *)                                                           \
    F(int, multi_fdset, void *, fd_set *, fd_set *, fd_set *, int *)                               \
    F(int, multi_timeout, void *, long *)                                                          \
    F(curl_message *, multi_info_read, void *, int *)                                              \
    F(int, multi_cleanup, void *)
#define DECLARE(Result, name, ...) Result (*name)(__VA_ARGS__);
#define LOAD(Result, name, ...) &&find(library, "curl_" #name, &curl.name)

static struct {
    FUNCTIONS(DECLARE)
    // Keeps connections open between requests.
    void *share;
} curl;

typedef struct {
    void *easy, *multi, *lines;
    mochi_buffer body;
    mochi_table *headers;
} transfer;

static bool find(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool load(void) {
    static const char *const names[] = {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"};
    for (size_t at = 0; !curl.share && at < COUNT(names); at++) {
        void *library = dlopen(names[at], RTLD_NOW);
        if (library FUNCTIONS(LOAD) && !curl.global_init(GLOBAL_ALL)) {
            curl.share = curl.share_init();
            curl.share_setopt(curl.share, SHARE_DATA, CONNECTIONS);
        }
    }
    return curl.share != NULL;
}

static void end_transfer(transfer *it) {
    if (it->multi) curl.multi_remove_handle(it->multi, it->easy), curl.multi_cleanup(it->multi);
    if (it->easy) curl.easy_cleanup(it->easy), curl.slist_free_all(it->lines);
    free(it->body.bytes);
    mochi_release(it->headers);
}

static size_t on_body(char *bytes, size_t one, size_t size, void *context) {
    mochi_buffer *body = &((transfer *)context)->body;
    if (body->size + size > MOST_BODY_BYTES) return 0;
    mochi_buffer_add(body, bytes, size);
    return one * size;
}

static void *value_for(mochi_table *table, mochi_string key) {
    mochi_own(key);
    return mochi_table_put_string(table, key) + sizeof key;
}

// Of a repeated header it keeps the first, and of several responses the last.
static size_t on_header(char *line, size_t one, size_t size, void *context) {
    transfer *it = context;
    char *colon = memchr(line, ':', size), *end = line + size;
    if (size > 5 && !memcmp(line, "HTTP/", 5)) {
        mochi_assign(&it->headers, mochi_table_new(&mochi_type_map_string_string));
    } else if (colon) {
        mochi_owned mochi_string name = mochi_string_from_bytes(line, (size_t)(colon - line));
        mochi_owned mochi_string value =
            mochi_string_from_bytes(colon + 1, (size_t)(end - colon - 1));
        mochi_string *place = value_for(it->headers, mochi_string_lower(name));
        if (!place->bits) *place = mochi_string_trim(value);
    }
    return one * size;
}

static void set_text(transfer *it, int option, mochi_string text) {
    char *copy FREED = mochi_string_to_c(text);
    curl.easy_setopt(it->easy, option, copy);
}

static void add_headers(transfer *it, mochi_table *headers) {
    mochi_table_compact(headers);
    for (uint32_t at = 0; at < headers->used; at++) {
        mochi_string *pair = (void *)mochi_entry(headers, at);
        // A name with only a colon would take the header away.
        const char *mark = mochi_string_size(pair[1]) ? ": " : ";";
        mochi_owned mochi_string line =
            mochi_format("%.*s%s%.*s", SHOWN(pair[0]), mark, SHOWN(pair[1]));
        char *copy FREED = mochi_string_to_c(line);
        it->lines = curl.slist_append(it->lines, copy);
    }
    it->lines = curl.slist_append(curl.slist_append(it->lines, "Expect:"), "Content-Type:");
    curl.easy_setopt(it->easy, HEADERS, it->lines);
}

static void add_trust(transfer *it) {
    const char *file = getenv("SSL_CERT_FILE"), *directory = getenv("SSL_CERT_DIR");
    if (!file && !directory) return;
    curl.easy_setopt(it->easy, CA_FILE, file);
    curl.easy_setopt(it->easy, CA_PATH, directory);
}

// It watches one of the transfer's files, of which there is seldom another, and looks again soon.
static int perform_in_turn(transfer *it, mochi_site site) {
    it->multi = curl.multi_init();
    curl.multi_add_handle(it->multi, it->easy);
    int running = 0, last;
    while (!curl.multi_perform(it->multi, &running) && running) {
        fd_set reads, writes, errors;
        FD_ZERO(&reads);
        writes = errors = reads;
        long nap;
        curl.multi_fdset(it->multi, &reads, &writes, &errors, &last);
        curl.multi_timeout(it->multi, &nap);
        short events = last < 0 ? 0
                                : (FD_ISSET(last, &reads) ? POLLIN : 0) |
                                      (FD_ISSET(last, &writes) ? POLLOUT : 0);
        mochi_await_file(last, events,
                         mochi_clock() +
                             (nap >= 0 && nap < LONGEST_NAP_MS ? nap : LONGEST_NAP_MS) * 1000000,
                         site);
    }
    curl_message *message = curl.multi_info_read(it->multi, &running);
    return message ? message->result : NO_CONNECTION;
}

static mochi_string explained(int error) {
    switch (error) {
    case TIMED_OUT: return mochi_string_from_c("timed out");
    case NO_CONNECTION: return mochi_string_from_c("cannot connect");
    case BAD_URL: return mochi_string_from_c("this is not a URL");
    case NOT_WRITTEN: return mochi_string_from_c("the body is over 1 GiB");
    case BAD_TLS:
    case BAD_PEER: return mochi_format("TLS failed: %s", curl.easy_strerror(error));
    default: return mochi_string_from_c(curl.easy_strerror(error));
    }
}

static mochi_string decoded_body(transfer *it) {
    static const char *const encodings[][2] = {
        {"iso-8859-1", "windows-1252"},
        {"latin1", "windows-1252"},
        {"windows-1252", "windows-1252"},
        {"us-ascii", "windows-1252"},
        {"utf-16", "utf-16"},
        {"utf-16le", "utf-16"},
        {"utf-16be", "utf-16be"},
    };
    mochi_owned mochi_string name = mochi_string_from_c("content-type");
    const mochi_string *entry = (void *)mochi_table_find_string(it->headers, name);
    mochi_owned mochi_string type = entry ? mochi_string_lower(entry[1]) : mochi_short("");
    char *text FREED = mochi_string_to_c(type), *charset = strstr(text, "charset=");
    if (charset)
        charset += strlen("charset="), charset += *charset == '"',
            charset[strcspn(charset, "\"; ")] = '\0';
    for (size_t at = 0; charset && at < COUNT(encodings); at++) {
        if (strcmp(charset, encodings[at][0])) continue;
        BUFFER(out);
        mochi_decode(encodings[at][1], it->body.bytes, it->body.size, &out);
        return mochi_string_of(out.bytes, out.size);
    }
    return mochi_string_from_bytes(it->body.bytes, it->body.size);
}

static void put(mochi_table *reply, const char *key, mochi_any value) {
    *(mochi_any *)value_for(reply, mochi_string_from_c(key)) = value;
}

static mochi_table *exchange(mochi_string method, mochi_string url, mochi_table *headers,
                             mochi_string body, double seconds, bool takes_turns, mochi_site site) {
    mochi_come_home();
    mochi_console_flush();
    mochi_owned mochi_table *reply = mochi_table_new(&mochi_type_map_string_any);
    int64_t start = mochi_clock();
    transfer it CLEANUP(end_transfer) = {.easy = load() ? curl.easy_init() : NULL};
    if (!it.easy) {
        put(reply, "problem",
            mochi_box_string(
                mochi_string_from_c("libcurl is not installed: found no libcurl.so.4")));
        return mochi_take(&reply);
    }
    it.headers = mochi_table_new(&mochi_type_map_string_string);
    set_text(&it, URL, url);
    set_text(&it, METHOD, method);
    add_headers(&it, headers);
    add_trust(&it);
    if (body.bits || mochi_string_is(method, "POST") || mochi_string_is(method, "PUT") ||
        mochi_string_is(method, "PATCH")) {
        if (!body.bits) body = mochi_short("");
        curl.easy_setopt(it.easy, POST_SIZE, (int64_t)mochi_string_size(body));
        curl.easy_setopt(it.easy, POST_FIELDS, mochi_string_bytes(&body));
    }
    if (mochi_string_is(method, "HEAD")) curl.easy_setopt(it.easy, NO_BODY, 1L);
    curl.easy_setopt(it.easy, TIMEOUT_MS, seconds < 2e6 ? (long)(seconds * 1000) + 1 : 0L);
    curl.easy_setopt(it.easy, NO_SIGNAL, 1L);
    curl.easy_setopt(it.easy, PATH_AS_IS, 1L);
    curl.easy_setopt(it.easy, NO_CONNECT_HEADERS, 1L);
    curl.easy_setopt(it.easy, USER_AGENT, "mochi");
    curl.easy_setopt(it.easy, ACCEPT_ENCODING, "gzip");
    curl.easy_setopt(it.easy, SHARE, curl.share);
    curl.easy_setopt(it.easy, WRITE_FUNCTION, on_body);
    curl.easy_setopt(it.easy, WRITE_DATA, &it);
    curl.easy_setopt(it.easy, HEADER_FUNCTION, on_header);
    curl.easy_setopt(it.easy, HEADER_DATA, &it);
    int error = takes_turns ? perform_in_turn(&it, site) : curl.easy_perform(it.easy);
    if (error) {
        put(reply, "problem", mochi_box_string(explained(error)));
    } else {
        long status;
        curl.easy_getinfo(it.easy, RESPONSE_CODE, &status);
        put(reply, "status", mochi_box_int(status));
        put(reply, "body", mochi_box_string(decoded_body(&it)));
        put(reply, "headers", mochi_box_object(mochi_take(&it.headers)));
    }
    put(reply, "seconds", mochi_box_float((double)(mochi_clock() - start) / 1e9));
    return mochi_take(&reply);
}

mochi_table *mochi_http_exchange(mochi_string method, mochi_string url, mochi_table *headers,
                                 mochi_string body, double seconds, mochi_site site) {
    return exchange(method, url, headers, body, seconds, false, site);
}

mochi_table *mochi_http_exchange_waiting(mochi_string method, mochi_string url,
                                         mochi_table *headers, mochi_string body, double seconds,
                                         mochi_site site) {
    return exchange(method, url, headers, body, seconds, true, site);
}
