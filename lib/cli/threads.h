/* How many threads a tool may use, within the limits that a cluster or a container sets. */
#pragma once

#include <stddef.h>

/* Sets the number that omp_get_max_threads gives from now on: `wanted`, or for 0 the cores that the
 * process and its cgroup may use. It takes fewer if they would not fit under a cap on memory or on
 * threads, or if the build of OpenBLAS is not safe on them. Call it once, before any thread starts.
 */
void threads_choose(size_t wanted);

/* What the cgroups of this process and their parents allow, in version 1 or 2. */
struct cgroup_limits {
    double cores;       /* the quota of CPU time; INFINITY without one */
    double new_threads; /* how many more may start; likewise */
};

/* `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
struct cgroup_limits threads_cgroup_limits(const char *membership, const char *mount);
