#include "forecast/larc_library.h"

#include "num/blas.h"
#include "num/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A day of false zeros gives every window that holds it a readout a thousand times the usual size,
 * and those would be all that the autoencoder learns. So the further a readout's norm lies above
 * four times the lowest decile, the more it is shrunk. `norms` has room for two per member. */
static void shrink_outsized_readouts(const struct larc_library *library, double *members,
                                     double *norms) {
    const size_t width = esn_model_size(&library->design);
    const size_t size = library->design.inputs * library->design.nodes;
    double *reordered = norms + library->count;
    size_t nonzero = 0;
    for (size_t row = 0; row < library->count; row++) {
        const double *readout = esn_model_view(&library->design, members + row * width).readout;
        norms[row] = cblas_dnrm2((int)size, readout, 1);
        if (norms[row] > 0)
            reordered[nonzero++] = norms[row];
    }
    const double limit = 4 * stats_quantile(reordered, nonzero, 0.1);
    for (size_t row = 0; row < library->count; row++)
        if (norms[row] > limit)
            cblas_dscal((int)size, pow(limit / norms[row], 2),
                        esn_model_view(&library->design, members + row * width).readout, 1);
}

/* A block in which all members agree gets the scale 0, and is decoded exactly. */
static void scale_block(struct larc_library *library, size_t block, const double *members,
                        float *data) {
    const size_t width = esn_model_size(&library->design);
    const size_t first = larc_block_start(&library->design, block);
    const size_t end = larc_block_start(&library->design, block + 1);
    double variance = 0;
    for (size_t i = first; i < end; i++) {
        const struct moments moments = stats_moments(members + i, library->count, width);
        library->center[i] = moments.mean;
        if (moments.deviation > 1e-13 * fabs(moments.mean))
            variance += moments.deviation * moments.deviation / (double)(end - first);
    }
    const double scale = library->scales[block] = sqrt(variance);
    for (size_t row = 0; row < library->count; row++)
        for (size_t i = first; i < end; i++)
            data[row * width + i] =
                scale > 0 ? (float)((members[row * width + i] - library->center[i]) / scale) : 0;
}

enum status larc_embed(const struct autoencoder_settings *settings, struct larc_library *library,
                       double *errors) {
    const size_t width = esn_model_size(&library->design);
    library->center = malloc(width * sizeof *library->center);
    library->codes = malloc(library->count * settings->dimension * sizeof *library->codes);
    float *data = malloc(library->count * width * sizeof *data);
    double *shrunk = malloc((width + 2) * library->count * sizeof *shrunk);
    enum status status = STATUS_NO_MEMORY;
    if (library->center && library->codes && data && shrunk) {
        blas_prepare();
        memcpy(shrunk, library->members, library->count * width * sizeof *shrunk);
        shrink_outsized_readouts(library, shrunk, shrunk + library->count * width);
        for (size_t block = 0; block < LARC_BLOCKS; block++)
            scale_block(library, block, shrunk, data);
        status = autoencoder_fit(settings, data, library->count, width, &library->decoder,
                                 library->codes, errors);
    }
    free(shrunk);
    free(data);
    return status;
}
