// `bigint` and `bigrat`, with LibTomMath.
#include "../private.h"

#include "../third_party/libtommath/tommath.h"

struct mochi_bigint {
    mochi_object object;
    mp_int value;
};

// In its lowest terms, with a positive denominator.
struct mochi_bigrat {
    mochi_object object;
    mochi_bigint *numerator, *denominator;
};

// Up to this many of its digits, a number is written by dividing by a small power of ten.
enum { FEW_DIGITS = 30, DECIMALS = MP_DIGIT_BIT * 3 / 10 };

// Given valid arguments, the library fails only for want of memory.
static void must(mp_err error) {
    if (error != MP_OKAY) mochi_out_of_memory();
}

// `settings.h` has the library take its memory from these.
void *mochi_digits_new(size_t size) { return mochi_resize(NULL, 0, size); }

void *mochi_digits_zeroed(size_t count, size_t size) {
    return memset(mochi_digits_new(count * size), 0, count * size);
}

void mochi_digits_free(void *digits, size_t size) { mochi_resize(digits, size, 0); }

static mochi_bigint *with_room(int digits) {
    mochi_bigint *number = mochi_new(&mochi_type_bigint, sizeof *number, MOCHI_FINISHED, 0);
    must(mp_init_size(&number->value, digits));
    return number;
}

static mochi_bigint *fresh(void) { return with_room(0); }

static void finish(mochi_object *number) { mp_clear(&((mochi_bigint *)number)->value); }

static mochi_bigint *apply(mp_err (*operation)(const mp_int *, const mp_int *, mp_int *),
                           const mochi_bigint *left, const mochi_bigint *right) {
    int first = left->value.used, second = right->value.used;
    int most = operation == mp_mul ? first + second : first > second ? first : second;
    mochi_bigint *result = with_room(most + 1);
    must(operation(&left->value, &right->value, &result->value));
    return result;
}

static bool is_one(const mochi_bigint *number) { return mp_cmp_d(&number->value, 1) == MP_EQ; }

mochi_bigint *mochi_bigint_of(int64_t small) {
    mochi_bigint *number = fresh();
    mp_set_i64(&number->value, small);
    return number;
}

mochi_bigint *mochi_bigint_from_hex(const char *digits) {
    mochi_bigint *number = fresh();
    must(mp_read_radix(&number->value, digits, 16));
    return number;
}

mochi_bigint *mochi_bigint_read(mochi_string digits) {
    const char *at = mochi_string_bytes(&digits), *end = at + mochi_string_size(digits);
    bool is_negative = *at == '-';
    mochi_bigint *number = fresh();
    for (at += *at == '-' || *at == '+'; at < end;) {
        mp_digit part = 0, scale = 1;
        for (int count = 0; count < DECIMALS && at < end; count++, scale *= 10)
            part = part * 10 + (mp_digit)(*at++ - '0');
        must(mp_mul_d(&number->value, scale, &number->value));
        must(mp_add_d(&number->value, part, &number->value));
    }
    if (is_negative) must(mp_neg(&number->value, &number->value));
    return number;
}

mochi_optional_int mochi_bigint_to_int(mochi_bigint *number) {
    uint64_t size = mp_get_mag_u64(&number->value);
    bool is_negative = mp_isneg(&number->value);
    if (mp_count_bits(&number->value) > 64 || size > (uint64_t)INT64_MAX + is_negative)
        return (mochi_optional_int){0};
    return (mochi_optional_int){true, (int64_t)(is_negative ? -size : size)};
}

// As `mp_div_d`, which divides for each digit. This multiplies by the divisor's reciprocal, as in
// Moller and Granlund's "Improved division by invariant integers".
static mp_digit divide_by_digit(const mp_int *number, mp_digit divisor, mp_int *quotient) {
    __extension__ typedef unsigned __int128 wide;
    if (quotient) must(mp_copy(number, quotient));
    int shift = __builtin_clzll(divisor);
    uint64_t normal = (uint64_t)divisor << shift, reciprocal = (uint64_t)(~(wide)0 / normal);
    uint64_t rest = 0;
    for (int at = number->used; at--;) {
        wide part = ((wide)rest << MP_DIGIT_BIT) + ((wide)number->dp[at] << shift);
        wide guess = (wide)reciprocal * (uint64_t)(part >> 64) + part;
        uint64_t digit = (uint64_t)(guess >> 64) + 1;
        rest = (uint64_t)part - digit * normal;
        uint64_t is_over = -(uint64_t)(rest > (uint64_t)guess);
        digit += is_over, rest += is_over & normal;
        if (mochi_unlikely(rest >= normal)) digit++, rest -= normal;
        if (quotient) quotient->dp[at] = (mp_digit)digit;
    }
    if (quotient) mp_clamp(quotient);
    return (mp_digit)(rest >> shift);
}

// Writes the last `width` digits of a number that is not negative, and uses it up.
static void write_digits(mp_int *number, char *out, size_t width) {
    if (number->used > FEW_DIGITS) {
        mp_int power, low;
        must(mp_init(&low));
        must(mp_init_set(&power, 10));
        must(mp_expt_n(&power, (int)(width / 2), &power));
        must(mp_div(number, &power, number, &low));
        mp_clear(&power);
        write_digits(&low, out + width - width / 2, width / 2);
        mp_clear(&low);
        write_digits(number, out, width - width / 2);
        return;
    }
    mp_digit scale = 1;
    for (int count = 0; count < DECIMALS; count++) scale *= 10;
    while (width) {
        mp_digit part = divide_by_digit(number, scale, number);
        for (int count = 0; count < DECIMALS && width; count++, part /= 10)
            out[--width] = (char)('0' + part % 10);
    }
}

mochi_string mochi_bigint_text(mochi_bigint *number) {
    mochi_optional_int small = mochi_bigint_to_int(number);
    if (small.is_present) return mochi_int_str(small.value);
    size_t width = (size_t)(mp_count_bits(&number->value) * 0.30103) + 2, start = 0;
    char *text FREED = mochi_reallocate(NULL, width);
    mochi_owned mochi_bigint *size = mochi_bigint_abs(number);
    write_digits(&size->value, text, width);
    while (text[start] == '0') start++;
    if (mp_isneg(&number->value)) text[--start] = '-';
    return mochi_string_of(text + start, width - start);
}

mochi_bigint *mochi_bigint_add(mochi_bigint *left, mochi_bigint *right) {
    return apply(mp_add, left, right);
}

mochi_bigint *mochi_bigint_subtract(mochi_bigint *left, mochi_bigint *right) {
    return apply(mp_sub, left, right);
}

mochi_bigint *mochi_bigint_multiply(mochi_bigint *left, mochi_bigint *right) {
    return apply(mp_mul, left, right);
}

static mochi_bigint *divided(mochi_bigint *left, mochi_bigint *right, bool gives_remainder,
                             mochi_site site) {
    if (mp_iszero(&right->value)) mochi_division_by_zero(site);
    mochi_bigint *result = fresh();
    mp_int *quotient = gives_remainder ? NULL : &result->value;
    if (right->value.used > 1) {
        must(mp_div(&left->value, &right->value, quotient, quotient ? NULL : &result->value));
        return result;
    }
    // The library's long division does not look for this case, in which it is several times slower.
    mp_digit rest = divide_by_digit(&left->value, right->value.dp[0], quotient);
    if (gives_remainder) mp_set(&result->value, rest);
    if (mp_isneg(gives_remainder ? &left->value : &right->value))
        must(mp_neg(&result->value, &result->value));
    return result;
}

mochi_bigint *mochi_bigint_divide(mochi_bigint *left, mochi_bigint *right, mochi_site site) {
    return divided(left, right, false, site);
}

mochi_bigint *mochi_bigint_remainder(mochi_bigint *left, mochi_bigint *right, mochi_site site) {
    return divided(left, right, true, site);
}

mochi_bigint *mochi_bigint_negate(mochi_bigint *number) {
    mochi_bigint *result = fresh();
    must(mp_neg(&number->value, &result->value));
    return result;
}

mochi_bigint *mochi_bigint_abs(mochi_bigint *number) {
    mochi_bigint *result = fresh();
    must(mp_abs(&number->value, &result->value));
    return result;
}

// It owns both, which are in lowest terms.
static mochi_bigrat *ratio(mochi_bigint *numerator, mochi_bigint *denominator) {
    mochi_bigrat *number = mochi_new(&mochi_type_bigrat, sizeof *number, MOCHI_FIELDS, 0);
    number->numerator = numerator;
    number->denominator = denominator;
    return number;
}

// Euclid's, which is faster than the library's own where the two differ much in size.
static mochi_bigint *common_factor(mochi_bigint *left, mochi_bigint *right) {
    left = mochi_bigint_abs(left), right = mochi_bigint_abs(right);
    while (right->value.used > 1 || (right->value.used && left->value.used > 1)) {
        mochi_bigint *rest = divided(left, right, true, NULL);
        mochi_release(left);
        left = right, right = rest;
    }
    if (right->value.used) {
        mp_digit first = right->value.dp[0];
        for (mp_digit second = left->value.used ? left->value.dp[0] : 0, rest; second;
             first = second, second = rest) {
            rest = first % second;
        }
        mp_set(&left->value, first);
    }
    mochi_release(right);
    return left;
}

// It owns both.
static mochi_bigrat *reduced(mochi_bigint *numerator, mochi_bigint *denominator) {
    if (is_one(denominator)) return ratio(numerator, denominator);
    mochi_own(numerator);
    mochi_own(denominator);
    mochi_owned mochi_bigint *factor = common_factor(numerator, denominator);
    if (mp_isneg(&denominator->value)) must(mp_neg(&factor->value, &factor->value));
    return ratio(divided(numerator, factor, false, NULL),
                 divided(denominator, factor, false, NULL));
}

mochi_bigrat *mochi_bigrat_from_bigint(mochi_bigint *whole) {
    return ratio(mochi_share(whole), mochi_bigint_of(1));
}

static mochi_bigint *shifted(mochi_bigint *number, int bits) {
    mochi_bigint *result = fresh();
    must(mp_mul_2d(&number->value, bits > 0 ? bits : 0, &result->value));
    return result;
}

mochi_bigrat *mochi_bigrat_from_float(double number) {
    int power;
    mochi_owned mochi_bigint *whole =
        mochi_bigint_of((int64_t)(__builtin_frexp(number, &power) * 0x1p53));
    mochi_owned mochi_bigint *one = mochi_bigint_of(1);
    return reduced(shifted(whole, power - 53), shifted(one, 53 - power));
}

// The nearest, and of two the even one.
double mochi_bigrat_to_float(mochi_bigrat *number) {
    if (mp_iszero(&number->numerator->value)) return 0;
    // The quotient gets 55 or 56 bits, or two more than the least float has.
    int power =
        mp_count_bits(&number->numerator->value) - mp_count_bits(&number->denominator->value) - 55;
    if (power < -1076) power = -1076;
    mochi_owned mochi_bigint *top = shifted(number->numerator, -power);
    mochi_owned mochi_bigint *bottom = shifted(number->denominator, power);
    must(mp_div(&top->value, &bottom->value, &top->value, &bottom->value));
    uint64_t bits = mp_get_mag_u64(&top->value) | !mp_iszero(&bottom->value);
    int extra = bits >> 55 ? 3 : 2;
    uint64_t rounded = (bits + (1u << (extra - 1)) - 1 + (bits >> extra & 1)) >> extra;
    double size = __builtin_ldexp((double)rounded, power + extra);
    return mp_isneg(&number->numerator->value) ? -size : size;
}

mochi_bigint *mochi_bigrat_numerator(mochi_bigrat *number) {
    return mochi_share(number->numerator);
}

mochi_bigint *mochi_bigrat_denominator(mochi_bigrat *number) {
    return mochi_share(number->denominator);
}

// Applies it to the numerators over a common denominator.
static mochi_bigint *crossed(mp_err (*operation)(const mp_int *, const mp_int *, mp_int *),
                             const mochi_bigrat *left, const mochi_bigrat *right) {
    mochi_owned mochi_bigint *first = apply(mp_mul, left->numerator, right->denominator);
    mochi_owned mochi_bigint *second = apply(mp_mul, right->numerator, left->denominator);
    return apply(operation, first, second);
}

mochi_bigrat *mochi_bigrat_add(mochi_bigrat *left, mochi_bigrat *right) {
    return reduced(crossed(mp_add, left, right),
                   apply(mp_mul, left->denominator, right->denominator));
}

mochi_bigrat *mochi_bigrat_subtract(mochi_bigrat *left, mochi_bigrat *right) {
    return reduced(crossed(mp_sub, left, right),
                   apply(mp_mul, left->denominator, right->denominator));
}

mochi_bigrat *mochi_bigrat_multiply(mochi_bigrat *left, mochi_bigrat *right) {
    return reduced(apply(mp_mul, left->numerator, right->numerator),
                   apply(mp_mul, left->denominator, right->denominator));
}

mochi_bigrat *mochi_bigrat_divide(mochi_bigrat *left, mochi_bigrat *right, mochi_site site) {
    if (mp_iszero(&right->numerator->value)) mochi_division_by_zero(site);
    return reduced(apply(mp_mul, left->numerator, right->denominator),
                   apply(mp_mul, left->denominator, right->numerator));
}

mochi_bigrat *mochi_bigrat_negate(mochi_bigrat *number) {
    return ratio(mochi_bigint_negate(number->numerator), mochi_share(number->denominator));
}

mochi_bigrat *mochi_bigrat_abs(mochi_bigrat *number) {
    return ratio(mochi_bigint_abs(number->numerator), mochi_share(number->denominator));
}

static int compare_bigints(const void *left, const void *right, bool orders) {
    (void)orders;
    const mochi_bigint *first = mochi_pointer_at(left), *second = mochi_pointer_at(right);
    return mp_cmp(&first->value, &second->value);
}

static uint64_t hash_bigint(const void *value) {
    const mp_int *number = &((const mochi_bigint *)mochi_pointer_at(value))->value;
    return mochi_hash_bytes(number->dp, (size_t)number->used * sizeof *number->dp) +
           mp_isneg(number);
}

static int compare_bigrats(const void *left, const void *right, bool orders) {
    const mochi_bigrat *first = mochi_pointer_at(left), *second = mochi_pointer_at(right);
    if (!orders) {
        return mp_cmp(&first->numerator->value, &second->numerator->value) ||
               mp_cmp(&first->denominator->value, &second->denominator->value);
    }
    mochi_owned mochi_bigint *difference = crossed(mp_sub, first, second);
    return mp_cmp_d(&difference->value, 0);
}

static uint64_t hash_bigrat(const void *value) {
    const mochi_bigrat *number = mochi_pointer_at(value);
    return mochi_hash_word(hash_bigint(&number->numerator)) + hash_bigint(&number->denominator);
}

const mochi_type mochi_type_bigint = {
    COUNTED(ID_BIGINT, MOCHI_BIGINT, "bigint"),
    .methods = &(const mochi_methods){compare_bigints, hash_bigint, finish},
};

const mochi_type mochi_type_bigrat = {
    COUNTED(ID_BIGRAT, MOCHI_BIGRAT, "bigrat"),
    .references = (const uint32_t[]){offsetof(mochi_bigrat, numerator),
                                     offsetof(mochi_bigrat, denominator), 0},
    .methods = &(const mochi_methods){compare_bigrats, hash_bigrat, NULL},
};
