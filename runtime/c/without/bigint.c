// For a program without big numbers. The standard library has code for them, never reached.
#include "../private.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define ABSENT mochi_raise(CODE_OTHER, NULL, "this program was built without big numbers")

const mochi_type mochi_type_bigint = {
    .kind = MOCHI_BIGINT, .is_counted = true, .size = sizeof(void *)};
const mochi_type mochi_type_bigrat = {
    .kind = MOCHI_BIGRAT, .is_counted = true, .size = sizeof(void *)};

mochi_bigint *mochi_bigint_read(mochi_string digits) { return NULL; }

mochi_bigint *mochi_bigint_of(int64_t number) { ABSENT; }
mochi_bigint *mochi_bigint_from_hex(const char *digits) { ABSENT; }
mochi_optional_int mochi_bigint_to_int(mochi_bigint *number) { ABSENT; }
mochi_string mochi_bigint_text(mochi_bigint *number) { ABSENT; }
mochi_bigint *mochi_bigint_add(mochi_bigint *left, mochi_bigint *right) { ABSENT; }
mochi_bigint *mochi_bigint_subtract(mochi_bigint *left, mochi_bigint *right) { ABSENT; }
mochi_bigint *mochi_bigint_multiply(mochi_bigint *left, mochi_bigint *right) { ABSENT; }
mochi_bigint *mochi_bigint_divide(mochi_bigint *left, mochi_bigint *right, mochi_site site) {
    ABSENT;
}
mochi_bigint *mochi_bigint_remainder(mochi_bigint *left, mochi_bigint *right, mochi_site site) {
    ABSENT;
}
mochi_bigint *mochi_bigint_negate(mochi_bigint *number) { ABSENT; }
mochi_bigint *mochi_bigint_abs(mochi_bigint *number) { ABSENT; }
mochi_bigrat *mochi_bigrat_from_bigint(mochi_bigint *whole) { ABSENT; }
mochi_bigrat *mochi_bigrat_from_float(double number) { ABSENT; }
double mochi_bigrat_to_float(mochi_bigrat *number) { ABSENT; }
mochi_bigint *mochi_bigrat_numerator(mochi_bigrat *number) { ABSENT; }
mochi_bigint *mochi_bigrat_denominator(mochi_bigrat *number) { ABSENT; }
mochi_bigrat *mochi_bigrat_add(mochi_bigrat *left, mochi_bigrat *right) { ABSENT; }
mochi_bigrat *mochi_bigrat_subtract(mochi_bigrat *left, mochi_bigrat *right) { ABSENT; }
mochi_bigrat *mochi_bigrat_multiply(mochi_bigrat *left, mochi_bigrat *right) { ABSENT; }
mochi_bigrat *mochi_bigrat_divide(mochi_bigrat *left, mochi_bigrat *right, mochi_site site) {
    ABSENT;
}
mochi_bigrat *mochi_bigrat_negate(mochi_bigrat *number) { ABSENT; }
mochi_bigrat *mochi_bigrat_abs(mochi_bigrat *number) { ABSENT; }
