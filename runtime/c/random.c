// Bytes that nobody can predict.
#define _CRT_RAND_S
#include "private.h"

#include <unistd.h>
#ifdef __APPLE__
#include <sys/random.h>
#endif

bool mochi_fill_random(void *bytes, size_t size) {
    for (char *at = bytes, *end = at + size; at < end;) {
#ifdef _WIN32
        unsigned number;
        if (rand_s(&number)) return false;
        *at++ = (char)number;
#else
        size_t step = end - at < 256 ? (size_t)(end - at) : 256;
        if (getentropy(at, step)) return false;
        at += step;
#endif
    }
    return true;
}

mochi_list *mochi_random_bytes(int64_t count, mochi_site site) {
    BUFFER(bytes);
    if (!mochi_fill_random(mochi_buffer_room(&bytes, (size_t)count), (size_t)count)) {
        mochi_raise(CODE_OTHER, site, "cannot get random bytes: %s", strerror(errno));
    }
    return mochi_list_of_bytes(bytes.bytes, (size_t)count);
}
