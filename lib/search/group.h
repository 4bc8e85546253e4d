/* group.h: sorting the major cells of an array into groups that match. */
#pragma once

#include "value/array.h"

/* The groups are numbered from 0, in the order in which they first appear. */
typedef struct {
    size_t count;
    size_t members;  /* Of all groups together. */
    Cell firsts;     /* A BOOL vector that marks the first member of each group. */
    uint32_t *group; /* The group of each member. */
    uint32_t *sizes; /* Of each group. */
} Groups;

void groups_release(Groups *groups);

/* Groups that are released on every way out of their block. Initialise them with {0}. */
#define GROUPS __attribute__((cleanup(groups_release))) Groups

/* Groups the major cells of an array that is not a scalar. Returns none or an error. */
Cell groups_find(Engine *engine, const Cell *keys, Groups *groups);

/* The positions, from ⎕IO, of the members of group 0, then of group 1, and so on. */
Cell groups_order(Engine *engine, const Groups *groups);
