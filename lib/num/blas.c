#include "num/blas.h"

/* Absent from OpenBLAS's builds without threads. */
extern int blas_thread_shutdown_(void) __attribute__((weak));

/* It also runs at start-up, where OpenBLAS has just made threads that would spin for 0.1 s. */
__attribute__((constructor)) void blas_prepare(void) {
    if (openblas_get_num_threads() == 1)
        return;
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}
