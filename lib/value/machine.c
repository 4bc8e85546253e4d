/* machine.c: reads the limits of control groups, versions 1 and 2. A group is a directory, and is
 * bound by the limits of those that hold it as well as by its own. */
#include "value/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "value/engine.h"

/* The limit that one directory sets, or SIZE_MAX. */
typedef size_t LimitReader(const char *directory);

/* The first or second number in a file; 0 if there is none, as where the file says "max" or -1. */
static size_t number_in(const char *directory, const char *name, bool second)
{
    char path[3 * PATH_MAX];
    char text[64] = "";
    char *end = NULL;

    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    bool has_line = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    long long number = strtoll(text, &end, 10);
    if (second)
        number = strtoll(end, NULL, 10);
    return has_line && number > 0 ? (size_t)number : 0;
}

static size_t memory_limit_in(const char *directory)
{
    size_t bytes = number_in(directory, "memory.max", false);
    if (!bytes)
        bytes = number_in(directory, "memory.limit_in_bytes", false);
    return bytes ? bytes : SIZE_MAX;
}

/* A group may run for a quota of microseconds in each period. */
static size_t cpu_limit_in(const char *directory)
{
    size_t quota = number_in(directory, "cpu.max", false);
    size_t period = number_in(directory, "cpu.max", true);

    if (!quota) {
        quota = number_in(directory, "cpu.cfs_quota_us", false);
        period = number_in(directory, "cpu.cfs_period_us", false);
    }
    return quota && period ? (quota + period - 1) / period : SIZE_MAX;
}

/* The least limit of a group and those that hold it. `group` is cut down on the way. */
static size_t least_limit_above(const char *root, const char *mount, char *group,
                                LimitReader *limit_in)
{
    size_t least = SIZE_MAX;

    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char directory[2 * PATH_MAX];
        *end = '\0';
        snprintf(directory, sizeof directory, "%s/sys/fs/cgroup/%s%s", root, mount, group);
        least = min_size(least, limit_in(directory));
    }
    return least;
}

static bool lists_word(char *list, const char *word)
{
    char *rest = NULL;

    for (char *item = strtok_r(list, ":,", &rest); item; item = strtok_r(NULL, ":,", &rest))
        if (strcmp(item, word) == 0)
            return true;
    return false;
}

/* A line of the process's list is like 0::/group in version 2, and 4:cpu,cpuacct:/group in 1. */
static size_t group_limit(const char *root, const char *controller, LimitReader *limit_in)
{
    char list[PATH_MAX];
    char line[PATH_MAX];
    size_t least = SIZE_MAX;

    snprintf(list, sizeof list, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(list, "re");
    if (!groups)
        return least;
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = strstr(line, ":/");
        if (!group)
            continue;
        *group++ = '\0';
        if (strcmp(line, "0:") == 0)
            least = min_size(least, least_limit_above(root, "", group, limit_in));
        else if (lists_word(line, controller))
            least = min_size(least, least_limit_above(root, controller, group, limit_in));
    }
    fclose(groups);
    return least;
}

size_t group_memory_limit(const char *root)
{
    return group_limit(root, "memory", memory_limit_in);
}

size_t group_cpu_limit(const char *root)
{
    return group_limit(root, "cpu", cpu_limit_in);
}

size_t available_memory(void)
{
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return min_size(physical, group_memory_limit(""));
}

static size_t allowed_cpus(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t available_cpus(void)
{
    return min_size(allowed_cpus(), group_cpu_limit(""));
}

int current_cpu(void)
{
#ifdef HAVE_SCHED_GETCPU
    return sched_getcpu();
#else
    return -1;
#endif
}

bool set_cpu_allowed(pthread_t thread, int cpu, bool is_allowed)
{
#if defined(HAVE_PTHREAD_SETAFFINITY_NP) && defined(CPU_COUNT)
    cpu_set_t cpus;

    if (cpu < 0 || cpu >= CPU_SETSIZE || pthread_getaffinity_np(thread, sizeof cpus, &cpus) != 0 ||
        (CPU_ISSET(cpu, &cpus) != 0) == is_allowed)
        return false;
    if (is_allowed)
        CPU_SET(cpu, &cpus);
    else
        CPU_CLR(cpu, &cpus);
    return CPU_COUNT(&cpus) > 0 && pthread_setaffinity_np(thread, sizeof cpus, &cpus) == 0;
#else
    (void)thread, (void)cpu, (void)is_allowed;
    return false;
#endif
}
