// A `try` that tells all that is known of the panic.
#include "private.h"

static void run(void *body) { mochi_call(body, NULL); }

mochi_list *mochi_panic_attempt(mochi_function *body, mochi_site site) {
    (void)site;
    mochi_own(body);
    mochi_failure failure = mochi_intercept(run, body);
    if (!mochi_has_failed(failure)) return mochi_list_new(&mochi_type_list_string, 0);
    if (!failure.is_catchable) mochi_throw(failure);
    const char *place = failure.site ? failure.site : ":0", *colon = strrchr(place, ':');
    mochi_string parts[] = {
        mochi_int_str(failure.code),
        failure.message,
        mochi_string_from_bytes(place, (size_t)(colon - place)),
        mochi_string_from_c(colon + 1),
    };
    return mochi_list_of(&mochi_type_list_string, COUNT(parts), parts);
}
