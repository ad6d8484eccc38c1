// For a program without big numbers. The compiler adds the functions that are never reached.
#include "../private.h"

const mochi_type mochi_type_bigint = {COUNTED(ID_BIGINT, MOCHI_BIGINT, "bigint")};
const mochi_type mochi_type_bigrat = {COUNTED(ID_BIGRAT, MOCHI_BIGRAT, "bigrat")};

mochi_bigint *mochi_bigint_read(mochi_string digits) {
    (void)digits;
    return NULL;
}
