/* readline.h: GNU readline, without its obsolete type `Function`, whose name is one of ours. */
#pragma once

#include <stdio.h>

#define _FUNCTION_DEF /* NOLINT(bugprone-reserved-identifier): readline's own switch. */

#include <readline/history.h>
#include <readline/readline.h>
