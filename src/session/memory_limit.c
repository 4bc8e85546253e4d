/* memory_limit.c: the default limit, and sizes as --mem takes them. */
#include "session/memory_limit.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "value/machine.h"

/* An eighth is left for the stack, the program and everything else in the group. */
size_t default_memory_limit(void)
{
    return available_memory() / 8 * 7;
}

size_t read_memory_size(const char *text)
{
    static const char units[] = "KMGT";
    char *end = NULL;
    double size = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((uint8_t)*end)) : NULL;

    if (!strcmp(end, "%"))
        size *= (double)available_memory() / 100;
    else if (unit && (!end[1] || !strcasecmp(end + 1, "B") || !strcasecmp(end + 1, "iB")))
        size *= (double)((size_t)1024 << 10 * (unit - units));
    else if (*end)
        return 0;
    return size >= 1 && size < 0x1p60 ? (size_t)size : 0;
}
