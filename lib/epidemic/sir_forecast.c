#include "epidemic/sir_forecast.h"

#include "epidemic/sir_fit.h"

#include <math.h>
#include <stdlib.h>

static enum status fit_window(const double *counts, size_t length, struct sir_model *model) {
    struct sir_row *rows = calloc(length, sizeof *rows);
    if (!rows)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < length; i++)
        rows[i] =
            (struct sir_row){.time = (double)i,
                             .since = (double)i - 1,
                             .counts = {counts[3 * i], counts[3 * i + 1], counts[3 * i + 2], NAN}};
    const struct sir_data data = {.length = length,
                                  .rows = rows,
                                  .weights = {1, 2, 1},
                                  .population = counts[0] + counts[1] + counts[2],
                                  .start_time = NAN,
                                  .start_infected = NAN,
                                  .gamma = NAN,
                                  .reporting = 1};
    struct sir_problem problem;
    struct sir_parameters best;
    enum status status = sir_problem_create(&data, &problem);
    if (status == STATUS_OK)
        status = sir_fit_parameters(&problem, &best);
    if (status == STATUS_OK && isfinite(best.beta))
        *model = (struct sir_model){best.beta, best.gamma, data.population};
    sir_problem_free(&problem);
    free(rows);
    return status;
}

enum status sir_forecast(const double *counts, size_t length, size_t horizon, double *infected) {
    const double *now = counts + 3 * (length - 1);
    struct sir_model model = {0, 0, 1};
    const enum status status = fit_window(counts, length, &model);
    struct sir_solver solver;
    sir_start(&solver, model, (struct sir_state){now[0], now[1], now[2], 0});
    for (size_t row = 0; row < horizon; row++)
        infected[row] = sir_advance(&solver, (double)row + 1).infected;
    return status;
}
