/* values.c: the handles of values, and reading what they hold. */
#include <stdlib.h>

#include "api/host.h"
#include "value/argument.h"
#include "value/namespace.h"
#include "value/outcome.h"
#include "value/text.h"

_Static_assert((int)APL_BIT == RPT_BOOL && (int)APL_FLOAT64 == RPT_FLOAT64 &&
                   (int)APL_CHAR8 == RPT_UNICODE8 && (int)APL_NESTED == RPT_CELLS,
               "an AplType up to APL_NESTED is the RavelType of the same number");

/* Cells that a packed type could hold are packed, so that the host sees numbers as numbers. */
static Cell packed_if_simple(Engine *engine, Cell cell)
{
    if (!cell_is_value(&cell))
        return cell;
    View view = cell_view(&cell);
    bool may_pack = view.type == RPT_CELLS && view.rank > 0 && view_is_simple(&view);
    return may_pack ? array_narrowed(engine, cell) : cell;
}

AplValue *value_of(Apl *apl, Cell cell)
{
    OWNED Cell held = packed_if_simple(engine_of(apl), cell);

    if (!host_check(apl, &held))
        return NULL;
    AplValue *value = malloc(sizeof *value);
    if (!value) {
        Cell error = out_of_memory(engine_of(apl));
        host_check(apl, &error);
        return NULL;
    }
    *value = (AplValue){apl, cell_move(&held)};
    apl->users++;
    return value;
}

void apl_release(AplValue *value)
{
    if (!value)
        return;
    cell_release(&value->cell);
    memory_free(value->string);
    host_leave(value->owner);
    free(value);
}

bool host_accepts(Apl *apl, const AplValue *value)
{
    Cell outcome = cell_none();

    if (!value)
        return false;
    if (value->owner != apl)
        outcome = fail(engine_of(apl), DOMAIN_ERROR, "the value belongs to another interpreter");
    else if (cell_is_none(&value->cell))
        outcome = fail(engine_of(apl), VALUE_ERROR, "the code gave no value");
    return host_check(apl, &outcome);
}

static bool is_readable(const AplValue *value)
{
    return value && host_accepts(value->owner, value);
}

AplView apl_view(const AplValue *value)
{
    if (!value || cell_is_none(&value->cell))
        return (AplView){APL_NOTHING};
    View view = cell_view(&value->cell);
    if (cell_is_namespace(&value->cell))
        return (AplView){APL_NAMESPACE, 0, view.shape, namespace_count(&value->cell)};
    if (view.type == RPT_CELLS)
        return (AplView){APL_NESTED, view.rank, view.shape, view.count};
    return (AplView){(AplType)view.type, view.rank,  view.shape,
                     view.count,         view.ravel, array_is_unique(&value->cell)};
}

/* The same array in the kind of storage that `type` is: integers, other numbers or characters. */
static Cell as_kind_of(Engine *engine, RavelType type, const Cell *array)
{
    if (type_is_integer(type))
        return as_integers(engine, cell_share(array));
    if (type_is_numeric(type))
        return as_numbers(engine, cell_share(array));
    return as_characters(engine, cell_share(array));
}

static Cell copy_out(Engine *engine, const Cell *array, AplType wanted, void *items, size_t count)
{
    RavelType type = (RavelType)wanted;

    if ((unsigned)wanted > APL_CHAR32)
        return fail(engine, DOMAIN_ERROR, "items are read as numbers or characters");
    if (cell_view(array).count != count)
        return fail(engine, LENGTH_ERROR, "the value has %zu items, not %zu",
                    cell_view(array).count, count);
    if (count == 0)
        return cell_none();
    OWNED Cell b = as_kind_of(engine, type, array);
    if (!cell_failed(&b) && cell_view(&b).type > type)
        b = array_narrowed(engine, cell_move(&b));
    TRY(b);
    View view = cell_view(&b);
    if (view.type > type)
        return fail(engine, DOMAIN_ERROR, "an item does not fit the type that it is read as");
    if (type == RPT_BOOL)
        memset(items, 0, ravel_bytes(type, count));
    return ravel_copy(engine, items, type, 0, &view, 0, count);
}

bool apl_read(const AplValue *value, AplType type, void *items, size_t count)
{
    if (!is_readable(value))
        return false;
    Cell outcome = copy_out(engine_of(value->owner), &value->cell, type, items, count);
    return host_check(value->owner, &outcome);
}

const char *apl_string(AplValue *value)
{
    if (!is_readable(value))
        return NULL;
    if (value->string)
        return value->string;
    Cell outcome = read_string(engine_of(value->owner), &value->cell, &value->string);
    return host_check(value->owner, &outcome) ? value->string : NULL;
}

static Cell check_position(const AplValue *value, size_t i)
{
    size_t count = apl_view(value).count;

    if (i >= count)
        return fail(engine_of(value->owner), INDEX_ERROR, "there is no position %zu among %zu", i,
                    count);
    return cell_none();
}

static Cell item_at(const AplValue *value, size_t i)
{
    View view = cell_view(&value->cell);

    TRY(check_position(value, i));
    if (cell_is_namespace(&value->cell))
        return cell_share(&namespace_values(&value->cell)[i]);
    return view_item(engine_of(value->owner), &view, i);
}

AplValue *apl_item(const AplValue *value, size_t i)
{
    return is_readable(value) ? value_of(value->owner, item_at(value, i)) : NULL;
}

static Cell key_at(const AplValue *value, size_t i)
{
    if (!cell_is_namespace(&value->cell))
        return fail(engine_of(value->owner), DOMAIN_ERROR, "only a namespace has keys");
    TRY(check_position(value, i));
    return cell_share(&namespace_keys(&value->cell)[i]);
}

AplValue *apl_key(const AplValue *value, size_t i)
{
    return is_readable(value) ? value_of(value->owner, key_at(value, i)) : NULL;
}
