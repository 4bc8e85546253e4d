/* hook_choice.h: the steps from which hook.c and hook_compare.c put a hook together.
 *
 * The kernels of one operation form a row, from narrow types to wide. A hook starts at the first
 * `level` of its row that can take the inputs, and climbs when results outgrow it, up to its `top`.
 * Every `use` returns false if there is no kernel in that span. */
#pragma once

#include "scalar/hook.h"

/* Takes the first map there is in the row, from `level` up. */
static ALWAYS_INLINE bool climb(Hook *hook, const Map *row, unsigned level, unsigned top)
{
    for (; level <= top; level++) {
        const Map *map = &row[level];
        if (map->loop) {
            hook->row = row;
            hook->map = map;
            hook->level = level;
            hook->top = top;
            hook->result = map->z < hook->enough ? map->z : hook->enough;
            hook->terms.a_is_wide = hook->left.type == RPT_INT64;
            hook->terms.b_is_wide = hook->right.type == RPT_INT64;
            return true;
        }
    }
    return false;
}

static ALWAYS_INLINE RavelType input_type(const Hook *hook)
{
    return type_wider(hook->left.type, hook->right.type);
}

/* Whether a kernel's pace is set by its arithmetic, so that it gains from the widest registers. */
static ALWAYS_INLINE bool is_laborious(const Hook *hook, MapOperation operation)
{
    switch (operation) {
    case MAP_EXACT_MULTIPLY:
    case MAP_FLOOR_QUOTIENT:
    case MAP_CEILING_QUOTIENT:
    case MAP_RESIDUE:
    case MAP_LEFTOVER:
    case MAP_DIVISOR:
    case MAP_FLOOR:
    case MAP_CEILING:
    case MAP_RATIO:
        return true;
    case MAP_MULTIPLY:
        return input_type(hook) == RPT_INT64 || input_type(hook) == RPT_COMPLEX;
    default:
        return false;
    }
}

static ALWAYS_INLINE bool use_between(Hook *hook, MapOperation operation, RavelType level,
                                      RavelType top)
{
    const MapKernels *kernels = map_kernels_for(is_laborious(hook, operation) ? hook->count : 0);
    return climb(hook, kernels->maps[operation], level, top);
}

/* Works in the wider type of the inputs. Integers stay integers. */
static ALWAYS_INLINE bool use(Hook *hook, MapOperation operation)
{
    RavelType type = input_type(hook);
    return use_between(hook, operation, type, type_wider(type, RPT_INT64));
}

static ALWAYS_INLINE bool use_variant(Hook *hook, MapOperation operation, unsigned variant)
{
    hook->terms.variant = variant;
    return use(hook, operation);
}

static inline void swap_inputs(Hook *hook)
{
    HookInput left = hook->left;
    hook->left = hook->right;
    hook->right = left;
}

/* Replaces the left input by a real number. */
static inline Hook *with_constant(Hook *hook, Cell number)
{
    View view = cell_view(&number);
    memcpy(&hook->constant, view.ravel, sizeof hook->constant);
    hook->left = (HookInput){FROM_CONSTANT, view.type};
    return hook;
}

/* For < ≤ = ≥ > and ≠. */
bool choose_comparison(Hook *hook, const ScalarFunction *function, const View *a, const View *b);
