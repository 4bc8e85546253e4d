/* interpreter.c: the interpreter's life cycle, and the stack that it runs on. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#include "eval/branch.h"
#include "eval/fault.h"
#include "value/text.h"

#if HEAP_CHECKED
#include <sanitizer/common_interface_defs.h>
#endif

#define STACK_BYTES ((size_t)1 << 30)
#define STACK_MARGIN ((size_t)(HEAP_CHECKED ? 64 : 8) << 20) /* Room for the deepest statement. */

bool interpreter_init(Interpreter *apl)
{
    *apl = (Interpreter){.epoch = 1, .steps_left = SIZE_MAX};
    engine_init(&apl->engine);
    return register_system_names(apl, &branch_name, 1) &&
           register_system_names(apl, &execute_name, 1);
}

void interpreter_clear(Interpreter *apl)
{
    for (size_t i = 0; i < apl->symbols.count; i++) {
        Symbol *symbol = apl->symbols.all[i];
        if (!symbol->system && symbol_class(symbol) != NAME_UNUSED)
            binding_clear(apl, &symbol->binding);
    }
    for (size_t i = 0; i < EXECUTE_CACHE; i++) {
        code_release(apl->executed[i]);
        apl->executed[i] = NULL;
    }
    fault_clear(&apl->in_flight);
    fault_clear(&apl->last_fault);
    symbols_free_unused(apl, 0);
    engine_reset_settings(&apl->engine);
}

void interpreter_destroy(Interpreter *apl)
{
    interpreter_clear(apl);
    symbols_destroy(apl);
    engine_destroy(&apl->engine);
    if (apl->stack)
        munmap(apl->stack, apl->stack_bytes);
}

void interpreter_watch(Interpreter *apl, void (*watcher)(Interpreter *apl))
{
    apl->watcher = watcher;
    apl->epoch++;
}

Cell write_line(Interpreter *apl, const Cell *text)
{
    View characters = cell_view(text);
    size_t length;
    SCRATCH char *bytes =
        text_range_to_utf8(&apl->engine, &characters, 0, characters.count, &length);

    if (!bytes)
        return out_of_memory(&apl->engine);
    bytes[length] = '\n';
    apl->hooks.output.write(apl->hooks.output.context, bytes, length + 1);
    return cell_none();
}

typedef struct {
    Interpreter *apl;
    int (*body)(Interpreter *apl);
    int result;
    volatile bool ended;
} Task;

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

/* AddressSanitizer warns of any swapcontext, so the switch is made of its two halves. */
static void run_on_stack(Task *task, void *stack, size_t bytes)
{
    ucontext_t outside;
    ucontext_t inside;
    __attribute__((unused)) void *fake_stack = NULL;

    getcontext(&inside);
    inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    inside.uc_link = &outside;
    makecontext(&inside, (void (*)(void))run_task, 2, (unsigned)((uintptr_t)task >> 32),
                (unsigned)(uintptr_t)task);
    getcontext(&outside);
    if (!task->ended) {
#if HEAP_CHECKED
        __sanitizer_start_switch_fiber(&fake_stack, stack, bytes);
#endif
        setcontext(&inside);
    }
#if HEAP_CHECKED
    __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
#endif
}

static void map_stack(Interpreter *apl)
{
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    size_t bytes = min_size(STACK_BYTES, space.rlim_cur / 4) & -(size_t)65536;
    char *stack = bytes > STACK_MARGIN
                      ? mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)
                      : MAP_FAILED;

    apl->stack = stack == MAP_FAILED ? NULL : stack;
    apl->stack_bytes = bytes;
}

int interpreter_run(Interpreter *apl, int (*body)(Interpreter *apl))
{
    if (!apl->stack)
        map_stack(apl);
    if (!apl->stack)
        return body(apl);

    Task task = {apl, body, 0, false};
    uintptr_t floor = apl->engine.stack_floor;
    apl->engine.stack_floor = (uintptr_t)apl->stack + STACK_MARGIN;
    run_on_stack(&task, apl->stack, apl->stack_bytes);
    apl->engine.stack_floor = floor;
    return task.result;
}
