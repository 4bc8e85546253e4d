/* blocks.h: turns the tokens of lines into linked statements. Control structures, guards and →→ all
 * become tests and jumps. */
#pragma once

#include "eval/code.h"

/* Fills in the statements and labels of code whose lines are lexed. On failure *bad_line is the
 * number of the line at fault. */
Cell cut_statements(Engine *engine, Code *code, size_t *bad_line);

/* 1 for a control word that opens a block, -1 for one that closes it, and otherwise 0. The word is
 * given without its colon, in any case. */
int block_depth_change(const char *word);
