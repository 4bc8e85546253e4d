/* dyalog_settings.c: the system variables that Dyalog APL adds, and those to which it gives other
 * forms. */
#include "io/system.h"
#include "value/argument.h"
#include "value/namespace.h"
#include "value/text.h"

enum { BINARY_FLOATS = 645, DECIMAL_FLOATS = 1287 };

/* Sets *setting to an integer from 0 to `most`. */
static Cell set_level(Interpreter *apl, Cell value, int most, int *setting)
{
    OWNED Cell b = value;
    int64_t level;

    TRY(read_integer(&apl->engine, &b, &level));
    if (level < 0 || level > most)
        return fail(&apl->engine, DOMAIN_ERROR, "this setting goes from 0 to %d", most);
    *setting = (int)level;
    return cell_none();
}

static void keep_value(Interpreter *apl)
{
    (void)apl;
}

static Cell get_div(Interpreter *apl)
{
    return cell_integer(apl->engine.div);
}

static Cell set_div(Interpreter *apl, Cell value)
{
    return set_level(apl, value, 1, &apl->engine.div);
}

static Cell get_ml(Interpreter *apl)
{
    return cell_integer(apl->engine.ml);
}

/* The level decides what some glyphs mean, so after a change every statement looks for the tree
 * that was parsed under the new one. */
static Cell set_ml(Interpreter *apl, Cell value)
{
    int before = apl->engine.ml;

    TRY(set_level(apl, value, 3, &apl->engine.ml));
    apl->epoch += apl->engine.ml != before;
    return cell_none();
}

static Cell get_fr(Interpreter *apl)
{
    (void)apl;
    return cell_integer(BINARY_FLOATS);
}

static Cell set_fr(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    int64_t type;

    TRY(read_integer(&apl->engine, &b, &type));
    if (type == DECIMAL_FLOATS)
        return fail(&apl->engine, DOMAIN_ERROR,
                    "decimal floats are left out; integers are exact to 64 bits without them");
    if (type != BINARY_FLOATS)
        return fail(&apl->engine, DOMAIN_ERROR, "⎕FR can only be 645");
    return cell_none();
}

/* ⎕WX bears only on windows, but scripts set it along with ⎕IO and ⎕ML. */
static Cell get_wx(Interpreter *apl)
{
    (void)apl;
    return cell_integer(3);
}

static Cell set_wx(Interpreter *apl, Cell value)
{
    int ignored;
    return set_level(apl, value, 3, &ignored);
}

/* A namespace that is made on first use, and matches only itself. */
static Cell get_null(Interpreter *apl)
{
    Cell *null = &apl->system->null;

    if (!cell_is_namespace(null)) {
        Cell title = text_from_string(&apl->engine, "[Null]");
        TRY(title);
        Cell made = namespace_new(&apl->engine, title);
        TRY(made);
        cell_replace(null, made);
    }
    return cell_share(null);
}

static Cell get_tc(Interpreter *apl)
{
    return text_from_string(&apl->engine, apl->engine.ml < 3 ? "\b\n\r" : "\b\r\n");
}

static const SystemName names[] = {
    {"⎕DIV", get_div, set_div, .localise = keep_value},
    {"⎕FR", get_fr, set_fr, .localise = keep_value},
    {"⎕ML", get_ml, set_ml, .localise = keep_value},
    {"⎕NULL", .get = get_null},
    {"⎕WX", get_wx, set_wx},
    {"⎕TC", .get = get_tc, .is_dyalog_twin = true},
};
const SystemNames dyalog_setting_names = {names, COUNT_OF(names)};
