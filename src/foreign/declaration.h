/* declaration.h: ⎕NA's declarations, and moving data between arrays and the types they name. */
#pragma once

#include <ffi.h>

#include "value/array.h"

typedef enum { C_SIGNED, C_UNSIGNED, C_FLOAT, C_CHARACTER, C_STRUCTURE } CKind;

/* A parameter, a result or a member of a structure. */
typedef struct CType {
    const char *name;
    CKind kind;
    size_t size, alignment; /* Of one item. */
    ffi_type *ffi;          /* Of one item; for a structure, only if it is passed by value. */

    char direction;  /* < > or = for a pointer; else 0. */
    bool terminated; /* An array that ends at a zero. */
    bool utf8;       /* Its characters are encoded, and not single bytes. */
    bool is_array;
    size_t length; /* Of an array; 0 if each call decides. */

    size_t offset;         /* Within its structure. */
    struct CType *members; /* The first. */
    size_t member_count;
    struct CType *next;
    ffi_type structure;
} CType;

/* All of it is from memory_new. */
typedef struct {
    char *text; /* Cut up to hold the two names. */
    const char *library, *symbol;
    CType *result; /* NULL for void. */
    CType *parameters;
    size_t count, fixed_count; /* They differ after "...". */
    bool variadic;
    CType *types; /* Every type above. */
    size_t type_count;
} Declaration;

/* Fills a zeroed Declaration, which must be released on failure too. */
Cell declaration_parse(Engine *engine, const Cell *text, Declaration *declaration);
void declaration_release(Declaration *declaration);

/* The ravel type that has the same bytes as items of this type, or CELLS. */
RavelType ravel_type_of(const CType *type);

/* Whether that ravel type holds all of the packed b, with the meaning that C gives it. */
bool fits_ravel_of(const CType *type, const View *b);

/* Writes an array as n items of a type, or as one. Memory is zeroed and aligned. */
Cell store_items(Engine *engine, const CType *type, char *memory, size_t n, const Cell *array);
Cell store_item(Engine *engine, const CType *type, char *memory, const Cell *item);

/* Reads up to n items as a vector, or one. */
Cell load_items(Engine *engine, const CType *type, const char *memory, size_t n);
Cell load_item(Engine *engine, const CType *type, const char *memory);
