/* namespaces.c: ⎕NS, and members that are named by text. */
#include "quad/namespaces.h"

#include <stdlib.h>

#include "codec/lines.h"
#include "eval/member.h"
#include "eval/space.h"
#include "structure/structure.h"
#include "syntax/key_name.h"
#include "value/argument.h"
#include "value/namespace.h"
#include "value/text.h"

#define UNNAMED_TITLE "#.[Namespace]"

static Cell get_root(Interpreter *apl)
{
    return namespace_new(&apl->engine, text_from_string(&apl->engine, ROOT_TITLE));
}

/* Where a path ends: a key, which the holder may or may not have. */
typedef struct {
    Cell holder; /* None if the path is malformed, or leads through what is no namespace. */
    Cell key;
    bool is_malformed;
} Location;

static void location_release(Location *location)
{
    cell_release(&location->holder);
    cell_release(&location->key);
}

#define LOCATION __attribute__((cleanup(location_release))) Location

static const Cell *value_at(Interpreter *apl, const Location *location)
{
    return cell_is_namespace(&location->holder)
               ? member_place(apl, &location->holder, &location->key)
               : NULL;
}

/* Goes into the member that has been found so far, if there is one. */
static void descend(Interpreter *apl, Location *location)
{
    const Cell *value = value_at(apl, location);
    cell_replace(&location->holder,
                 value && cell_is_namespace(value) ? cell_share(value) : cell_none());
}

/* A path from the root may start in a :Namespace script, as X.box.v does. This makes the variable
 * X.box the holder, and moves *at past it. */
static Cell pass_scripts(Interpreter *apl, const View *path, size_t *at, Location *location)
{
    size_t start = *at;

    for (size_t stop = start; stop < path->count; stop++) {
        if (view_character(path, stop) != '.')
            continue;
        OWNED Cell prefix = vector_slice(&apl->engine, path, start, stop - start);
        TRY(prefix);
        View spelling = cell_view(&prefix);
        Symbol *symbol;
        TRY(symbol_from_path(apl, &spelling, &symbol));
        if (symbol && symbol->is_space)
            continue;
        if (symbol && bare_name(symbol) != symbol->name &&
            cell_is_namespace(&symbol->binding.value)) {
            cell_replace(&location->holder, cell_share(&symbol->binding.value));
            *at = stop + 1;
        }
        break;
    }
    return cell_none();
}

static Cell locate(Interpreter *apl, const Cell *space, const Cell *path, Location *location)
{
    View text = cell_view(path);
    size_t end = text.count;
    size_t at = 0;

    while (end > 0 && view_character(&text, end - 1) == ' ')
        end--;
    while (at < end && view_character(&text, at) == ' ')
        at++;
    if (end - at > 2 && view_character(&text, at) == '#' && view_character(&text, at + 1) == '.') {
        at += 2;
        space = NULL;
    }
    location->holder = space ? cell_share(space) : get_root(apl);
    TRY(location->holder);
    if (!space)
        TRY(pass_scripts(apl, &text, &at, location));
    for (size_t stop = at;; at = ++stop) {
        while (stop < end && view_character(&text, stop) != '.')
            stop++;
        OWNED Cell name = vector_slice(&apl->engine, &text, at, stop - at);
        TRY(name);
        View spelling = cell_view(&name);
        location->is_malformed |= !is_plain_name(&spelling);
        cell_replace(&location->key, key_of_name(&apl->engine, &name));
        TRY(location->key);
        if (location->is_malformed)
            cell_release(&location->holder);
        if (stop == end)
            return cell_none();
        descend(apl, location);
    }
}

/* A vector of strings, from one string, the rows of a matrix, or such a vector. */
static Cell paths_of(Engine *engine, const Cell *array)
{
    View b = cell_view(array);
    bool is_nested = !view_is_simple(&b);
    size_t rows = b.rank == 2 ? b.shape[0] : 1;
    BUILDER z = builder_growing(engine, RPT_CELLS);

    if (b.rank > 2)
        return fail(engine, RANK_ERROR, "names come as a vector or a matrix");
    for (size_t i = 0; i < (is_nested ? b.count : rows); i++) {
        Cell path = is_nested ? view_item(engine, &b, i)
                              : vector_slice(engine, &b, i * view_columns(&b), view_columns(&b));
        builder_add(&z, namespace_key(engine, path));
    }
    return builder_finish(&z, NULL);
}

bool has_path(const Cell *names)
{
    View b = cell_view(names);

    for (size_t i = 0; i < b.count && type_is_character(b.type); i++)
        if (view_character(&b, i) == '.')
            return true;
    for (size_t i = 0; i < b.count && b.type == RPT_CELLS; i++)
        if (type_is_character(cell_view(&view_cells(&b)[i]).type) && has_path(&view_cells(&b)[i]))
            return true;
    return false;
}

static Cell for_each_path(Interpreter *apl, const Cell *space, const Cell *array,
                          Cell (*query)(Interpreter *apl, const Location *location))
{
    OWNED Cell paths = paths_of(&apl->engine, array);
    TRY(paths);
    View all = cell_view(&paths);
    View given = cell_view(array);
    BUILDER z = builder_exact(&apl->engine, RPT_BOOL, all.count);

    for (size_t i = 0; i < all.count; i++) {
        LOCATION location = {cell_none(), cell_none()};
        TRY(locate(apl, space, &view_cells(&all)[i], &location));
        builder_add(&z, query(apl, &location));
    }
    bool is_one = given.rank == 0 || (given.rank == 1 && view_is_simple(&given));
    return builder_finish(&z, is_one ? &(Shape){0} : NULL);
}

static int class_of_value(const Cell *value)
{
    return cell_is_namespace(value) ? NAMESPACE_CLASS : NAME_VARIABLE;
}

static Cell classify(Interpreter *apl, const Location *location)
{
    const Cell *value = value_at(apl, location);

    if (location->is_malformed)
        return cell_integer(-1);
    return cell_integer(value ? class_of_value(value) : NAME_UNUSED);
}

static Cell expunge(Interpreter *apl, const Location *location)
{
    if (value_at(apl, location))
        TRY(member_remove(apl, &location->holder, &location->key));
    return cell_integer(!location->is_malformed);
}

Cell classify_paths(Interpreter *apl, const Cell *space, const Cell *paths)
{
    return for_each_path(apl, space, paths, classify);
}

Cell expunge_paths(Interpreter *apl, const Cell *space, const Cell *paths)
{
    return for_each_path(apl, space, paths, expunge);
}

static int compare_names(const void *a, const void *b)
{
    return compare_keys(a, b);
}

static bool has_class(const View *classes, int class)
{
    for (size_t i = 0; i < classes->count; i++)
        if (view_integer(classes, i) == class || view_integer(classes, i) == -class)
            return true;
    return false;
}

static Cell names_in(Interpreter *apl, const Cell *space, const Cell *array)
{
    Engine *engine = &apl->engine;
    OWNED Cell b = as_integers(engine, cell_share(array));
    TRY(b);
    View classes = cell_view(&b);
    bool as_vector = view_range(&classes).low < 0;
    BUILDER z = builder_growing(engine, RPT_CELLS);

    for (size_t i = 0; i < namespace_count(space); i++)
        if (has_class(&classes, class_of_value(&namespace_values(space)[i])))
            builder_add(&z, name_of_key(engine, &namespace_keys(space)[i]));
    TRY(builder_status(&z));
    if (z.count == 0)
        return as_vector ? no_lines(engine) : matrix_new(engine, RPT_UNICODE8, 0, 0);
    qsort(z.ravel, z.count, sizeof(Cell), compare_names);
    Cell names = builder_finish(&z, NULL);
    return as_vector || cell_failed(&names) ? names : disclose(engine, NULL, names);
}

static Cell ask_namespace(Interpreter *apl, Cell left, Cell right,
                          Cell (*question)(Interpreter *apl, const Cell *space, const Cell *b))
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    if (!cell_is_namespace(&a))
        return fail(&apl->engine, VALENCE_ERROR, "only a namespace can stand on the left");
    return question(apl, &a, &b);
}

Cell classify_members(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    (void)axis;
    return ask_namespace(apl, a, b, classify_paths);
}

Cell expunge_members(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    (void)axis;
    return ask_namespace(apl, a, b, expunge_paths);
}

Cell list_members(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    (void)axis;
    return ask_namespace(apl, a, b, names_in);
}

static Cell merge(Interpreter *apl, const Cell *target, const Cell *source, uint64_t walk);

/* A member that is a namespace is copied too. Its note points at the copy while that is being
 * filled, so a ring becomes a ring of copies. */
static Cell copy_of(Interpreter *apl, const Cell *value, uint64_t walk)
{
    if (!cell_is_namespace(value) || cell_identical(value, &apl->system->null))
        return cell_share(value);
    if (*namespace_note(value, walk))
        return cell_share((const Cell *)*namespace_note(value, walk));

    OWNED Cell z = namespace_new(&apl->engine, cell_share(namespace_title(value)));
    TRY(z);
    TRY(merge(apl, &z, value, walk));
    return cell_move(&z);
}

static Cell merge(Interpreter *apl, const Cell *target, const Cell *space, uint64_t walk)
{
    OWNED Cell source = cell_share(space); /* Setting a member may move or release the original. */

    TRY(check_stack(&apl->engine));
    TRY(check_interrupt(&apl->engine));
    *namespace_note(&source, walk) = (uintptr_t)target;
    for (size_t i = 0; i < namespace_count(&source); i++) {
        OWNED Cell key = cell_share(&namespace_keys(&source)[i]);
        TRY(member_set(apl, target, &key, copy_of(apl, &namespace_values(&source)[i], walk)));
    }
    *namespace_note(&source, walk) = 0;
    return cell_none();
}

static Cell copy_named(Interpreter *apl, const Cell *target, const Cell *path)
{
    LOCATION location = {cell_none(), cell_none()};

    TRY(locate(apl, NULL, path, &location));
    if (location.is_malformed)
        return fail(&apl->engine, DOMAIN_ERROR, "⎕NS takes names or namespaces");
    OWNED Cell value = execute_text(apl, path);
    TRY(value);
    if (cell_is_none(&value))
        return fail(&apl->engine, DOMAIN_ERROR, "the members of a namespace are arrays");
    return member_set(apl, target, &location.key,
                      copy_of(apl, &value, namespace_walk(&apl->engine)));
}

/* Whether an item is a name and a value, and not just a name. */
static bool is_pair(const Cell *item)
{
    View pair = cell_view(item);
    return pair.type == RPT_CELLS && pair.rank == 1 && pair.count == 2;
}

static Cell set_pair(Interpreter *apl, const Cell *target, const Cell *item)
{
    Engine *engine = &apl->engine;
    View pair = cell_view(item);

    if (!is_pair(item))
        return fail(engine, DOMAIN_ERROR, "each item must be a name and a value");
    OWNED Cell name = namespace_key(engine, view_item(engine, &pair, 0));
    TRY(name);
    View spelling = cell_view(&name);
    if (!is_plain_name(&spelling))
        return fail(engine, DOMAIN_ERROR, "a pair must start with a name");
    OWNED Cell key = key_of_name(engine, &name);
    TRY(key);
    return member_set(apl, target, &key, view_item(engine, &pair, 1));
}

/* Gives a namespace the variables that b names, the members of the namespaces in b, or b's pairs of
 * a name and a value. */
static Cell populate(Interpreter *apl, const Cell *target, const Cell *array)
{
    View b = cell_view(array);

    if (b.count == 0)
        return cell_none();
    if (b.type == RPT_CELLS && is_pair(view_cells(&b))) {
        for (size_t i = 0; i < b.count; i++)
            TRY(set_pair(apl, target, &view_cells(&b)[i]));
        return cell_none();
    }
    if (b.type == RPT_CELLS && cell_is_namespace(view_cells(&b))) {
        for (size_t i = 0; i < b.count; i++) {
            if (!cell_is_namespace(&view_cells(&b)[i]))
                return fail(&apl->engine, DOMAIN_ERROR, "⎕NS takes names or namespaces, not both");
            TRY(merge(apl, target, &view_cells(&b)[i], namespace_walk(&apl->engine)));
        }
        return cell_none();
    }
    OWNED Cell paths = paths_of(&apl->engine, array);
    TRY(paths);
    View all = cell_view(&paths);
    for (size_t i = 0; i < all.count; i++)
        TRY(copy_named(apl, target, &view_cells(&all)[i]));
    return cell_none();
}

static Cell make_unnamed(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    OWNED Cell z = namespace_new(&apl->engine, text_from_string(&apl->engine, UNNAMED_TITLE));

    (void)axis;
    TRY(z);
    TRY(populate(apl, &z, &b));
    return cell_move(&z);
}

/* The namespace at a path, which is made if it is not there. */
static Cell namespace_at(Interpreter *apl, const Cell *path)
{
    Engine *engine = &apl->engine;
    LOCATION location = {cell_none(), cell_none()};
    View text = cell_view(path);
    bool starts_at_root = text.count && view_character(&text, 0) == '#';

    if (text.count == 0 || (text.count == 1 && starts_at_root))
        return get_root(apl);
    TRY(locate(apl, NULL, path, &location));
    if (!cell_is_namespace(&location.holder))
        return fail(engine, DOMAIN_ERROR, "that cannot be the name of a namespace");
    const Cell *old = value_at(apl, &location);
    if (old && cell_is_namespace(old))
        return cell_share(old);

    BUILDER title = builder_growing(engine, RPT_UNICODE8);
    if (!starts_at_root)
        builder_add_range(&title, &(View){RPT_UNICODE8, 1, 2, NULL, "#."}, 0, 2);
    builder_add_range(&title, &text, 0, text.count);
    OWNED Cell z = namespace_new(engine, namespace_key(engine, builder_finish(&title, NULL)));
    TRY(member_set(apl, &location.holder, &location.key, cell_share(&z)));
    return cell_move(&z);
}

/* Populates each namespace that `targets` holds or names, and gives their titles. */
static Cell populate_each(Interpreter *apl, const Cell *targets, const Cell *b)
{
    View a = cell_view(targets);

    if (a.type == RPT_CELLS && !cell_is_namespace(targets)) {
        BUILDER z = builder_exact(&apl->engine, RPT_CELLS, a.count);
        Shape shape = shape_of(&a);
        TRY(check_stack(&apl->engine));
        for (size_t i = 0; i < a.count; i++) {
            builder_add(&z, populate_each(apl, &view_cells(&a)[i], b));
            TRY(builder_status(&z));
        }
        return builder_finish(&z, &shape);
    }
    OWNED Cell path =
        cell_is_namespace(targets) ? cell_none() : namespace_key(&apl->engine, cell_share(targets));
    TRY(path);
    OWNED Cell space = cell_is_none(&path) ? cell_share(targets) : namespace_at(apl, &path);
    TRY(space);
    TRY(populate(apl, &space, b));
    return cell_share(cell_is_record(&space) ? &space : namespace_title(&space));
}

static Cell make_named(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Cell z = populate_each(apl, &a, &b);

    (void)axis;
    apl->committed = true;
    return z;
}

static const SystemName names[] = {
    {"⎕NS", .monadic = make_unnamed, .dyadic = make_named},
    {"⎕THIS", .get = get_root},
    {"#", .get = get_root},
};
const SystemNames namespace_names = {names, COUNT_OF(names)};
