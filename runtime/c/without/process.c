// For a program that runs no other, though a module that it imports has code for that.
#include "../private.h"

mochi_list *mochi_process_run(mochi_list *command, mochi_string input, mochi_site site) {
    (void)command, (void)input;
    mochi_raise(CODE_OTHER, site, "this program was built without processes");
}
