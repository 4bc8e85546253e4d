/* host.h: what stands behind the handles of ravel-apl.h. An Apl is a session whose screen and
 * keyboard are the host's callbacks. */
#pragma once

#include <locale.h>

#include "api/ravel-apl.h"
#include "session/session.h"

/* More bytes, or items, than any machine has, and few enough that sums of them cannot wrap. */
#define LARGEST_LIMIT ((size_t)1 << 46)

/* A stream in memory. */
typedef struct {
    FILE *file;
    char *bytes;
    size_t length; /* As of the last flush. */
} Buffer;

struct Apl {
    Session session; /* First, so that a hook can find its Apl. */
    Buffer screen;   /* Output that the host has yet to get. */
    Buffer errors;   /* The report that is being written. */
    Writer output, picture;
    AplReader *reader;
    void *reader_context;

    /* strtod and printf obey the locale, so code runs in the plain one. Only its thread changes. */
    locale_t plain_locale, host_locale;

    char *error_name, *error_message, *error_report; /* From malloc, or NULL. */
    bool running;
    bool failed;    /* The code that is running has had an error reported. */
    Cell *result;   /* Where apl_eval wants the values of statements, or NULL. */
    bool is_strand; /* That value was written as items side by side. */
    size_t users;   /* The live values, and one more until apl_close. */
};

struct AplValue {
    Apl *owner;
    Cell cell;
    char *string; /* What apl_string gave, for memory_free. */
};

static inline Apl *host_of(Interpreter *interpreter)
{
    return (Apl *)interpreter;
}

static inline Engine *engine_of(Apl *apl)
{
    return &apl->session.apl.engine;
}

/* The last user to leave frees the Apl. */
void host_leave(Apl *apl);

/* Passes on what the screen holds. */
void host_flush(Apl *apl);

/* If the outcome is an error, makes it the latest failure and returns false. Does not take it. */
bool host_check(Apl *apl, const Cell *outcome);

/* A handle that takes the cell; NULL if that is an error. */
AplValue *value_of(Apl *apl, Cell cell);

/* Whether a value is an array of this interpreter's. If not, that is the latest failure. */
bool host_accepts(Apl *apl, const AplValue *value);
