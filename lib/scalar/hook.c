/* hook.c: chooses the kernel for a function and its argument types. */
#include "scalar/hook.h"

bool hook_choose(Hook *hook, const Engine *engine, const ScalarFunction *function, const View *a,
                 const View *b)
{
    (void)hook, (void)engine, (void)function, (void)a, (void)b;
    return false;
}

bool hook_widen(Hook *hook)
{
    (void)hook;
    return false;
}

size_t hook_apply(const Hook *hook, void *z, size_t at, Run a, Run b, size_t n)
{
    (void)hook, (void)z, (void)at, (void)a, (void)b, (void)n;
    return 0;
}
