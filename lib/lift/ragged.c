/* ragged.c: functions of many pieces (value/pieces.h) that need no grouping by length, because one
 * call on their items, joined or padded, does the work for all. */
#include <float.h>

#include "fold/running.h"
#include "lift/step.h"
#include "structure/structure.h"
#include "value/pieces.h"

/* Reversing the items of all the pieces reverses each piece, and also their order. */
static Cell reversals(Engine *engine, const Cell *pieces, size_t n, const PieceSurvey *survey)
{
    SCRATCH uint32_t *lengths = memory_new(engine, n, 2 * sizeof *lengths);
    if (!lengths)
        return declined();
    int32_t *places = (int32_t *)lengths + n;
    OWNED Cell joined = pieces_joined(engine, pieces, n, survey->total);
    TRY(joined);
    joined = reverse(engine, NULL, cell_move(&joined));
    TRY(joined);
    OWNED Cell z = vector_new(engine, RPT_CELLS, n);
    TRY(z);
    View items = cell_view(&joined);

    for (size_t i = 0; i < n; i++) {
        places[i] = (int32_t)(n - 1 - i);
        lengths[i] = (uint32_t)piece_view(&pieces[n - 1 - i]).count;
    }
    TRY(pieces_dealt(engine, ravel_to_fill(&z), &items, lengths, 1, places, n));
    return cell_move(&z);
}

/* An item of this type that leaves f/ as it is when added on the right; none if there is none. */
static Cell neutral_item(FoldOp op, RavelType type)
{
    if (op == FOLD_NONE || !type_is_real(type))
        return cell_none();
    if (!fold_is_extreme(op))
        return cell_integer(op == FOLD_MULTIPLY);
    if (type == RPT_FLOAT64)
        return cell_float(op == FOLD_MAXIMUM ? -DBL_MAX : DBL_MAX);

    int64_t most = INT64_MAX >> (64 - 8 * type_bytes(type));
    return cell_integer(op == FOLD_MAXIMUM ? -most - 1 : most);
}

/* The pieces are padded into the rows of a matrix. An empty one must give the true identity. */
static Cell reductions(Engine *engine, ScalarId id, const Cell *pieces, size_t n,
                       const PieceSurvey *survey)
{
    FoldOp op = fold_op_of(id);
    Cell fill = neutral_item(op, survey->type);

    if (cell_is_none(&fill) || !can_pad_pieces(survey, survey->longest) ||
        (fold_is_extreme(op) && survey->has_empty))
        return cell_none();
    return reduce_last(engine, id, pieces_padded(engine, pieces, n, survey->longest, &fill));
}

/* +/ ∨/ ∧/ or ≠/ of pieces that have a word each. The words are the rows of a matrix, padded with
 * zeros, or for ∧ with ones. */
static Cell bit_reductions(Engine *engine, ScalarId id, const Cell *pieces, size_t n,
                           const PieceSurvey *survey)
{
    size_t bytes = survey->longest / 8 + 1;
    bool has_padding =
        id == SCALAR_ADD || id == SCALAR_OR || id == SCALAR_AND || id == SCALAR_UNEQUAL;

    if (!has_padding || bytes > sizeof(uint64_t))
        return cell_none();
    /* The last row spills over, as each does into the next. */
    Cell rows =
        value_new(engine, RPT_BOOL, 2, (size_t[]){n, 8 * bytes}, n * 8 * bytes, n * 8 * bytes + 64);
    TRY(rows);
    char *row = ravel_to_fill(&rows);
    uint64_t fill = id == SCALAR_AND ? UINT64_MAX : 0;

    for (size_t i = 0; i < n; i++, row += bytes) {
        View piece = piece_view(&pieces[i]);
        uint64_t word = *(const uint64_t *)piece.ravel | fill << piece.count;
        memcpy(row, &word, sizeof word);
    }
    return reduce_last(engine, id, array_done(engine, rows));
}

/* The scalar function that f reduces vectors with, or NULL. */
static const ScalarFunction *reducer_of(const Function *f)
{
    bool reduces = is_derived_by(f, OPERATOR_REDUCE) || is_derived_by(f, OPERATOR_REDUCE_FIRST);
    return reduces && !axis_of(f) && f->left.function ? dyadic_scalar_of(f->left.function) : NULL;
}

Cell apply_to_pieces(Lift *lift, const Function *f, const Cell *items)
{
    bool reverses = monad_of(f) == PRIMITIVE_REVERSE || monad_of(f) == PRIMITIVE_REVERSE_FIRST;
    PieceSurvey survey;

    if ((!reverses && !reducer_of(f)) || !pieces_survey(items, lift->n, &survey))
        return cell_none();
    lift->effort->is_uneven = true;
    if (reverses)
        return reversals(lift->engine, items, lift->n, &survey);
    if (survey.type == RPT_BOOL)
        return bit_reductions(lift->engine, reducer_of(f)->id, items, lift->n, &survey);
    return reductions(lift->engine, reducer_of(f)->id, items, lift->n, &survey);
}
