// Reading and writing the digits of numbers. No locale changes them: C is never shown a point.
#include "private.h"

mochi_optional_int mochi_int_read(mochi_string text, int64_t base) {
    const char *at = mochi_string_bytes(&text), *end = at + mochi_string_size(text);
    bool is_negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end) return (mochi_optional_int){0};
    int64_t number = 0;
    for (; at < end; at++) {
        int letter = *at | ('a' ^ 'A');
        int digit = *at >= '0' && *at <= '9' ? *at - '0' : letter >= 'a' ? letter - 'a' + 10 : 99;
        if (digit >= base || __builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, is_negative ? -digit : digit, &number)) {
            return (mochi_optional_int){0};
        }
    }
    return (mochi_optional_int){true, number};
}

// Up to 15 digits and their power of ten are both exact, so one division rounds rightly.
static bool read_short_float(const char *bytes, size_t size, double *number) {
    int64_t digits = 0, scale = 0;
    if (size > 15) return false;
    for (size_t at = bytes[0] == '-'; at < size; at++) {
        if (bytes[at] == '.') {
            scale = 1;
        } else if (bytes[at] >= '0' && bytes[at] <= '9') {
            digits = digits * 10 + bytes[at] - '0', scale *= 10;
        } else {
            return false;
        }
    }
    *number = (double)digits / (double)(scale ? scale : 1) * (bytes[0] == '-' ? -1 : 1);
    return true;
}

double mochi_float_read(mochi_string text) {
    size_t size = mochi_string_size(text), kept = 0, at = 0;
    const char *bytes = mochi_string_bytes(&text);
    double number;
    if (read_short_float(bytes, size, &number)) return number;
    char *plain FREED = mochi_reallocate(NULL, size + 32);
    int64_t places = 0, power = 0;
    bool is_fraction = false;
    for (; at < size && (bytes[at] | ('a' ^ 'A')) != 'e'; at++) {
        if (bytes[at] == '.') {
            is_fraction = true;
        } else {
            plain[kept++] = bytes[at];
            places += is_fraction;
        }
    }
    bool is_small = at + 1 < size && bytes[at + 1] == '-';
    for (; at < size; at++) {
        if (bytes[at] >= '0' && bytes[at] <= '9' && power < INT64_C(1) << 40) {
            power = power * 10 + bytes[at] - '0';
        }
    }
    snprintf(plain + kept, 32, "e%" PRId64, (is_small ? -power : power) - places);
    return strtod(plain, NULL);
}

mochi_string mochi_float_digits(double number) {
    char text[48];
    // Most floats that are printed have few places. With 15 digits, only one spelling reads back.
    double scale = 1;
    for (int places = 0; places <= 22 && number * scale < 1e15; places++, scale *= 10) {
        int64_t whole = (int64_t)(number * scale + 0.5);
        if ((double)whole / scale != number) continue;
        mochi_owned mochi_string power = mochi_int_str(-places);
        return mochi_append_bytes(mochi_append_bytes(mochi_int_str(whole), mochi_short("e")),
                                  power);
    }
    for (int count = number < 0x1p-1022 ? 1 : 15;; count++) {
        snprintf(text, sizeof text, "%.*e", count - 1, number);
        int64_t digits = 0;
        const char *at = text;
        for (; *at != 'e'; at++)
            digits = *at >= '0' && *at <= '9' ? digits * 10 + *at - '0' : digits;
        int power = atoi(at + 1) - count + 1;
        // Just above a power of two, floats are farther apart, so the next may be the one.
        for (int next = 0; next <= (count == 16); next++) {
            snprintf(text, sizeof text, "%" PRId64 "e%d", digits + next, power);
            if (count == 17 || strtod(text, NULL) == number) return mochi_string_from_c(text);
        }
    }
}

mochi_string mochi_float_fixed(double number, int64_t places) {
    if (places > INT32_MAX / 2) mochi_out_of_memory();
    mochi_owned mochi_string text = mochi_format("%.*f", (int)places, number);
    if (!places) return mochi_take_string(&text);
    size_t size = mochi_string_size(text), whole = 0;
    for (const char *bytes = mochi_string_bytes(&text);
         bytes[whole] >= '0' && bytes[whole] <= '9';) {
        whole++;
    }
    mochi_owned mochi_string fraction = mochi_string_part(text, size - (size_t)places, size);
    mochi_string start = mochi_append_bytes(mochi_string_part(text, 0, whole), mochi_short("."));
    return mochi_append_bytes(start, fraction);
}
