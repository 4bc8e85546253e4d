/* state_commands.c: the commands that show and clear the state indicator. */
#include "eval/definition.h"
#include "io/command.h"

static void print_position(Interpreter *apl, const Frame *frame)
{
    if (frame->kind == FRAME_FUNCTION)
        print(apl, "%s[%zu]", frame->definition->header.name->name, frame_line(frame));
    else
        print(apl, frame->kind == FRAME_EXECUTE ? "⋆⋆  " : "⋆");
}

static Cell list_frames(Interpreter *apl, bool with_locals)
{
    for (const Frame *frame = apl->frame; frame; frame = frame->caller) {
        const Definition *definition = frame->definition;
        print_position(apl, frame);
        for (size_t i = 0; with_locals && definition && i < definition->local_count; i++)
            if (!is_label(&definition->locals[i]))
                print(apl, i ? " %s" : "  %s", definition->locals[i].symbol->name);
        print(apl, "\n");
        TRY(check_interrupt(&apl->engine));
    }
    return cell_none();
}

static Cell positions(Interpreter *apl, const Arguments *arguments)
{
    (void)arguments;
    return list_frames(apl, false);
}

static Cell locals(Interpreter *apl, const Arguments *arguments)
{
    (void)arguments;
    return list_frames(apl, true);
}

static Cell statements(Interpreter *apl, const Arguments *arguments)
{
    (void)arguments;
    for (const Frame *frame = apl->frame; frame; frame = frame->caller) {
        TRY(check_interrupt(&apl->engine));
        if (frame->kind == FRAME_FUNCTION && frame->suspended && frame->fault) {
            TRY(write_line(apl, &frame->fault->lines[1]));
            TRY(write_line(apl, &frame->fault->lines[2]));
            continue;
        }
        OWNED Cell statement = frame_statement(apl, frame);
        TRY(statement);
        print_position(apl, frame);
        print(apl, "  ");
        TRY(write_line(apl, &statement));
        if (frame->kind == FRAME_IMMEDIATE)
            print(apl, "   ^\n");
    }
    return cell_none();
}

static Cell reset(Interpreter *apl, const Arguments *arguments)
{
    (void)arguments;
    return unwind(apl, UNWIND_ALL);
}

const Command state_commands[] = {
    {")RESET", reset, 0, 0, "", true},    {")SI", positions, 0, 0, "", true},
    {")SIC", reset, 0, 0, "", true},      {")SINL", locals, 0, 0, "", true},
    {")SIS", statements, 0, 0, "", true}, {"]SI", positions, 0, 0, "", true},
    {"]SIS", statements, 0, 0, "", true}, {NULL},
};
