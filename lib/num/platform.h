/* All that needs glibc, Linux or one type of processor. A port starts here.
 *
 * Besides what is defined below, the code takes these from glibc: argp, memrchr, strchrnul,
 * reallocarray and vasprintf. gnulib has them all. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stddef.h>
#include <sys/mman.h>

/* A VECTORIZED function is compiled once per instruction set, and the loader picks the best. With
 * -DPHASEPIPE_GENERIC, and with clang, there is only the baseline. On aarch64 that has NEON. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(PHASEPIPE_GENERIC)
#if __GNUC__ >= 12
#define VECTORIZED __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define VECTORIZED __attribute__((target_clones("default", "avx2", "avx512f")))
#endif
/* glibc declares libmvec's versions only under -ffast-math, which would break isnan. */
__attribute__((simd("notinbranch"))) double exp(double);
__attribute__((simd("notinbranch"))) double log(double);
#else
#define VECTORIZED
#endif

/* The tool's name, without its folder. */
#define PLATFORM_PROGRAM program_invocation_short_name

/* The list of this process's cgroups, and where their folders are. */
#define PLATFORM_CGROUPS "/proc/self/cgroup", "/sys/fs/cgroup"

/* Lets shared libraries, but not our own code, find `function` as OpenMP's omp_in_parallel. */
#define PLATFORM_EXPORT_AS_IN_PARALLEL(function)                                                   \
    __asm__(".symver " #function ",omp_in_parallel@OMP_1.0")

/* The address space that malloc sets aside for each thread's arena. */
enum { PLATFORM_ARENA_SIZE = 64 << 20 };

/* The rest only tune, and may do nothing. */

static inline void platform_limit_arenas(size_t count) {
    mallopt(M_ARENA_MAX, (int)count);
}

/* Otherwise the memory of one job goes back to the system, and the next faults it in again. */
static inline void platform_keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 3 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

static inline void platform_use_huge_pages(void *page, size_t bytes) {
    madvise(page, bytes, MADV_HUGEPAGE);
}

/* It fails harmlessly on anything but a pipe. */
static inline void platform_widen_pipe(int descriptor, int bytes) {
    fcntl(descriptor, F_SETPIPE_SZ, bytes);
}
