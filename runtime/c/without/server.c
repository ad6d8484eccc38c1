// For a program that serves nothing, though a module that it imports has code for that.
#include "../private.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define ABSENT mochi_raise(CODE_OTHER, NULL, "this program was built without a server")

mochi_list *mochi_server_listen(mochi_string host, int64_t port, int64_t most_bytes,
                                mochi_site site) {
    ABSENT;
}
mochi_list *mochi_server_accept(int64_t number, mochi_site site) { ABSENT; }
void mochi_server_reply(int64_t ticket, int64_t status, mochi_list *headers, mochi_string body) {
    ABSENT;
}
void mochi_server_close(int64_t number) { ABSENT; }
