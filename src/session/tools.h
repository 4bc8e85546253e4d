/* tools.h: the commands that the session adds to GNU APL's. */
#pragma once

#include "session/session.h"

Cell draw_keyboard(Interpreter *apl, const Arguments *arguments);      /* )KEYS */
Cell edit_in_editor(Interpreter *apl, const Arguments *arguments);     /* )EDIT */
Cell plot(Interpreter *apl, const Arguments *arguments);               /* )PLOT */
Cell profile_expression(Interpreter *apl, const Arguments *arguments); /* )PROFILE */
Cell time_expression(Interpreter *apl, const Arguments *arguments);    /* )TIME */

/* Rows for a table of Commands: all but )EDIT, which a host of the library cannot offer. */
/* clang-format off */
#define COMMANDS_WITHOUT_TERMINAL \
    {")KEYS", draw_keyboard, 0, 0, "", true}, \
    {")PLOT", plot, 1, ANY_NUMBER, "expression", true}, \
    {")PROFILE", profile_expression, 1, ANY_NUMBER, "expression", true}, \
    {")TIME", time_expression, 1, ANY_NUMBER, "expression", true}, \
    {"]KEYB", draw_keyboard, 0, 0, "", true}
/* clang-format on */

/* Removes the directory of )EDIT, unless text that never became a function is still in it. */
void discard_draft_directory(Session *session);
