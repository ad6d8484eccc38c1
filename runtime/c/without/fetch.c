// For a program that makes no request, though a module that it imports has code for that.
#include "../private.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

mochi_table *mochi_http_exchange(mochi_string method, mochi_string url, mochi_table *headers,
                                 mochi_string body, double seconds, mochi_site site) {
    mochi_raise(CODE_OTHER, site, "this program was built without HTTP");
}

mochi_table *mochi_http_exchange_waiting(mochi_string method, mochi_string url,
                                         mochi_table *headers, mochi_string body, double seconds,
                                         mochi_site site) {
    return mochi_http_exchange(method, url, headers, body, seconds, site);
}
