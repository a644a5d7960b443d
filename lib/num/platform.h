/* All that needs glibc, Linux or one type of processor. A port starts here.
 *
 * Besides what is defined below, the code takes these from glibc: argp, memrchr, strchrnul,
 * reallocarray and vasprintf. gnulib has them all. */
#pragma once

#include <endian.h> /* le64toh, htole64 */
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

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

/* A bit for each of 16 bytes that equals this one, the first in the lowest place. */
static inline uint64_t platform_find_bytes(const char *bytes, char byte) {
#if defined(__SSE2__)
    const __m128i all = _mm_loadu_si128((const __m128i *)bytes);
    return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(all, _mm_set1_epi8(byte)));
#elif defined(__aarch64__)
    const uint8x16_t places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t all = vld1q_u8((const uint8_t *)bytes);
    const uint8x16_t bits = vandq_u8(vceqq_u8(all, vdupq_n_u8((uint8_t)byte)), places);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    uint64_t found = 0;
    for (size_t i = 0; i < 16; i++)
        found |= (uint64_t)(bytes[i] == byte) << i;
    return found;
#endif
}

/* The tool's name, without its folder. */
#define PLATFORM_PROGRAM program_invocation_short_name

/* The list of this process's cgroups, and where their folders are. */
#define PLATFORM_CGROUPS "/proc/self/cgroup", "/sys/fs/cgroup"

/* Lets shared libraries, but not our own code, find `function` as OpenMP's omp_in_parallel. */
#define PLATFORM_EXPORT_AS_IN_PARALLEL(function)                                                   \
    __asm__(".symver " #function ",omp_in_parallel@OMP_1.0")

/* The address space that malloc sets aside for each thread's arena. */
enum { PLATFORM_ARENA_SIZE = 64 << 20 };

/* A descriptor of a new, empty file that lives in memory, or -1. */
static inline int platform_memory_file(void) {
    return memfd_create("input", 0);
}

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
