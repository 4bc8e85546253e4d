/* scan.c: f\B, item by item. Only functions with no running form take quadratic time. */
#include "fold/packed.h"
#include "scalar/whole.h"

/* One line of the argument, and the places for its results. */
typedef struct {
    const View *b;
    Cell *z;
    size_t at, step, n;
} Line;

/* Each result is the one before, combined with the next item by `odd` or `even` in turn. */
static Cell run_line(Engine *engine, ScalarId odd, ScalarId even, Line line)
{
    Cell result = view_item(engine, line.b, line.at);

    for (size_t i = 1;; i++) {
        TRY(result);
        line.z[line.at] = result;
        if (i == line.n)
            return cell_none();
        TRY(check_interrupt(engine));
        line.at += line.step;
        Cell item = view_item(engine, line.b, line.at);
        TRY(item);
        result = eval_VV(engine, &scalar_functions[i % 2 ? odd : even], cell_share(&result), item);
    }
}

/* A comparison's result is a bit, so all the items before the last two act on it as one function of
 * a bit, whose two values are kept in `outcome`. */
static Cell compare_line(Engine *engine, const Function *f, Line line)
{
    bool outcome[] = {0, 1};
    Cell first_item = view_item(engine, line.b, line.at);

    TRY(first_item);
    line.z[line.at] = first_item;
    for (size_t i = 1, at = line.at; i < line.n; i++, at += line.step) {
        Cell bit = fold_items(engine, f, line.b, at, line.step, 2);
        TRY(bit);
        line.z[at + line.step] = cell_integer(outcome[cell_integer_of(&bit)]);
        bool before[] = {outcome[0], outcome[1]};
        for (int k = 0; k < 2 && i + 1 < line.n; k++) {
            bit = call_on_items(engine, f, view_item(engine, line.b, at), cell_integer(k));
            TRY(bit);
            outcome[k] = before[cell_integer_of(&bit)];
        }
    }
    return cell_none();
}

static bool all_nonzero_reals(const View *b)
{
    for (size_t i = 0; i < b->count; i++)
        if (!type_is_real(b->type) || view_real(b, i) == 0)
            return false;
    return true;
}

static bool always_gives_bit(ScalarId id)
{
    return (id >= SCALAR_LESS && id <= SCALAR_UNEQUAL) || id == SCALAR_NAND || id == SCALAR_NOR;
}

/* Whether each result can be had from the one before, in linear time. Regrouping - and ÷ changes
 * their rounding, so short lines keep to the definition. */
static bool has_running_form(ScalarId id, const View *b, size_t length)
{
    if (id == SCALAR_SUBTRACT || id == SCALAR_DIVIDE)
        return length >= LONG_FOLD && (id == SCALAR_SUBTRACT || all_nonzero_reals(b));
    return always_gives_bit(id) ? view_is_simple(b) : is_associative(id);
}

/* a-b-c is (a-b)+c, and a÷b÷c is (a÷b)×c. The associative functions stay as they are. */
static ScalarId function_at_even_places(ScalarId id)
{
    if (id == SCALAR_SUBTRACT)
        return SCALAR_ADD;
    return id == SCALAR_DIVIDE ? SCALAR_MULTIPLY : id;
}

static Cell scan_running(Engine *engine, const Function *f, const View *b, Lines lines)
{
    ScalarId id = dyadic_scalar_of(f)->id;
    ScalarId even = function_at_even_places(id);
    OWNED Cell z = array_like(engine, RPT_CELLS, b);

    TRY(z);
    for (size_t at = 0; at < b->count; at += lines.length * lines.inner)
        for (size_t j = 0; j < lines.inner; j++) {
            Line line = {b, ravel_to_fill(&z), at + j, lines.inner, lines.length};
            TRY(always_gives_bit(id) ? compare_line(engine, f, line)
                                     : run_line(engine, id, even, line));
        }
    return array_done(engine, cell_move(&z));
}

/* The definition: each result is a reduction of its own. */
static Cell scan_prefixes(Engine *engine, const Function *f, const View *b, Lines lines)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, b->count);
    Shape shape = shape_of(b);

    for (size_t at = 0; at < b->count; at += lines.length * lines.inner)
        for (size_t n = 1; n <= lines.length; n++)
            for (size_t j = 0; j < lines.inner; j++) {
                builder_add(&z, fold_items(engine, f, b, at + j, lines.inner, n));
                TRY(builder_status(&z));
                TRY(check_interrupt(engine));
            }
    return builder_finish(&z, &shape);
}

/* Redoes in integers as much of each line of floats as is whole. */
static Cell with_exact_prefixes(Engine *engine, const Function *f, const Cell *axis,
                                bool first_axis, const View *b, Cell in_floats)
{
    OWNED Cell z = in_floats;
    WHOLES wholes;
    TRY(wholes_split(engine, b, &wholes));
    Function any = function_of_scalar(SCALAR_OR);

    Cell mask = scan(engine, &any, axis, first_axis, cell_move(&wholes.others));
    TRY(mask);
    return wholes_joined(engine, mask, cell_move(&z),
                         scan(engine, f, axis, first_axis, cell_move(&wholes.integers)));
}

/* Whether a line of floats starts with two whole numbers, which may grow into a large integer. */
static bool may_grow_integers(const ScalarFunction *f, const View *b, Lines lines)
{
    if (b->type != RPT_FLOAT64 || f->id == SCALAR_MAXIMUM || f->id == SCALAR_MINIMUM)
        return false;
    for (size_t at = 0; at < b->count; at += lines.length * lines.inner)
        for (size_t j = at; j < at + lines.inner; j++)
            if (is_whole_at(b, j) && is_whole_at(b, j + lines.inner))
                return true;
    return false;
}

Cell scan(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    const ScalarFunction *scalar = dyadic_scalar_of(f);
    int along;

    TRY(choose_axis(engine, axis, first_axis, &items, &along));
    Lines lines = lines_along(&items, along);
    if (items.count == 0 || lines.length == 1)
        return cell_move(&b);
    /* A second reference keeps the scan from overwriting items that may be needed again. */
    OWNED Cell kept =
        scalar && may_grow_integers(scalar, &items, lines) ? cell_share(&b) : cell_none();
    Cell packed = scalar ? scan_packed(engine, scalar, &b, lines) : cell_none();
    if (!cell_is_none(&kept) && may_hide_integers(&packed))
        return with_exact_prefixes(engine, f, axis, first_axis, &items, packed);
    if (!cell_is_none(&packed))
        return packed;
    if (scalar && has_running_form(scalar->id, &items, lines.length))
        return scan_running(engine, f, &items, lines);
    return scan_prefixes(engine, f, &items, lines);
}
