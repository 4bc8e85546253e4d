/* characters.c: the ⎕ names for character codes, and ⎕RPT, which tells how an array is stored. */
#include "io/system.h"
#include "search/search.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

/* ⎕AV is ASCII followed by these. */
static const uint32_t upper_half[] = U"¥€⇄∧∼«⋆⋸⌸²⌼μ⍁»⍣⍅⎕⍞⌹⍆⍤⍇⍈⍊⊤λ⍍⍏£⊥⍶⌶"
                                     U"⍐⍑χ≢⍖⍗⍘⍚⍛⌈⍜⍢∪⍨⍕⍎⍬⍪∣│┤⍟∆∇→╣║╗╝←⌊┐"
                                     U"└┴┬├─┼↑↓╔╚╩╦╠═╬≡⍸⍷∵⌷⍂⌻⊢⊣◊┘┌█▄▌▐▀"
                                     U"⍺⍹⊂⊃⍝⍲⍴⍱⌽⊖○∨⍳⍉ϵ∩⌿⍀≥≤≠×÷⍙∘⍵⍫⍋⍒¯¨\u00A0";

uint32_t atomic_character(size_t position)
{
    return position < 128 ? (uint32_t)position : upper_half[position - 128];
}

size_t atomic_position(uint32_t code)
{
    size_t position = code < 128 ? code : 128;

    while (position < 256 && atomic_character(position) != code)
        position++;
    return position;
}

static Cell get_av(Interpreter *apl)
{
    uint32_t codes[256];

    for (size_t i = 0; i < COUNT_OF(codes); i++)
        codes[i] = atomic_character(i);
    return text_from_codes(&apl->engine, codes, COUNT_OF(codes));
}

static Cell get_tc(Interpreter *apl)
{
    return text_from_string(&apl->engine, "\b\r\n");
}

typedef Cell ItemConversion(Engine *engine, const Cell *item);

static Cell convert_items(Engine *engine, const View *b, ItemConversion *conversion)
{
    BUILDER z = builder_exact(
        engine, b->count || type_is_character(b->type) ? RPT_BOOL : RPT_UNICODE8, b->count);

    for (size_t i = 0; i < b->count; i++) {
        OWNED Cell item = view_item(engine, b, i);
        TRY(item);
        builder_add(&z, conversion(engine, &item));
        TRY(builder_status(&z));
    }
    Shape shape = shape_of(b);
    return builder_finish(&z, &shape);
}

static Cell atomic_item(Engine *engine, const Cell *item)
{
    int64_t position = 0;

    if (cell_is_character(item))
        return cell_integer((int64_t)atomic_position(cell_character_of(item)));
    if (!cell_to_integer(item, &position) || position < 0)
        return fail(engine, DOMAIN_ERROR, "⎕AF takes characters or their positions in ⎕AV");
    return cell_character(position < 256 ? atomic_character((size_t)position) : U'◌');
}

static Cell atomic_function(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    (void)axis;
    return convert_items(&apl->engine, &items, atomic_item);
}

static Cell unicode_item(Engine *engine, const Cell *item)
{
    int64_t code;

    if (cell_is_character(item))
        return cell_integer((int32_t)cell_character_of(item));
    if (!cell_to_integer(item, &code) || code != (int32_t)code)
        return fail(engine, DOMAIN_ERROR, "⎕UCS takes characters or their codes");
    return cell_character((uint32_t)code);
}

/* Between types of one width, a code is the same bits as a character or as an integer. So a copy
 * into the counterpart of the result's type does the conversion. */
static const RavelType counterparts[RPT_COUNT] = {
    [RPT_INT8] = RPT_UNICODE8, [RPT_INT16] = RPT_UNICODE16, [RPT_INT32] = RPT_UNICODE32,
    [RPT_UNICODE8] = RPT_INT8, [RPT_UNICODE16] = RPT_INT16, [RPT_UNICODE32] = RPT_INT32};

static Cell unicode(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    bool is_text = type_is_character(items.type);

    (void)axis;
    if (items.rank == 0 && cell_is_simple_scalar(&b))
        return unicode_item(&apl->engine, &b);
    Range range = is_text || type_is_integer(items.type) ? view_range(&items) : (Range){-1, -1};
    if (apl->plain || range.low < 0 || range.high > INT32_MAX)
        return convert_items(&apl->engine, &items, unicode_item);

    RavelType text_type = type_of_character((uint32_t)range.high);
    RavelType number_type = type_wider(RPT_INT8, type_of_integer(range.high));
    RavelType to = is_text ? number_type : text_type;
    if (items.type == counterparts[to] && array_is_unique(&b)) {
        array_retype(&b, to);
        return array_done(&apl->engine, cell_move(&b));
    }
    OWNED Cell z = array_like(&apl->engine, to, &items);
    TRY(z);
    RavelType same_bits = counterparts[to];
    TRY(ravel_copy(&apl->engine, ravel_to_fill(&z), same_bits, 0, &items, 0, items.count));
    return array_done(&apl->engine, cell_move(&z));
}

static const char *const type_names[RPT_COUNT] = {"BOOL",      "INT8",      "INT16",   "INT32",
                                                  "INT64",     "FLOAT64",   "COMPLEX", "UNICODE8",
                                                  "UNICODE16", "UNICODE32", "CELLS"};

static Cell ravel_type(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;

    (void)axis;
    return text_from_string(&apl->engine, type_names[cell_view(&b).type]);
}

/* The item as the type would hold it, or DOMAIN ERROR if that would change it. */
static Cell item_stored_as(Engine *engine, RavelType type, Cell item)
{
    int64_t integer;

    if (type_is_integer(type) && cell_is_float(&item) &&
        real_to_integer(cell_float_of(&item), &integer) && (double)integer == cell_float_of(&item))
        item = cell_integer(integer);
    else if (type >= RPT_FLOAT64 && type_is_numeric(type) && cell_is_integer(&item) &&
             (__int128)cell_real_of(&item) == cell_integer_of(&item))
        item = cell_float(cell_real_of(&item));
    if (cell_failed(&item) || ravel_fits(type, &item))
        return item;
    cell_drop(item);
    return fail(engine, DOMAIN_ERROR, "an item does not fit %s", type_names[type]);
}

static Cell stored_as(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);
    SCRATCH char *name = NULL;
    RavelType type = RPT_BOOL;

    (void)axis;
    TRY(read_string(engine, &a, &name));
    while (type <= RPT_CELLS && strcmp(name, type_names[type]) != 0)
        type++;
    if (type > RPT_CELLS)
        return fail(engine, DOMAIN_ERROR, "%s is not a ravel type", name);
    if (cell_is_simple_scalar(&b))
        return item_stored_as(engine, type, cell_move(&b));
    if (type == RPT_CELLS || type == items.type)
        return array_converted(engine, cell_move(&b), type);
    if (items.count == 0) {
        OWNED Cell prototype = item_stored_as(engine, type, prototype_of(engine, &items));
        TRY(prototype);
    }

    OWNED Cell z = array_like(engine, type, &items);
    TRY(z);
    for (size_t i = 0; i < items.count; i++) {
        Cell item = item_stored_as(engine, type, view_item(engine, &items, i));
        TRY(item);
        ravel_store(ravel_to_fill(&z), type, i, item);
    }
    return array_done(engine, cell_move(&z));
}

static const SystemName names[] = {
    {"⎕AF", .monadic = atomic_function},
    {"⎕AV", .get = get_av},
    {"⎕RPT", .monadic = ravel_type, .dyadic = stored_as},
    {"⎕TC", .get = get_tc},
    {"⎕UCS", .monadic = unicode, .dyadic = unicode_encoded, .is_itemwise = true},
};
const SystemNames character_names = {names, COUNT_OF(names)};
