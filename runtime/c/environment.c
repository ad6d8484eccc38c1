// What a program can ask of its process.
#include "private.h"

mochi_list *mochi_args(void) {
    mochi_list *words = mochi_list_new(&mochi_type_list_string, 0);
    for (char **word = mochi_arguments; word && *word; word++) {
        mochi_list_add_string(words, mochi_string_from_c(*word));
    }
    return words;
}

mochi_string mochi_env(mochi_string name) {
    mochi_come_home();
    char *key FREED = mochi_string_to_c(name);
    const char *value = strlen(key) == mochi_string_size(name) ? getenv(key) : NULL;
    return value ? mochi_string_from_c(value) : (mochi_string){0};
}

int64_t mochi_now(void) {
    mochi_come_home();
    static bool has_looked, is_seeded;
    static int64_t seed;
    if (!has_looked) {
        has_looked = true;
        const char *given = getenv("MOCHI_NOW_SEED");
        char extra;
        is_seeded = given && sscanf(given, "%" SCNd64 " %c", &seed, &extra) == 1;
    }
    if (is_seeded) return seed = mochi_add(mochi_multiply(seed, 1664525), 1013904223) % 2147483647;
    return mochi_read_clock(CLOCK_REALTIME);
}
