// Standard output and standard error.
#include "private.h"

#include <unistd.h>
#ifdef MOCHI_POSIX
#include <signal.h>
#include <sys/time.h>
#endif
#ifdef _WIN32
#include <fcntl.h>
#endif

// As if by SIGPIPE.
enum { CLOSED_PIPE_STATUS = 141 };

static char waiting[64 << 10];
static volatile size_t waiting_size;
// A library shares the stream with its caller, and a terminal has a reader, so they keep nothing.
static bool is_buffered;
// Whether C has run since the last `print`, and so may have output in a buffer of its own.
static bool has_c_run;
// While the buffer is in use, a signal only leaves its number.
static volatile int is_busy;

bool mochi_write_all(int file, const char *bytes, size_t size) {
    while (size) {
        ptrdiff_t written = write(file, bytes, size < 1u << 30 ? size : 1u << 30);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes += written, size -= (size_t)written;
    }
    return true;
}

static void send(const char *bytes, size_t size) {
    if (mochi_write_all(STDOUT_FILENO, bytes, size) || mochi_current_role == ROLE_LIBRARY) return;
    // A reader such as `head` that has seen enough is no error to report.
    if (errno == EPIPE) _Exit(CLOSED_PIPE_STATUS);
    fprintf(stderr, "cannot write to standard output: %s\n", strerror(errno));
    _Exit(1);
}

static void drain(void) {
    send(waiting, waiting_size);
    waiting_size = 0;
}

#ifdef MOCHI_POSIX
static volatile int ending_signal;

static void obey(int unused) {
    (void)unused;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, ending_signal);
    signal(ending_signal, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(ending_signal);
    // The first process of a container outlives that.
    _Exit(128 + ending_signal);
}

static void on_signal(int number) {
    int error = errno;
    if (number != SIGVTALRM && !ending_signal) {
        ending_signal = number;
        // A reader that takes nothing can put off the end for this long.
        signal(SIGALRM, obey);
        alarm(2);
    }
    if (!is_busy) {
        is_busy = true;
        if (mochi_write_all(STDOUT_FILENO, waiting, waiting_size)) waiting_size = 0;
        is_busy = false;
        if (ending_signal) obey(0);
    }
    errno = error;
}

void mochi_start_buffering(void) {
    signal(SIGPIPE, SIG_IGN);
    // ThreadSanitizer holds a signal back with the fiber that got it, which may then go to a
    // worker.
#ifndef __SANITIZE_THREAD__
    is_buffered = !isatty(STDOUT_FILENO);
#endif
    if (!is_buffered) return;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, old;
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGVTALRM};
    for (size_t at = 0; at < COUNT(numbers); at++) {
        sigaction(numbers[at], &action, &old);
        // As under `nohup`.
        if (old.sa_handler == SIG_IGN) sigaction(numbers[at], &old, NULL);
    }
    // This clock runs only while the program computes. Whatever waits flushes first.
    struct timeval interval = {.tv_usec = 50000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){interval, interval}, NULL);
}
#else
void mochi_start_buffering(void) {
#ifdef _WIN32
    for (int file = 0; file < 3; file++) _setmode(file, _O_BINARY);
#endif
}
#endif

static void hold(void) {
    mochi_come_home();
    is_busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (has_c_run || mochi_current_role == ROLE_LIBRARY) fflush(stdout);
    has_c_run = false;
}

static void let_go(bool flushes) {
    if (flushes || !is_buffered) drain();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    is_busy = false;
#ifdef MOCHI_POSIX
    if (ending_signal) on_signal(ending_signal);
#endif
}

static void add(const char *bytes, size_t size) {
    if (size > sizeof waiting - waiting_size) drain();
    if (size > sizeof waiting) {
        send(bytes, size);
    } else if (size) {
        memcpy(waiting + waiting_size, bytes, size);
        waiting_size += size;
    }
}

void mochi_write(const char *bytes, size_t size) {
    hold();
    add(bytes, size);
    let_go(false);
}

void mochi_console_write(mochi_string text) { mochi_write(BYTES(text)); }

void mochi_console_flush(void) {
    hold();
    let_go(true);
}

void mochi_before_foreign_call(void) {
    mochi_come_home();
    if (!has_c_run) mochi_console_flush();
    has_c_run = true;
}

void mochi_report(mochi_string text) {
    mochi_console_flush();
    text = mochi_append_bytes(text, mochi_short("\n"));
    bool is_written = mochi_write_all(STDERR_FILENO, BYTES(text));
    mochi_drop(&text);
    if (!is_written && mochi_current_role != ROLE_LIBRARY) _Exit(1);
}

static mochi_string text_of(mochi_any value, mochi_form *form) {
    switch (mochi_any_kind(value)) {
    case MOCHI_STRING: return mochi_share_string(mochi_known_string(value));
    case MOCHI_INT: return mochi_int_str(value.integer);
    case MOCHI_BOOL: return mochi_bool_str(value.integer);
    default: return form(value, NULL);
    }
}

void mochi_write_line(bool is_error, mochi_form *form, size_t count, const mochi_any *values) {
    mochi_string line = text_of(values[0], form);
    for (size_t at = 1; at < count; at++) {
        mochi_string text = text_of(values[at], form);
        line = mochi_append_bytes(mochi_append_bytes(line, mochi_short(" ")), text);
        mochi_drop(&text);
    }
    if (is_error) {
        mochi_report(line);
        return;
    }
    hold();
    add(BYTES(line));
    add("\n", 1);
    let_go(false);
    mochi_drop(&line);
}
