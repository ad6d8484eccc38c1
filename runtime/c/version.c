// The version that the build stamps. The step that links compiles this file again.
#include "private.h"

#ifndef MOCHI_BUILD_VERSION
#define MOCHI_BUILD_VERSION ""
#endif

mochi_string mochi_build_version(void) {
    return mochi_string_from_c(MOCHI_BUILD_VERSION);
}
