/* The neighbour search against a plain sort. */
#include "num/neighbors.h"
#include "../check.h"
#include "num/random.h"
#include "plain_neighbors.h"

/* Continuous values, a coarse grid, mostly zeros, a grid with a trace of noise, or any sizes. */
static double *draw_values(struct random *random, size_t count, size_t kind) {
    double *values = calloc(count + 1, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = kind == 0   ? random_normal(random)
                    : kind == 1 ? 0.1 * (double)random_below(random, 5)
                    : kind == 2 ? (double)(random_below(random, 10) == 0)
                    : kind == 3 ? (double)random_below(random, 9) + 1e-14 * random_normal(random)
                                : exp(random_between(random, -200, 200));
    return values;
}

static void check_trial(size_t trial) {
    struct random random = random_stream(1, "neighbors", "", trial);
    const size_t dimension = 1 + random_below(&random, trial % 7 ? 4 : 20);
    const size_t count = random_below(&random, trial % 4 ? 100 : 500);
    const size_t wanted = trial % 9 == 8 ? 150 + random_below(&random, 300)
                                         : 1 + random_below(&random, trial % 5 ? 8 : 70);
    const int64_t exclusion = (int64_t)random_below(&random, trial % 2 ? 2 : 30) - 1;
    const size_t kind = random_below(&random, 5);
    double *values = draw_values(&random, count * dimension, kind);
    double *others = draw_values(&random, 70 * dimension, kind);
    uint32_t *ids = calloc(count + 1, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = (uint32_t)(2 * (count - i) + random_below(&random, 2));
    const struct points library = {count, dimension, values, trial % 11 < 5 ? ids : NULL};
    const struct points queries =
        trial % 13 < 6 ? library : (struct points){70, dimension, others, NULL};

    uint32_t *indices = calloc(queries.count * wanted + 1, sizeof *indices);
    double *distances = calloc(queries.count * wanted + 1, sizeof *distances);
    struct ranked *ranked = calloc(count + 1, sizeof *ranked);
    CHECK(neighbors_find(&library, &queries, wanted, exclusion, indices, distances) == STATUS_OK);
    for (size_t query = 0; query < queries.count; query++) {
        const size_t found = plain_neighbors(&library, &queries, query, exclusion, ranked);
        for (size_t k = 0; k < wanted; k++) {
            CHECK(indices[query * wanted + k] == (k < found ? ranked[k].index : NO_NEIGHBOR));
            CHECK(distances[query * wanted + k] == (k < found ? ranked[k].distance : INFINITY));
        }
    }
    free(values);
    free(others);
    free(ids);
    free(indices);
    free(distances);
    free(ranked);
}

int main(void) {
    for (size_t trial = 0; trial < 300; trial++)
        check_trial(trial);
    return 0;
}
