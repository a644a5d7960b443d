#include "edm/observe.h"

#include "edm/pool.h"
#include "num/stats.h"

#include <math.h>

double observation_step(const struct observation *observation) {
    const double step = observation->model->step;
    const double steps = observation->every / step;
    return fabs(steps - round(steps)) < 1e-9 * steps ? step : observation->every / ceil(steps);
}

/* Source 0 gives the time and the variables, and each later one some spurious columns. */
static enum status observe_source(const struct observation *observation, uint64_t run,
                                  size_t source, double *table) {
    const struct dynamics_model *model = observation->model;
    const size_t rows = observation->rows;
    const size_t width = observation_width(observation);
    const size_t length = observation->fragment ? observation->fragment : rows;
    const size_t pieces = (rows + length - 1) / length;
    struct pool pool = {0};
    uint32_t *order = POOL_TAKE(&pool, pieces, uint32_t);
    if (!order)
        return pool_close(&pool);
    struct random random = random_stream(observation->seed, "gen-dynamics", "", run << 24 | source);
    for (size_t i = 0; i < pieces; i++)
        order[i] = (uint32_t)i;
    random_shuffle(&random, order, pieces);

    const double step = observation_step(observation);
    const bool standard = run == 0 && source == 0;
    struct dynamics system = {step, observation->coupling, observation->feedback, 0, {0}};
    model->start(system.state, &random, standard);
    const uint64_t parting =
        standard ? 0 : (uint64_t)(random_between(&random, 0.5, 1.5) * model->burn_in / step);
    model->advance(&system, parting + (uint64_t)round(observation->burn_in / step));
    const uint64_t between = (uint64_t)round(observation->every / step);
    const uint64_t longest_pause = (uint64_t)(2 * fmax(model->spacing, observation->every) / step);
    const size_t first_column = 1 + source * model->observed;
    for (size_t piece = 0; piece < pieces; piece++) {
        if (observation->fragment)
            model->advance(&system, 1 + random_below(&random, longest_pause));
        const size_t first = order[piece] * length;
        for (size_t row = first; row < first + length && row < rows; row++) {
            model->advance(&system, row > first ? between : 0);
            if (source == 0)
                table[row * width] = (double)(system.steps - parting) * step;
            for (size_t k = 0; k < model->observed && first_column + k < width; k++)
                table[row * width + first_column + k] = system.state[k];
        }
    }
    return pool_close(&pool);
}

enum status observe(const struct observation *observation, uint64_t run, double *table) {
    const size_t width = observation_width(observation);
    const size_t sources = (width - 2) / observation->model->observed + 1;
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed) if (sources > 1)
    for (size_t source = 0; source < sources; source++)
        failed |= observe_source(observation, run, source, table) != STATUS_OK;
    struct random random = random_stream(observation->seed, "observation noise", "", run);
    for (size_t k = 1; k < width && observation->noise > 0; k++) {
        const double scale =
            observation->noise * stats_moments(table + k, observation->rows, width).deviation;
        for (size_t row = 0; row < observation->rows; row++)
            table[row * width + k] += scale * random_normal(&random);
    }
    return failed ? STATUS_NO_MEMORY : STATUS_OK;
}
