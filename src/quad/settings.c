/* settings.c: the system variables that can be assigned and localised. */
#include <stdlib.h>
#include <time.h>

#include "io/input.h"
#include "value/argument.h"
#include "value/text.h"

static Cell read_within(Interpreter *apl, Cell value, int64_t low, int64_t high, int64_t *integer)
{
    OWNED Cell b = value;

    if (cell_is_integer(&b))
        *integer = cell_integer_of(&b);
    else
        TRY(read_integer(&apl->engine, &b, integer));
    if (*integer < low || *integer > high)
        return fail(&apl->engine, DOMAIN_ERROR, "%lld is out of range for this setting",
                    (long long)*integer);
    return cell_none();
}

static Cell get_io(Interpreter *apl)
{
    return cell_integer(apl->engine.io);
}

static Cell set_io(Interpreter *apl, Cell value)
{
    int64_t origin;

    TRY(read_within(apl, value, 0, 1, &origin));
    apl->engine.io = (int)origin;
    return cell_none();
}

static void localise_io(Interpreter *apl)
{
    apl->engine.io = clear_settings.io;
}

static Cell get_ct(Interpreter *apl)
{
    return cell_float(apl->engine.ct);
}

static Cell set_ct(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    double tolerance;

    TRY(read_number(&apl->engine, &b, &tolerance));
    if (tolerance < 0)
        return fail(&apl->engine, DOMAIN_ERROR, "⎕CT cannot be negative");
    apl->engine.ct = tolerance < MAX_TOLERANCE ? tolerance : MAX_TOLERANCE;
    return cell_none();
}

static void localise_ct(Interpreter *apl)
{
    apl->engine.ct = clear_settings.ct;
}

static Cell get_pp(Interpreter *apl)
{
    return cell_integer(apl->engine.pp);
}

static Cell set_pp(Interpreter *apl, Cell value)
{
    int64_t digits;

    TRY(read_within(apl, value, 1, INT64_MAX, &digits));
    apl->engine.pp = digits < MAX_PRECISION ? (int)digits : MAX_PRECISION;
    return cell_none();
}

static void localise_pp(Interpreter *apl)
{
    apl->engine.pp = clear_settings.pp;
}

static Cell get_pw(Interpreter *apl)
{
    return cell_integer(apl->engine.pw);
}

/* As in GNU APL, a width out of range is ignored. Dyalog code asks for more than the most so that
 * nothing is folded, and gets the most. */
static Cell set_pw(Interpreter *apl, Cell value)
{
    int64_t width;

    TRY(read_within(apl, value, INT64_MIN, INT64_MAX, &width));
    if (width > MAX_WIDTH && running_dialect(apl) == DIALECT_DYALOG)
        width = MAX_WIDTH;
    if (width >= MIN_WIDTH && width <= MAX_WIDTH)
        apl->engine.pw = (int)width;
    return cell_none();
}

static void localise_pw(Interpreter *apl)
{
    apl->engine.pw = clear_settings.pw;
}

/* Dyalog APL pairs the seed with the number of a generator. There is only one here. */
static Cell get_rl(Interpreter *apl)
{
    Cell seed = cell_integer((int64_t)apl->engine.rl);

    if (running_dialect(apl) == DIALECT_DYALOG)
        return VECTOR_OF(&apl->engine, seed, cell_integer(1));
    return seed;
}

/* In Dyalog code a seed of ⍬ or 0 asks for one that is not known beforehand. */
static Cell set_rl(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    bool is_dyalog = running_dialect(apl) == DIALECT_DYALOG;
    View pair = cell_view(&b);
    int64_t seed = 0;

    if (pair.rank == 1 && pair.count == 2)
        cell_replace(&b, view_item(&apl->engine, &pair, 0));
    TRY(b);
    if (!is_dyalog || cell_view(&b).count)
        TRY(read_within(apl, cell_move(&b), INT64_MIN, INT64_MAX, &seed));
    apl->engine.rl = (uint64_t)(is_dyalog && seed == 0 ? clock_microseconds() : seed);
    return cell_none();
}

static void keep_value(Interpreter *apl)
{
    (void)apl;
}

/* A character scalar or vector, or an error. */
static Cell as_string(Engine *engine, Cell value)
{
    OWNED Cell text = as_characters(engine, value);
    TRY(text);
    return cell_view(&text).rank > 1 ? fail(engine, RANK_ERROR, "the value must be a vector")
                                     : cell_move(&text);
}

static Cell get_fc(Interpreter *apl)
{
    return text_from_codes(&apl->engine, apl->engine.fc, FORMAT_CONTROLS);
}

static void localise_fc(Interpreter *apl)
{
    memcpy(apl->engine.fc, clear_settings.fc, sizeof apl->engine.fc);
}

static Cell set_fc(Interpreter *apl, Cell value)
{
    OWNED Cell b = as_string(&apl->engine, value);
    TRY(b);
    View controls = cell_view(&b);

    localise_fc(apl);
    for (size_t i = 0; i < min_size(controls.count, FORMAT_CONTROLS); i++)
        apl->engine.fc[i] = view_character(&controls, i);
    return cell_none();
}

static Cell get_pr(Interpreter *apl)
{
    return cell_share(&apl->system->prompt_fill);
}

static Cell set_pr(Interpreter *apl, Cell value)
{
    OWNED Cell b = as_string(&apl->engine, value);
    TRY(b);

    if (cell_view(&b).count > 1)
        return fail(&apl->engine, LENGTH_ERROR, "⎕PR is one character or none");
    cell_replace(&apl->system->prompt_fill, cell_move(&b));
    return cell_none();
}

static void localise_pr(Interpreter *apl)
{
    cell_replace(&apl->system->prompt_fill, cell_character(' '));
}

static Cell get_lx(Interpreter *apl)
{
    return cell_is_none(&apl->system->latent) ? text_from_string(&apl->engine, "")
                                              : cell_share(&apl->system->latent);
}

static Cell set_lx(Interpreter *apl, Cell value)
{
    Cell b = as_string(&apl->engine, value);
    TRY(b);
    cell_replace(&apl->system->latent, b);
    return cell_none();
}

double time_zone(Interpreter *apl)
{
    struct tm local;

    if (!apl->system->time_zone_known && localtime_r(&(time_t){time(NULL)}, &local))
        apl->system->time_zone = (double)local.tm_gmtoff / 3600;
    apl->system->time_zone_known = true;
    return apl->system->time_zone;
}

static Cell get_tz(Interpreter *apl)
{
    return cell_float(time_zone(apl));
}

/* As in GNU APL, an offset that no place has is ignored. */
static Cell set_tz(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    double hours;

    TRY(read_number(&apl->engine, &b, &hours));
    if (hours >= -12 && hours <= 14) {
        apl->system->time_zone = hours;
        apl->system->time_zone_known = true;
    }
    return cell_none();
}

/* GNU APL's print style. Its first item asks for rational numbers, and there are none here. */
static Cell get_ps(Interpreter *apl)
{
    return VECTOR_OF(&apl->engine, cell_integer(0), cell_integer(input_of(apl)->boxing));
}

static Cell set_ps(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    int64_t items[2] = {0, 0};
    int count;

    TRY(read_integers(&apl->engine, &b, items, 2, &count));
    int64_t style = count == 2 ? items[1] : items[0];
    if (style < -99 || style > 99 || (style && !is_drawing_style(abs((int)style))))
        return fail(&apl->engine, DOMAIN_ERROR, "the style must be 0, or one of ⎕CR that draws");
    input_of(apl)->boxing = abs((int)style);
    return cell_none();
}

static const SystemName names[] = {
    {"⎕CT", get_ct, set_ct, .localise = localise_ct},
    {"⎕FC", get_fc, set_fc, .localise = localise_fc},
    {"⎕IO", get_io, set_io, .localise = localise_io},
    {"⎕LX", get_lx, set_lx, .localise = keep_value},
    {"⎕PP", get_pp, set_pp, .localise = localise_pp},
    {"⎕PR", get_pr, set_pr, .localise = localise_pr},
    {"⎕PS", get_ps, set_ps, .localise = keep_value},
    {"⎕PW", get_pw, set_pw, .localise = localise_pw},
    {"⎕RL", get_rl, set_rl, .localise = keep_value},
    {"⎕TZ", get_tz, set_tz, .localise = keep_value},
};
const SystemNames setting_names = {names, COUNT_OF(names)};
