/* text_names.c: ⎕A, ⎕D, ⎕C and ⎕VFI: alphabets, letter case, and numbers read from text. */
#include <locale.h>
#include <wctype.h>

#include "format/number.h"
#include "io/system.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

static Cell get_alphabet(Interpreter *apl)
{
    return text_from_string(&apl->engine, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static Cell get_digits(Interpreter *apl)
{
    return text_from_string(&apl->engine, "0123456789");
}

/* The left arguments of ⎕C. */
typedef enum { CASE_UPPER = 1, CASE_LOWER = -1, CASE_FOLD = -3 } Case;

/* Folding goes by way of the capital, so that σ and ς become one letter. The Turkish dotted and
 * dotless i have no capitals of their own, and stay as they are. */
static uint32_t letter_in_case(uint32_t code, Case wanted, locale_t letters)
{
    if (wanted == CASE_UPPER)
        return towupper_l(code, letters);
    if (wanted == CASE_LOWER)
        return towlower_l(code, letters);
    if (code == U'İ' || code == U'ı')
        return code;
    return towlower_l(towupper_l(code, letters), letters);
}

static Cell ascii_in_case(Engine *engine, Case wanted, const View *b)
{
    const uint8_t *text = b->ravel;
    const uint8_t first = wanted == CASE_UPPER ? 'a' : 'A';
    const size_t n = b->count;
    uint8_t few[SHORT_LENGTH];
    bool is_short = b->rank == 1 && n <= SHORT_LENGTH;
    Cell z = is_short ? cell_none() : array_like(engine, RPT_UNICODE8, b);

    TRY(z);
    uint8_t *changed = is_short ? few : ravel_to_fill(&z);
    for (size_t i = 0; i < n; i++) /* The two cases differ in one bit. */
        changed[i] = text[i] ^ ((uint8_t)(text[i] - first) < 26 ? 0x20 : 0);
    if (is_short)
        return vector_slice(engine, &(View){RPT_UNICODE8, 1, n, NULL, few}, 0, n);
    return array_done(engine, z);
}

static Cell text_in_case(Interpreter *apl, Case wanted, const View *b)
{
    Engine *engine = &apl->engine;

    if (b->type == RPT_UNICODE8 && view_range(b).high < 0x80)
        return ascii_in_case(engine, wanted, b);
    if (!apl->system->letters)
        apl->system->letters = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!apl->system->letters)
        return fail(engine, DOMAIN_ERROR, "⎕C needs the locale C.UTF-8 for text beyond ASCII");

    Cell z = array_like(engine, RPT_UNICODE32, b);
    TRY(z);
    uint32_t *codes = ravel_to_fill(&z);
    for (size_t i = 0; i < b->count; i++)
        codes[i] = letter_in_case(view_character(b, i), wanted, apl->system->letters);
    return array_narrowed(engine, array_done(engine, z));
}

static Cell in_case(Interpreter *apl, Case wanted, const Cell *array)
{
    View b = cell_view(array);

    if (b.count == 0 || type_is_numeric(b.type) || cell_is_namespace(array))
        return cell_share(array);
    if (b.type != RPT_CELLS)
        return text_in_case(apl, wanted, &b);
    TRY(check_stack(&apl->engine));

    BUILDER z = builder_exact(&apl->engine, RPT_CELLS, b.count);
    Shape shape = shape_of(&b);
    for (size_t i = 0; i < b.count; i++) {
        builder_add(&z, in_case(apl, wanted, &view_cells(&b)[i]));
        TRY(builder_status(&z));
        TRY(check_interrupt(&apl->engine));
    }
    return builder_finish(&z, &shape);
}

static Cell map_case(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t wanted;

    (void)axis;
    TRY(read_integer(&apl->engine, &a, &wanted));
    if (wanted != CASE_UPPER && wanted != CASE_LOWER && wanted != CASE_FOLD)
        return fail(&apl->engine, DOMAIN_ERROR,
                    "⎕C takes 1 for upper case, ¯1 for lower case or ¯3 to fold");
    return in_case(apl, (Case)wanted, &b);
}

static Cell fold_case(Interpreter *apl, const Cell *axis, Cell b)
{
    return map_case(apl, axis, cell_integer(CASE_FOLD), b);
}

/* The two results of ⎕VFI, as they grow. */
typedef struct {
    RavelBuilder valid, values;
} Fields;

static void fields_release(Fields *fields)
{
    builder_release(&fields->valid);
    builder_release(&fields->values);
}

/* Whether the literal is written as Dyalog APL allows: not as $FF, 1D90, 1R2 or 1E+3. */
static bool is_plain_numeral(const uint32_t *codes, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (codes[i] == '$' || codes[i] == '+' || (codes[i] | 0x20) == 'd' ||
            (codes[i] | 0x20) == 'r')
            return false;
    return true;
}

/* Adds a field. One of only blanks is a valid 0. */
static Cell add_field(Fields *fields, const uint32_t *codes, size_t n)
{
    size_t used = 0;

    while (n > 0 && codes[n - 1] == ' ')
        n--;
    for (; n > 0 && *codes == ' '; n--)
        codes++;
    OWNED Cell number =
        n ? number_from_text(fields->valid.engine, codes, n, &used) : cell_integer(0);
    if (cell_failed(&number) && cell_error_of(&number) != BAD_NUMBER)
        return number;
    bool is_valid = cell_is_number(&number) && used == n && is_plain_numeral(codes, n);
    builder_add(&fields->valid, cell_integer(is_valid));
    builder_add(&fields->values, is_valid ? cell_move(&number) : cell_integer(0));
    return builder_status(&fields->values);
}

static bool is_among(uint32_t code, const View *characters)
{
    for (size_t i = 0; i < characters->count; i++)
        if (view_character(characters, i) == code)
            return true;
    return false;
}

/* With no separators, fields are parted by any number of blanks. */
static Cell read_fields(Engine *engine, const View *separators, const View *text)
{
    __attribute__((cleanup(fields_release)))
    Fields fields = {builder_growing(engine, RPT_BOOL), builder_growing(engine, RPT_BOOL)};
    SCRATCH uint32_t *codes = memory_new(engine, text->count + 1, sizeof *codes);
    bool by_blanks = separators->count == 0;

    if (!codes)
        return out_of_memory(engine);
    TRY(ravel_copy(engine, codes, RPT_UNICODE32, 0, text, 0, text->count));
    for (size_t end = 0, start = 0; text->count && end <= text->count; end++) {
        if (end < text->count &&
            (by_blanks ? codes[end] != ' ' : !is_among(codes[end], separators)))
            continue;
        if (end > start || !by_blanks)
            TRY(add_field(&fields, codes + start, end - start));
        TRY(check_interrupt(engine));
        start = end + 1;
    }
    return VECTOR_OF(engine, builder_finish(&fields.valid, NULL),
                     builder_finish(&fields.values, NULL));
}

static Cell verify_separated(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = as_characters(&apl->engine, left);
    OWNED Cell b = as_characters(&apl->engine, right);

    (void)axis;
    TRY(a);
    TRY(b);
    View separators = cell_view(&a);
    View text = cell_view(&b);
    if (separators.rank > 1 || text.rank > 1)
        return fail(&apl->engine, RANK_ERROR, "⎕VFI takes scalars or vectors");
    return read_fields(&apl->engine, &separators, &text);
}

static Cell verify(Interpreter *apl, const Cell *axis, Cell b)
{
    return verify_separated(apl, axis, text_from_string(&apl->engine, ""), b);
}

static const SystemName names[] = {
    {"⎕A", .get = get_alphabet},
    {"⎕C", .monadic = fold_case, .dyadic = map_case},
    {"⎕D", .get = get_digits},
    {"⎕VFI", .monadic = verify, .dyadic = verify_separated},
};
const SystemNames text_names = {names, COUNT_OF(names)};
