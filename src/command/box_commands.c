/* box_commands.c: ]BOX, ]DISP and ]DISPLAY, with which Dyalog APL shows the structure of arrays. */
#include <strings.h>

#include "io/command.h"
#include "io/output.h"
#include "value/outcome.h"
#include "value/text.h"

enum { FRAMED_STYLE = 8 }; /* Of ⎕CR: a frame around every array, with marks for axes and types. */

/* ]BOX ON rules lines between nested items, and -style=max frames every array. The modifiers that
 * choose how Dyalog APL shows functions have no effect. */
static Cell box(Interpreter *apl, const Arguments *arguments)
{
    int *setting = &input_of(apl)->boxing;
    bool was_on = *setting != 0;
    bool is_on = was_on;
    int style = was_on ? *setting : GRID_STYLE;

    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->word[i];
        if (strcasecmp(word, "ON") == 0 || strcasecmp(word, "OFF") == 0) {
            is_on = strcasecmp(word, "ON") == 0;
        } else if (*word != '-') {
            record_particulars(&apl->engine, "give ON or OFF, and perhaps -style=min or max");
            return refuse(apl, "BAD COMMAND+");
        } else if (strncasecmp(word, "-s", 2) == 0) {
            style = strcasestr(word, "=max") ? FRAMED_STYLE : GRID_STYLE;
        }
    }
    *setting = is_on ? style : 0;
    print(apl, "%s %s\n", arguments->count ? "Was" : "Is", was_on ? "ON" : "OFF");
    return cell_none();
}

static Cell draw_result(Interpreter *apl, const Arguments *arguments, int style)
{
    OWNED Cell text = text_from_string(&apl->engine, arguments->rest);
    TRY(text);
    Cell value = execute_text(apl, &text);

    if (!cell_is_value(&value))
        return value;
    return print_value(apl, format_drawing(&apl->engine, style, value));
}

static Cell draw_grid(Interpreter *apl, const Arguments *arguments)
{
    return draw_result(apl, arguments, GRID_STYLE);
}

static Cell draw_frames(Interpreter *apl, const Arguments *arguments)
{
    return draw_result(apl, arguments, FRAMED_STYLE);
}

const Command box_commands[] = {
    {"]BOX", box, 0, ANY_NUMBER, "[ON|OFF] [-style=min|max]", true},
    {"]DISP", draw_grid, 1, ANY_NUMBER, "expression", true},
    {"]DISPLAY", draw_frames, 1, ANY_NUMBER, "expression", true},
    {NULL},
};
