/* arrays.c: makes values of the host's data. Kernels rely on every float being finite and on there
 * being no ¯0, so floats are read once on their way in. */
#include "api/host.h"
#include "kernel/flaws.h"
#include "value/builder.h"
#include "value/namespace.h"
#include "value/text.h"
#include "value/threads.h"

enum { LAST_CODE_POINT = 0x10FFFF };

typedef struct {
    const double *floats;
    atomic_uint flaws;
} Inspection;

static bool inspect_chunk(void *context, Chunk chunk)
{
    Inspection *inspection = context;
    unsigned flaws = flaw_kernels()->of_floats(inspection->floats + chunk.at, chunk.n);

    if (flaws)
        inspection->flaws |= flaws;
    return true;
}

static unsigned flaws_of_floats(const double *floats, size_t n)
{
    Inspection inspection = {floats, 0};
    size_t work = n * sizeof *floats;

    if (!is_worth_threads(work))
        return flaw_kernels()->of_floats(floats, n);
    share_out(NULL, split_work(n, work, CHUNK_ITEMS), inspect_chunk, &inspection);
    return inspection.flaws;
}

static size_t floats_in(const View *view)
{
    if (view->type == RPT_COMPLEX)
        return 2 * view->count;
    return view->type == RPT_FLOAT64 ? view->count : 0;
}

/* Refuses what APL cannot hold. The ravel is aligned. */
static Cell check_items(Engine *engine, const View *view, bool *has_negative_zero)
{
    unsigned flaws = flaws_of_floats(view->ravel, floats_in(view));

    if (flaws & FLAW_NOT_FINITE)
        return fail(engine, DOMAIN_ERROR, "APL has no NaN or infinity");
    if (view->type == RPT_UNICODE32 && view_range(view).high > LAST_CODE_POINT)
        return fail(engine, DOMAIN_ERROR, "a character is past the last code point");
    *has_negative_zero = flaws & FLAW_NEGATIVE_ZERO;
    return cell_none();
}

static Cell read_shape(Engine *engine, int rank, const size_t *lengths, Shape *shape)
{
    if (rank < 0 || rank > MAX_RANK)
        return fail(engine, RANK_LIMIT, "the rank is %d, and the most is %d", rank, MAX_RANK);
    *shape = (Shape){0};
    shape_append(shape, lengths, rank);
    if (shape_count(shape) > LARGEST_LIMIT)
        return fail(engine, WS_FULL, "the shape has too many items");
    return cell_none();
}

static Cell copy_in(Engine *engine, RavelType type, const Shape *shape, const void *items)
{
    OWNED Cell z = array_new(engine, type, shape);
    TRY(z);
    View view = cell_view(&z);
    double *floats = ravel_to_fill(&z);
    bool has_negative_zero = false;

    if (view.count > 0)
        memcpy(ravel_to_fill(&z), items, ravel_bytes(type, view.count));
    TRY(check_items(engine, &view, &has_negative_zero));
    for (size_t i = 0; has_negative_zero && i < floats_in(&view); i++)
        floats[i] += 0.0; /* ¯0+0 is 0. */
    return array_done(engine, cell_move(&z));
}

/* Bits need a clear tail, and other items their alignment. */
static bool can_borrow(RavelType type, const void *items)
{
    return type != RPT_BOOL && (uintptr_t)items % min_size(type_bytes(type), sizeof(double)) == 0;
}

/* What the host passed to apl_array or apl_lend. */
typedef struct {
    AplType type;
    int rank;
    const size_t *lengths;
    const void *items;
    void (*give_back)(void *context); /* NULL unless the items are lent and still to go back. */
    void *context;
} Offer;

static Cell take_offer(Engine *engine, Offer *offer)
{
    RavelType type = (RavelType)offer->type;
    bool has_negative_zero = false;
    Shape shape;

    if ((unsigned)offer->type > APL_CHAR32)
        return fail(engine, DOMAIN_ERROR, "the items must be numbers or characters");
    TRY(read_shape(engine, offer->rank, offer->lengths, &shape));
    if (!offer->give_back || !can_borrow(type, offer->items))
        return copy_in(engine, type, &shape, offer->items);

    View view = {type, shape.rank, shape_count(&shape), shape.axis, offer->items};
    TRY(check_items(engine, &view, &has_negative_zero));
    if (has_negative_zero)
        return copy_in(engine, type, &shape, offer->items);
    Cell z = array_borrowed(engine, type, &shape, offer->items, offer->give_back, offer->context);
    offer->give_back = NULL;
    return z;
}

AplValue *apl_array(Apl *apl, AplType type, int rank, const size_t *shape, const void *items)
{
    return value_of(apl, take_offer(engine_of(apl), &(Offer){type, rank, shape, items}));
}

static void do_nothing(void *context)
{
    (void)context;
}

AplValue *apl_lend(Apl *apl, AplType type, int rank, const size_t *shape, const void *items,
                   void (*give_back)(void *context), void *context)
{
    Offer offer = {type, rank, shape, items, give_back ? give_back : do_nothing, context};
    Cell z = take_offer(engine_of(apl), &offer);

    if (offer.give_back)
        offer.give_back(context);
    return value_of(apl, z);
}

AplValue *apl_integer(Apl *apl, int64_t number)
{
    return value_of(apl, cell_integer(number));
}

AplValue *apl_real(Apl *apl, double number)
{
    return apl_array(apl, APL_FLOAT64, 0, NULL, &number);
}

AplValue *apl_text(Apl *apl, const char *text)
{
    return value_of(apl, text_from_string(engine_of(apl), text));
}

AplValue *apl_nest(Apl *apl, int rank, const size_t *lengths, AplValue *const *items)
{
    Engine *engine = engine_of(apl);
    Shape shape;
    Cell outcome = read_shape(engine, rank, lengths, &shape);

    if (!host_check(apl, &outcome))
        return NULL;
    size_t count = shape_count(&shape);
    BUILDER z = builder_exact(engine, RPT_BOOL, count);
    for (size_t i = 0; i < count; i++) {
        if (!host_accepts(apl, items[i]))
            return NULL;
        builder_add(&z, cell_share(&items[i]->cell));
    }
    return value_of(apl, builder_finish(&z, &shape));
}

static Cell make_record(Engine *engine, size_t n, AplValue *const *keys, AplValue *const *members)
{
    OWNED Cell z = namespace_new(engine, cell_none());

    TRY(z);
    for (size_t i = 0; i < n; i++) {
        OWNED Cell key = namespace_key(engine, cell_share(&keys[i]->cell));
        TRY(key);
        TRY(namespace_set(engine, &z, &key, cell_share(&members[i]->cell)));
    }
    return cell_move(&z);
}

AplValue *apl_namespace(Apl *apl, size_t n, AplValue *const *keys, AplValue *const *members)
{
    for (size_t i = 0; i < n; i++)
        if (!host_accepts(apl, keys[i]) || !host_accepts(apl, members[i]))
            return NULL;
    return value_of(apl, make_record(engine_of(apl), n, keys, members));
}
