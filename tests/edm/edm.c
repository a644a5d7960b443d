/* The fast routes of lib/edm against plain ones, on data with ties, gaps, replicates and exclusion.
 */
#include "../check.h"
#include "../num/plain_neighbors.h"
#include "edm/best_subset.h"
#include "edm/cross_map.h"
#include "edm/libraries.h"
#include "edm/smap.h"
#include "edm/subset.h"
#include "edm/surrogate.h"
#include "edm/trial.h"
#include "num/standardize.h"

#include <gsl/gsl_multifit.h>
#include <string.h>

enum { ROWS = 130, MOST = 6 };

struct example {
    double x[ROWS], y[ROWS];
    uint32_t replicates[ROWS];
    struct coordinate coordinates[MOST];
    struct range ranges[2];
    struct problem problem;
};

static void draw_example(size_t trial, bool tied, struct example *example) {
    struct random random = random_stream(1, "edm", "", trial);
    for (size_t row = 0; row < ROWS; row++) {
        const double x = tied ? 0.1 * (double)random_below(&random, 4) : random_normal(&random);
        example->x[row] = random_below(&random, 30) ? x : NAN;
        example->y[row] = random_below(&random, 30) ? random_normal(&random) + x : NAN;
        example->replicates[row] = (uint32_t)(row / 22);
    }
    const size_t dimension = 1 + random_below(&random, 3);
    coordinates_lag(&(const double *){example->x}, 1, dimension, 1 + random_below(&random, 2),
                    example->coordinates);
    example->ranges[0] = (struct range){3, 50};
    example->ranges[1] = (struct range){60, 120};
    example->problem = (struct problem){{ROWS, trial % 2 ? example->replicates : NULL, NULL, NULL},
                                        example->coordinates,
                                        dimension,
                                        example->y,
                                        (ptrdiff_t)random_below(&random, 5) - 2,
                                        {trial % 3 ? 2 : 0, example->ranges},
                                        {0, NULL},
                                        random_below(&random, 6),
                                        0};
}

/* Whether every row that a library row touches is there, in its replicate and in its range. */
static bool plain_serves(const struct problem *problem, ptrdiff_t row, struct range range) {
    const uint32_t *replicates = problem->layout.replicates;
    for (size_t k = 0; k <= problem->dimension; k++) {
        const bool target = k == problem->dimension;
        const ptrdiff_t at =
            row + (target ? problem->horizon : -(ptrdiff_t)problem->coordinates[k].lag);
        if (at < (ptrdiff_t)range.first || at > (ptrdiff_t)range.last ||
            (replicates && replicates[at] != replicates[row]) ||
            isnan((target ? problem->target : problem->coordinates[k].values)[at]))
            return false;
    }
    return true;
}

static void check_library(const struct problem *problem, const struct embedding *embedding) {
    size_t count = 0;
    for (ptrdiff_t row = 0; row < ROWS; row++)
        if (problem->library.count ? plain_serves(problem, row, problem->library.items[0]) ||
                                         plain_serves(problem, row, problem->library.items[1])
                                   : plain_serves(problem, row, (struct range){0, ROWS - 1})) {
            CHECK(count < embedding->library.count && embedding->library.ids[count] == row);
            CHECK(embedding->targets[count++] == problem->target[row + problem->horizon]);
        }
    CHECK(count == embedding->library.count);
}

/* `holds` masks the library, unless it is NULL. */
static double plain_simplex(const struct embedding *embedding, size_t query, size_t exclusion,
                            const uint8_t *holds) {
    struct ranked ranked[ROWS];
    const size_t count = plain_neighbors(&embedding->library, &embedding->queries, query,
                                         (int64_t)exclusion, ranked);
    double sum = 0, total = 0, nearest = NAN;
    for (size_t i = 0, taken = 0; i < count && taken <= embedding->library.dimension; i++) {
        if (holds && !holds[ranked[i].index])
            continue;
        nearest = taken++ ? nearest : ranked[i].distance;
        const double weight =
            nearest > 0 ? exp(-ranked[i].distance / nearest) : ranked[i].distance == 0;
        sum += weight * embedding->targets[ranked[i].index];
        total += weight;
    }
    return sum / total;
}

static void check_simplex(const struct problem *problem, const struct embedding *embedding) {
    double predicted[ROWS];
    CHECK(!simplex_predict(embedding, problem->dimension + 1, problem->exclusion, predicted, NULL));
    for (size_t i = 0; i < embedding->queries.count; i++)
        CHECK_NEAR(predicted[i], plain_simplex(embedding, i, problem->exclusion, NULL), 1e-12);
}

/* The mean rho over the very libraries that cross_map draws. */
static double plain_cross_map(const struct problem *problem, const struct embedding *embedding,
                              size_t size, size_t samples) {
    const size_t points = embedding->library.count;
    double mean = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        uint8_t holds[ROWS];
        library_draw(points, size, 7, sample, holds);
        size_t held = 0;
        for (size_t i = 0; i < points; i++)
            held += holds[i];
        CHECK(held == size);
        double predicted[ROWS];
        for (size_t i = 0; i < embedding->queries.count; i++)
            predicted[i] = plain_simplex(embedding, i, problem->exclusion, holds);
        mean += skill_of(embedding->observed, predicted, embedding->queries.count).rho;
    }
    return mean / (double)samples;
}

static void check_cross_map(const struct problem *problem, const struct embedding *embedding,
                            size_t count, size_t samples) {
    struct arena arena = {0};
    const struct targets targets = targets_create(ROWS, count, &arena);
    for (size_t i = 0; i < count; i++)
        targets_set(&targets, i, problem->target);
    const size_t sizes[] = {6, 25, embedding->library.count - 3};
    struct correlation results[3 * 9];
    CHECK(!cross_map(problem, &targets, sizes, 3, samples, 7, results));
    for (size_t i = 0; i < 3; i++)
        CHECK_NEAR(results[(i + 1) * count - 1].mean,
                   plain_cross_map(problem, embedding, sizes[i], samples), 1e-12);
    arena_close(&arena);
}

static void plain_smap(const struct embedding *embedding, size_t query, size_t exclusion,
                       size_t neighbors, double theta, double *coefficients) {
    struct ranked ranked[ROWS];
    size_t count = plain_neighbors(&embedding->library, &embedding->queries, query,
                                   (int64_t)exclusion, ranked);
    count = neighbors && neighbors < count ? neighbors : count;
    const size_t width = embedding->library.dimension + 1;
    double mean = 0, design[ROWS * MOST], targets[ROWS], covariance[MOST * MOST], misfit;
    for (size_t i = 0; i < count; i++)
        mean += ranked[i].distance / (double)count;
    for (size_t i = 0; i < count; i++) {
        const double weight = exp(-theta * ranked[i].distance / mean);
        const double *point = embedding->library.values + ranked[i].index * (width - 1);
        for (size_t k = 0; k < width; k++)
            design[i * width + k] = weight * (k ? point[k - 1] : 1);
        targets[i] = weight * embedding->targets[ranked[i].index];
    }
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, width);
    gsl_matrix_view left = gsl_matrix_view_array(design, count, width);
    gsl_matrix_view spread = gsl_matrix_view_array(covariance, width, width);
    gsl_vector_view right = gsl_vector_view_array(targets, count);
    gsl_vector_view solution = gsl_vector_view_array(coefficients, width);
    gsl_multifit_linear(&left.matrix, &right.vector, &solution.vector, &spread.matrix, &misfit,
                        work);
    gsl_multifit_linear_free(work);
}

static void check_smap(const struct problem *problem, const struct embedding *embedding,
                       size_t neighbors, double theta) {
    double predicted[ROWS], variance[ROWS], coefficients[ROWS * MOST], plain[MOST];
    CHECK(!smap_predict(embedding, neighbors, problem->exclusion, &theta, 1,
                        &(struct smap_result){predicted, variance, coefficients}));
    const size_t width = problem->dimension + 1;
    for (size_t i = 0; i < embedding->queries.count; i += 5) {
        plain_smap(embedding, i, problem->exclusion, neighbors, theta, plain);
        for (size_t k = 0; k < width; k++)
            CHECK_NEAR(coefficients[i * width + k], plain[k], 1e-9 * fmax(1, fabs(plain[k])));
    }
}

static void check_example(size_t trial) {
    const bool tied = trial % 5 < 3;
    struct example example;
    draw_example(trial, tied, &example);
    const struct problem *problem = &example.problem;
    struct arena arena = {0};
    const struct embedding embedding = embed(problem, &arena);
    check_library(problem, &embedding);
    check_simplex(problem, &embedding);
    if (trial < 8)
        check_cross_map(problem, &embedding, trial % 2 ? 1 : 9, trial < 2 ? 35 : 6);
    if (!tied)
        check_smap(problem, &embedding, trial % 3 ? 0 : 20, (double)(trial % 7) * 2);
    arena_close(&arena);
}

/* Single precision may swap a last neighbour now and then, hence the tolerance. */
static void check_trials(size_t trial) {
    enum { COLUMNS = 20 };
    struct random random = random_stream(1, "trials", "", trial);
    const size_t rows = 10 + random_below(&random, ROWS - 10);
    double values[COLUMNS * ROWS] = {0}, response[ROWS], nrmse[COLUMNS];
    uint32_t ids[ROWS];
    for (size_t i = 0; i < COLUMNS * rows; i++)
        values[i] = random_normal(&random);
    for (size_t i = 0; i < rows; i++) {
        response[i] = values[i] + values[7 * rows + i];
        ids[i] = (uint32_t)(i + i / 9);
    }
    standardize(response, rows, 1, rows);
    const struct samples samples = {rows,     rows,      COLUMNS, ids,  values,
                                    response, trial % 3, NULL,    false};
    const size_t shared = trial % MOST;
    const double *columns[MOST];
    struct arena arena = {0};
    const struct trials trials = trials_create(rows, COLUMNS, &arena);
    for (size_t k = 0; k < COLUMNS; k++) {
        trials_set(&trials, k, samples_column(&samples, k), NULL);
        columns[k < MOST ? k : 0] = samples_column(&samples, k < MOST ? k : 0);
    }
    CHECK(!trials_score(&samples, columns, shared, &trials, nrmse));
    for (size_t k = 0; k < COLUMNS; k++) {
        struct skill skill;
        columns[shared] = samples_column(&samples, k);
        CHECK(!samples_skill(&samples, columns, shared + 1, false, &skill));
        CHECK_NEAR(nrmse[k], skill.nrmse, 1e-3);
    }
    arena_close(&arena);
}

/* Long walks, of which only the start is ordered at first, in several blocks of rows. */
static void check_long_trials(void) {
    enum { LONG = 700 };
    struct random random = random_stream(1, "long trials", "", 0);
    static double values[3 * LONG], response[LONG];
    static uint32_t ids[LONG];
    for (size_t i = 0; i < LONG; i++) {
        for (size_t k = 0; k < 3; k++)
            values[k * LONG + i] = k == 2 ? exp(random_normal(&random)) : random_normal(&random);
        response[i] = values[i] + values[LONG + i] + values[2 * LONG + i];
        ids[i] = (uint32_t)i;
    }
    standardize(response, LONG, 1, LONG);
    const struct samples samples = {LONG, LONG, 3, ids, values, response, 2, NULL, false};
    struct arena arena = {0};
    const struct trials trials = trials_create(LONG, 2, &arena);
    for (size_t k = 0; k < 2; k++)
        trials_set(&trials, k, samples_column(&samples, k + 1), NULL);
    double nrmse[2];
    CHECK(!trials_score(&samples, &(const double *){values}, 1, &trials, nrmse));
    for (size_t k = 0; k < 2; k++) {
        struct skill skill;
        CHECK(!samples_skill(&samples, (const double *[]){values, values + (k + 1) * LONG}, 2,
                             false, &skill));
        CHECK_NEAR(nrmse[k], skill.nrmse, 1e-3);
    }
    arena_close(&arena);
}

/* No subset that is dropped early may be the best, even among ties and close rivals. */
static void check_best_subset(size_t trial) {
    enum { COLUMNS = 10, SIZE = 3 };
    struct random random = random_stream(1, "contest", "", trial);
    const size_t rows = 40 + random_below(&random, 40);
    double values[COLUMNS * ROWS], response[ROWS];
    uint32_t ids[ROWS];
    for (size_t i = 0; i < COLUMNS * rows; i++)
        values[i] = trial % 2 ? round(2 * random_normal(&random)) : random_normal(&random);
    for (size_t i = 0; i < rows; i++) {
        response[i] = random_normal(&random) + (double)(trial % 3) * values[4 * rows + i];
        ids[i] = (uint32_t)i;
    }
    const struct samples samples = {rows,     rows,      COLUMNS, ids,  values,
                                    response, trial % 4, NULL,    false};
    const size_t columns[COLUMNS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    size_t winner, best = 0;
    CHECK(!best_subset_find(
        &(struct subset_search){&samples, columns, columns + 1, 1, COLUMNS - 1, SIZE}, &winner));
    double least = INFINITY;
    for (size_t rank = 0; rank < (size_t)subset_count(COLUMNS - 1, SIZE); rank++) {
        size_t members[SIZE];
        subset_at(COLUMNS - 1, SIZE, rank, members);
        const double *own[SIZE + 1] = {values};
        for (size_t k = 0; k < SIZE; k++)
            own[k + 1] = samples_column(&samples, members[k] + 1);
        struct skill skill;
        CHECK(!samples_skill(&samples, own, SIZE + 1, false, &skill));
        best = skill.rmse < least ? rank : best;
        least = fmin(least, skill.rmse);
    }
    CHECK(winner == best);
}

/* The twins of a cycle are in phase, so its surrogates are the same cycle. */
static void check_twins(void) {
    enum { PERIOD = 13 };
    struct random random = random_stream(1, "twins", "", 0);
    double values[ROWS], drawn[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        values[i] = (double)(i % PERIOD);
    for (size_t rows = 70; rows <= ROWS; rows += 5) {
        CHECK(!surrogates_draw(SURROGATE_PHASE, SURROGATE_TWINNED, &(struct layout){.rows = rows},
                               values, &random, 1, drawn));
        for (size_t i = 1; i < rows; i++)
            CHECK(drawn[i] == fmod(drawn[i - 1] + 1, PERIOD));
    }
}

static double circular_product(const double *values, size_t count, size_t lag) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[(i + lag) % count];
    return sum;
}

static void check_surrogates(void) {
    struct random random = random_stream(1, "surrogates", "", 0);
    double values[ROWS], drawn[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        values[i] = (i ? values[i - 1] : 0) + random_normal(&random);
    for (size_t rows = 63; rows <= 64; rows++) {
        CHECK(!surrogates_draw(SURROGATE_PHASE, 0, &(struct layout){.rows = rows}, values, &random,
                               1, drawn));
        CHECK(drawn[0] != values[0]);
        for (size_t lag = 0; lag < 9; lag++)
            CHECK_NEAR(circular_product(drawn, rows, lag), circular_product(values, rows, lag),
                       1e-9);
    }
    struct example example;
    draw_example(1, false, &example);
    for (unsigned kind = 0; kind < 12; kind++) {
        CHECK(!surrogates_draw((enum surrogate_kind)(kind / 4), (enum surrogate_family)(kind % 4),
                               &example.problem.layout, example.x, &random, 1, drawn));
        for (size_t i = 0; i < ROWS; i++)
            CHECK(!isnan(drawn[i]) == !isnan(example.x[i]));
    }
}

static void check_subsets(void) {
    size_t members[5];
    CHECK(subset_count(20, 5) == 15504);
    subset_at(20, 5, 15503, members);
    CHECK(members[0] == 15 && members[4] == 19);
}

int main(void) {
    for (size_t trial = 0; trial < 60; trial++)
        check_example(trial);
    for (size_t trial = 0; trial < 18; trial++)
        check_trials(trial);
    check_long_trials();
    for (size_t trial = 0; trial < 12; trial++)
        check_best_subset(trial);
    check_twins();
    check_surrogates();
    check_subsets();
    return 0;
}
