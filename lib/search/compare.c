/* compare.c: the order on values, and A≡B. */
#include "search/compare.h"

#include <float.h>

#include "kernel/tolerance.h"
#include "search/records.h"
#include "value/pieces.h"
#include "search/search.h"

enum { BLOCK = 256, SHORT_RUN = 16 };

/* An integer of any size, or a float, to the last bit. */
static long double exact_real(const View *b, size_t i)
{
    return b->type == RPT_FLOAT64 ? view_real(b, i) : (long double)view_integer(b, i);
}

/* No less than the magnitude, and under twice it, but with no square root. */
static double rough_size(Complex z)
{
    return fabs(creal(z)) + fabs(cimag(z));
}

static int compare_complex(Complex a, Complex b, double ct)
{
    if (a == b)
        return 0;
    bool are_far = rough_size(a - b) > 2 * ct * (rough_size(a) + rough_size(b)) + DBL_MIN;
    /* Halved, so that no magnitude overflows. */
    if (!are_far && cabs(a / 2 - b / 2) < ct * fmax(cabs(a / 2), cabs(b / 2)))
        return 0;
    return creal(a) != creal(b) ? THREE_WAY(creal(a), creal(b)) : THREE_WAY(cimag(a), cimag(b));
}

static Complex view_complex(const View *b, size_t i)
{
    return b->type == RPT_COMPLEX ? ((const Complex *)b->ravel)[i] : view_real(b, i);
}

/* One item from each of two packed ravels. */
static ALWAYS_INLINE int compare_packed(const View *a, size_t i, const View *b, size_t j, double ct)
{
    RavelType wider = type_wider(a->type, b->type);

    if (type_is_character(a->type) != type_is_character(b->type))
        return type_is_character(a->type) ? -1 : 1;
    if (wider == RPT_FLOAT64) {
        double left = view_real(a, i);
        double right = view_real(b, j);
        if (a->type != b->type && ct == COMPARE_EXACTLY && left == right)
            return THREE_WAY(exact_real(a, i), exact_real(b, j));
        return within_tolerance(left, right, ct) ? 0 : THREE_WAY(left, right);
    }
    if (wider == RPT_COMPLEX)
        return compare_complex(view_complex(a, i), view_complex(b, j), ct);
    int64_t left = view_integer(a, i);
    int64_t right = view_integer(b, j);
    return THREE_WAY(left, right);
}

/* An item of any kind, with item j of a packed ravel. */
static int compare_with_packed(const Cell *a, const View *b, size_t j, double ct)
{
    View scalar = cell_view(a);
    bool is_packed = cell_is_number(a) || cell_is_character(a);
    return is_packed ? compare_packed(&scalar, 0, b, j, ct) : 1;
}

/* Up to BLOCK items, from `at`, in a type at least as wide as their own. */
static const void *widened(void *room, RavelType type, const View *b, size_t at, size_t n)
{
    if (b->type == type)
        return view_at(b, at);
    if (b->type == RPT_BOOL)
        convert_kernels()->from_bits(room, type, b->ravel, at, n);
    else
        convert_kernels()->convert[type][b->type](room, view_at(b, at), n);
    return room;
}

/* Whether up to BLOCK packed items are the same to the last bit, once they are of one type. */
NOINLINE static bool identical_block(const View *a, size_t a_at, const View *b, size_t b_at,
                                     size_t n)
{
    Complex left[BLOCK], right[BLOCK];
    RavelType type = type_wider(a->type, b->type);

    if (type_is_character(a->type) != type_is_character(b->type))
        return false;
    if (type != RPT_BOOL)
        return memcmp(widened(left, type, a, a_at, n), widened(right, type, b, b_at, n),
                      n * type_bytes(type)) == 0;
    for (size_t i = 0; i < n; i += 64) {
        size_t part = min_size(n - i, 64);
        if (bits_load(a->ravel, a_at + i, part) != bits_load(b->ravel, b_at + i, part))
            return false;
    }
    return true;
}

static int compare_packed_runs(const View *a, size_t a_at, const View *b, size_t b_at, size_t n,
                               double ct)
{
    if (a->type == RPT_UNICODE8 && b->type == RPT_UNICODE8)
        return memcmp(view_at(a, a_at), view_at(b, b_at), n);
    /* Most long runs that are compared are the same to the last bit, which is quick to see. */
    bool are_whole_bytes = a->type != RPT_BOOL || (a_at == 0 && b_at == 0);
    if (n > SHORT_RUN && a->type == b->type && are_whole_bytes &&
        memcmp(view_at(a, a_at), view_at(b, b_at), ravel_bytes(a->type, n)) == 0)
        return 0;

    for (size_t at = 0; at < n; at += BLOCK) {
        size_t part = min_size(n - at, BLOCK);
        if (part > SHORT_RUN && (ct != COMPARE_EXACTLY || a->type == b->type) &&
            identical_block(a, a_at + at, b, b_at + at, part))
            continue;
        for (size_t i = at; i < at + part; i++) {
            int order = compare_packed(a, a_at + i, b, b_at + i, ct);
            if (order)
                return order;
        }
    }
    return 0;
}

static int compare_cells(Comparison *comparison, const Cell *a, const Cell *b, size_t n)
{
    for (size_t i = 0; i < n;) {
        bool are_identical = cell_identical(a + i, b + i);
        size_t run = 1;
        if (!are_identical && cell_is_piece(a + i))
            run = max_size(pieces_compared(a + i, b + i, n - i, &are_identical), 1);
        for (size_t k = i; k < i + run && !are_identical; k++) {
            int order = compare_items(comparison, a + k, b + k);
            if (order)
                return order;
        }
        i += run;
    }
    return 0;
}

int compare_runs(Comparison *comparison, const View *a, size_t a_at, const View *b, size_t b_at,
                 size_t n)
{
    double ct = comparison->ct;
    int order = 0;

    if (a->type != RPT_CELLS && b->type != RPT_CELLS)
        return compare_packed_runs(a, a_at, b, b_at, n, ct);
    if (a->type == RPT_CELLS && b->type == RPT_CELLS)
        return compare_cells(comparison, view_cells(a) + a_at, view_cells(b) + b_at, n);
    for (size_t i = 0; i < n && !order; i++)
        if (b->type != RPT_CELLS)
            order = compare_with_packed(view_cells(a) + a_at + i, b, b_at + i, ct);
        else
            order = -compare_with_packed(view_cells(b) + b_at + i, a, a_at + i, ct);
    return order;
}

static const Cell *prototype_of_empty(const View *b, Cell *room)
{
    *room = type_is_character(b->type) ? cell_character(' ') : cell_integer(0);
    return b->type == RPT_CELLS ? view_cells(b) : room;
}

static int compare_arrays(Comparison *comparison, const View *a, const View *b)
{
    if (a->rank != b->rank)
        return THREE_WAY(a->rank, b->rank);
    for (int i = 0; i < a->rank; i++)
        if (a->shape[i] != b->shape[i])
            return THREE_WAY(a->shape[i], b->shape[i]);

    if (a->type == RPT_CELLS && !comparison_may_go_on(comparison))
        return 1;
    if (a->count)
        return compare_runs(comparison, a, 0, b, 0, a->count);
    Cell left, right;
    return compare_items(comparison, prototype_of_empty(a, &left), prototype_of_empty(b, &right));
}

static int compare_short_texts(const Cell *a, const Cell *b)
{
    if (short_text_length(a) != short_text_length(b))
        return THREE_WAY(short_text_length(a), short_text_length(b));
    ShortBytes left = short_text_bytes(a);
    ShortBytes right = short_text_bytes(b);
    int skipped = (uint64_t)left == (uint64_t)right ? 64 : 0;
    /* Swapping the bytes makes the first character the most significant. */
    return THREE_WAY(__builtin_bswap64(left >> skipped), __builtin_bswap64(right >> skipped));
}

static NOINLINE int compare_any_items(Comparison *comparison, const Cell *a, const Cell *b)
{
    View left = cell_view(a);
    View right = cell_view(b);

    if (cell_is_namespace(a) || cell_is_namespace(b))
        return compare_namespaces(comparison, a, b);
    if (cell_is_simple_scalar(b))
        return compare_with_packed(a, &right, 0, comparison->ct);
    return cell_is_simple_scalar(a) ? -1 : compare_arrays(comparison, &left, &right);
}

int compare_items(Comparison *comparison, const Cell *a, const Cell *b)
{
    if (cell_identical(a, b))
        return 0;
    if (cell_is_integer(a) && cell_is_integer(b))
        return THREE_WAY(cell_integer_of(a), cell_integer_of(b));
    if (cell_is_short_text(a) && cell_is_short_text(b))
        return compare_short_texts(a, b);

    View left = cell_view(a);
    View right = cell_view(b);
    if (left.count >= LONG_ITEM && !comparison_may_go_on(comparison))
        return 1;
    if (left.rank == 1 && right.rank == 1) {
        if (left.count != right.count)
            return THREE_WAY(left.count, right.count);
        if (left.type == right.type && left.type != RPT_CELLS &&
            memcmp(left.ravel, right.ravel, ravel_bytes(left.type, left.count)) == 0)
            return 0;
        if (left.count && left.type != RPT_CELLS && right.type != RPT_CELLS)
            return compare_packed_runs(&left, 0, &right, 0, left.count, comparison->ct);
    }
    return compare_any_items(comparison, a, b);
}

size_t first_same_item(Comparison *comparison, const Cell *cells, size_t n, const Cell *item)
{
    Cell wanted = *item;
    size_t i = 0;

    /* Two short texts are the same only if their Cells are. */
    if (cell_is_short_text(&wanted))
        while (i < n && cell_is_short_text(cells + i) && !cell_identical(cells + i, &wanted))
            i++;
    while (i < n && !same_items(comparison, cells + i, &wanted))
        i++;
    return i;
}

Cell view_converted(Engine *engine, View *view, RavelType type, Cell *holder)
{
    if (view->type == type)
        return cell_none();
    OWNED Cell copy = vector_new(engine, type, view->count);
    TRY(copy);
    TRY(ravel_copy(engine, ravel_to_fill(&copy), type, 0, view, 0, view->count));
    view->type = type;
    view->ravel = ravel_to_fill(&copy);
    cell_replace(holder, cell_move(&copy));
    return cell_none();
}

static ALWAYS_INLINE Cell matches(Engine *engine, Cell left, Cell right, bool wanted)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Comparison comparison = comparison_within(engine, engine->ct);
    bool same = same_items(&comparison, &a, &b);

    TRY(comparison.status);
    return cell_integer(same == wanted);
}

Cell match(Engine *engine, Cell a, Cell b)
{
    return matches(engine, a, b, true);
}

Cell mismatch(Engine *engine, Cell a, Cell b)
{
    return matches(engine, a, b, false);
}
