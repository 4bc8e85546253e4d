/* conversion.c: dyadic ⎕CR, which draws or converts an array as its left argument says. */
#include <math.h>

#include "codec/cdr.h"
#include "codec/encoding.h"
#include "eval/definition.h"
#include "io/system.h"
#include "structure/keyed.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/text.h"
#include "workspace/source.h"
#include "workspace/tacit.h"

typedef Cell Convert(Engine *engine, const Cell *b);

/* Applies a conversion to an array that it takes, or passes an error on. */
static Cell then(Engine *engine, Cell array, Convert *convert)
{
    OWNED Cell b = array;
    TRY(b);
    return convert(engine, &b);
}

static Cell input_form(Engine *engine, const Cell *b)
{
    BUILDER bytes = bytes_new(engine);

    TRY(source_of_expression(&bytes, b, engine->pp));
    Cell z = bytes_to_text(&bytes);
    TRY(z);
    return array_reshaped(engine, z, &(Shape){2, {1, cell_view(&z).count}});
}

static Cell source_of_name(Engine *engine, const Cell *name)
{
    Interpreter *apl = interpreter_of(engine);
    BUILDER z = bytes_new(engine);
    OWNED Cell b = as_characters(engine, cell_share(name));
    TRY(b);
    View text = cell_view(&b);
    Symbol *symbol = NULL;

    TRY(symbol_from_text(apl, &text, 0, text.count, &symbol));
    if (!symbol)
        return fail(engine, DOMAIN_ERROR, "10 ⎕CR needs a name");
    OWNED Cell value = symbol->system && symbol->system->get && symbol->system->set
                           ? symbol->system->get(apl)
                           : cell_share(&symbol->binding.value);
    TRY(value);
    if (!cell_is_none(&value))
        TRY(source_of_value(&z, symbol->name, &value));
    else if (is_tacit(symbol, symbol->binding.callable))
        TRY(source_of_naming(&z, symbol->name, symbol->binding.callable, NULL));
    else if (binding_definition(&symbol->binding))
        TRY(source_of_definition(&z, symbol->name, binding_definition(&symbol->binding), true));
    else
        return fail(engine, DOMAIN_ERROR, "%s is no variable or defined function", symbol->name);
    return then(engine, bytes_to_text(&z), to_lines);
}

static Cell to_cdr_in_hex(Engine *engine, const Cell *b)
{
    return then(engine, cdr_encode(engine, b), to_lower_hex);
}

static Cell from_cdr_in_hex(Engine *engine, const Cell *b)
{
    return then(engine, from_hex(engine, b), cdr_decode);
}

/* Replaces each simple scalar by an integer that describes it. */
static Cell describe(Engine *engine, const Cell *array, int64_t (*measure)(const Cell *scalar))
{
    View b = cell_view(array);
    Shape shape = shape_of(&b);
    BUILDER z = builder_exact(engine, RPT_BOOL, b.count);

    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    for (size_t i = 0; i < b.count; i++) {
        OWNED Cell item = view_item(engine, &b, i);
        TRY(item);
        /* An integer that was stored beside floats is still one. */
        double real = cell_is_float(&item) ? cell_float_of(&item) : 0.5;
        if (fabs(real) < FLOAT_SAFE_INTEGER && real == (double)(int64_t)real)
            item = cell_integer((int64_t)real);
        builder_add(&z, cell_is_simple_scalar(&item) ? cell_integer(measure(&item))
                                                     : describe(engine, &item, measure));
        TRY(builder_status(&z));
    }
    return builder_finish(&z, &shape);
}

static int64_t bits_of(double real)
{
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* GNU APL's numbers for the kinds of scalar. */
static int64_t cell_type(const Cell *scalar)
{
    if (cell_is_character(scalar))
        return 2;
    if (cell_is_integer(scalar))
        return 16;
    return cell_is_float(scalar) ? 32 : 64;
}

static int64_t primary_bits(const Cell *scalar)
{
    if (cell_is_character(scalar))
        return cell_character_of(scalar);
    return cell_is_integer(scalar) ? cell_integer_of(scalar)
                                   : bits_of(creal(cell_complex_of(scalar)));
}

static int64_t secondary_bits(const Cell *scalar)
{
    return cell_is_complex(scalar) ? bits_of(cimag(cell_complex_of(scalar))) : 0;
}

static Cell cell_types(Engine *engine, const Cell *b)
{
    return describe(engine, b, cell_type);
}

static Cell primary_values(Engine *engine, const Cell *b)
{
    return describe(engine, b, primary_bits);
}

static Cell secondary_values(Engine *engine, const Cell *b)
{
    return describe(engine, b, secondary_bits);
}

static Cell conformed(Engine *engine, const Cell *b)
{
    return disclose(engine, NULL, cell_share(b));
}

static Cell indented_representation(Engine *engine, const Cell *b)
{
    return canonical_representation(interpreter_of(engine), NULL, cell_share(b));
}

static Cell packed(Engine *engine, const Cell *b)
{
    return as_booleans(engine, cell_share(b));
}

static Cell ravel_type(Engine *engine __attribute__((unused)), const Cell *b)
{
    static const int codes[RPT_COUNT] = {
        [RPT_BOOL] = 513,       [RPT_INT8] = 4100,     [RPT_INT16] = 4100,
        [RPT_INT32] = 4100,     [RPT_INT64] = 4100,    [RPT_FLOAT64] = 8197,
        [RPT_COMPLEX] = 16390,  [RPT_UNICODE8] = 1026, [RPT_UNICODE16] = 1026,
        [RPT_UNICODE32] = 2051, [RPT_CELLS] = 0,
    };
    return cell_integer(codes[cell_view(b).type]);
}

/* The numbers and names are GNU APL's. A row without a function is a drawing style. */
static const struct {
    const char *name;
    Convert *convert;
    int inverse;
} conversions[] = {
    [0] = {"style_APL_out"},
    [1] = {"style_APL_in", input_form},
    [2] = {"style_boxed_ASCII"},
    [3] = {"style_boxed_1"},
    [4] = {"style_boxed_2"},
    [5] = {"to_HEX", to_upper_hex, 13},
    [6] = {"to_hex", to_lower_hex, 13},
    [7] = {"style_boxed_3"},
    [8] = {"style_boxed_4"},
    [9] = {"style_boxed_5"},
    [10] = {"APL_expression", source_of_name},
    [11] = {"to_CRD", cdr_encode, 12},
    [12] = {"from_CDR", cdr_decode, 11},
    [13] = {"hex_to_bytes", from_hex, 6},
    [14] = {"to_CDR_to_hex", to_cdr_in_hex, 15},
    [15] = {"from_CDR_from_hex", from_cdr_in_hex, 14},
    [16] = {"to_base64", to_base64, 17},
    [17] = {"from_base64", from_base64, 16},
    [18] = {"string_to_UTF8", to_utf8, 19},
    [19] = {"UTF8_to_string", from_utf8, 18},
    [20] = {"style_NARS_thick"},
    [21] = {"style_NARS_thin"},
    [22] = {"style_NARS_double_outer"},
    [23] = {"style_NARS_thick_extra"},
    [24] = {"style_NARS_thin_extra"},
    [25] = {"style_NARS_double_extra"},
    [26] = {"cell_type_to_int", cell_types},
    [27] = {"primary_cellto_int", primary_values},
    [28] = {"secondary_cellto_int", secondary_values},
    [29] = {"style_boxed_6"},
    [30] = {"text_to_matrix", conformed},
    [33] = {"TV_to_TLV_bytes", to_tagged, 34},
    [34] = {"TLV_bytes_to_TV", from_tagged, 33},
    [35] = {"string_to_nested_lines", to_lines, 36},
    [36] = {"nested_lines_to_string", from_lines, 35},
    [37] = {"monadic_keeping_indent", indented_representation},
    [38] = {"to_record", record_from, 39},
    [39] = {"from_record", record_to_matrix, 38},
    [40] = {"pack", packed},
    [41] = {"unpack", packed},
    [46] = {"style_boxed_7"},
    [47] = {"style_boxed_8"},
    [48] = {"ravel_type", ravel_type},
};

enum { CONVERSIONS = COUNT_OF(conversions) };

/* A is a name, a number, or the negative of the inverse's number. */
static Cell choose_conversion(Engine *engine, const Cell *a, int64_t *number)
{
    SCRATCH char *name = NULL;

    if (type_is_character(cell_view(a).type)) {
        TRY(read_string(engine, a, &name));
        for (*number = 0; *number < CONVERSIONS; ++*number)
            if (conversions[*number].name && strcmp(conversions[*number].name, name) == 0)
                break;
    } else if (cell_view(a).count == 1) {
        TRY(read_integer(engine, a, number));
    }
    if (*number < 0 && *number > -CONVERSIONS && conversions[-*number].inverse)
        *number = conversions[-*number].inverse;
    bool is_internal = *number == 31 || *number == 32 || (*number >= 42 && *number <= 45);
    if (is_internal)
        return fail(engine, DOMAIN_ERROR, "GNU APL's %d ⎕CR is left out", (int)*number);
    if ((uint64_t)*number >= CONVERSIONS || !conversions[*number].name)
        return fail(engine, DOMAIN_ERROR, "⎕CR has no such conversion");
    return cell_none();
}

static Cell dyadic_cr(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t number = CONVERSIONS;

    if (axis)
        return fail(&apl->engine, AXIS_ERROR, "⎕CR takes a left argument or an axis, not both");
    TRY(choose_conversion(&apl->engine, &a, &number));
    if (conversions[number].convert)
        return conversions[number].convert(&apl->engine, &b);
    return format_drawing(&apl->engine, (int)number, cell_move(&b));
}

static Cell monadic_cr(Interpreter *apl, const Cell *axis, Cell b)
{
    return axis ? dyadic_cr(apl, NULL, cell_share(axis), b)
                : canonical_representation(apl, NULL, b);
}

static const SystemName names[] = {
    {"⎕CR", .monadic = monadic_cr, .dyadic = dyadic_cr, .takes_axis = true},
};
const SystemNames conversion_names = {names, COUNT_OF(names)};
