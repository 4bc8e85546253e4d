/* reduced_table.c: a reduction of an outer product, as in +⌿0=A∘.|B or ⌊/((X∘.-X)*2)+(Y∘.-Y)*2,
 * made without the whole table. A slab of the table is lifted and reduced, and then the next.
 *
 * It is speculative, as fusion is: if anything is unusual, the node runs again the plain way. */
#include "eval/node.h"
#include "fold/fold.h"
#include "lift/lift.h"
#include "value/builder.h"
#include "search/occurrences.h"
#include "search/search.h"
#include "kernel/move.h"
#include "structure/selection.h"
#include "value/ends.h"

enum {
    MOST_TERMS = 12,
    SLAB_CELLS = 16384,
    LONG_LINE = 64, /* Shorter lines are reduced side by side, down the columns of a slab. */
};

/* A scalar, or an outer product of two vectors. */
typedef struct {
    Callable *operand; /* NULL for a scalar, which is `left`. */
    Cell left, right;
} Term;

typedef struct {
    Term terms[MOST_TERMS]; /* In the order in which they are evaluated. */
    int count, next;
    bool first_axis;
    size_t kept, reduced; /* The lengths of the table's two axes. */
    size_t from, to;      /* The slab: a run of the axis that is kept. */
} Table;

static void table_cleanup(Table *table)
{
    for (int i = 0; i < table->count; i++) {
        callable_release(table->terms[i].operand);
        cell_drop(table->terms[i].left);
        cell_drop(table->terms[i].right);
    }
}

/* The left operand of a call of a fixed function that an operator with no axis derives, or NULL. */
static const Function *operand_under(const Node *call, NodeKind valence, OperatorId id)
{
    const Callable *derived = call->kind == valence ? call->function->callable : NULL;

    if (!derived || !is_derived_by(&derived->function, id) || axis_of(&derived->function))
        return NULL;
    return derived->function.left.function;
}

static const Function *reducer_of(const Node *node, bool *first_axis)
{
    const Function *down = operand_under(node, NODE_MONADIC, OPERATOR_REDUCE_FIRST);

    *first_axis = down != NULL;
    return down ? down : operand_under(node, NODE_MONADIC, OPERATOR_REDUCE);
}

/* Counts the terms under some scalar functions, and the outer products among them. */
static bool count_terms(const Node *node, int *terms, int *products)
{
    if (scalar_function_of(node))
        return count_terms(node->right, terms, products) &&
               (!node->left || count_terms(node->left, terms, products));
    ++*terms;
    if (!operand_under(node, NODE_DYADIC, OPERATOR_OUTER))
        return node->pure && *terms <= MOST_TERMS;
    ++*products;
    return node->left->pure && node->right->pure && *terms <= MOST_TERMS;
}

bool is_reduced_table(const Node *node)
{
    bool first_axis;
    const Function *f = reducer_of(node, &first_axis);
    int terms = 0;
    int products = 0;

    return f && dyadic_scalar_of(f) && count_terms(node->right, &terms, &products) && products > 0;
}

/* Every outer product must make a table of the same shape, which is not empty. */
static bool fits_table(Table *table, const Term *term)
{
    View rows = cell_view(&term->left);
    View columns = cell_view(&term->right);
    size_t kept = table->first_axis ? columns.count : rows.count;
    size_t reduced = table->first_axis ? rows.count : columns.count;

    if (table->kept == 0) {
        table->kept = kept;
        table->reduced = reduced;
    }
    return rows.rank == 1 && columns.rank == 1 && kept && reduced && reduced <= INT32_MAX &&
           kept == table->kept && reduced == table->reduced;
}

static Cell evaluate_terms(Interpreter *apl, const Node *node, Table *table)
{
    if (scalar_function_of(node)) {
        TRY(evaluate_terms(apl, node->right, table));
        return node->left ? evaluate_terms(apl, node->left, table) : cell_none();
    }
    const Function *operand = operand_under(node, NODE_DYADIC, OPERATOR_OUTER);
    Term *term = &table->terms[table->count++];
    *term = (Term){NULL, speculate(apl, operand ? node->left : node), cell_none()};
    TRY(term->left);
    if (!operand)
        return cell_is_simple_scalar(&term->left) ? cell_none() : declined();
    term->operand = callable_share(callable_of(operand));
    term->right = speculate(apl, node->right);
    TRY(term->right);
    /* Each item is about to be read many times, so it pays to make them small. */
    term->left = array_narrowed(&apl->engine, term->left);
    TRY(term->left);
    term->right = array_narrowed(&apl->engine, term->right);
    TRY(term->right);
    return fits_table(table, term) ? cell_none() : declined();
}

/* One argument of an outer product, for the slab. Whichever way the table was written, a slab has
 * its long lines as rows and its short ones as columns. */
static Cell side_of_slab(Lift *lift, const Table *table, const Cell *items, bool is_kept, Batch *z)
{
    BatchKind kind = is_kept == (table->reduced >= LONG_LINE) ? BATCH_ROWS : BATCH_COLUMNS;
    Cell side = cell_share(items);

    if (is_kept)
        side = array_part(lift->engine, side, table->from, &(Shape){1, {table->to - table->from}});
    return batch_set(lift, z, kind, side);
}

static Cell lift_terms(Lift *lift, const Node *node, Table *table, Batch *z)
{
    BATCH a = batch_absent();
    BATCH b = batch_absent();

    if (scalar_function_of(node)) {
        Function f = function_of_primitive(node->primitive);
        TRY(lift_terms(lift, node->right, table, &b));
        if (node->left)
            TRY(lift_terms(lift, node->left, table, &a));
        return lift_call(lift, &f, batch_move(&a), batch_move(&b), z);
    }
    const Term *term = &table->terms[table->next++];
    if (!term->operand)
        return batch_set(lift, z, BATCH_WHOLE, cell_share(&term->left));
    TRY(side_of_slab(lift, table, &term->left, !table->first_axis, &a));
    TRY(side_of_slab(lift, table, &term->right, table->first_axis, &b));
    return lift_call(lift, &term->operand->function, batch_move(&a), batch_move(&b), z);
}

/* It also gives the effort that was needed. */
static Cell reduce_slab(Engine *engine, const Node *node, Table *table, Effort *effort)
{
    size_t lines = table->to - table->from;
    bool by_rows = table->reduced >= LONG_LINE;
    Shape shape = {2, {by_rows ? lines : table->reduced, by_rows ? table->reduced : lines}};
    Lift lift = {engine, lines * table->reduced, effort, .columns = shape.axis[1]};
    BATCH cells = batch_absent();
    bool first_axis;

    table->next = 0;
    TRY(lift_terms(&lift, node->right, table, &cells));
    TRY(batch_settle(&lift, &cells));
    Cell slab = in_shape(engine, batch_to_items(engine, batch_move(&cells), lift.n), &shape);
    TRY(slab);
    return reduce(engine, reducer_of(node, &first_axis), NULL, !by_rows, slab);
}

static Cell reduce_slabs(Engine *engine, const Node *node, Table *table)
{
    Effort effort = {0};
    BUILDER z = builder_exact(engine, RPT_BOOL, table->kept);
    for (table->from = 0; table->from < table->kept; table->from = table->to) {
        /* After the first slab it is known how narrow the cells are, and so how many will fit. */
        size_t cells = SLAB_CELLS * (effort.widest && effort.widest <= 8 ? 8 : 1);
        size_t lines = max_size(cells / table->reduced, 1);
        table->to = table->kept - table->from < lines * 3 / 2 ? table->kept : table->from + lines;
        OWNED Cell part = reduce_slab(engine, node, table, &effort);
        TRY(part);
        if (table->to - table->from == table->kept)
            return cell_move(&part);
        View items = cell_view(&part);
        builder_add_range(&z, &items, 0, items.count);
    }
    return builder_finish(&z, NULL);
}

/* The table's outer product, if it has only one. */
static Term *only_product(Table *table)
{
    Term *product = NULL;

    for (int i = 0; i < table->count; i++) {
        if (table->terms[i].operand && product)
            return NULL;
        if (table->terms[i].operand)
            product = &table->terms[i];
    }
    return product;
}

static bool is_exact_vector(const Cell *side)
{
    View items = cell_view(side);
    return items.rank == 1 && (type_is_integer(items.type) || type_is_character(items.type));
}

/* A sum of equalities counts occurrences, and ∨/ of them is ∊. Neither needs a table. None for
 * anything else. */
static Cell by_searching(Engine *engine, const Node *node, const Table *table)
{
    enum { FEWEST_COUNTED = 24 }; /* Fewer items are quicker to compare with all the others. */
    const Term *term = &table->terms[0];
    bool first_axis;

    if (scalar_function_of(node->right) || table->kept < FEWEST_COUNTED ||
        dyadic_scalar_of(&term->operand->function) != &scalar_functions[SCALAR_EQUAL])
        return cell_none();
    ScalarId reducer = dyadic_scalar_of(reducer_of(node, &first_axis))->id;
    const Cell *kept = first_axis ? &term->right : &term->left;
    const Cell *reduced = first_axis ? &term->left : &term->right;
    if (reducer == SCALAR_OR && is_exact_vector(kept) && is_exact_vector(reduced))
        return member(engine, cell_share(kept), cell_share(reduced));
    bool counts = reducer == SCALAR_ADD && table->reduced >= FEWEST_COUNTED;
    return counts ? count_occurrences(engine, kept, reduced) : cell_none();
}

/* The result for each item of `kept`, given those for the integers from `low` up. */
static Cell look_up_lines(Engine *engine, const Cell *lines, const Cell *kept, int64_t low)
{
    View results = cell_view(lines);
    OWNED Cell positions = eval_VV(engine, &scalar_functions[SCALAR_ADD],
                                   cell_integer(engine->io - low), cell_share(kept));
    TRY(positions);
    return index_ravel(engine, &results, &positions);
}

/* Where the axis that is kept has many integers from a short range, there need only be a line for
 * each integer in the range. None if it is not so, or if that fails, as it may for an integer that
 * is not among them. */
static Cell by_range(Engine *engine, const Node *node, Table *table)
{
    enum { FEWEST_REDUCED = 16, USES_OF_A_LINE = 4 };
    Term *term = only_product(table);

    if (!term || table->reduced < FEWEST_REDUCED)
        return cell_none();
    Cell *side = table->first_axis ? &term->right : &term->left;
    View kept = cell_view(side);
    if (kept.type == RPT_BOOL || kept.type > RPT_INT32)
        return cell_none();
    Range range = view_range(&kept);
    size_t span = (size_t)(range.high - range.low) + 1;
    if (span > kept.count / USES_OF_A_LINE)
        return cell_none();

    OWNED Cell items = vector_new(engine, kept.type, span);
    TRY(items);
    move_kernels()->count_up(ravel_to_fill(&items), kept.type, (int)range.low, span);
    Cell original = *side;
    *side = items;
    table->kept = span;
    OWNED Cell lines = reduce_slabs(engine, node, table);
    *side = original;
    table->kept = kept.count;
    return cell_failed(&lines) ? cell_none() : look_up_lines(engine, &lines, side, range.low);
}

static Cell reduce_table(Interpreter *apl, const Node *node)
{
    __attribute__((cleanup(table_cleanup))) Table table;

    table.count = 0;
    table.kept = 0;
    reducer_of(node, &table.first_axis);
    TRY(evaluate_terms(apl, node->right, &table));

    Cell z = by_searching(&apl->engine, node, &table);
    if (cell_is_none(&z))
        z = by_range(&apl->engine, node, &table);
    return cell_is_none(&z) ? reduce_slabs(&apl->engine, node, &table) : z;
}

Cell run_reduced_table(Interpreter *apl, const Node *node)
{
    Cell z = reduce_table(apl, node);

    if (!cell_failed(&z))
        return z;
    if (apl->engine.interrupted) /* The plain way may have no room for the table. */
        return raise_at(apl, node, check_interrupt(&apl->engine));
    ((Node *)node)->run = run_call; /* What is unusual once is likely to be so again. */
    return run_call(apl, node);
}
