#include "num/blas.h"

#include "num/large.h"
#include "num/platform.h"

#include <stdlib.h>

/* OpenBLAS exports these, but has no header for them. */
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);
int openblas_num_threads_env(void);
int openblas_omp_num_threads_env(void);

static bool lacks_buffer;

/* OpenBLAS asks these two as it loads, before any code of ours has run. Its own versions would have
 * it start a thread for each core, which would spin for 0.1 s, or map a buffer for each. */
int openblas_num_threads_env(void) {
    return 1;
}

int openblas_omp_num_threads_env(void) {
    if (openblas_get_parallel() == OPENBLAS_OPENMP && !large_fits(BLAS_BUFFER_SIZE))
        blas_out_of_memory(); /* that build maps one buffer at once */
    return 1;
}

/* The OpenMP build starts threads of its own unless it is called from a parallel region, and it can
 * see neither the relay's threads nor the regions of a static libgomp. So it is always told yes. */
int blas_always_in_parallel(void);
int blas_always_in_parallel(void) {
    return 1;
}
PLATFORM_EXPORT_AS_IN_PARALLEL(blas_always_in_parallel);

void blas_prepare(void) {
    if (lacks_buffer)
        blas_out_of_memory();
    if (openblas_get_parallel() == OPENBLAS_THREAD && openblas_get_num_threads() > 1)
        openblas_set_num_threads(1);
}

bool blas_allows_threads(void) {
    return openblas_get_parallel() != OPENBLAS_SEQUENTIAL;
}

/* A buffer that is given back stays mapped, for the next thread that asks. */
size_t blas_reserve(size_t threads) {
    void **buffers = calloc(threads, sizeof *buffers);
    size_t count = 0;
    while (buffers && count < threads && large_fits(BLAS_BUFFER_SIZE))
        buffers[count++] = blas_memory_alloc(0);
    for (size_t i = 0; i < count; i++)
        blas_memory_free(buffers[i]);
    free(buffers);
    lacks_buffer = count == 0;
    return count > 0 ? count : 1;
}
