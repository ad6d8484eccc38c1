// For a program that cannot come to read JSON, though the standard library has code for that.
#include "../private.h"

mochi_list *mochi_json_events(mochi_string text) {
    (void)text;
    mochi_raise(CODE_OTHER, NULL, "this program was built without JSON");
}
