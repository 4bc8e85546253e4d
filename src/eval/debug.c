/* debug.c: stop and trace control. */
#include "eval/debug.h"

#include "eval/node.h"
#include "value/argument.h"
#include "value/builder.h"

static bool *flag_of(Statement *statement, Control control)
{
    return control == CONTROL_STOP ? &statement->stops : &statement->traces;
}

Cell controlled_lines(Interpreter *apl, const Definition *definition, Control control)
{
    BUILDER z = builder_growing(&apl->engine, RPT_BOOL);
    const Code *code = definition->code;

    for (size_t i = 0; code && i < code->line_count; i++) {
        size_t line = code->first_line + i;
        Statement *first = code_line(code, (int64_t)line);
        if (first && first->line == line && *flag_of(first, control))
            builder_add(&z, cell_integer((int64_t)line));
    }
    return builder_finish(&z, NULL);
}

Cell control_lines(Interpreter *apl, Definition *definition, Control control, const Cell *lines)
{
    OWNED Cell numbers = as_integers(&apl->engine, cell_share(lines));
    TRY(numbers);
    View chosen = cell_view(&numbers);
    Code *code = definition->code;

    if (chosen.rank > 1)
        return fail(&apl->engine, RANK_ERROR, "the lines must be a vector");
    for (size_t i = 0;
         code && !(definition->properties & NOT_DISPLAYABLE) && i < code->statement_count; i++) {
        Statement *statement = &code->statements[i];
        bool listed = false;
        for (size_t k = 0; k < chosen.count; k++)
            listed |= view_integer(&chosen, k) == (int64_t)statement->line;
        *flag_of(statement, control) =
            listed &&
            (control == CONTROL_TRACE || statement == code_line(code, (int64_t)statement->line));
    }
    apl->epoch++;
    return cell_none();
}

Definition *controlled_definition(Interpreter *apl, const Symbol *symbol)
{
    size_t prefix = strlen("S∆");

    if (!symbol || symbol->is_private || symbol_class(symbol) != NAME_UNUSED ||
        (strncmp(symbol->name, "S∆", prefix) != 0 && strncmp(symbol->name, "T∆", prefix) != 0))
        return NULL;
    const Symbol *function =
        symbol_intern(apl, symbol->name + prefix, strlen(symbol->name + prefix));
    return function ? binding_definition(&function->binding) : NULL;
}

static Control control_of(const Symbol *symbol)
{
    return symbol->name[0] == 'S' ? CONTROL_STOP : CONTROL_TRACE;
}

Cell run_control(Interpreter *apl, const Node *node)
{
    const Definition *definition = controlled_definition(apl, node->symbol);
    return definition
               ? raised(apl, node, controlled_lines(apl, definition, control_of(node->symbol)))
               : run_variable(apl, node);
}

Cell run_assign_control(Interpreter *apl, const Node *node)
{
    Symbol *symbol = node->left->symbol;
    OWNED Cell lines = evaluate(apl, node->right);
    TRY(lines);
    Definition *definition = controlled_definition(apl, symbol);
    Cell outcome = definition ? control_lines(apl, definition, control_of(symbol), &lines)
                              : symbol_assign(apl, symbol, cell_share(&lines));

    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &lines);
}

static Cell write_position(Interpreter *apl, const char *suffix)
{
    OWNED Cell position = frame_position(apl, apl->frame, suffix);
    TRY(position);
    return display_bare(&apl->engine, &position, &apl->hooks.output);
}

static void end_line(Interpreter *apl)
{
    apl->hooks.output.write(apl->hooks.output.context, "\n", 1);
}

Cell stop_before(Interpreter *apl, const Statement *statement)
{
    bool resuming = apl->resumed == statement;

    apl->resumed = NULL;
    if (resuming || !apl->suspends || apl->frame->definition->properties & NOT_SUSPENDABLE)
        return cell_none();
    TRY(raised_in_statement(apl, write_position(apl, "")));
    end_line(apl);
    Cell outcome = suspend_frame(apl);
    return apl->unwind == UNWIND_RETRY ? cell_none() : outcome;
}

Cell trace(Interpreter *apl, const Statement *statement, Cell given)
{
    OWNED Cell value = given;
    bool branches = statement->kind == STATEMENT_BRANCH;

    TRY(value);
    if (branches && (cell_is_none(&value) || cell_view(&value).count == 0))
        return cell_move(&value);
    TRY(raised_in_statement(apl, write_position(apl, branches ? " →" : " ")));
    if (cell_is_none(&value))
        end_line(apl);
    else
        TRY(raised_in_statement(apl, display(&apl->engine, &value, &apl->hooks.output)));
    return cell_move(&value);
}
