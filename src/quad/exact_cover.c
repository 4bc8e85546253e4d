/* exact_cover.c: ⎕DLX, by Knuth's dancing links. It chooses rows of a matrix so that each column of
 * ones has exactly one mark among them, and each column of twos at most one.
 *
 * Every mark is a link in two rings, those of its row and of its column. A link that is taken out
 * of a ring keeps its own pointers, so the search can put it back when it turns round. */
#include "io/system.h"
#include "value/argument.h"
#include "value/builder.h"

enum { NO_MARK, REQUIRED, OPTIONAL };

/* The left arguments, other than a number of solutions. */
enum { FIRST = 0, ALL = -1, COUNT_FIRST = -2, COUNT_ALL = -3, PRESET = -4 };

typedef struct Link {
    struct Link *left, *right, *up, *down;
    struct Link *column; /* The link that heads it. */
    size_t row;
    size_t size; /* In a head: the marks that its column still has. */
    int kind;    /* In a head: REQUIRED or OPTIONAL. */
} Link;

typedef struct {
    Engine *engine;
    Link *root;              /* Its row is the heads of the required columns that are still open. */
    int64_t *chosen;         /* The rows so far. */
    RavelBuilder *solutions; /* NULL if they are only counted. */
    int64_t wanted, found, tries, covers;
} Search;

/* The matrix as integers from 0 to 2. Characters stand for them, with a blank for 0. */
static Cell read_marks(Engine *engine, const Cell *array)
{
    View b = cell_view(array);
    if (b.rank != 2)
        return fail(engine, RANK_ERROR, "⎕DLX takes a matrix");
    OWNED Cell z = array_like(engine, RPT_INT8, &b);
    TRY(z);
    int8_t *marks = ravel_to_fill(&z);

    for (size_t i = 0; i < b.count; i++) {
        OWNED Cell item = view_item(engine, &b, i);
        int64_t mark = -1;
        if (cell_is_character(&item))
            mark = cell_character_of(&item) == ' ' ? 0 : (int64_t)cell_character_of(&item) - '0';
        else
            cell_to_integer(&item, &mark);
        if (mark < NO_MARK || mark > OPTIONAL)
            return fail(engine, DOMAIN_ERROR, "the items must be 0, 1 or 2");
        marks[i] = (int8_t)mark;
    }
    return cell_move(&z);
}

/* Puts a link at the end of the row that starts at `first`. */
static void join_row(Link *first, Link *link)
{
    link->left = first->left;
    link->right = first;
    first->left->right = link;
    first->left = link;
}

static void make_alone(Link *link)
{
    link->left = link->right = link->up = link->down = link;
}

/* `links` has room for the root, a head for each column, and the marks, in that order. */
static Cell link_marks(Engine *engine, const View *marks, Link *links)
{
    size_t columns = marks->shape[1];
    Link *heads = links + 1;
    Link *link = heads + columns;

    for (size_t i = 0; i <= columns; i++)
        make_alone(&links[i]);
    for (size_t row = 0; row < marks->shape[0] && columns; row++) {
        Link *first = link;
        for (size_t k = 0; k < columns; k++) {
            int mark = (int)view_integer(marks, row * columns + k);
            Link *head = &heads[k];
            if (mark == NO_MARK)
                continue;
            if (head->size && head->kind != mark)
                return fail(engine, DOMAIN_ERROR, "column %zu has ones and twos", k + engine->io);
            *link = (Link){link, link, head->up, head, head, row};
            head->up->down = link;
            head->up = link;
            head->kind = mark;
            head->size++;
            join_row(first, link++);
        }
    }
    for (size_t k = 0; k < columns; k++) {
        if (heads[k].size == 0)
            return fail(engine, DOMAIN_ERROR, "column %zu is empty", k + engine->io);
        if (heads[k].kind == REQUIRED)
            join_row(links, &heads[k]);
    }
    return cell_none();
}

/* Closes a column, and takes its rows out of every other column. */
static void cover(Search *search, Link *head)
{
    search->covers++;
    head->left->right = head->right;
    head->right->left = head->left;
    for (Link *row = head->down; row != head; row = row->down) {
        for (Link *link = row->right; link != row; link = link->right) {
            link->up->down = link->down;
            link->down->up = link->up;
            link->column->size--;
        }
    }
}

static void uncover(Link *head)
{
    for (Link *row = head->up; row != head; row = row->up) {
        for (Link *link = row->left; link != row; link = link->left) {
            link->up->down = link;
            link->down->up = link;
            link->column->size++;
        }
    }
    head->left->right = head;
    head->right->left = head;
}

/* Tries each row of the open column that has fewest. `depth` rows are chosen already. */
static Cell extend(Search *search, size_t depth)
{
    Link *head = search->root->right;

    if (head == search->root) {
        search->found++;
        if (!search->solutions)
            return cell_none();
        builder_add(search->solutions, vector_of_integers(search->engine, search->chosen, depth));
        return builder_status(search->solutions);
    }
    TRY(check_stack(search->engine));
    TRY(check_interrupt(search->engine));
    for (Link *other = head; other != search->root; other = other->right)
        if (other->size < head->size)
            head = other;
    if (head->size == 0)
        return cell_none();

    cover(search, head);
    for (Link *row = head->down; row != head && search->found < search->wanted; row = row->down) {
        search->tries++;
        search->chosen[depth] = (int64_t)row->row + search->engine->io;
        for (Link *link = row->right; link != row; link = link->right)
            cover(search, link->column);
        TRY(extend(search, depth + 1));
        for (Link *link = row->left; link != row; link = link->left)
            uncover(link->column);
    }
    uncover(head);
    return cell_none();
}

static Cell solve(Engine *engine, const View *marks, int64_t request)
{
    size_t count = 1 + marks->shape[1];
    for (size_t i = 0; i < marks->count; i++)
        count += view_integer(marks, i) != NO_MARK;
    SCRATCH Link *links = memory_zeroed(engine, count, sizeof *links);
    SCRATCH int64_t *chosen = memory_new(engine, marks->shape[1] + 1, sizeof *chosen);
    BUILDER z = builder_growing(engine, RPT_CELLS);
    bool only_counts = request == COUNT_FIRST || request == COUNT_ALL;
    Search search = {engine, links, chosen, only_counts ? NULL : &z, request > 0 ? request : 1};

    if (!links || !chosen)
        return out_of_memory(engine);
    if (request == ALL || request == COUNT_ALL)
        search.wanted = INT64_MAX;
    TRY(link_marks(engine, marks, links));
    TRY(extend(&search, 0));
    if (only_counts)
        return vector_of_integers(engine, (int64_t[]){search.found, search.tries, search.covers},
                                  3);
    if (search.found)
        return request == FIRST ? cell_share(z.ravel) : builder_finish(&z, NULL);
    OWNED Cell no_rows = vector_new(engine, RPT_BOOL, 0);
    TRY(no_rows);
    return request == FIRST ? cell_move(&no_rows)
                            : empty_of_item(engine, &(Shape){1, {0}}, &no_rows);
}

/* The problem that is left once some rows are chosen: without the columns that they mark, and with
 * every row cleared that marks one of those. The rows are the items of `request` after the first.
 */
static Cell preset(Engine *engine, const View *b, const View *marks, const View *request)
{
    size_t rows = marks->shape[0];
    size_t columns = marks->shape[1];
    SCRATCH bool *closed = memory_zeroed(engine, columns + 1, sizeof *closed);
    BUILDER z = builder_growing(engine, b->type);
    size_t open = 0;

    if (!closed)
        return out_of_memory(engine);
    for (size_t i = 1; i < request->count; i++) {
        size_t row = (size_t)view_integer(request, i) - engine->io;
        if (row >= rows)
            return fail(engine, INDEX_ERROR, "the matrix has %zu rows", rows);
        for (size_t k = 0; k < columns; k++)
            closed[k] |= view_integer(marks, row * columns + k) != NO_MARK;
    }
    for (size_t k = 0; k < columns; k++)
        open += !closed[k];

    Cell blank = type_is_character(b->type) ? cell_character(' ') : cell_integer(0);
    for (size_t start = 0; start < marks->count; start += columns) {
        bool clashes = false;
        for (size_t k = 0; k < columns; k++)
            clashes |= closed[k] && view_integer(marks, start + k) != NO_MARK;
        for (size_t k = 0; k < columns; k++)
            if (!closed[k])
                builder_add(&z, clashes ? blank : view_item(engine, b, start + k));
    }
    return builder_finish(&z, &(Shape){2, {rows, open}});
}

static Cell exact_cover(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = as_integers(engine, left);
    OWNED Cell b = right;

    (void)axis;
    TRY(a);
    OWNED Cell matrix = read_marks(engine, &b);
    TRY(matrix);
    View request = cell_view(&a);
    View marks = cell_view(&matrix);
    View items = cell_view(&b);
    if (request.rank > 1)
        return fail(engine, RANK_ERROR, "the left argument must be a scalar or a vector");
    if (request.count && view_integer(&request, 0) == PRESET)
        return preset(engine, &items, &marks, &request);
    if (request.count != 1)
        return fail(engine, LENGTH_ERROR, "only ¯4 is followed by rows");
    if (view_integer(&request, 0) < PRESET)
        return fail(engine, DOMAIN_ERROR, "the left argument must be ¯4 or more");
    return solve(engine, &marks, view_integer(&request, 0));
}

static Cell first_cover(Interpreter *apl, const Cell *axis, Cell b)
{
    return exact_cover(apl, axis, cell_integer(FIRST), b);
}

static const SystemName names[] = {{"⎕DLX", .monadic = first_cover, .dyadic = exact_cover}};
const SystemNames exact_cover_names = {names, COUNT_OF(names)};
