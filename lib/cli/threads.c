#include "cli/threads.h"

#include "cli/list.h"
#include "cli/memory.h"
#include "num/blas.h"
#include "num/large.h"
#include "num/platform.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* A weak name is NULL in a tool that does not use OpenBLAS, and does not make it load it. */
#pragma weak blas_allows_threads
#pragma weak blas_reserve

/* One core may have two threads alive, a relay's and a sleeping one of OpenMP's. As many again are
 * left to the other tools of a pipe. Limits above FEW_THREADS are not worth a trial. */
enum { THREADS_PER_CORE = 2, THREAD_SHARE = 2 * THREADS_PER_CORE, FEW_THREADS = 4096 };

/* By default an OpenMP thread spins for milliseconds at each barrier. On busy cores that takes the
 * time of the very thread that it waits for, and makes t-SNE twenty times slower. */
__attribute__((constructor(101))) static void limit_spinning(void) {
    if (getenv("OMP_WAIT_POLICY"))
        return;
    setenv("GOMP_SPINCOUNT", "3000", 0);
    setenv("KMP_BLOCKTIME", "0", 0); /* clang's runtime */
}

void blas_out_of_memory(void) {
    cli_fail("not enough memory for the %d MB that OpenBLAS works in; raise ulimit -v",
             BLAS_BUFFER_SIZE >> 20);
}

/* The number in a file's first or second place. "max", -1 and a missing file are NaN. */
static double read_limit(const char *folder, const char *name, bool second) {
    char *path = cli_format("%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    free(path);
    char line[64] = "";
    if (file && !fgets(line, sizeof line, file))
        *line = '\0';
    if (file)
        fclose(file);
    const double value = strtod(line + (second ? strcspn(line, " ") : 0), NULL);
    return value > 0 ? value : (double)NAN;
}

static void tighten(struct cgroup_limits *limits, const char *folder) {
    limits->cores = fmin(limits->cores, read_limit(folder, "cpu.max", false) /
                                            read_limit(folder, "cpu.max", true));
    limits->cores = fmin(limits->cores, read_limit(folder, "cpu.cfs_quota_us", false) /
                                            read_limit(folder, "cpu.cfs_period_us", false));
    limits->new_threads = fmin(limits->new_threads, read_limit(folder, "pids.max", false) -
                                                        read_limit(folder, "pids.current", false));
}

struct cgroup_limits threads_cgroup_limits(const char *membership, const char *mount) {
    struct cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "r");
    char line[4096];
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':'); /* of "number:controllers:path"; none in version 2 */
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        if (*controllers && !list_has(controllers, "cpu") && !list_has(controllers, "pids"))
            continue;
        /* A container may see its own cgroup as the root, so every parent is tried. */
        char *folder = cli_format("%s/%s%s", mount, controllers, path[1] ? path : "");
        for (char *end = strchr(folder, '\0'); end;
             end = strrchr(folder + strlen(mount) + 1, '/')) {
            *end = '\0';
            tighten(&limits, folder);
        }
        free(folder);
    }
    if (file)
        fclose(file);
    return limits;
}

static rlim_t limit_on(unsigned resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

static void *wait_at(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* ulimit -u counts all of the user's processes, so only a trial tells how many threads can start.
 */
static size_t startable(size_t most) {
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_t *threads = cli_allocate(most, sizeof *threads);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    size_t started = 0;
    pthread_mutex_lock(&gate);
    while (started < most && pthread_create(&threads[started], &small, wait_at, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&small);
    free(threads);
    return started;
}

/* Under ulimit -v or -d, threads may take a third of what is free, and the data the rest. */
static size_t fit_in_memory(size_t threads) {
    pthread_attr_t usual;
    size_t stack = 0;
    pthread_attr_init(&usual);
    pthread_attr_getstacksize(&usual, &stack);
    pthread_attr_destroy(&usual);
    const size_t each =
        THREADS_PER_CORE * stack + PLATFORM_ARENA_SIZE + (blas_reserve ? BLAS_BUFFER_SIZE : 0);
    while (threads > 1 && !large_fits(3 * (threads - 1) * each))
        threads--;
    platform_limit_arenas(threads);
    return blas_reserve ? blas_reserve(threads) : threads;
}

void threads_choose(size_t wanted) {
    const bool asked = wanted > 0 || getenv("OMP_NUM_THREADS");
    size_t threads = wanted > 0 ? wanted : (size_t)omp_get_max_threads();
    if (threads > 1) {
        const struct cgroup_limits limits = threads_cgroup_limits(PLATFORM_CGROUPS);
        const double most = fmin(asked ? (double)threads : ceil(limits.cores),
                                 1 + fmax(limits.new_threads, 0) / THREAD_SHARE);
        threads = (size_t)fmin((double)threads, most);
    }
    if (threads > 1 && blas_allows_threads && !blas_allows_threads()) {
        cli_note("using one thread, because the serial build of OpenBLAS is not safe on more");
        threads = 1;
    }
    if (threads > 1 && limit_on(RLIMIT_NPROC) <= FEW_THREADS)
        threads = 1 + startable(THREAD_SHARE * (threads - 1)) / THREAD_SHARE;
    if (limit_on(RLIMIT_AS) != RLIM_INFINITY || limit_on(RLIMIT_DATA) != RLIM_INFINITY)
        threads = fit_in_memory(threads);
    omp_set_num_threads((int)threads);
}
