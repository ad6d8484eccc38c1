// Throwing and catching panics.
#include "private.h"

#include <stdarg.h>

// Without the unwinder, a panic jumps straight to its `try`, and what was on the way is not freed.
#if defined(__EXCEPTIONS) && defined(MOCHI_POSIX)
#define UNWINDS
#include <unwind.h>
#endif

MOCHI_LOCAL_DEFINITION mochi_handler *mochi_innermost;
bool mochi_has_tasks;

// Only releases run between a throw and its catch, so there is one at a time on a thread.
MOCHI_LOCAL_DEFINITION mochi_failure mochi_thrown;
MOCHI_LOCAL_DEFINITION bool mochi_is_unwinding;

#ifndef __wasm__
MOCHI_FATAL static void jump(void) {
    mochi_handler *handler = mochi_here(mochi_innermost);
    mochi_here(mochi_innermost) = handler->outer;
    mochi_here(mochi_is_unwinding) = false;
    longjmp(handler->resume, 1);
}

void mochi_leave_try(mochi_handler *handler) {
    if (mochi_here(mochi_is_unwinding) && mochi_here(mochi_innermost) == handler) jump();
    mochi_here(mochi_innermost) = handler->outer;
}

int64_t mochi_catch(void) {
    if (!mochi_here(mochi_thrown).is_catchable) mochi_throw(mochi_here(mochi_thrown));
    mochi_clear(&mochi_here(mochi_thrown));
    return mochi_here(mochi_thrown).code;
}
#endif

#ifdef UNWINDS
static _Unwind_Reason_Code keep_unwinding(int version, _Unwind_Action actions,
                                          _Unwind_Exception_Class class,
                                          struct _Unwind_Exception *exception,
                                          struct _Unwind_Context *context, void *argument) {
    (void)version, (void)class, (void)exception, (void)context, (void)argument;
    if (actions & _UA_END_OF_STACK) jump();
    return _URC_NO_REASON;
}
#endif

void mochi_throw(mochi_failure failure) {
    if (!mochi_here(mochi_innermost)) mochi_abandon(failure);
    mochi_here(mochi_thrown) = failure;
    mochi_here(mochi_is_unwinding) = true;
#ifdef UNWINDS
    static MOCHI_LOCAL struct _Unwind_Exception exception;
    _Unwind_ForcedUnwind(&exception, keep_unwinding, NULL);
#endif
#ifdef __wasm__
    abort();
#else
    jump();
#endif
}

mochi_failure mochi_intercept(void (*body)(void *), void *context) {
#ifdef __wasm__
    body(context);
#else
    mochi_try(handler) { body(context); }
    else {
        mochi_failure failure = mochi_here(mochi_thrown);
        mochi_here(mochi_thrown).message.bits = 0;
        return failure;
    }
#endif
    return (mochi_failure){0};
}

static mochi_string formatted(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *bytes = mochi_reallocate(NULL, size + 1);
    vsnprintf(bytes, size + 1, format, arguments);
    mochi_string text = mochi_string_from_bytes(bytes, size);
    free(bytes);
    return text;
}

mochi_string mochi_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mochi_string text = formatted(format, arguments);
    va_end(arguments);
    return text;
}

void mochi_raise(int64_t code, mochi_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mochi_string message = formatted(format, arguments);
    va_end(arguments);
    mochi_throw((mochi_failure){message, code, site, true});
}

mochi_string mochi_describe(mochi_failure failure) {
    mochi_string text = failure.site ? mochi_format("%s: ", failure.site) : mochi_short("");
    if (!failure.is_catchable) return mochi_append_bytes(text, failure.message);
    text = mochi_append_bytes(mochi_append_bytes(text, mochi_short("panic: ")), failure.message);
    mochi_string code = mochi_format(" (code %" PRId64 ")", failure.code);
    text = mochi_append_bytes(text, code);
    mochi_drop(&code);
    return text;
}

void mochi_panic(int64_t code, mochi_string message, mochi_site site) {
    mochi_throw((mochi_failure){mochi_share_string(message), code, site, true});
}

void mochi_test_fail(mochi_string message, mochi_site site) {
    mochi_throw((mochi_failure){mochi_share_string(message), CODE_OTHER, site, false});
}

void mochi_absent(mochi_site site) {
    mochi_raise(CODE_CAST, site, "a value is needed here, but there is none");
}

void mochi_out_of_range(int64_t index, int64_t length, mochi_site site) {
    mochi_raise(CODE_INDEX, site, "index %" PRId64 " is out of range for length %" PRId64, index,
                length);
}

void mochi_division_by_zero(mochi_site site) {
    mochi_raise(CODE_DIVISION, site, "division by zero");
}

void mochi_overflow(mochi_site site) { mochi_raise(CODE_OVERFLOW, site, "integer overflow"); }

void mochi_stack_overflow(mochi_site site) {
    mochi_string message = mochi_string_from_c(
        "stack overflow: the recursion is too deep; check that it ends, or use a loop");
    mochi_abandon((mochi_failure){message, CODE_OTHER, site, false});
}

void mochi_out_of_memory(void) {
    static mochi_text message = MOCHI_TEXT("out of memory", 13);
    mochi_abandon(
        (mochi_failure){mochi_share_string(mochi_long(&message)), CODE_OTHER, NULL, false});
}
