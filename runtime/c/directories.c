// What is in a directory, and changes to that.
#include "private.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define lstat stat
#define mkdir(name, mode) mkdir(name)
#define S_ISLNK(mode) false
#endif

mochi_string mochi_file_kind(mochi_string path, bool follows_links) {
    char *name FREED = mochi_path(path);
    struct stat found;
    if (follows_links ? stat(name, &found) : lstat(name, &found)) return mochi_short("");
    if (S_ISDIR(found.st_mode)) return mochi_string_from_c("directory");
    return mochi_string_from_c(S_ISREG(found.st_mode)   ? "file"
                               : S_ISLNK(found.st_mode) ? "link"
                                                        : "other");
}

int64_t mochi_file_size(mochi_string path, mochi_site site) {
    char *name FREED = mochi_path(path);
    struct stat found;
    if (stat(name, &found)) mochi_cannot("measure", path, site);
    return found.st_size;
}

static void close_directory(DIR **directory) {
    if (*directory) closedir(*directory);
}

mochi_list *mochi_file_list(mochi_string path, mochi_site site) {
    char *name FREED = mochi_path(path);
    mochi_owned mochi_list *names = mochi_list_new(&mochi_type_list_string, 0);
    DIR *directory CLEANUP(close_directory) = opendir(name);
    if (!directory) mochi_cannot("list", path, site);
    for (struct dirent *entry; errno = 0, entry = readdir(directory);) {
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..")) {
            mochi_list_add_string(names, mochi_string_from_c(entry->d_name));
        }
    }
    if (errno) mochi_cannot("list", path, site);
    return mochi_take(&names);
}

static bool make_directory(const char *name) {
    struct stat found;
    if (!mkdir(name, 0777)) return true;
    int error = errno;
    bool is_there = !stat(name, &found) && S_ISDIR(found.st_mode);
    errno = error;
    return is_there;
}

void mochi_file_make_directories(mochi_string path, mochi_site site) {
    char *name FREED = mochi_path(path);
    // Whatever is wrong with a parent shows when the last is made.
    for (char *slash = name; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        make_directory(name);
    }
    if (mochi_string_size(path) && !make_directory(name))
        mochi_cannot("make the directory", path, site);
}

void mochi_file_remove(mochi_string path, mochi_site site) {
    char *name FREED = mochi_path(path);
    struct stat found;
    bool is_directory = !lstat(name, &found) && S_ISDIR(found.st_mode);
    if (is_directory ? rmdir(name) : unlink(name)) mochi_cannot("remove", path, site);
}
