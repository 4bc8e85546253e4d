/* marshal.c: arrays to and from C's memory. Nothing is truncated: what does not fit is an
 * error. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "foreign/declaration.h"
#include "io/bytes.h"
#include "value/argument.h"
#include "value/text.h"

static RavelType integers_of_size(size_t bytes)
{
    static const RavelType types[] = {
        [1] = RPT_INT8, [2] = RPT_INT16, [4] = RPT_INT32, [8] = RPT_INT64};
    return types[bytes];
}

RavelType ravel_type_of(const CType *type)
{
    static const RavelType characters[] = {
        [1] = RPT_UNICODE8, [2] = RPT_UNICODE16, [4] = RPT_UNICODE32};

    if (type->kind == C_STRUCTURE || type->utf8)
        return RPT_CELLS;
    if (type->kind == C_FLOAT)
        return type->size == sizeof(double) ? RPT_FLOAT64 : RPT_CELLS;
    return type->kind == C_CHARACTER ? characters[type->size] : integers_of_size(type->size);
}

bool fits_ravel_of(const CType *type, const View *b)
{
    RavelType target = ravel_type_of(type);

    return target != RPT_CELLS && b->type <= target &&
           type_is_character(b->type) == type_is_character(target) &&
           (type->kind != C_UNSIGNED || view_range(b).low >= 0);
}

/* The bits of an integer or character that is in the type's range. */
static bool to_bits(const CType *type, const Cell *item, uint64_t *bits)
{
    uint64_t largest = low_bits(8 * type->size - (type->kind == C_SIGNED));
    int64_t integer;

    if (type->kind == C_CHARACTER) {
        *bits = cell_character_of(item);
        return cell_is_character(item) && *bits <= largest;
    }
    if (cell_is_float(item) && cell_float_of(item) >= 0x1p63 && cell_float_of(item) < 0x1p64) {
        *bits = (uint64_t)cell_float_of(item);
        return *bits <= largest || type->ffi == &ffi_type_pointer;
    }
    if (!cell_to_integer(item, &integer))
        return false;
    *bits = (uint64_t)integer;
    return integer < 0 ? type->kind == C_SIGNED && ~*bits <= largest : *bits <= largest;
}

static Cell store_structure(Engine *engine, const CType *type, char *memory, const Cell *array)
{
    View b = cell_view(array);
    size_t i = 0;

    TRY(check_stack(engine));
    if (b.count != type->member_count)
        return fail(engine, LENGTH_ERROR, "%zu items were given for a structure of %zu", b.count,
                    type->member_count);
    for (const CType *member = type->members; member; member = member->next) {
        OWNED Cell item = view_item(engine, &b, i++);
        TRY(item);
        TRY(member->is_array
                ? store_items(engine, member, memory + member->offset, member->length, &item)
                : store_item(engine, member, memory + member->offset, &item));
    }
    return cell_none();
}

/* For a message about an item that is no real number. */
static const char *kind_of(const Cell *item)
{
    if (cell_is_character(item))
        return "the character";
    return cell_is_complex(item) ? "a complex number" : "a nested item";
}

Cell store_item(Engine *engine, const CType *type, char *memory, const Cell *item)
{
    if (type->kind == C_STRUCTURE)
        return store_structure(engine, type, memory, item);
    View b = cell_view(item);
    if (b.count != 1)
        return fail(engine, LENGTH_ERROR, "%zu items were given for one %s", b.count, type->name);
    OWNED Cell scalar = view_item(engine, &b, 0);
    TRY(scalar);
    bool is_real = type->kind == C_FLOAT && cell_is_real(&scalar);
    uint64_t bits;

    if (is_real && type->size == sizeof(double))
        *(double *)memory = cell_real_of(&scalar);
    else if (is_real && fabs(cell_real_of(&scalar)) <= FLT_MAX)
        *(float *)memory = (float)cell_real_of(&scalar);
    else if (type->kind != C_FLOAT && to_bits(type, &scalar, &bits))
        memcpy(memory, &bits, type->size);
    else if (cell_is_real(&scalar))
        return fail(engine, DOMAIN_ERROR, "%.17g does not fit %s", cell_real_of(&scalar),
                    type->name);
    else
        return fail(engine, DOMAIN_ERROR, "%s does not fit %s", kind_of(&scalar), type->name);
    return cell_none();
}

static Cell check_length(Engine *engine, const CType *type, size_t given, size_t n)
{
    if (type->terminated || type->utf8 ? given + type->terminated <= n : given == n)
        return cell_none();
    return fail(engine, LENGTH_ERROR, "%zu items were given where %zu fit", given,
                n - type->terminated);
}

Cell store_items(Engine *engine, const CType *type, char *memory, size_t n, const Cell *array)
{
    View b = cell_view(array);

    if (type->utf8) {
        BUILDER bytes = bytes_new(engine);
        TRY(bytes_add_text(&bytes, array));
        TRY(check_length(engine, type, bytes.count, n));
        if (bytes.count && type->terminated && memchr(bytes.ravel, 0, bytes.count))
            return fail(engine, DOMAIN_ERROR, "the string holds a NUL character");
        if (bytes.count)
            memcpy(memory, bytes.ravel, bytes.count);
        return cell_none();
    }
    TRY(check_length(engine, type, b.count, n));
    if (fits_ravel_of(type, &b))
        return ravel_copy(engine, memory, ravel_type_of(type), 0, &b, 0, b.count);
    for (size_t i = 0; i < b.count; i++) {
        OWNED Cell item = view_item(engine, &b, i);
        TRY(item);
        TRY(store_item(engine, type, memory + i * type->size, &item));
    }
    return cell_none();
}

static Cell load_structure(Engine *engine, const CType *type, const char *memory)
{
    BUILDER z = builder_exact(engine, RPT_CELLS, type->member_count);

    TRY(check_stack(engine));
    for (const CType *member = type->members; member; member = member->next)
        builder_add(&z, member->is_array
                            ? load_items(engine, member, memory + member->offset, member->length)
                            : load_item(engine, member, memory + member->offset));
    return builder_finish(&z, NULL);
}

Cell load_item(Engine *engine, const CType *type, const char *memory)
{
    if (type->kind == C_STRUCTURE)
        return load_structure(engine, type, memory);
    if (type->kind == C_FLOAT) {
        double real = type->size == sizeof(float) ? *(float *)memory : *(double *)memory;
        return isfinite(real) ? cell_float(real)
                              : fail(engine, DOMAIN_ERROR, "APL has no infinity or NaN");
    }
    View item = {integers_of_size(type->size), .ravel = memory};
    int64_t integer = view_integer(&item, 0);
    uint64_t bits = (uint64_t)integer & low_bits(8 * type->size);

    if (type->kind == C_CHARACTER)
        return cell_character((uint32_t)bits);
    if (type->kind == C_SIGNED)
        return cell_integer(integer);
    if (bits <= INT64_MAX)
        return cell_integer((int64_t)bits);
    double real = (double)bits;
    if (real < 0x1p64 && (uint64_t)real == bits)
        return cell_float(real);
    return fail(engine, DOMAIN_ERROR,
                "no APL number is exactly %" PRIu64 "; declare I8 for its bits", bits);
}

static size_t terminated_length(const CType *type, const char *memory, size_t most)
{
    for (size_t n = 0; n < most; n++, memory += type->size)
        if (*memory == 0 && memcmp(memory, memory + 1, type->size - 1) == 0)
            return n;
    return most;
}

static bool all_finite(const View *b)
{
    bool finite = true;
    for (size_t i = 0; b->type == RPT_FLOAT64 && i < b->count; i++)
        finite &= isfinite(view_real(b, i));
    return finite;
}

Cell load_items(Engine *engine, const CType *type, const char *memory, size_t n)
{
    n = type->terminated ? terminated_length(type, memory, n) : n;
    View items = {ravel_type_of(type), 1, n, &n, memory};
    BUILDER z = builder_exact(engine, RPT_BOOL, n);

    if (type->utf8)
        return text_from_utf8(engine, memory, n);
    if (fits_ravel_of(type, &items) && all_finite(&items))
        return vector_slice(engine, &items, 0, n);
    for (size_t i = 0; i < n; i++)
        builder_add(&z, load_item(engine, type, memory + i * type->size));
    return builder_finish(&z, NULL);
}
