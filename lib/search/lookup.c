/* lookup.c: chooses how to search, and holds the ways that only compare. In order of preference:
 *   searched often        the index that the haystack keeps;
 *   a few needles         scan the haystack for each;
 *   Boolean needles       scan for 0 and for 1;
 *   bytes                 a table held in registers;
 *   a short haystack      compare registers of needles with each of its items;
 *   a narrow range        a table with a slot for every value;
 *   anything else         hash the haystack, or first sift it through the needles if they are few.
 */
#include "search/lookup.h"

#include "kernel/mask.h"
#include "kernel/search.h"
#include "search/compare.h"
#include "search/piece_keys.h"
#include "search/kept_index.h"

enum {
    FEW_NEEDLES = 12,
    SCANS_IN_TABLE = 4, /* Making a table costs at least this many scans. */
    FEW_BYTES = 64,     /* Of a haystack that is compared item by item. */
    FEW_TURNS = 400,    /* Of that comparison, which cost less than setting up any table. */
};

/* Where the bit first is, from position `from` on, or n. */
static size_t first_bit(const uint64_t *words, size_t from, size_t n, bool bit)
{
    for (size_t at = from / 64 * 64; at < n; at += 64) {
        uint64_t word = bit ? words[at / 64] : ~words[at / 64];
        if (at < from)
            word &= UINT64_MAX << from % 64;
        if (word)
            return min_size(at + __builtin_ctzll(word), n);
    }
    return n;
}

/* Where needle j first is in a, from position `from` on, or a's count. */
NOINLINE static size_t scan_unlike(Comparison *comparison, const View *a, size_t from,
                                   const View *b, size_t j)
{
    size_t n = a->count;
    bool text = type_is_character(a->type);

    if (b->type == RPT_CELLS && a->type != RPT_CELLS) {
        View scalar = cell_view(view_cells(b) + j);
        if (!cell_is_simple_scalar(view_cells(b) + j) || cell_is_namespace(view_cells(b) + j))
            return n;
        return scan_unlike(comparison, a, from, &scalar, 0);
    }
    if (a->type != RPT_CELLS && text != type_is_character(b->type))
        return n;
    if (text || (type_is_integer(a->type) && type_is_integer(b->type))) {
        int64_t item = view_integer(b, j);
        if ((text ? type_of_character(item) : type_of_integer(item)) > a->type)
            return n;
        return a->type == RPT_BOOL
                   ? first_bit(a->ravel, from, n, item)
                   : from + search_kernels()->first[a->type](view_at(a, from), n - from, &item, 0);
    }
    if (type_is_integer(a->type) && b->type == RPT_FLOAT64 &&
        fabs(view_real(b, j)) * (comparison->ct + 0x1p-53) < 0.25) {
        /* Only the nearest integer can match. */
        Cell nearest = cell_integer(llrint(view_real(b, j)));
        View scalar = cell_view(&nearest);
        return compare_runs(comparison, &scalar, 0, b, j, 1)
                   ? n
                   : scan_unlike(comparison, a, from, &scalar, 0);
    }
    if (a->type == RPT_FLOAT64 && type_is_real(b->type))
        return from + search_kernels()->first[a->type](view_at(a, from), n - from,
                                                       &(double){view_real(b, j)}, comparison->ct);
    while (from < n && compare_runs(comparison, a, from, b, j, 1))
        from++;
    return from;
}

static ALWAYS_INLINE size_t scan(Comparison *comparison, const View *a, size_t from, const View *b,
                                 size_t j)
{
    if (a->type != b->type || a->type == RPT_BOOL || a->type == RPT_COMPLEX)
        return scan_unlike(comparison, a, from, b, j);
    if (a->type != RPT_CELLS)
        return from + search_kernels()->first[a->type](view_at(a, from), a->count - from,
                                                       view_at(b, j), comparison->ct);
    return from +
           first_same_item(comparison, view_cells(a) + from, a->count - from, view_cells(b) + j);
}

static ALWAYS_INLINE Cell search_by_scanning(const Search *search, size_t *scanned)
{
    const View *a = &search->haystack;
    Comparison comparison = comparison_within(search->engine, search->engine->ct);

    for (size_t j = 0; j < search->needles.count; j++) {
        size_t at = scan(&comparison, a, 0, &search->needles, j);
        while (search->question == LOOKUP_FIRSTS && at < j && !bit_get(search->answers, at))
            at = scan(&comparison, a, at + 1, a, j);
        *scanned += at;
        TRY(check_interrupt(search->engine));
        if (search->question == LOOKUP_POSITIONS)
            ravel_store_integer(search->answers, search->type, j, at + search->engine->io);
        else
            bit_set(search->answers, j,
                    search->question == LOOKUP_MEMBERS ? at < a->count : at == j);
    }
    return comparison.status;
}

/* For members or firsts. */
static Cell search_for_booleans(const Search *search)
{
    Comparison comparison = comparison_within(search->engine, search->engine->ct);
    const View both = {RPT_BOOL, 1, 2, NULL, &(uint64_t){2}};
    const uint64_t *needles = search->needles.ravel;
    uint64_t *z = search->answers;
    uint64_t present[2];

    memset(z, 0, ravel_bytes(RPT_BOOL, search->needles.count));
    for (int bit = 0; bit < 2; bit++) {
        size_t at = scan_unlike(&comparison, &search->haystack, 0, &both, bit);
        present[bit] = at < search->haystack.count ? UINT64_MAX : 0;
        if (search->question == LOOKUP_FIRSTS && present[bit])
            bit_set(z, at, 1);
    }
    for (size_t i = 0; search->question == LOOKUP_MEMBERS && i < bit_words(search->needles.count);
         i++)
        z[i] = (~needles[i] & present[0]) | (needles[i] & present[1]);
    return comparison.status;
}

/* Compares every needle with every item. The positions come out as wide as the items. */
static Cell search_among_few(const Search *search)
{
    const View *a = &search->haystack;
    Engine *engine = search->engine;
    static const RavelType integers[] = {
        [1] = RPT_INT8, [2] = RPT_INT16, [4] = RPT_INT32, [8] = RPT_INT64};
    RavelType type = search->question == LOOKUP_MEMBERS ? RPT_BOOL : integers[type_bytes(a->type)];
    int origin = search->question == LOOKUP_POSITIONS ? engine->io : 0;
    _Alignas(64) int64_t block[SEARCH_BLOCK];

    for (size_t at = 0; at < search->needles.count; at += SEARCH_BLOCK) {
        size_t n = min_size(search->needles.count - at, SEARCH_BLOCK);
        search_kernels()->among_few[a->type](answers_at(search, at, type, block), a->ravel,
                                             a->count, view_at(&search->needles, at), n, engine->ct,
                                             type == RPT_BOOL ? -1 : origin);
        if (search->question == LOOKUP_FIRSTS) {
            uint32_t positions[SEARCH_BLOCK];
            ravel_copy(engine, positions, RPT_INT32, 0, &(View){type, 1, n, &n, block}, 0, n);
            search_answer(search, at, positions, n);
        } else if (type != search->type) {
            store_positions(search, at, block, type, n);
        }
        TRY(check_interrupt(engine));
    }
    return cell_none();
}

static Cell convert_sides(Search *search, RavelType a_type, RavelType b_type, Cell *a, Cell *b)
{
    TRY(view_converted(search->engine, &search->haystack, a_type, a));
    if (search->question == LOOKUP_FIRSTS)
        search->needles = search->haystack;
    return view_converted(search->engine, &search->needles, b_type, b);
}

static Cell search_by_hash_or_sorting(const Search *search, size_t most);

/* Searches only those items of the haystack that match some needle. */
static Cell search_sifted(const Search *search)
{
    Engine *engine = search->engine;
    size_t n = search->haystack.count;
    OWNED Cell mask = vector_new(engine, RPT_BOOL, n);
    TRY(mask);
    uint64_t *wanted = ravel_to_fill(&mask);
    TRY(search_by_hash_or_sorting(
        &(Search){engine, LOOKUP_MEMBERS, search->needles, search->haystack, RPT_BOOL, wanted},
        SIZE_MAX));
    bit_set(wanted, 0, 1); /* The haystack may not be empty. */

    Search sifted = *search;
    size_t kept = convert_kernels()->count_ones(wanted, 0, n);
    size_t bytes = type_bytes(search->haystack.type);
    SCRATCH void *items = memory_new(engine, kept, bytes);
    SCRATCH int32_t *places = memory_new(engine, kept + 1, sizeof *places);
    if (!items || !places)
        return out_of_memory(engine);
    mask_kernels()->compress(items, wanted, search->haystack.ravel, n, kept, bytes);
    mask_kernels()->where(places, wanted, engine->io, n, kept, sizeof *places);
    places[kept] = n + engine->io;
    sifted.haystack = (View){search->haystack.type, 1, kept, &kept, items};
    TRY(search_by_hash_or_sorting(&sifted, SIZE_MAX));

    View found = {search->type, 1, search->needles.count, NULL, search->answers};
    for (size_t j = 0; search->question == LOOKUP_POSITIONS && j < found.count; j++)
        ravel_store_integer(search->answers, found.type, j,
                            places[view_integer(&found, j) - engine->io]);
    return cell_none();
}

static Cell search_by_hash_or_sorting(const Search *search, size_t most)
{
    HashOutcome outcome = HASH_DONE;
    TRY(search_by_hash(search, most, &outcome));
    if (outcome == HASH_CROWDED)
        return search->haystack.type == RPT_CELLS ? search_crowded(search)
                                                  : search_by_sorting(search);
    return outcome == HASH_LOPSIDED ? search_sifted(search) : cell_none();
}

static bool is_exact(RavelType type)
{
    return type_is_integer(type) || type_is_character(type);
}

/* Whether to compare every needle with every item, in this type. A turn takes a few registers of
 * needles, and costs more with a tolerance; nor does that allow firsts to be told from positions.
 */
static bool is_short_haystack(const Search *search, RavelType type)
{
    size_t n = search->haystack.count;
    size_t turns = n * (search->needles.count * type_bytes(type) / 128 + 1);

    if (type == RPT_FLOAT64)
        return search->question != LOOKUP_FIRSTS && (n <= FEW_NEEDLES || 2 * turns <= FEW_TURNS);
    return type != RPT_CELLS && (n * type_bytes(type) <= FEW_BYTES || turns <= FEW_TURNS);
}

/* Hashes both sides in a type that holds them. Where the haystack is much the longer, hashing all
 * of it pays only if it has few different items. */
static Cell search_by_hash_as(Search *search, RavelType type)
{
    OWNED Cell a = cell_none();
    OWNED Cell b = cell_none();
    size_t n = search->haystack.count;
    size_t m = search->needles.count;
    bool is_lopsided = (n > 4 * m && n > 65536) || (n > 16 * m && n > 8192);

    TRY(convert_sides(search, type, type, &a, &b));
    return search_by_hash_or_sorting(search, is_lopsided ? 2048 : SIZE_MAX);
}

/* For integers or characters, which `type` holds on both sides. */
static Cell search_exactly(Search *search, RavelType type)
{
    OWNED Cell a = cell_none();
    OWNED Cell b = cell_none();
    size_t n = search->haystack.count;
    size_t m = search->needles.count;
    bool positions = search->question == LOOKUP_POSITIONS;

    TRY(convert_sides(search, type_wider(search->haystack.type, RPT_INT8),
                      type_wider(search->needles.type, RPT_INT8), &a, &b));
    Range range = view_range(&search->haystack);
    uint64_t span = (uint64_t)range.high - range.low;
    if (span < UINT8_MAX && (search->haystack.type == search->needles.type || n < m)) {
        TRY(convert_sides(search, type, type, &a, &b));
        return search_bytes(search, range);
    }
    /* A slot for a position takes 32 times the room of a flag. */
    if (span < min_size(INT32_MAX, (positions ? 4 : 128) * (n + m) + 1024))
        return positions ? search_by_position_table(search, range)
                         : search_by_flag_table(search, range);
    return search_by_hash_as(search,
                             type_wider(type, type_is_integer(type) ? RPT_INT32 : RPT_UNICODE32));
}

NOINLINE static Cell search_for_many(Search *search)
{
    OWNED Cell a = cell_none();
    OWNED Cell b = cell_none();
    size_t n = search->haystack.count;
    size_t m = search->needles.count;
    RavelType a_type = search->haystack.type;
    RavelType b_type = search->needles.type;
    RavelType type = comparing_type(a_type, b_type);
    bool positions = search->question == LOOKUP_POSITIONS;

    if (n == 0 || (type_wider(a_type, b_type) != RPT_CELLS &&
                   type_is_character(a_type) != type_is_character(b_type))) {
        ravel_fill(search->answers, search->type, 0,
                   (Cell[]){cell_integer(positions ? n + search->engine->io : 0)}, m);
        return cell_none();
    }
    if (b_type == RPT_BOOL && !positions)
        return search_for_booleans(search);

    if (type_bytes(type) == 1 && n > 1) {
        TRY(convert_sides(search, type, type, &a, &b));
        return search_bytes(search, (Range){0});
    }
    if (is_exact(type) && n * type_bytes(type) > FEW_BYTES && max_size(n, m) <= SEARCH_BLOCK &&
        a_type != RPT_BOOL && b_type != RPT_BOOL) {
        Range range = view_range(&search->haystack);
        if ((uint64_t)range.high - range.low < SMALL_TABLE) {
            search_by_small_table(search, range);
            return cell_none();
        }
    }
    if (is_short_haystack(search, type)) {
        TRY(convert_sides(search, type, type, &a, &b));
        return search_among_few(search);
    }
    if (n >= INT32_MAX)
        return fail(search->engine, WS_FULL, "%zu items are too many to search among", n);

    if (is_exact(type))
        return search_exactly(search, type);
    return search_by_hash_as(search, type);
}

/* Scanning pays for fewer needles when it cannot use whole registers. */
static inline bool are_few(const View *haystack, const View *needles)
{
    if (needles->count <= 2)
        return true;
    if (haystack->type == needles->type && haystack->type != RPT_COMPLEX &&
        haystack->type != RPT_CELLS)
        return needles->count <= FEW_NEEDLES;
    return needles->count <= FEW_NEEDLES &&
           (haystack->count <= FEW_NEEDLES || is_exact(type_wider(haystack->type, needles->type)));
}

/* Adds to *scanned what the search cost, in items scanned. */
static ALWAYS_INLINE Cell look_up_afresh(Engine *engine, Lookup question, const Cell *haystack,
                                         const Cell *needles, size_t *scanned)
{
    Search search = {engine, question, cell_view(haystack), cell_view(needles), RPT_BOOL, NULL};

    if (search.needles.rank == 0) {
        Comparison comparison = comparison_within(engine, engine->ct);
        size_t at = scan(&comparison, &search.haystack, 0, &search.needles, 0);
        TRY(comparison.status);
        *scanned += at;
        return cell_integer(question == LOOKUP_POSITIONS ? at + engine->io
                                                         : at < search.haystack.count);
    }
    if (search.haystack.type == RPT_CELLS && search.needles.type == RPT_CELLS &&
        search.haystack.count && search.needles.count >= FEWEST_KEYED) {
        Cell keyed = look_up_pieces(engine, question, haystack, needles);
        if (!cell_is_none(&keyed)) {
            *scanned += SCANS_IN_TABLE * search.haystack.count;
            return keyed;
        }
    }
    if (question == LOOKUP_POSITIONS)
        search.type = type_wider(type_of_integer(search.haystack.count + engine->io), RPT_INT8);
    OWNED Cell z = array_like(engine, search.type, &search.needles);
    TRY(z);
    search.answers = ravel_to_fill(&z);
    if (are_few(&search.haystack, &search.needles)) {
        TRY(search_by_scanning(&search, scanned));
    } else {
        *scanned += SCANS_IN_TABLE * search.haystack.count;
        TRY(search_for_many(&search));
    }
    return array_done(engine, cell_move(&z));
}

NOINLINE static Cell look_up_in_large(Engine *engine, Lookup question, const Cell *haystack,
                                      const Cell *needles)
{
    View keys = cell_view(needles);
    size_t scanned = 0;
    Cell z = look_up_kept(engine, question, haystack, &every_item, &keys, keys.rank);

    if (!cell_is_none(&z))
        return z;
    z = look_up_afresh(engine, question, haystack, needles, &scanned);
    note_search(haystack, scanned);
    return z;
}

Cell look_up(Engine *engine, Lookup question, const Cell *haystack, const Cell *needles)
{
    View items = cell_view(haystack);
    size_t scanned = 0;

    if (is_worth_an_index(items.type, items.count, cell_view(needles).count))
        return look_up_in_large(engine, question, haystack, needles);
    return look_up_afresh(engine, question, haystack, needles, &scanned);
}
