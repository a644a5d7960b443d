#include "edm/observe.h"

#include "edm/arena.h"
#include "num/stats.h"

#include <math.h>

double observation_step(const struct observation *observation) {
    const double step = observation->model->step;
    const double steps = observation->every / step;
    return fabs(steps - round(steps)) < 1e-9 * steps ? step : observation->every / ceil(steps);
}

/* One copy of the model, and the row that it is to write next. Source 0 of a run gives the time and
 * the variables, and each later one some spurious columns. */
struct source {
    double *table;
    size_t number;
    struct random random;
    uint32_t *order; /* of the pieces */
    size_t pieces_left, row, end;
    uint64_t parting, due; /* steps; it is due at UINT64_MAX once it is done */
};

static size_t source_count(const struct observation *observation) {
    return (observation_width(observation) - 2) / observation->model->observed + 1;
}

static size_t piece_length(const struct observation *observation) {
    return observation->fragment ? observation->fragment : observation->rows;
}

static void start_piece(const struct observation *observation, double step, struct source *source) {
    if (source->pieces_left-- == 0) {
        source->due = UINT64_MAX;
        return;
    }
    const double longest_pause = 2 * fmax(observation->model->spacing, observation->every) / step;
    if (observation->fragment)
        source->due += 1 + random_below(&source->random, (uint64_t)longest_pause);
    source->row = *source->order++ * piece_length(observation);
    source->end = source->row + piece_length(observation);
    source->end = source->end < observation->rows ? source->end : observation->rows;
}

/* Spare lanes are left with the same state. */
static void start_source(const struct observation *observation, uint64_t run, struct source *source,
                         struct dynamics *system, size_t lane) {
    const struct dynamics_model *model = observation->model;
    source->random =
        random_stream(observation->seed, "gen-dynamics", "", run << 24 | source->number);
    for (size_t i = 0; i < source->pieces_left; i++)
        source->order[i] = (uint32_t)i;
    random_shuffle(&source->random, source->order, source->pieces_left);
    const bool standard = run == 0 && source->number == 0;
    double state[DYNAMICS_MOST_STATES] = {0};
    model->start(state, &source->random, standard);
    for (size_t i = 0; i < DYNAMICS_MOST_STATES; i++)
        for (size_t other = lane; other < DYNAMICS_LANES; other++)
            system->state[i][other] = state[i];
    if (!standard)
        source->parting =
            (uint64_t)(random_between(&source->random, 0.5, 1.5) * model->burn_in / system->step);
    source->due = source->parting + (uint64_t)round(observation->burn_in / system->step);
    start_piece(observation, system->step, source);
}

static void write_row(const struct observation *observation, const struct source *source,
                      const struct dynamics *system, size_t lane) {
    const size_t width = observation_width(observation);
    const size_t observed = observation->model->observed;
    const size_t first_column = 1 + source->number * observed;
    double *row = source->table + source->row * width;
    if (source->number == 0)
        row[0] = (double)(system->steps - source->parting) * system->step;
    for (size_t k = 0; k < observed && first_column + k < width; k++)
        row[first_column + k] = system->state[k][lane];
}

/* Runs `count` sources from `first` on, which are numbered through all the runs. */
static enum status observe_sources(const struct observation *observation, uint64_t first_run,
                                   size_t first, size_t count, double *tables) {
    const size_t cells = observation->rows * observation_width(observation);
    const size_t pieces = (observation->rows - 1) / piece_length(observation) + 1;
    struct arena arena = {0};
    uint32_t *orders = ARENA_TAKE(&arena, count * pieces, uint32_t);
    if (!orders)
        return arena_close(&arena);
    struct dynamics system = {.step = observation_step(observation),
                              .coupling = observation->coupling,
                              .feedback = observation->feedback,
                              .copies = count};
    struct source sources[DYNAMICS_LANES];
    for (size_t lane = 0; lane < count; lane++) {
        const size_t run = (first + lane) / source_count(observation);
        sources[lane] = (struct source){.number = (first + lane) % source_count(observation),
                                        .order = orders + lane * pieces,
                                        .pieces_left = pieces};
        sources[lane].table = tables + run * cells;
        start_source(observation, first_run + run, &sources[lane], &system, lane);
    }
    const uint64_t between = (uint64_t)round(observation->every / system.step);
    for (;;) {
        size_t lane = 0;
        for (size_t other = 1; other < count; other++)
            lane = sources[other].due < sources[lane].due ? other : lane;
        struct source *source = &sources[lane];
        if (source->due == UINT64_MAX)
            return arena_close(&arena);
        if (source->due > system.steps)
            observation->model->advance(&system, source->due - system.steps);
        system.steps = source->due;
        write_row(observation, source, &system, lane);
        if (++source->row < source->end)
            source->due += between;
        else
            start_piece(observation, system.step, source);
    }
}

static void add_noise(const struct observation *observation, uint64_t run, double *table) {
    const size_t width = observation_width(observation);
    struct random random = random_stream(observation->seed, "observation noise", "", run);
    for (size_t k = 1; k < width; k++) {
        const double scale =
            observation->noise * stats_moments(table + k, observation->rows, width).deviation;
        for (size_t row = 0; row < observation->rows; row++)
            table[row * width + k] += scale * random_normal(&random);
    }
}

enum status observe(const struct observation *observation, uint64_t first_run, size_t count,
                    double *tables) {
    const size_t sources = count * source_count(observation);
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed) if (sources > DYNAMICS_LANES)
    for (size_t first = 0; first < sources; first += DYNAMICS_LANES) {
        const size_t lanes = sources - first < DYNAMICS_LANES ? sources - first : DYNAMICS_LANES;
        failed |= observe_sources(observation, first_run, first, lanes, tables) != STATUS_OK;
    }
    for (size_t i = 0; i < count && observation->noise > 0; i++)
        add_noise(observation, first_run + i,
                  tables + i * observation->rows * observation_width(observation));
    return failed ? STATUS_NO_MEMORY : STATUS_OK;
}
