// Runs other programs.
#include "../private.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { STREAMS = 3, READ_SIZE = 64 << 10 };

// Gives an error's number, or 0. `ours` gets this process's end of each standard stream.
static int start(mochi_list *command, pid_t *child, struct pollfd ours[STREAMS]) {
    char **words FREED = mochi_reallocate(NULL, ((size_t)command->length + 1) * sizeof *words);
    int error = 0, theirs[STREAMS];
    for (int64_t at = 0; at < command->length; at++) {
        mochi_string word = ((mochi_string *)command->items)[at];
        words[at] = mochi_string_to_c(word);
        if (strlen(words[at]) != mochi_string_size(word)) error = EINVAL;
    }
    words[command->length] = NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAMS; stream++) {
        int ends[2] = {-1, -1};
        if (pipe(ends)) error = errno;
        for (int end = 0; end < 2; end++) fcntl(ends[end], F_SETFD, FD_CLOEXEC);
        ours[stream] = (struct pollfd){ends[stream == 0], stream == 0 ? POLLOUT : POLLIN, 0};
        theirs[stream] = ends[stream != 0];
        fcntl(ours[stream].fd, F_SETFL, O_NONBLOCK);
        posix_spawn_file_actions_adddup2(&actions, theirs[stream], stream);
    }
    // This program ignores SIGPIPE, and the other would inherit that.
    sigset_t usual;
    sigemptyset(&usual);
    sigaddset(&usual, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    if (!error) error = posix_spawnp(child, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int stream = 0; stream < STREAMS; stream++) {
        close(theirs[stream]);
        if (error) close(ours[stream].fd);
    }
    for (char **word = words; *word; word++) free(*word);
    return error;
}

mochi_list *mochi_process_run(mochi_list *command, mochi_string input, mochi_site site) {
    mochi_come_home();
    mochi_console_flush();
    pid_t child = 0;
    struct pollfd ours[STREAMS];
    if ((errno = start(command, &child, ours)))
        mochi_cannot("run", *(mochi_string *)command->items, site);
    mochi_buffer said[STREAMS] = {0};
    // It may wait to write before it reads, and may end without reading.
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    for (int open = STREAMS; open;) {
        if (poll(ours, STREAMS, -1) < 0) continue;
        for (int stream = 0; stream < STREAMS; stream++) {
            if (!ours[stream].revents) continue;
            size_t done = said[stream].size;
            ssize_t size = stream ? read(ours[stream].fd,
                                         mochi_buffer_room(&said[stream], READ_SIZE), READ_SIZE)
                                  : write(ours[0].fd, mochi_string_bytes(&input) + done,
                                          mochi_string_size(input) - done);
            if (size > 0) {
                said[stream].size += (size_t)size;
            } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
                close(ours[stream].fd);
                ours[stream].fd = -1;
                open--;
            }
        }
    }
    signal(SIGPIPE, before);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    // As a shell gives it.
    mochi_string parts[STREAMS] = {
        mochi_int_str(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status))};
    for (int stream = 1; stream < STREAMS; stream++) {
        parts[stream] = mochi_string_from_bytes(said[stream].bytes, said[stream].size);
        free(said[stream].bytes);
    }
    return mochi_list_of(&mochi_type_list_string, STREAMS, parts);
}
