/* test_machine.c: the limits that affinity and control groups set. The groups are files that each
 * test writes in a directory of its own. */
#include "trial.h"

#include <limits.h>
#include <sched.h>
#include <sys/stat.h>

#include "value/machine.h"
#include "value/threads.h"

/* Makes the file's directories too. */
static void write_file(const char *path, const char *text)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char directory[PATH_MAX];
        snprintf(directory, sizeof directory, "%.*s", (int)(slash - path), path);
        mkdir(directory, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

START_TEST(a_version_2_group_is_bound_by_those_that_hold_it)
{
    enter_scratch_directory();
    ck_assert_uint_eq(group_cpu_limit("."), SIZE_MAX);
    write_file("proc/self/cgroup", "0::/pods/job\n");
    write_file("sys/fs/cgroup/pods/job/cpu.max", "max 100000\n");
    write_file("sys/fs/cgroup/pods/job/memory.max", "max\n");
    write_file("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
    ck_assert_uint_eq(group_cpu_limit("."), SIZE_MAX);
    ck_assert_uint_eq(group_memory_limit("."), SIZE_MAX);

    write_file("sys/fs/cgroup/pods/job/cpu.max", "400000 50000\n");
    ck_assert_uint_eq(group_cpu_limit("."), 8);
    write_file("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    write_file("sys/fs/cgroup/pods/memory.max", "8589934592\n");
    ck_assert_uint_eq(group_cpu_limit("."), 3);
    ck_assert_uint_eq(group_memory_limit("."), 8589934592);
}
END_TEST

START_TEST(a_container_sees_its_group_as_the_root)
{
    enter_scratch_directory();
    write_file("proc/self/cgroup", "0::/\n");
    write_file("sys/fs/cgroup/cpu.max", "20000 100000\n");
    ck_assert_uint_eq(group_cpu_limit("."), 1);

    /* Under version 1 the list still has the name that the group has outside. */
    write_file("proc/self/cgroup", "4:cpu,cpuacct:/docker/abc\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    ck_assert_uint_eq(group_cpu_limit("."), 2);
}
END_TEST

START_TEST(version_1_has_a_group_for_each_controller)
{
    enter_scratch_directory();
    write_file("proc/self/cgroup", "9:memory:/m\n5:cpuset:/set\n4:cpuacct,cpu:/c\n0::/\n");
    write_file("sys/fs/cgroup/memory/m/memory.limit_in_bytes", "1048576\n");
    write_file("sys/fs/cgroup/cpu/set/cpu.cfs_quota_us", "100000\n");
    write_file("sys/fs/cgroup/cpu/set/cpu.cfs_period_us", "100000\n");
    write_file("sys/fs/cgroup/cpu/c/cpu.cfs_quota_us", "-1\n");
    write_file("sys/fs/cgroup/cpu/c/cpu.cfs_period_us", "100000\n");
    ck_assert_uint_eq(group_cpu_limit("."), SIZE_MAX);
    ck_assert_uint_eq(group_memory_limit("."), 1048576);

    write_file("sys/fs/cgroup/cpu/c/cpu.cfs_quota_us", "600000\n");
    ck_assert_uint_eq(group_cpu_limit("."), 6);
}
END_TEST

#ifdef CPU_COUNT
/* The test's process gives up its CPUs one at a time. */
START_TEST(the_default_number_of_threads_follows_affinity)
{
    size_t most = min_size(group_cpu_limit(""), MOST_THREADS);
    cpu_set_t allowed;

    ck_assert_int_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    for (int cpu = 0; CPU_COUNT(&allowed) > 0; cpu++) {
        ck_assert_int_eq(sched_setaffinity(0, sizeof allowed, &allowed), 0);
        set_thread_count(0);
        ck_assert_uint_eq(thread_count(), min_size(CPU_COUNT(&allowed), most));
        CPU_CLR(cpu, &allowed);
    }
}
END_TEST

START_TEST(a_thread_leaves_a_barred_cpu_and_gets_it_back)
{
    cpu_set_t before, after;
    int cpu = current_cpu();

    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    ck_assert(!set_cpu_allowed(pthread_self(), cpu, true));
    if (set_cpu_allowed(pthread_self(), cpu, false)) {
        ck_assert_int_ne(current_cpu(), cpu);
        ck_assert(set_cpu_allowed(pthread_self(), cpu, true));
    }
    ck_assert_int_eq(sched_getaffinity(0, sizeof after, &after), 0);
    ck_assert(CPU_EQUAL(&before, &after));
}
END_TEST
#endif

SUITE(machine)
{
    tcase_add_test(tests, a_version_2_group_is_bound_by_those_that_hold_it);
    tcase_add_test(tests, a_container_sees_its_group_as_the_root);
    tcase_add_test(tests, version_1_has_a_group_for_each_controller);
#ifdef CPU_COUNT
    tcase_add_test(tests, the_default_number_of_threads_follows_affinity);
    tcase_add_test(tests, a_thread_leaves_a_barred_cpu_and_gets_it_back);
#endif
}
