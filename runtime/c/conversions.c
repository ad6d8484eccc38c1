// The conversions to an int that can fail. The standard library has the words for that.
#include "private.h"

MOCHI_FATAL static void refuse(mochi_any value, mochi_site site) {
    mochi_rule_refuse(value, &mochi_type_int, site);
    abort();
}

void mochi_refuse_float(double number, mochi_site site) { refuse(mochi_box_float(number), site); }

int64_t mochi_string_parse_int(mochi_string text, int64_t base, mochi_site site) {
    if (base < 2 || base > 36) {
        mochi_raise(CODE_CAST, site, "the base must be from 2 to 36, not %" PRId64, base);
    }
    mochi_optional_int number = mochi_int_read(text, base);
    if (number.is_present) return number.value;
    mochi_owned mochi_string trimmed = mochi_string_trim(text);
    number = mochi_int_read(trimmed, base);
    if (!number.is_present) refuse(mochi_box_string(text), site);
    return number.value;
}
