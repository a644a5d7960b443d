/* The limits of cgroups, read from made-up folders, and what OpenBLAS is told about OpenMP. */
#include "cli/threads.h"
#include "../check.h"
#include "num/blas.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static struct cgroup_limits limits_of(const char *membership) {
    write_file("membership", membership);
    return threads_cgroup_limits("membership", ".");
}

static void the_tightest_parent_counts(void) {
    CHECK(mkdir("job", 0700) == 0 && mkdir("job/step", 0700) == 0);
    write_file("job/step/cpu.max", "max 100000\n");
    write_file("job/step/pids.max", "max\n");
    write_file("job/step/pids.current", "3\n");
    CHECK(isinf(limits_of("0::/job/step\n").cores));
    CHECK(isinf(limits_of("0::/job/step\n").new_threads));
    write_file("job/cpu.max", "250000 100000\n");
    write_file("job/pids.max", "40\n");
    write_file("job/pids.current", "12\n");
    CHECK_NEAR(limits_of("0::/job/step\n").cores, 2.5, 0);
    CHECK_NEAR(limits_of("0::/job/step\n").new_threads, 28, 0);
    CHECK(isinf(limits_of("0::/\n").cores));
    write_file("cpu.max", "50000 100000\n");
    CHECK_NEAR(limits_of("0::/\n").cores, 0.5, 0);
}

static void version_1_is_read_inside_a_container(void) {
    const char *membership = "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n";
    CHECK(mkdir("cpu,cpuacct", 0700) == 0);
    write_file("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK(isinf(limits_of(membership).cores));
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    CHECK_NEAR(limits_of(membership).cores, 4, 0);
    CHECK(isinf(threads_cgroup_limits("absent", ".").cores));
}

static void libraries_always_seem_to_be_called_in_parallel(void) {
    blas_prepare();
    const void *address = dlvsym(RTLD_DEFAULT, "omp_in_parallel", "OMP_1.0");
    int (*in_parallel)(void);
    memcpy((void *)&in_parallel, (const void *)&address, sizeof address);
    CHECK(in_parallel && in_parallel() == 1);
}

int main(void) {
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/cgroupsXXXXXX",
             getenv("BATS_TEST_TMPDIR") ? getenv("BATS_TEST_TMPDIR") : P_tmpdir);
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    the_tightest_parent_counts();
    version_1_is_read_inside_a_container();
    libraries_always_seem_to_be_called_in_parallel();
}
