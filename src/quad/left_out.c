/* left_out.c: the ⎕ names of GNU APL and Dyalog APL that are not provided. Using one gives an error
 * that says so, where an unknown name would look like a slip of the finger. */
#include "io/system.h"

static Cell fail_left_out(Interpreter *apl, const char *name, const char *advice)
{
    return fail(&apl->engine, DOMAIN_ERROR, "%s is left out; %s", name, advice);
}

#define NO_SHARING "there are no shared variables"
#define NO_CLASSES "there are no classes"
#define NO_COMPONENTS "there are no component files; see )SAVE and ⎕FIO"
#define NO_TIES "see ⎕NGET, ⎕NPUT and ⎕FIO"
#define NO_THREADS "APL code runs in one thread"
#define SEE_SCRIPTS "see :Namespace and )COPY"
#define NO_WINDOWS "there are no windows"

/* Each row is a name, without its ⎕, and what to use instead. */
#define FUNCTIONS_LEFT_OUT(X)                       \
    X(FFT, "⎕NA can call a library such as FFTW")   \
    X(GTK, NO_WINDOWS)                              \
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
    X(XML, "see ⎕RE")                               \
    X(DT, "see ⎕TS and ⎕FIO")                       \
    X(FMT, "see ⍕ and ⎕FIO.sprintf")                \
    X(CMD, "see )HOST and ⎕FIO")                    \
    X(SH, "see )HOST and ⎕FIO")                     \
    X(CY, "see )COPY")                              \
    X(CS, SEE_SCRIPTS)                              \
    X(SRC, SEE_SCRIPTS)                             \
    X(DF, "a namespace is displayed as its name")   \
    X(CLASS, NO_CLASSES)                            \
    X(INSTANCES, NO_CLASSES)                        \
    X(NEW, NO_CLASSES)                              \
    X(FAPPEND, NO_COMPONENTS)                       \
    X(FCREATE, NO_COMPONENTS)                       \
    X(FREAD, NO_COMPONENTS)                         \
    X(FREPLACE, NO_COMPONENTS)                      \
    X(FSTIE, NO_COMPONENTS)                         \
    X(FTIE, NO_COMPONENTS)                          \
    X(FUNTIE, NO_COMPONENTS)                        \
    X(NAPPEND, NO_TIES)                             \
    X(NCREATE, NO_TIES)                             \
    X(NREAD, NO_TIES)                               \
    X(NTIE, NO_TIES)                                \
    X(NUNTIE, NO_TIES)                              \
    X(TGET, NO_THREADS)                             \
    X(TKILL, NO_THREADS)                            \
    X(TPUT, NO_THREADS)                             \
    X(TSYNC, NO_THREADS)                            \
    X(DQ, NO_WINDOWS)                               \
    X(NQ, NO_WINDOWS)                               \
    X(WC, NO_WINDOWS)                               \
    X(WG, NO_WINDOWS)                               \
    X(WS, NO_WINDOWS)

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

#define VARIABLES_LEFT_OUT(X)             \
    X(SVE, NO_SHARING)                    \
    X(DCT, "there are no decimal floats") \
    X(PATH, "see )COPY")                  \
    X(TRAP, "see :Trap and error guards") \
    X(USING, "there is no .NET; see ⎕NA")

#define DEFINE_VARIABLE(name, advice)                    \
    static Cell get_##name(Interpreter *apl)             \
    {                                                    \
        return fail_left_out(apl, "⎕" #name, advice);    \
    }                                                    \
    static Cell set_##name(Interpreter *apl, Cell value) \
    {                                                    \
        cell_drop(value);                                \
        return get_##name(apl);                          \
    }
VARIABLES_LEFT_OUT(DEFINE_VARIABLE)

#define VARIABLE_ROW(name, advice) {"⎕" #name, get_##name, set_##name},
#define NAME_ROW(name, advice) \
    {"⎕" #name, .monadic = monadic_##name, .dyadic = dyadic_##name, .takes_axis = true},

static const SystemName names[] = {VARIABLES_LEFT_OUT(VARIABLE_ROW) FUNCTIONS_LEFT_OUT(NAME_ROW)};
const SystemNames left_out_names = {names, COUNT_OF(names)};
