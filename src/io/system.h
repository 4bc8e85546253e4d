/* system.h: the ⎕ names and commands, and the state that they keep. */
#pragma once

#include <locale.h>

#include "eval/interpreter.h"

/* Each module keeps its own state behind one member. */
typedef struct System {
    Cell arguments;   /* ⎕ARG */
    Cell latent;      /* ⎕LX */
    Cell prompt_fill; /* ⎕PR */
    Cell null;        /* ⎕NULL, once it has been used. */
    locale_t letters; /* For ⎕C; 0 until first used. */
    double time_zone; /* ⎕TZ, in hours, once time_zone_known. */
    bool time_zone_known;
    int64_t started;                   /* Microseconds since 1970. */
    struct Input *input;               /* Where lines come from. */
    struct Files *files;               /* ⎕FIO's handles; NULL until first used. */
    struct Workspace *workspace;       /* )WSID and the libraries; NULL until first used. */
    struct UserCommand *user_commands; /* Those of ]USERCMD. */
    size_t user_command_count;
    Definition *map, *character_class; /* The dfns behind ⎕MAP and ⎕CC; NULL until first used. */
} System;

/* A table of ⎕ names. */
typedef struct {
    const SystemName *names;
    size_t count;
} SystemNames;

/* Makes apl->system and registers every ⎕ name. False if there is no memory. */
bool system_install(Interpreter *apl);
void system_destroy(Interpreter *apl);

/* Gives a clear workspace. No function may be running. */
void system_clear(Interpreter *apl);

/* Microseconds since 1970. */
int64_t clock_microseconds(void);

/* ⎕TZ, and a time as ⎕TS would give it. */
double time_zone(Interpreter *apl);
void time_stamp(Interpreter *apl, int64_t microseconds, int64_t stamp[7]);

/* Monadic ⎕CR and ⎕FX. */
Cell canonical_representation(Interpreter *apl, const Cell *axis, Cell b);
Cell fix_function(Interpreter *apl, const Cell *axis, Cell b);

/* The first line of a function whose brackets or parentheses do not pair up, or 0. */
size_t first_unbalanced_line(const Definition *definition);

/* Dyadic ⎕UCS. */
Cell unicode_encoded(Interpreter *apl, const Cell *axis, Cell a, Cell b);

/* ⎕AV[position], counted from 0, and the other way round; 256 for a character that it lacks. */
uint32_t atomic_character(size_t position);
size_t atomic_position(uint32_t code);
