/* foreign.c: ⎕NA, and the functions that it defines. */
#include "foreign/foreign.h"

#include <dlfcn.h>

#include "fio/fio.h"
#include "foreign/declaration.h"
#include "io/output.h"
#include "value/argument.h"
#include "value/text.h"

/* One argument, or the result, during a call. */
typedef struct {
    Cell given;
    char *memory;        /* What C sees, unless that is the ravel of `given`. */
    const void *pointer; /* What is passed, for a parameter that has a direction. */
    size_t length;
} Slot;

typedef struct {
    Declaration declaration;
    void *library;
    void (*address)(void); /* NULL until the library is opened. */
    ffi_cif interface;
    ffi_type **passed;
    Slot *slots; /* C never calls back, so calls cannot overlap. */
    void **values;
} Foreign;

static void foreign_destroy(void *context)
{
    Foreign *foreign = context;

    if (foreign->library)
        dlclose(foreign->library);
    declaration_release(&foreign->declaration);
    memory_free(foreign->passed);
    memory_free(foreign->slots);
    memory_free(foreign->values);
    memory_free(foreign);
}

static ffi_type *passed_as(const CType *type)
{
    if (!type)
        return &ffi_type_void;
    return type->direction || type->is_array ? &ffi_type_pointer : type->ffi;
}

static Cell prepare(Engine *engine, Foreign *foreign, const Cell *text)
{
    Declaration *declared = &foreign->declaration;
    size_t n = 0;

    TRY(declaration_parse(engine, text, declared));
    foreign->passed = memory_new(engine, declared->count + 1, sizeof(ffi_type *));
    foreign->slots = memory_zeroed(engine, declared->count + 1, sizeof(Slot));
    foreign->values = memory_new(engine, declared->count + 1, sizeof(void *));
    if (!foreign->passed || !foreign->slots || !foreign->values)
        return out_of_memory(engine);
    for (const CType *type = declared->parameters; type; type = type->next)
        foreign->passed[n++] = passed_as(type);

    ffi_type *result = passed_as(declared->result);
    ffi_status status =
        declared->variadic
            ? ffi_prep_cif_var(&foreign->interface, FFI_DEFAULT_ABI, declared->fixed_count, n,
                               result, foreign->passed)
            : ffi_prep_cif(&foreign->interface, FFI_DEFAULT_ABI, n, result, foreign->passed);
    if (status != FFI_OK)
        return fail(engine, DOMAIN_ERROR, "after ... C passes only F8, and integers from 4 bytes");
    return cell_none();
}

/* A library stays loaded, since the program may still hold pointers into it. */
static Cell connect_library(Interpreter *apl, Foreign *foreign)
{
    const Declaration *declared = &foreign->declaration;

    if (apl->safe)
        return fail_unsafe(apl, "⎕NA");
    if (!foreign->library)
        foreign->library =
            dlopen(*declared->library ? declared->library : NULL, RTLD_NOW | RTLD_NODELETE);
    if (!foreign->library)
        return fail(&apl->engine, DOMAIN_ERROR, "cannot load the library: %s", dlerror());
    if (!foreign->address)
        foreign->address = (void (*)(void))dlsym(foreign->library, declared->symbol);
    if (!foreign->address)
        return fail(&apl->engine, VALUE_ERROR, "the library %s has no function %s",
                    declared->library, declared->symbol);
    return cell_none();
}

/* How many items an argument's memory must hold. An output's argument is that number. */
static Cell measure(Engine *engine, const CType *type, Slot *slot)
{
    int64_t length = (int64_t)cell_view(&slot->given).count + type->terminated;

    if (!type->is_array || type->length) {
        length = (int64_t)max_size(type->length, 1);
    } else if (type->direction == '>') {
        TRY(read_integer(engine, &slot->given, &length));
    } else if (type->utf8) {
        BUILDER bytes = bytes_new(engine);
        TRY(bytes_add_text(&bytes, &slot->given));
        length = (int64_t)bytes.count + type->terminated;
    }
    slot->length = (size_t)length;
    return length < 0 ? fail(engine, DOMAIN_ERROR, "a length cannot be negative") : cell_none();
}

static Cell fill_slot(Engine *engine, const CType *type, Slot *slot)
{
    TRY(slot->given);
    TRY(measure(engine, type, slot));
    View b = cell_view(&slot->given);
    if (type->direction == '<' && b.count == slot->length && !type->terminated &&
        b.type == ravel_type_of(type) && fits_ravel_of(type, &b)) {
        slot->pointer = b.ravel;
        return cell_none();
    }

    /* A spare item ends any string that fills its buffer. */
    slot->memory = memory_zeroed(engine, slot->length + 1, type->size);
    slot->pointer = slot->memory;
    if (!slot->memory)
        return out_of_memory(engine);
    if (type->direction == '>')
        return cell_none();
    return type->is_array ? store_items(engine, type, slot->memory, slot->length, &slot->given)
                          : store_item(engine, type, slot->memory, &slot->given);
}

/* A lone argument may be enclosed or not, except where a vector of one item has a meaning. */
static Cell lone_argument(const CType *type, const Cell *array)
{
    View b = cell_view(array);
    bool enclosed =
        b.type == RPT_CELLS && b.count == 1 && (b.rank == 0 || type->kind != C_STRUCTURE);

    return cell_share(enclosed ? view_cells(&b) : array);
}

/* Says where an error in moving data happened. */
static Cell blame(Engine *engine, const Foreign *foreign, size_t argument, Cell error)
{
    char reason[PARTICULARS_BYTES];

    memcpy(reason, engine->particulars, sizeof reason);
    if (argument == 0)
        return fail(engine, cell_error_of(&error), "the result of %s: %s",
                    foreign->declaration.symbol, reason);
    return fail(engine, cell_error_of(&error), "argument %zu of %s: %s", argument,
                foreign->declaration.symbol, reason);
}

static Cell pass_arguments(Engine *engine, Foreign *foreign, const Cell *array)
{
    const Declaration *declared = &foreign->declaration;
    View b = cell_view(array);
    size_t i = 0;

    if (declared->count > 1 && b.count != declared->count)
        return fail(engine, LENGTH_ERROR, "%s takes %zu arguments, not %zu", declared->symbol,
                    declared->count, b.count);
    for (const CType *type = declared->parameters; type; type = type->next, i++) {
        Slot *slot = &foreign->slots[i];
        slot->given = declared->count == 1 ? lone_argument(type, array) : view_item(engine, &b, i);
        Cell filled = fill_slot(engine, type, slot);
        if (cell_failed(&filled))
            return blame(engine, foreign, i + 1, filled);
        foreign->values[i] = type->direction ? (void *)&slot->pointer : slot->memory;
    }
    return cell_none();
}

static Cell load_result(Engine *engine, const CType *type, const char *memory)
{
    const char *string = *(const char *const *)memory;

    if (!type->is_array)
        return load_item(engine, type, memory);
    return load_items(engine, type, string ? string : memory, string ? SIZE_MAX : 0);
}

/* The result and the outputs: none, the only one, or a vector of them. */
static Cell collect_results(Engine *engine, const Foreign *foreign, const char *result)
{
    BUILDER z = builder_growing(engine, RPT_CELLS);
    const Slot *slot = foreign->slots;

    if (foreign->declaration.result)
        builder_add(&z, load_result(engine, foreign->declaration.result, result));
    for (const CType *type = foreign->declaration.parameters; type; type = type->next, slot++)
        if (type->direction == '>' || type->direction == '=')
            builder_add(&z, type->is_array ? load_items(engine, type, slot->memory, slot->length)
                                           : load_item(engine, type, slot->memory));
    if (cell_failed(&z.array))
        return blame(engine, foreign, 0, z.array);
    if (z.count == 0)
        return cell_none();
    return z.count == 1 ? cell_share(z.ravel) : builder_finish(&z, NULL);
}

static Cell call_through(Engine *engine, Foreign *foreign, const Cell *b)
{
    /* libffi widens a small result to a whole register. */
    SCRATCH char *result = memory_zeroed(engine, foreign->interface.rtype->size + 16, 1);

    if (!result)
        return out_of_memory(engine);
    if (foreign->declaration.count)
        TRY(pass_arguments(engine, foreign, b));
    output_flush(interpreter_of(engine)); /* The function may write to the descriptor. */
    ffi_call(&foreign->interface, foreign->address, result, foreign->values);
    return collect_results(engine, foreign, result);
}

static Cell foreign_call(Interpreter *apl, void *context, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Foreign *foreign = context;

    if (!cell_is_none(&a))
        return fail(&apl->engine, VALENCE_ERROR, "a C function takes its arguments on the right");
    TRY(connect_library(apl, foreign));
    Cell z = call_through(&apl->engine, foreign, &b);
    for (Slot *slot = foreign->slots; slot < foreign->slots + foreign->declaration.count; slot++) {
        cell_release(&slot->given);
        memory_free(slot->memory);
        slot->memory = NULL;
    }
    return z;
}

/* The symbol that `given` spells or, if that is NULL, the C function's own name. */
static Cell choose_name(Interpreter *apl, const Cell *given, const Foreign *foreign, Symbol **name)
{
    OWNED Cell text = given ? as_characters(&apl->engine, cell_share(given))
                            : text_from_string(&apl->engine, foreign->declaration.symbol);
    TRY(text);
    View view = cell_view(&text);
    TRY(symbol_from_text(apl, &view, 0, view.count, name));
    if (!*name || (*name)->system)
        return fail(&apl->engine, DOMAIN_ERROR, "⎕NA needs a valid name as its left argument");
    return cell_none();
}

static Cell define(Interpreter *apl, const Cell *given_name, const Cell *declaration, bool connects,
                   Definition **made)
{
    Engine *engine = &apl->engine;
    Foreign *foreign = memory_zeroed(engine, 1, sizeof *foreign);
    Symbol *name = NULL;

    if (!foreign)
        return out_of_memory(engine);
    Cell text = prepare(engine, foreign, declaration);
    if (!cell_failed(&text))
        text = choose_name(apl, given_name, foreign, &name);
    if (!cell_failed(&text) && connects)
        text = connect_library(apl, foreign);
    if (!cell_failed(&text))
        text = VECTOR_OF(engine, text_from_string(engine, name->name), cell_share(declaration));
    if (cell_failed(&text)) {
        foreign_destroy(foreign);
        return text;
    }
    return definition_from_native(apl, name, (Native){foreign_call, foreign_destroy, foreign},
                                  foreign->declaration.count == 0, text, made);
}

Cell foreign_from_text(Interpreter *apl, const Cell *text, Definition **made)
{
    View parts = cell_view(text);

    if (parts.type != RPT_CELLS || parts.count != 2)
        return fail(&apl->engine, DOMAIN_ERROR, "a C function needs a name and a declaration");
    return define(apl, &view_cells(&parts)[0], &view_cells(&parts)[1], false, made);
}

static Cell dyadic_na(Interpreter *apl, const Cell *axis __attribute__((unused)), Cell left,
                      Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Definition *definition = NULL;

    TRY(define(apl, cell_is_none(&a) ? NULL : &a, &b, true, &definition));
    View text = cell_view(&definition->text);
    OWNED Cell name = cell_share(view_cells(&text));
    TRY(definition_install(apl, definition));
    return cell_move(&name);
}

static Cell monadic_na(Interpreter *apl, const Cell *axis, Cell b)
{
    return dyadic_na(apl, axis, cell_none(), b);
}

static const SystemName names[] = {{"⎕NA", .monadic = monadic_na, .dyadic = dyadic_na}};
const SystemNames foreign_names = {names, COUNT_OF(names)};
