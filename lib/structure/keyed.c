/* keyed.c: members by a key that is computed. */
#include "structure/keyed.h"

#include "value/argument.h"
#include "value/builder.h"
#include "value/namespace.h"

Cell keyed_get(Engine *engine, const Cell *space, const Cell *text)
{
    OWNED Cell key = namespace_key(engine, cell_share(text));
    TRY(key);
    const Cell *value = namespace_member(space, &key);
    return value ? cell_share(value) : fail_no_member(engine, INDEX_ERROR, space, &key);
}

Cell keyed_set(Engine *engine, const Cell *space, const Cell *text, const Cell *b)
{
    OWNED Cell held = cell_share(space); /* It may be a member of itself, and so be moved. */
    OWNED Cell key = namespace_key(engine, cell_share(text));
    TRY(key);
    return namespace_set(engine, &held, &key, cell_share(b));
}

bool is_keyed_index(const Cell *b, const Cell *indices, int count)
{
    if (!cell_is_namespace(b))
        return false;
    if (count == 2)
        return cell_is_none(&indices[0]) && !cell_is_none(&indices[1]);
    return count == 1 && !cell_is_none(&indices[0]);
}

static Cell vector_of_shared(Engine *engine, const Cell *items, size_t n)
{
    View all = {RPT_CELLS, 1, n, &n, items};
    return n ? vector_slice(engine, &all, 0, n) : vector_new(engine, RPT_BOOL, 0);
}

Cell keyed_index(Engine *engine, const Cell *space, const Cell *indices, int count)
{
    int64_t column;

    if (count == 1)
        return keyed_get(engine, space, indices);
    TRY(read_integer(engine, &indices[1], &column));
    if (column != engine->io && column != engine->io + 1)
        return fail(engine, INDEX_ERROR, "a record has a column of keys and a column of values");
    return vector_of_shared(engine,
                            column == engine->io ? namespace_keys(space) : namespace_values(space),
                            namespace_count(space));
}

static Cell record_of_rows(Engine *engine, const View *b)
{
    OWNED Cell z = namespace_new(engine, cell_none());

    TRY(z);
    for (size_t at = 0; at < b->count; at += 2) {
        OWNED Cell key = view_item(engine, b, at);
        if (cell_is_real(&key) && cell_real_of(&key) == 0)
            continue; /* GNU APL's unused rows. */
        key = namespace_key(engine, key);
        TRY(key);
        TRY(namespace_set(engine, &z, &key, view_item(engine, b, at + 1)));
        TRY(check_interrupt(engine));
    }
    return cell_move(&z);
}

Cell record_from(Engine *engine, const Cell *array)
{
    View b = cell_view(array);
    int64_t capacity;

    if (cell_is_namespace(array))
        return cell_share(array);
    if (b.rank == 2 && b.shape[1] == 2)
        return record_of_rows(engine, &b);
    if (b.rank > 1)
        return fail(engine, b.rank == 2 ? LENGTH_ERROR : RANK_ERROR,
                    "a record is made from two columns, of keys and of values");
    if (type_is_character(b.type))
        return namespace_new(engine, namespace_key(engine, cell_share(array)));
    TRY(read_integer(engine, array, &capacity)); /* Room is found as it is needed. */
    return namespace_new(engine, cell_none());
}

/* A namespace's note is set while it is being converted. */
static Cell matrix_of(Engine *engine, const Cell *space, uint64_t walk)
{
    size_t count = namespace_count(space);
    BUILDER z = builder_exact(engine, RPT_CELLS, 2 * count);
    uintptr_t *is_open = namespace_note(space, walk);

    if (*is_open)
        return fail(engine, DOMAIN_ERROR, "the record holds itself");
    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    *is_open = true;
    for (size_t i = 0; i < count; i++) {
        const Cell *value = &namespace_values(space)[i];
        builder_add(&z, cell_share(&namespace_keys(space)[i]));
        builder_add(&z,
                    cell_is_namespace(value) ? matrix_of(engine, value, walk) : cell_share(value));
        TRY(builder_status(&z));
    }
    *is_open = false;
    return builder_finish(&z, &(Shape){2, {count, 2}});
}

Cell record_to_matrix(Engine *engine, const Cell *b)
{
    if (!cell_is_namespace(b))
        return fail(engine, DOMAIN_ERROR, "39 ⎕CR takes a record");
    return matrix_of(engine, b, namespace_walk(engine));
}
