/* memory_limit.c: the limits of the machine and of its control groups, versions 1 and 2. */
#include "session/memory_limit.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "value/engine.h"

/* The least limit of a group and those that hold it. `group` is cut down on the way. */
static size_t group_limit(const char *root, char *group, const char *file_name)
{
    size_t least = SIZE_MAX;

    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char path[2 * PATH_MAX];
        char text[32];
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", root, group, file_name);
        FILE *file = fopen(path, "re");
        if (!file)
            continue;
        if (fgets(text, sizeof text, file) && isdigit((uint8_t)*text))
            least = min_size(least, strtoull(text, NULL, 10));
        fclose(file);
    }
    return least;
}

static size_t available_memory(void)
{
    size_t least = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    FILE *groups = fopen("/proc/self/cgroup", "re");
    char line[PATH_MAX];

    if (!groups)
        return least;
    while (fgets(line, sizeof line, groups)) {
        char *group = strchr(line, '/');
        line[strcspn(line, "\n")] = '\0';
        if (group && !strncmp(line, "0::", 3))
            least = min_size(least, group_limit("/sys/fs/cgroup", group, "memory.max"));
        else if (group && strstr(line, ":memory:"))
            least = min_size(least,
                             group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
    fclose(groups);
    return least;
}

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
