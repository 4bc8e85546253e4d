/* declaration.c: reads a declaration and lays out its types as C does.
 *
 *   declaration = [type] [library] "|" symbol {type} ["..." {type}]
 *   type        = ["<" | ">" | "="] ["0"] (name | "{" type {type} "}") ["[" [length] "]"] */
#include <stdlib.h>
#include <strings.h>

#include "foreign/declaration.h"
#include "value/text.h"

enum { LARGEST_BY_VALUE = 4096, MOST_PARAMETERS = 127, LARGEST_TYPE = INT32_MAX };

#define BLANKS " \t"

static const struct {
    const char *name;
    CKind kind;
    ffi_type *ffi;
} simple_types[] = {
    {"I1", C_SIGNED, &ffi_type_sint8},     {"I2", C_SIGNED, &ffi_type_sint16},
    {"I4", C_SIGNED, &ffi_type_sint32},    {"I8", C_SIGNED, &ffi_type_sint64},
    {"U1", C_UNSIGNED, &ffi_type_uint8},   {"U2", C_UNSIGNED, &ffi_type_uint16},
    {"U4", C_UNSIGNED, &ffi_type_uint32},  {"U8", C_UNSIGNED, &ffi_type_uint64},
    {"F4", C_FLOAT, &ffi_type_float},      {"F8", C_FLOAT, &ffi_type_double},
    {"C1", C_CHARACTER, &ffi_type_uint8},  {"C2", C_CHARACTER, &ffi_type_uint16},
    {"C4", C_CHARACTER, &ffi_type_uint32}, {"UTF8", C_CHARACTER, &ffi_type_uint8},
    {"I", C_SIGNED, &ffi_type_sint32},     {"U", C_UNSIGNED, &ffi_type_uint32},
    {"F", C_FLOAT, &ffi_type_double},      {"C", C_CHARACTER, &ffi_type_uint8},
    {"T", C_CHARACTER, &ffi_type_uint32},  {"P", C_SIGNED, &ffi_type_pointer},
};

typedef struct {
    Engine *engine;
    Declaration *declaration;
    char *at;
} Parser;

static Cell parse_type(Parser *parser, CType **parsed);

static Cell refuse(const Parser *parser, const char *at, const char *reason)
{
    return fail(parser->engine, DOMAIN_ERROR, "%s, at '%.30s' in the declaration", reason, at);
}

static bool accept(Parser *parser, char wanted)
{
    if (*parser->at != wanted)
        return false;
    parser->at++;
    return true;
}

/* Passes over blanks, and says whether anything is left. */
static bool has_more(Parser *parser)
{
    parser->at += strspn(parser->at, BLANKS);
    return *parser->at;
}

static size_t aligned(size_t offset, size_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static Cell parse_members(Parser *parser, CType *type)
{
    type->name = "a structure";
    type->kind = C_STRUCTURE;
    type->alignment = 1;
    for (CType **link = &type->members; has_more(parser) && *parser->at != '}';) {
        const char *start = parser->at;
        TRY(parse_type(parser, link));
        CType *member = *link;
        if (member->direction || (member->is_array && !member->length))
            return refuse(parser, start, "a member must have a fixed size; use P for a pointer");
        member->offset = aligned(type->size, member->alignment);
        type->size = member->offset + member->size * max_size(member->length, 1);
        if (type->size > LARGEST_TYPE)
            return refuse(parser, start, "the structure is too large");
        type->alignment = max_size(type->alignment, member->alignment);
        type->member_count++;
        link = &member->next;
    }
    type->size = aligned(type->size, type->alignment);
    if (!type->members || !accept(parser, '}'))
        return refuse(parser, parser->at, "a structure needs members and a }");
    return cell_none();
}

static Cell parse_name(Parser *parser, CType *type)
{
    size_t n = strcspn(parser->at, BLANKS "[{}");

    for (size_t i = 0; i < COUNT_OF(simple_types); i++) {
        if (strncasecmp(parser->at, simple_types[i].name, n) != 0 || simple_types[i].name[n])
            continue;
        type->name = simple_types[i].name;
        type->kind = simple_types[i].kind;
        type->ffi = simple_types[i].ffi;
        type->size = type->alignment = type->ffi->size;
        type->utf8 = type->kind == C_CHARACTER && type->size == 1 &&
                     (type->terminated || strcmp(type->name, "UTF8") == 0);
        parser->at += n;
        return cell_none();
    }
    return refuse(parser, parser->at, "this is not a type");
}

static Cell parse_type(Parser *parser, CType **parsed)
{
    const char *start = parser->at;
    CType *type = &parser->declaration->types[parser->declaration->type_count++];

    *parsed = type;
    TRY(check_stack(parser->engine));
    if (accept(parser, '<') || accept(parser, '>') || accept(parser, '='))
        type->direction = *start;
    type->is_array = type->terminated = accept(parser, '0');
    TRY(accept(parser, '{') ? parse_members(parser, type) : parse_name(parser, type));
    if (!accept(parser, '['))
        return cell_none();
    type->is_array = true;
    if (*parser->at >= '1' && *parser->at <= '9')
        type->length = strtoull(parser->at, &parser->at, 10);
    if (type->length > LARGEST_TYPE / type->size || !accept(parser, ']'))
        return refuse(parser, start, "an array needs [] or a length that is not too large");
    return cell_none();
}

/* Tells libffi of a type that is passed by value. An array in a structure is so many members. */
static bool describe(Engine *engine, CType *type)
{
    size_t n = 0;

    if (type->ffi)
        return true;
    ffi_type **elements = memory_zeroed(engine, type->size + 1, sizeof(ffi_type *));
    type->structure = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = elements};
    type->ffi = &type->structure;
    for (CType *member = type->members; elements && member; member = member->next) {
        if (!describe(engine, member))
            return false;
        for (size_t i = 0; i < max_size(member->length, 1); i++)
            elements[n++] = member->ffi;
    }
    return elements;
}

static Cell parse_passed(Parser *parser, CType **parsed, bool is_result)
{
    const char *start = parser->at;

    TRY(parse_type(parser, parsed));
    CType *type = *parsed;
    if (is_result && (type->direction || type->is_array != type->terminated))
        return refuse(parser, start, "a result is a scalar, a structure or a string such as 0C");
    if (!is_result && type->is_array && !type->direction)
        return refuse(parser, start, "an array or string needs <, > or =");
    if (type->direction || type->is_array)
        return cell_none();
    if (type->size > LARGEST_BY_VALUE)
        return refuse(parser, start, "the structure is too large to pass by value");
    return describe(parser->engine, type) ? cell_none() : out_of_memory(parser->engine);
}

static Cell parse_parameters(Parser *parser, Declaration *declaration)
{
    for (CType **link = &declaration->parameters; has_more(parser);) {
        if (strncmp(parser->at, "...", 3) == 0 && !declaration->variadic) {
            declaration->variadic = true;
            parser->at += 3;
            continue;
        }
        if (declaration->count++ == MOST_PARAMETERS)
            return refuse(parser, parser->at, "there are too many parameters");
        declaration->fixed_count += !declaration->variadic;
        TRY(parse_passed(parser, link, false));
        link = &(*link)->next;
    }
    return cell_none();
}

Cell declaration_parse(Engine *engine, const Cell *text, Declaration *declaration)
{
    TRY(read_string(engine, text, &declaration->text));
    Parser parser = {engine, declaration, declaration->text};
    char *bar = strchr(parser.at, '|');
    if (!bar || !bar[1] || strchr(BLANKS, bar[1]))
        return refuse(&parser, parser.at, "there is no library|function");
    /* Each type takes at least a character, so this is room enough. */
    declaration->types = memory_zeroed(engine, strlen(parser.at), sizeof(CType));
    if (!declaration->types)
        return out_of_memory(engine);

    /* The first word is the result's type, unless it reaches the bar or starts a path. */
    has_more(&parser);
    if (parser.at + strcspn(parser.at, BLANKS) < bar && !strchr("/.", *parser.at))
        TRY(parse_passed(&parser, &declaration->result, true));
    has_more(&parser);
    declaration->library = parser.at;
    declaration->symbol = bar + 1;
    parser.at = bar + strcspn(bar, BLANKS);
    if (*parser.at)
        *parser.at++ = '\0';
    *bar = '\0';
    return parse_parameters(&parser, declaration);
}

void declaration_release(Declaration *declaration)
{
    for (size_t i = 0; i < declaration->type_count; i++)
        memory_free(declaration->types[i].structure.elements);
    memory_free(declaration->types);
    memory_free(declaration->text);
}
