/* fio.h: the subfunctions of ⎕FIO. Each fio_*.c file defines a table of them. */
#pragma once

#include "system/system.h"

/* `a` is NULL in a monadic call. */
typedef Cell FioCall(Interpreter *apl, const Cell *a, const Cell *b);

enum {
    MONADIC = 1,
    DYADIC = 2,
    AMBIVALENT = MONADIC | DYADIC,
    UNSAFE = 4, /* Refused under --safe. */
};

typedef struct {
    int number;
    const char *name;
    FioCall *call;
    unsigned traits;
    const char *summary;
} FioFunction;

/* Each table ends with a row that has no name. */
extern const FioFunction time_functions[];

/* ⎕FIO ¯1, and its ticks in a second, ⎕FIO ¯2. */
int64_t cycle_count(void);
int64_t cycle_frequency(void);
