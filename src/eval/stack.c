/* stack.c: the large stack that the interpreter runs on, so that APL can recurse deeply. The
 * calling thread moves to it with makecontext. Where there is none, as in musl, another thread is
 * started on it, and the caller waits. */
#include <sys/mman.h>
#include <sys/resource.h>

#include "config.h"
#include "eval/interpreter.h"

#ifdef HAVE_MAKECONTEXT
#include <ucontext.h>
#else
#include <pthread.h>
#endif
#if HEAP_CHECKED
#include <sanitizer/common_interface_defs.h>
#endif

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif
#ifndef MAP_STACK
#define MAP_STACK 0
#endif

#define STACK_BYTES ((size_t)1 << 30)
#define STACK_MARGIN ((size_t)(HEAP_CHECKED ? 64 : 8) << 20) /* Room for the deepest statement. */
#define LARGEST_PAGE ((size_t)64 << 10)

typedef struct {
    Interpreter *apl;
    int (*body)(Interpreter *apl);
    int result;
    volatile bool ended;
    sigset_t blocked; /* The caller's mask, for a thread that stands in for it. */
} Task;

#ifdef HAVE_MAKECONTEXT

/* makecontext passes only ints, so the pointer comes in halves. */
static void run_task(unsigned high, unsigned low)
{
    Task *task = (Task *)((uintptr_t)high << 32 | low);
#if HEAP_CHECKED
    const void *old_stack;
    size_t old_bytes;
    __sanitizer_finish_switch_fiber(NULL, &old_stack, &old_bytes);
#endif
    task->result = task->body(task->apl);
    task->ended = true;
#if HEAP_CHECKED
    __sanitizer_start_switch_fiber(NULL, old_stack, old_bytes);
#endif
}

/* Each of these calls enters the kernel, for the signal mask, and a host pays for that with every
 * call. So the switch is one call, except under AddressSanitizer, which warns of swapcontext. */
static void switch_context(Task *task, ucontext_t *outside, const ucontext_t *inside)
{
#if HEAP_CHECKED
    void *fake_stack = NULL;

    getcontext(outside);
    if (!task->ended) {
        __sanitizer_start_switch_fiber(&fake_stack, inside->uc_stack.ss_sp,
                                       inside->uc_stack.ss_size);
        setcontext(inside);
    }
    __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
#else
    (void)task;
    swapcontext(outside, inside);
#endif
}

static void run_on_stack(Task *task, void *stack, size_t bytes)
{
    ucontext_t outside;
    ucontext_t inside;

    getcontext(&inside);
    inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    inside.uc_link = &outside;
    makecontext(&inside, (void (*)(void))run_task, 2, (unsigned)((uintptr_t)task >> 32),
                (unsigned)(uintptr_t)task);
    switch_context(task, &outside, &inside);
}

#else

static void *run_task(void *context)
{
    Task *task = context;

    pthread_sigmask(SIG_SETMASK, &task->blocked, NULL);
    task->result = task->body(task->apl);
    task->ended = true;
    return NULL;
}

/* The waiting thread blocks every signal, so that Ctrl-C breaks into what the working one reads. */
static void run_on_stack(Task *task, void *stack, size_t bytes)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all;

    if (pthread_attr_init(&attributes) != 0)
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &task->blocked);
    if (pthread_attr_setstack(&attributes, stack, bytes) == 0 &&
        pthread_create(&thread, &attributes, run_task, task) == 0)
        pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &task->blocked, NULL);
    pthread_attr_destroy(&attributes);
}

#endif

/* Under ulimit -v the stack takes a quarter at most, and there is none if that is too little. */
static void map_stack(Interpreter *apl)
{
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;

    getrlimit(RLIMIT_AS, &space);
    size_t bytes = min_size(STACK_BYTES, space.rlim_cur / 4) / LARGEST_PAGE * LARGEST_PAGE;
    if (bytes <= STACK_MARGIN)
        return;
    char *stack = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    apl->stack = stack == MAP_FAILED ? NULL : stack;
    apl->stack_bytes = bytes;
}

int interpreter_run(Interpreter *apl, int (*body)(Interpreter *apl))
{
    Task task = {apl, body};
    uintptr_t floor = apl->engine.stack_floor;

    if (!apl->stack)
        map_stack(apl);
    if (apl->stack) {
        apl->engine.stack_floor = (uintptr_t)apl->stack + STACK_MARGIN;
        run_on_stack(&task, apl->stack, apl->stack_bytes);
        apl->engine.stack_floor = floor;
    }
    /* Failing all that, the caller's own stack has to do. */
    return task.ended ? task.result : body(apl);
}
