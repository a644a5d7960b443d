#include "num/blas.h"

/* OpenBLAS asks this as it loads, before any code of ours has run. Its own version would have it
 * start a thread for each core, which would spin for 0.1 s. */
int openblas_num_threads_env(void);
int openblas_num_threads_env(void) {
    return 1;
}

void blas_prepare(void) {
    if (openblas_get_num_threads() > 1)
        openblas_set_num_threads(1);
}
