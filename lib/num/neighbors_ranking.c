#include "num/neighbors_ranking.h"

#include "num/sort.h"
#include "num/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each array has a place per point of the library. */
struct ranking {
    double *distances, *scratch;
    uint32_t *order;
};

static void measure(const struct points *library, const double *query, int64_t id,
                    int64_t exclusion, double *distances) {
    for (size_t i = 0; i < library->count; i++) {
        const double *point = library->values + i * library->dimension;
        double square = 0;
        for (size_t axis = 0; axis < library->dimension; axis++)
            square += (point[axis] - query[axis]) * (point[axis] - query[axis]);
        distances[i] = llabs(points_id(library, i) - id) > exclusion ? sqrt(square) : INFINITY;
    }
}

/* Puts at least the `wanted` nearest points first in `order`. */
static bool rank(const struct points *library, int64_t id, size_t wanted,
                 const struct ranking *ranking) {
    memcpy(ranking->scratch, ranking->distances, library->count * sizeof(double));
    const double reach = stats_select(ranking->scratch, library->count, wanted - 1);
    size_t count = 0;
    for (uint32_t i = 0; i < library->count; i++)
        if (ranking->distances[i] <= reach) {
            const int64_t gap = points_id(library, i) - id;
            ranking->scratch[i] = (double)(2 * llabs(gap) - (gap < 0));
            ranking->order[count++] = i;
        }
    return sort_by_value(ranking->order, count, ranking->scratch) == STATUS_OK &&
           sort_by_value(ranking->order, count, ranking->distances) == STATUS_OK;
}

bool ranking_search(const struct points *library, const struct points *queries, size_t wanted,
                    int64_t exclusion, const struct neighborhood *found) {
    const size_t room = library->count + 1;
    const struct ranking ranking = {calloc(room, sizeof(double)), calloc(room, sizeof(double)),
                                    calloc(room, sizeof(uint32_t))};
    const size_t there = wanted < library->count ? wanted : library->count;
    bool ready = ranking.distances && ranking.scratch && ranking.order;
    for (size_t lane = 0; lane < found->count && ready; lane++) {
        const size_t query = found->queries[lane];
        const int64_t id = points_id(queries, query);
        measure(library, queries->values + query * queries->dimension, id, exclusion,
                ranking.distances);
        ready = there == 0 || rank(library, id, there, &ranking);
        for (size_t k = 0; k < wanted; k++) {
            found->distances[k][lane] = k < there ? ranking.distances[ranking.order[k]] : INFINITY;
            found->indices[k][lane] =
                isinf(found->distances[k][lane]) ? NO_NEIGHBOR : ranking.order[k];
        }
    }
    for (size_t k = 0; k < wanted; k++)
        for (size_t lane = found->count; lane < NEIGHBOR_LANES; lane++) {
            found->distances[k][lane] = found->distances[k][0];
            found->indices[k][lane] = found->indices[k][0];
        }
    free(ranking.distances);
    free(ranking.scratch);
    free(ranking.order);
    return ready;
}
