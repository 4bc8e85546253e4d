/* ravel-apl.h: libapl, Ravel APL as a library. Build with `pkg-config --cflags --libs ravel-apl`.
 *
 * Failure.    A function that fails returns NULL or false, and apl_error_name and its like then
 *             tell why. A NULL value as an argument fails too, and keeps the error that made it.
 * Ownership.  Every AplValue that is returned is the caller's, for apl_release. Arguments are only
 *             lent. A value belongs to the interpreter that made it, and never changes,
 *             except that a namespace is a reference.
 * Threads.    Interpreters share nothing. One thread at a time may use an interpreter and its
 *             values, except that apl_interrupt may be called from anywhere.
 * Text        is UTF-8, whatever the locale. */
#ifndef RAVEL_APL_H
#define RAVEL_APL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct Apl Apl;
typedef struct AplValue AplValue;

/* Interpreters. */

/* The version of the library that is running, such as "1.0". */
const char *apl_version(void);

/* A clear workspace, with no input and with its output discarded. NULL if there is no memory. */
Apl *apl_open(void);

/* Values that are still held stay readable, and keep their memory until they are released. */
void apl_close(Apl *apl);

/* As the program's --mem and --safe. Safety cannot be taken back. */
void apl_limit_memory(Apl *apl, size_t bytes);
void apl_make_safe(Apl *apl);

/* Whether source is read in Dyalog's dialect from now on, as under --dyalog. */
void apl_use_dyalog(Apl *apl, bool on);

/* Stops the code that is running, if any, with the error INTERRUPT. Safe in a signal handler. */
void apl_interrupt(Apl *apl);

/* Input and output. A callback cannot run code in the interpreter that called it. */

/* Takes n bytes, which do not end with a NUL. */
typedef void AplWriter(void *context, const char *bytes, size_t n);

/* Gives a line without its ending, which is copied at once, or NULL if there is none. */
typedef const char *AplReader(void *context);

/* Output comes in whole lines, except just before input or a picture and at the end of a call. */
void apl_on_output(Apl *apl, AplWriter *writer, void *context);

/* The writer gets each )PLOT as one SVG document. Without one, plots are drawn in characters. */
void apl_on_picture(Apl *apl, AplWriter *writer, void *context);

/* For ⍞ and ⎕. Their prompt has already gone to the output. */
void apl_on_input(Apl *apl, AplReader *reader, void *context);

/* Running. */

/* Runs lines as a script: statements, definitions and commands, until the first error or )OFF. The
 * values of statements are displayed. */
bool apl_run(Apl *apl, const char *source);

/* The same, but those values are not displayed, and the last of them is returned. If there is none,
 * as after X←1, the result has the type APL_NOTHING. */
AplValue *apl_eval(Apl *apl, const char *source);

/* Calls a function, given as its name or as any expression for it: "mean", "+/" or "{⍺+⍵}".
 * A shy result is returned like any other. With no result, the type is APL_NOTHING. */
AplValue *apl_call1(Apl *apl, const char *function, const AplValue *right);
AplValue *apl_call2(Apl *apl, const char *function, const AplValue *left, const AplValue *right);

/* A variable, which may be a system variable such as ⎕IO. */
AplValue *apl_get(Apl *apl, const char *name);
bool apl_set(Apl *apl, const char *name, const AplValue *value);

/* A vector of the strings that could replace a half-typed word: names, ⎕ names or commands, or
 * glyphs for a backtick and a key, or for two backticks and the start of a glyph's name. */
AplValue *apl_completions(Apl *apl, const char *word);

/* The latest failure. The strings are empty until there is one, and last until the next. */

const char *apl_error_name(const Apl *apl);    /* "LENGTH ERROR", or the message given to ⎕ES. */
const char *apl_error_message(const Apl *apl); /* The particulars, if any are known. */
const char *apl_error_report(const Apl *apl);  /* Both, with the statement, carets and calls. */

/* Values. */

typedef enum {
    APL_BIT, /* Item i is bit i%64 of the uint64_t at i/64. */
    APL_INT8,
    APL_INT16,
    APL_INT32,
    APL_INT64,
    APL_FLOAT64,
    APL_COMPLEX, /* Two doubles: the real part, then the imaginary. */
    APL_CHAR8,   /* Unicode code points, as unsigned integers of 8, 16 or 32 bits. */
    APL_CHAR16,
    APL_CHAR32,
    APL_NESTED,    /* Any other array. apl_item gives its items. */
    APL_NAMESPACE, /* A scalar. apl_key and apl_item give its members. */
    APL_NOTHING,
} AplType;

AplValue *apl_integer(Apl *apl, int64_t number);
AplValue *apl_real(Apl *apl, double number);
AplValue *apl_text(Apl *apl, const char *text);

/* A copy of items in row-major order, of a type up to APL_CHAR32. `shape` has `rank` lengths. APL
 * has no NaN or infinity, so they are a DOMAIN ERROR. */
AplValue *apl_array(Apl *apl, AplType type, int rank, const size_t *shape, const void *items);

/* The same without the copy. The interpreter never writes the items, and the host must not until
 * give_back(context) is called, which happens exactly once: on failure too, and at once if they had
 * to be copied after all. give_back may be NULL, and must not use the interpreter. */
AplValue *apl_lend(Apl *apl, AplType type, int rank, const size_t *shape, const void *items,
                   void (*give_back)(void *context), void *context);

/* An array of any items. If they are all numbers or all characters, it is a simple one. */
AplValue *apl_nest(Apl *apl, int rank, const size_t *shape, AplValue *const *items);

/* A namespace of n members. Each key is a character vector. */
AplValue *apl_namespace(Apl *apl, size_t n, AplValue *const *keys, AplValue *const *members);

/* NULL is allowed. */
void apl_release(AplValue *value);

/* A value as it is stored. The pointers are valid until the value is released. */
typedef struct {
    AplType type; /* Any that holds the items: ⍳100 is APL_INT8, and ⍳1 may be APL_BIT. */
    int rank;
    const size_t *shape;
    size_t count;      /* Of items, or of a namespace's members. */
    const void *items; /* NULL past APL_CHAR32. */
    bool is_private;   /* Nothing else uses the items, so the host may keep and overwrite them,
                        * provided that it does nothing more with the value but release it. */
} AplView;

/* NULL is seen as APL_NOTHING. */
AplView apl_view(const AplValue *value);

/* Copies the items out in the type of the host's choice, whatever they are stored in. It fails
 * unless there are exactly `count` and the type holds each of them. */
bool apl_read(const AplValue *value, AplType type, void *items, size_t count);

/* A character scalar or vector as a string, which lasts as long as the value. */
const char *apl_string(AplValue *value);

/* Item i in row-major order, counted from 0 and disclosed. Or a namespace's member i. */
AplValue *apl_item(const AplValue *value, size_t i);

/* The key of a namespace's member i. */
AplValue *apl_key(const AplValue *value, size_t i);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
