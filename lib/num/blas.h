/* OpenBLAS and its LAPACK. Include this in place of their headers. */
#pragma once

#include <cblas.h>
#include <lapack.h>
#include <stdbool.h>
#include <stddef.h>

/* Call before using BLAS, LAPACK or GSL's linear algebra. It keeps OpenBLAS on the calling thread,
 * because its own threads change the last bits of results; callers split work into fixed blocks.
 * The call also makes the linker put OpenBLAS ahead of GSL's slow BLAS, in just those tools. */
void blas_prepare(void);

/* The rest is for cli/threads.c. */

/* Whether several threads may call at once. The serial build has no locks, and would give wrong
 * results. */
bool blas_allows_threads(void);

/* A calling thread works in a buffer of at most this size. OpenBLAS maps it on first use, and if
 * there is no room it tries for ever. */
enum { BLAS_BUFFER_SIZE = 129 << 20 };

/* Has the buffers for up to `threads` mapped now, and returns how many threads may call, at least
 * 1. If there is no room even for that one, blas_prepare will call blas_out_of_memory. */
size_t blas_reserve(size_t threads);

/* The program defines this. It must not return. */
void blas_out_of_memory(void);
