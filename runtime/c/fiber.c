// Stacks of their own, for the program and for each task. They cost memory only as they are used.
#include "private.h"

#if defined(MOCHI_POSIX) && (defined(__x86_64__) || defined(__aarch64__))
#define SWITCHES
#include <sys/mman.h>
#include <sys/resource.h>
#elif defined(_WIN32)
#include <windows.h>
#endif
#ifdef MOCHI_SANITIZED
#include <sanitizer/asan_interface.h>
bool mochi_has_left_frames;
#elif defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>
#endif

enum {
    // A million frames of a kilobyte.
    DEEP = 1 << 30,
    // Once so many exist, address space and the kernel's mappings must be spared.
    MANY = 4096,
    MODEST = 16 << 20,
    LEAST = 256 << 10,
    // For the calls below the last function that checks the stack.
    MARGIN = 1 << 20,
    GUARD = 64 << 10,
};

// Where a line of control has stopped.
typedef struct {
    void *registers;
    const void *bottom;
    size_t size;
    // What ThreadSanitizer knows it by.
    void *name;
} context;

struct mochi_fiber {
    context own, resumer;
    // The fiber that resumed it, or the next that is idle.
    mochi_fiber *outer;
    void (*body)(void *);
    void *argument;
    bool has_ended;
};

MOCHI_LOCAL_DEFINITION uintptr_t mochi_stack_limit;
MOCHI_LOCAL_DEFINITION mochi_fiber *mochi_running_fiber;
static mochi_fiber *idle;

static void set_limit(uintptr_t top, size_t size) {
    mochi_here(mochi_stack_limit) = top - size + (size / 2 < MARGIN ? size / 2 : MARGIN);
}

#if defined(SWITCHES) || defined(_WIN32)

static size_t made;
// The innermost of those that have been abandoned.
static mochi_fiber *abandoned;
static void begin(void);

#ifdef SWITCHES

// Pushes the registers that a call preserves, and pops those of the other stack.
void switch_stacks(void **from, void *to) __asm__("mochi_switch_stacks")
    __attribute__((visibility("hidden")));
#ifdef __x86_64__
enum { SAVED_WORDS = 8, RETURN_WORD = 6 };
__asm__(".text\n .p2align 4\n .globl mochi_switch_stacks\n mochi_switch_stacks:\n"
        "push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"
        "mov %rsp, (%rdi)\n mov %rsi, %rsp\n"
        "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n ret\n");
#else
enum { SAVED_WORDS = 20, RETURN_WORD = 11 };
#define EACH_PAIR(op)                                                                              \
    op " x19, x20, [sp]\n" op " x21, x22, [sp, 16]\n" op " x23, x24, [sp, 32]\n" op                \
       " x25, x26, [sp, 48]\n" op " x27, x28, [sp, 64]\n" op " x29, x30, [sp, 80]\n" op            \
       " d8, d9, [sp, 96]\n" op " d10, d11, [sp, 112]\n" op " d12, d13, [sp, 128]\n" op            \
       " d14, d15, [sp, 144]\n"
__asm__(".text\n .p2align 4\n .globl mochi_switch_stacks\n mochi_switch_stacks:\n"
        "sub sp, sp, 160\n" EACH_PAIR("stp") "mov x2, sp\n str x2, [x0]\n mov sp, x1\n" EACH_PAIR(
            "ldp") "add sp, sp, 160\n ret\n");
#endif

static bool make_stack(context *stack, size_t size) {
    struct rlimit limit;
    // Under `ulimit -v`, all of them together leave most of it to the heap.
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        while (size > LEAST && size > limit.rlim_cur / 4 / (made + 1) / (made + 1)) size /= 2;
    }
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *bottom = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (bottom == MAP_FAILED) return false;
#ifdef MADV_NOHUGEPAGE
    madvise(bottom, size, MADV_NOHUGEPAGE);
#endif
    if (made < MANY) mprotect(bottom, GUARD, PROT_NONE);
    uintptr_t *saved = (uintptr_t *)(void *)(bottom + size) - SAVED_WORDS;
    saved[RETURN_WORD] = (uintptr_t)begin;
    *stack = (context){saved, bottom, size, NULL};
#ifdef __SANITIZE_THREAD__
    stack->name = __tsan_create_fiber(0);
#endif
    return true;
}

static void free_stack(context *stack) {
#ifdef MOCHI_SANITIZED
    __asan_unpoison_memory_region(stack->bottom, stack->size);
#endif
    munmap((void *)stack->bottom, stack->size);
}

#else

static void switch_stacks(void **from, void *to) {
    *from = IsThreadAFiber() ? GetCurrentFiber() : ConvertThreadToFiber(NULL);
    SwitchToFiber(to);
}

static void WINAPI begin_on_windows(void *unused) {
    (void)unused;
    begin();
}

static bool make_stack(context *stack, size_t size) {
    void *fiber = CreateFiberEx(0, size, FIBER_FLAG_FLOAT_SWITCH, begin_on_windows, NULL);
    *stack = (context){fiber, NULL, size, NULL};
    return fiber != NULL;
}

static void free_stack(context *stack) { DeleteFiber(stack->registers); }

#endif

// When this goes on again, `sender` is told of the stack that has switched to it.
static void transfer(context *from, const context *to, context *sender) {
    uintptr_t limit = mochi_here(mochi_stack_limit);
    mochi_handler *handler = mochi_here(mochi_innermost);
    mochi_here(mochi_innermost) = NULL;
#ifdef MOCHI_SANITIZED
    void *fake_stack;
    __sanitizer_start_switch_fiber(&fake_stack, to->bottom, to->size);
    switch_stacks(&from->registers, to->registers);
    __sanitizer_finish_switch_fiber(fake_stack, &sender->bottom, &sender->size);
#else
    (void)sender;
    void *registers = to->registers;
#ifdef __SANITIZE_THREAD__
    from->name = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to->name, 0);
#endif
    switch_stacks(&from->registers, registers);
#endif
    mochi_here(mochi_stack_limit) = limit;
    mochi_here(mochi_innermost) = handler;
}

void mochi_fiber_suspend(void) {
    mochi_fiber *fiber = mochi_here(mochi_running_fiber);
    transfer(&fiber->own, &fiber->resumer, &fiber->resumer);
}

static void begin(void) {
    mochi_fiber *fiber = mochi_here(mochi_running_fiber);
#ifdef MOCHI_SANITIZED
    __sanitizer_finish_switch_fiber(NULL, &fiber->resumer.bottom, &fiber->resumer.size);
#endif
    set_limit((uintptr_t)__builtin_frame_address(0), fiber->own.size);
    for (;;) {
        fiber->body(fiber->argument);
        fiber->has_ended = true;
        mochi_fiber_suspend();
    }
}

static void prepare(mochi_fiber *fiber) {
    for (size_t size = made < MANY ? DEEP : MODEST; !make_stack(&fiber->own, size); size /= 2) {
        if (size <= LEAST) mochi_out_of_memory();
    }
    made++;
}

// Tells whether it is still there.
static bool run(mochi_fiber *fiber) {
    transfer(&fiber->resumer, &fiber->own, &(context){0});
    for (mochi_fiber *left; (left = abandoned);) {
        bool is_last = left == fiber;
        abandoned = is_last ? NULL : left->outer;
        free_stack(&left->own);
        free(left);
        made--;
        if (is_last) return false;
    }
    return true;
}

void mochi_fiber_abandon(mochi_fiber *outermost) {
#ifdef MOCHI_SANITIZED
    mochi_has_left_frames = true;
#endif
    abandoned = mochi_here(mochi_running_fiber);
    transfer(&abandoned->own, &outermost->resumer, NULL);
    abort();
}

#else

// Here there is only the one stack, which the linker or the system has sized.
#ifdef __wasm__
enum { ONLY_STACK = 64 << 20 };
#else
enum { ONLY_STACK = 8 << 20 };
#endif

static void prepare(mochi_fiber *fiber) { (void)fiber; }

static bool run(mochi_fiber *fiber) {
    if (!mochi_here(mochi_stack_limit))
        set_limit((uintptr_t)__builtin_frame_address(0), ONLY_STACK);
    fiber->body(fiber->argument);
    return fiber->has_ended = true;
}

void mochi_fiber_suspend(void) {
    mochi_raise(CODE_OTHER, NULL, "a task cannot wait on this processor");
}

void mochi_fiber_abandon(mochi_fiber *outermost) {
    (void)outermost;
    abort();
}

#endif

mochi_fiber *mochi_fiber_new(void (*body)(void *), void *argument) {
    mochi_fiber *fiber = idle;
    if (fiber) {
        idle = fiber->outer;
    } else {
        fiber = mochi_reallocate(NULL, sizeof *fiber);
        prepare(fiber);
    }
    fiber->body = body;
    fiber->argument = argument;
    fiber->has_ended = false;
    return fiber;
}

bool mochi_fiber_resume(mochi_fiber *fiber) {
    mochi_fiber *outer = fiber->outer = mochi_here(mochi_running_fiber);
    mochi_here(mochi_running_fiber) = fiber;
    bool is_there = run(fiber);
    mochi_here(mochi_running_fiber) = outer;
    if (is_there && fiber->has_ended) {
        fiber->outer = idle;
        idle = fiber;
    }
    return !is_there || fiber->has_ended;
}
