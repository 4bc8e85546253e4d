/* left_out.c: the ⎕ names of GNU APL that are not provided. Using one gives an error that says so,
 * where an unknown name would look like a slip of the finger. */
#include "io/system.h"

static Cell fail_left_out(Interpreter *apl, const char *name, const char *advice)
{
    return fail(&apl->engine, DOMAIN_ERROR, "GNU APL's %s is left out; %s", name, advice);
}

#define NO_SHARING "there are no shared variables"

/* Each row is a name, without its ⎕, and what to use instead. */
#define FUNCTIONS_LEFT_OUT(X)                       \
    X(FFT, "⎕NA can call a library such as FFTW")   \
    X(GTK, "there are no windows")                  \
    X(MX, "see ⌹ and +.×")                          \
    X(PLOT, "see )PLOT")                            \
    X(PNG, "⎕NA can call a library such as libpng") \
    X(RVAL, "see ?")                                \
    X(SQL, "⎕NA can call a library such as SQLite") \
    X(SVC, NO_SHARING)                              \
    X(SVO, NO_SHARING)                              \
    X(SVQ, NO_SHARING)                              \
    X(SVR, NO_SHARING)                              \
    X(SVS, NO_SHARING)                              \
    X(XML, "see ⎕RE")

#define DEFINE_FUNCTIONS(name, advice)                                            \
    static Cell monadic_##name(Interpreter *apl, const Cell *axis, Cell b)        \
    {                                                                             \
        (void)axis;                                                               \
        cell_drop(b);                                                             \
        return fail_left_out(apl, "⎕" #name, advice);                             \
    }                                                                             \
    static Cell dyadic_##name(Interpreter *apl, const Cell *axis, Cell a, Cell b) \
    {                                                                             \
        cell_drop(a);                                                             \
        return monadic_##name(apl, axis, b);                                      \
    }
FUNCTIONS_LEFT_OUT(DEFINE_FUNCTIONS)

static Cell get_sve(Interpreter *apl)
{
    return fail_left_out(apl, "⎕SVE", NO_SHARING);
}

static Cell set_sve(Interpreter *apl, Cell value)
{
    cell_drop(value);
    return get_sve(apl);
}

#define NAME_ROW(name, advice) \
    {"⎕" #name, .monadic = monadic_##name, .dyadic = dyadic_##name, .takes_axis = true},

static const SystemName names[] = {{"⎕SVE", get_sve, set_sve}, FUNCTIONS_LEFT_OUT(NAME_ROW)};
const SystemNames left_out_names = {names, COUNT_OF(names)};
