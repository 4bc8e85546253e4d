/* character_class.c: ⎕CC, which gives sets of characters by GNU APL's numbers, and tests for them.
 */
#include "io/output.h"
#include "search/search.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

#define DIGITS "0123456789"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"

typedef struct {
    int number;
    const char *summary;
    const char *members; /* If NULL, they are the codes from `first` up to, but not with, `end`. */
    size_t rows;         /* Of a class that is a matrix. */
    uint32_t first, end;
} CharacterClass;

static const CharacterClass classes[] = {
    {1, "digits", DIGITS},
    {2, "capitals", UPPER},
    {3, "small letters", LOWER},
    {4, "ASCII", .end = 128},
    {5, "superscripts", "²³¹ʲᵏᵐᵗ⁰ⁱ⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ"},
    {6, "subscripts", "ᵢ₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₖₘₙⱼ"},
    {7, "pieces of frames", "┌─┬─┐╒═╤═╕├─┼─┤╞═╪═╡└─┴─┘╘═╧═╛╓─╥─╖╔═╦═╗╟─╫─╢╠═╬═╣╙─╨─╜╚═╩═╝", 6},
    {8, "octal digits", "01234567"},
    {9, "pieces of formulas", "⎲⎛⎞⎡⎤⎧⎫⎳⎜⎟⎢⎥⎨⎬↔⎝⎠⎣⎦⎮⎮ℕℤℚℝℂ⎩⎭", 4},
    {10, "digits", DIGITS},
    {16, "hexadecimal digits with capitals", DIGITS "ABCDEF"},
    {-16, "hexadecimal digits with small letters", DIGITS "abcdef"},
    {17, "hexadecimal digits with both", DIGITS "ABCDEFabcdef"},
    {26, "capitals", UPPER},
    {-26, "small letters", LOWER},
    {33, "base32", UPPER "234567="},
    {48, "Greek letters", "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρστυφχψω"},
    {52, "letters", UPPER LOWER},
    {65, "base64", UPPER LOWER DIGITS "+/="},
    {95, "printable ASCII", .first = ' ', .end = 127},
    {128, "ASCII", .end = 128},
};

static Cell members_of(Engine *engine, const CharacterClass *class)
{
    if (!class->members) {
        uint32_t codes[128];
        for (uint32_t code = class->first; code < class->end; code++)
            codes[code - class->first] = code;
        return text_from_codes(engine, codes, class->end - class->first);
    }
    Cell z = text_from_string(engine, class->members);
    if (cell_failed(&z) || !class->rows)
        return z;
    return array_reshaped(engine, z, &(Shape){2, {class->rows, cell_view(&z).count / class->rows}});
}

static Cell class_numbered(Engine *engine, int64_t number)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i].number == number)
            return members_of(engine, &classes[i]);
    return fail(engine, DOMAIN_ERROR, "there is no such class; ⎕CC ⍬ lists them");
}

/* One class for a scalar, and a vector of classes for a vector. */
static Cell classes_numbered(Engine *engine, Cell right)
{
    OWNED Cell b = as_integers(engine, right);
    TRY(b);
    View numbers = cell_view(&b);
    BUILDER z = builder_exact(engine, RPT_CELLS, numbers.count);

    if (numbers.rank > 1)
        return fail(engine, RANK_ERROR, "the numbers of the classes must be a vector");
    if (numbers.rank == 0)
        return class_numbered(engine, view_integer(&numbers, 0));
    for (size_t i = 0; i < numbers.count; i++)
        builder_add(&z, class_numbered(engine, view_integer(&numbers, i)));
    return builder_finish(&z, NULL);
}

static Cell character_class(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;

    (void)axis;
    if (cell_view(&b).count)
        return classes_numbered(&apl->engine, cell_move(&b));
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        int number = classes[i].number;
        print(apl, "⎕CC %s%-3d %s\n", number < 0 ? "¯" : " ", number < 0 ? -number : number,
              classes[i].summary);
    }
    return matrix_new(&apl->engine, RPT_BOOL, 0, 0);
}

static Cell is_in_class(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = as_characters(engine, left);
    OWNED Cell sets = classes_numbered(engine, right);

    (void)axis;
    TRY(a);
    TRY(sets);
    Cell members = enlist(engine, cell_move(&sets));
    TRY(members);
    return member(engine, cell_move(&a), members);
}

static const SystemName names[] = {{"⎕CC", .monadic = character_class, .dyadic = is_in_class}};
const SystemNames character_class_names = {names, COUNT_OF(names)};
