/* OpenBLAS and its LAPACK. Include this in place of their headers. */
#pragma once

#include <cblas.h>
#include <lapack.h>

/* Call before using BLAS, LAPACK or GSL's linear algebra. It keeps OpenBLAS on the calling thread,
 * because its own threads change the last bits of results; callers split work into fixed blocks.
 * The call also makes the linker put OpenBLAS ahead of GSL's slow BLAS, in just those tools. */
void blas_prepare(void);
