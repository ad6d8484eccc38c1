// For a program that cannot come to read YAML, though the standard library has code for that.
#include "../private.h"

mochi_list *mochi_yaml_events(mochi_string text) {
    (void)text;
    mochi_raise(CODE_OTHER, NULL, "this program was built without YAML");
}
