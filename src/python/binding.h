/* binding.h: ravel_apl._binding, the part of the Python package that calls libapl.
 *
 * The GIL is given up while APL code runs, and another thread may then drop the last reference to a
 * result. libapl allows one thread at a time, so such results wait in a list. Buffers that libapl
 * gives back wait in another, because releasing one can run any Python code. settle empties both.
 */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "api/ravel-apl.h"

typedef struct Interpreter Interpreter;

/* The items of a result, as a buffer for NumPy. */
typedef struct Ravel {
    PyObject base;
    Interpreter *owner; /* A reference. */
    AplValue *value;
    void *items;
    Py_ssize_t bytes;
    bool is_writable;
    struct Ravel *next; /* Once it is dead and waiting. */
} Ravel;

/* A Python buffer that is lent to APL. */
typedef struct Loan {
    Py_buffer buffer;
    Interpreter *borrower;
    struct Loan *next; /* Once it has been given back. */
} Loan;

struct Interpreter {
    PyObject base;
    Apl *apl;     /* NULL once closed. */
    bool widens;  /* Every integer result is int64. */
    bool in_use;  /* A method has begun and not ended. */
    bool running; /* That method has given up the GIL. */
    Ravel *dead_ravels;
    Loan *returned_loans;

    /* While it is in use: the APL object, whose methods give what C cannot do as well. */
    PyObject *host;
    PyObject *line;      /* The latest input. */
    PyObject *raised[3]; /* The exception of a callback, as PyErr_Fetch gives it. */
};

extern PyTypeObject ravel_type;

/* What is used of NumPy. It is reached through Python, so that one build suits every version. */
typedef struct {
    PyObject *ndarray;
    PyObject *dtypes[APL_CHAR32 + 1]; /* For bits, bool; for any characters, U1. */
} Numpy;

extern Numpy numpy;

/* Releases what is waiting, unless APL code is running. */
void settle(Interpreter *self);

/* Raises libapl's latest failure as an APLError. Always NULL. */
PyObject *raise_apl_error(Interpreter *self);

/* These give NULL with an exception set if they fail. */
AplValue *to_apl(Interpreter *self, PyObject *object);
PyObject *to_python(Interpreter *self,
                    AplValue *value); /* It takes the value, which may be NULL. */

static inline void drop_reference(PyObject **local)
{
    Py_XDECREF(*local);
}

/* A new reference that is dropped on every way out of its block. */
#define HELD __attribute__((cleanup(drop_reference)))
