/* dfn.c: makes a definition of braces that are a dfn or a dop. dfn_call.c runs it. */
#include "eval/call.h"
#include "eval/space.h"
#include "syntax/lines.h"
#include "syntax/scan.h"

/* Whether the dfn itself, and not one inside it, uses a name. */
static bool uses(const Code *code, const char *name)
{
    for (const Line *line = code->lines; line < code->lines + code->line_count; line++)
        for (size_t i = 0; i < line->tokens.count; i++)
            if (token_is_named(&line->tokens.items[i], name))
                return true;
    return false;
}

/* The names that a call binds. They never stand for those of a dfn outside. */
static Cell add_parameters(Engine *engine, const Code *code)
{
    bool is_dyadic_operator = uses(code, "⍵⍵") || uses(code, "⍹");
    bool is_operator = is_dyadic_operator || uses(code, "⍺⍺") || uses(code, "⍶");
    const struct {
        const char *name;
        bool is_wanted;
    } parameters[] = {
        {"⍵", true},
        {"⍺", true},
        {"∇", true},
        {"∇∇", is_operator},
        {"⍺⍺", is_operator},
        {"⍵⍵", is_dyadic_operator},
        {"χ", uses(code, "χ")},
    };

    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (parameters[i].is_wanted && !scope_add(engine, code->scope, parameters[i].name, NULL))
            return out_of_memory(engine);
    return cell_none();
}

static Cell add_assigned_names(Engine *engine, Scope *scope, Tokens *tokens, size_t line)
{
    mark_targets(tokens);
    for (size_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        if (!token->is_target || token->is_system || token->symbol->system)
            continue;
        Symbol *outer = scope_resolve(scope->outer, token->symbol);
        ScopedName *name = scope_add(engine, scope, token->symbol->name, outer);
        if (!name)
            return out_of_memory(engine);
        name->line = line;
        name->column = token->start;
    }
    return cell_none();
}

Cell enter_dfn_scope(Engine *engine, Code *code)
{
    Scope *scope = scope_new(engine, code->scope);

    if (!scope)
        return out_of_memory(engine);
    scope_release(code->scope);
    code->scope = scope;
    TRY(add_parameters(engine, code));
    for (size_t i = 0; i < code->line_count; i++)
        TRY(add_assigned_names(engine, scope, &code->lines[i].tokens, code->first_line + i));
    return cell_none();
}

static Symbol *own_symbol(const Definition *dfn, const char *name)
{
    const ScopedName *own = scope_own(dfn->code->scope, name);
    return own ? own->symbol : NULL;
}

Symbol *dfn_own_name(const Definition *dfn)
{
    return dfn->header.left_operand ? own_symbol(dfn, "∇∇") : dfn->header.self;
}

static void read_parameters(Definition *dfn)
{
    Header *header = &dfn->header;

    header->left = own_symbol(dfn, "⍺");
    header->right = own_symbol(dfn, "⍵");
    header->left_operand = own_symbol(dfn, "⍺⍺");
    header->right_operand = own_symbol(dfn, "⍵⍵");
    header->axis = own_symbol(dfn, "χ");
    header->self = own_symbol(dfn, "∇");
    dfn->role = header_role(header);
    /* It holds no reference, or the definition would keep itself alive. */
    dfn_own_name(dfn)->binding = (Binding){cell_none(), &dfn->callable, dfn->role, true};
}

/* Its scope's names are local, and so is any setting that it assigns. */
static Cell list_dfn_locals(Engine *engine, Definition *dfn)
{
    const Code *code = dfn->code;
    const Symbol *own_name = dfn_own_name(dfn);

    for (size_t i = 0; i < code->scope->count; i++) {
        Symbol *symbol = code->scope->names[i].symbol;
        if (symbol != own_name)
            TRY(definition_add_local(engine, dfn, symbol, 0));
    }
    for (const Line *line = code->lines; line < code->lines + code->line_count; line++) {
        for (size_t i = 0; i < line->tokens.count; i++) {
            const Token *token = &line->tokens.items[i];
            if (token->is_target && token->symbol->system)
                TRY(definition_add_local(engine, dfn, token->symbol, 0));
        }
    }
    return cell_none();
}

/* The rows of ⎕CR: the source, with name← before it. */
static Cell rows_of_dfn(Engine *engine, const Symbol *name, const View *source)
{
    BUILDER z = builder_growing(engine, RPT_UNICODE16);

    if (name) {
        builder_add_string(&z, bare_name(name));
        builder_add_string(&z, "←");
    }
    builder_add_range(&z, source, 0, source->count);
    OWNED Cell text = builder_finish(&z, NULL);
    TRY(text);
    View whole = cell_view(&text);
    return lines_of_source(engine, &whole, 0, whole.count);
}

static void name_line_at_fault(Engine *engine, const Symbol *name, size_t line)
{
    char cause[PARTICULARS_BYTES];

    memcpy(cause, engine->particulars, sizeof cause);
    record_particulars(engine, "%s[%zu]: %s", name->name, line, cause);
}

static Cell read_dfn(Interpreter *apl, Definition *dfn, Symbol *name, Origin origin)
{
    Engine *engine = &apl->engine;
    View source = cell_view(&dfn->lambda);
    OWNED Cell body = lines_of_source(engine, &source, 1, source.count - 1);
    size_t bad_line = 0;

    TRY(body);
    dfn->header.name = name ? name : symbol_intern(apl, "λ1", strlen("λ1"));
    if (!dfn->header.name)
        return out_of_memory(engine);
    View lines = cell_view(&body);
    Cell outcome = code_new(apl, view_cells(&lines), lines.count, origin, &dfn->code, &bad_line);
    if (cell_failed(&outcome) && lines.count > 1)
        name_line_at_fault(engine, dfn->header.name, bad_line);
    TRY(outcome);
    read_parameters(dfn);
    outcome = list_dfn_locals(engine, dfn);
    definition_end_locals(dfn);
    return outcome;
}

Cell definition_from_dfn(Interpreter *apl, const Cell *text, Symbol *name, Dialect dialect,
                         Scope *outer, Definition **made)
{
    View source = cell_view(text);
    Cell rows = rows_of_dfn(&apl->engine, name, &source);
    TRY(rows);
    DEFINITION *dfn = definition_new(&apl->engine, dfn_function, ROLE_FUNCTION, rows);

    if (!dfn)
        return out_of_memory(&apl->engine);
    dfn->is_dfn = true;
    dfn->lambda = cell_share(text);
    dfn->header.dialect = dialect;
    TRY(read_dfn(apl, dfn, name, (Origin){CODE_DFN, dialect, outer}));
    *made = (Definition *)callable_share(&dfn->callable);
    return cell_none();
}

Cell definition_from_braces(Interpreter *apl, const Cell *text, Symbol *name, Dialect dialect,
                            Definition **made)
{
    View source = cell_view(text);

    if (source.count < 2 || view_character(&source, 0) != '{' ||
        view_character(&source, source.count - 1) != '}')
        return fail(&apl->engine, DEFN_ERROR, "the function must start with { and end with }");
    if (dialect == DIALECT_GNU && !holds_dfn_syntax(&source))
        return definition_from_lambda(apl, text, name, made);
    return definition_from_dfn(apl, text, name, dialect, NULL, made);
}
