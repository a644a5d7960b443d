#include "forecast/larc.h"

#include "num/simd.h"
#include "num/stats.h"

#include <stdlib.h>
#include <string.h>

/* Differential evolution in its rand/1/bin form (Storn and Price 1997). */
static const double MUTATION = 0.6, CROSSOVER = 0.9;

/* Room for a population of models. */
struct workspace {
    double *numbers; /* a row per model */
    float *hidden, *decoded;
    double *runs;
};

static enum status workspace_create(const struct larc *larc, size_t rows, struct workspace *space) {
    const struct larc_library *library = larc->library;
    const size_t size = LARC_POPULATION * esn_model_size(&library->design);
    *space = (struct workspace){
        malloc(size * sizeof(double)),
        malloc(LARC_POPULATION * library->decoder.first.outputs * sizeof(float)),
        malloc(size * sizeof(float)),
        malloc(LARC_POPULATION * rows * library->design.inputs * sizeof(double))};
    return space->numbers && space->hidden && space->decoded && space->runs ? STATUS_OK
                                                                            : STATUS_NO_MEMORY;
}

static void workspace_free(struct workspace *space) {
    free(space->numbers);
    free(space->hidden);
    free(space->decoded);
    free(space->runs);
}

VECTORIZED static void decode(const struct larc_library *library, const float *codes, size_t count,
                              const struct workspace *space) {
    const struct reservoir_design *design = &library->design;
    const size_t width = esn_model_size(design);
    autoencoder_decode(&library->decoder, codes, count, space->hidden, space->decoded);
    for (size_t row = 0; row < count; row++)
        for (size_t block = 0; block < LARC_BLOCKS; block++)
            for (size_t i = larc_block_start(design, block),
                        end = larc_block_start(design, block + 1);
                 i < end; i++)
                space->numbers[row * width + i] =
                    library->center[i] + library->scales[block] * space->decoded[row * width + i];
}

/* Fills the workspace with the models that the method has for these members. */
static void load_members(const struct larc *larc, const size_t *members, size_t count, float *codes,
                         const struct workspace *space) {
    const struct larc_library *library = larc->library;
    const size_t width = esn_model_size(&library->design);
    const size_t dimension = library->decoder.first.inputs;
    for (size_t i = 0; i < count; i++) {
        memcpy(codes + i * dimension, library->codes + members[i] * dimension,
               dimension * sizeof *codes);
        if (larc->settings.method == LARC_NEAREST)
            memcpy(space->numbers + i * width, library->members + members[i] * width,
                   width * sizeof(double));
    }
    if (larc->settings.method == LARC_LATENT)
        decode(library, codes, count, space);
}

/* Runs the workspace's models for `rows` in closed loop, after driving them with `recent` unless
 * that is NULL. */
static enum status run_models(const struct larc *larc, const struct workspace *space, size_t count,
                              const double *recent, size_t rows, double *runs) {
    const struct reservoir_design *design = &larc->reservoir.design;
    enum status status = STATUS_OK;
    for (size_t first = 0; first < count && status == STATUS_OK; first += RESERVOIR_LANES) {
        const size_t lanes = count - first < RESERVOIR_LANES ? count - first : RESERVOIR_LANES;
        struct esn_model models[RESERVOIR_LANES];
        for (size_t i = 0; i < lanes; i++)
            models[i] =
                esn_model_view(design, space->numbers + (first + i) * esn_model_size(design));
        const struct esn_history lead = {recent, recent ? larc->settings.points : 0};
        status = esn_predict_after(&larc->reservoir, models, lanes, &lead, rows,
                                   runs + first * rows * design->inputs);
    }
    return status;
}

enum status larc_create(const struct larc_library *library, const struct larc_settings *settings,
                        struct larc *larc) {
    const size_t run_size = settings->points * library->design.inputs;
    *larc = (struct larc){library, *settings,
                          .runs = malloc(library->count * run_size * sizeof(double))};
    struct workspace space;
    enum status status = workspace_create(larc, 1, &space);
    float *codes = malloc(LARC_POPULATION * library->decoder.first.inputs * sizeof *codes);
    if (status == STATUS_OK)
        status = larc->runs && codes ? reservoir_create(&library->design, &larc->reservoir)
                                     : STATUS_NO_MEMORY;
    for (size_t first = 0; first < library->count && status == STATUS_OK;) {
        size_t members[LARC_POPULATION];
        size_t count = 0;
        for (; count < LARC_POPULATION && first + count < library->count; count++)
            members[count] = first + count;
        load_members(larc, members, count, codes, &space);
        status =
            run_models(larc, &space, count, NULL, settings->points, larc->runs + first * run_size);
        first += count;
    }
    free(codes);
    workspace_free(&space);
    return status;
}

/* The squared distance of run `index` from the recent rows, in the library's typical spreads. */
static double mismatch(const struct larc *larc, const double *runs, size_t index,
                       const double *recent) {
    const size_t inputs = larc->library->design.inputs;
    const size_t size = larc->settings.points * inputs;
    double sum = 0;
    for (size_t i = 0; i < size; i++) {
        const double error =
            (runs[index * size + i] - recent[i]) / larc->library->center[inputs + i % inputs];
        sum += error * error;
    }
    return isnan(sum) ? INFINITY : sum;
}

/* The best candidates so far, best first. */
struct ranking {
    size_t count;
    size_t items[LARC_POPULATION];
    double costs[LARC_POPULATION];
};

static void rank(struct ranking *ranking, size_t item, double cost) {
    if (ranking->count == LARC_POPULATION && cost >= ranking->costs[LARC_POPULATION - 1])
        return;
    ranking->count += ranking->count < LARC_POPULATION;
    size_t place = ranking->count - 1;
    for (; place > 0 && ranking->costs[place - 1] > cost; place--) {
        ranking->items[place] = ranking->items[place - 1];
        ranking->costs[place] = ranking->costs[place - 1];
    }
    ranking->items[place] = item;
    ranking->costs[place] = cost;
}

static void breed(const float *codes, size_t count, size_t dimension, struct random *random,
                  float *trials) {
    for (size_t i = 0; i < count; i++) {
        const size_t first = random_below(random, count);
        const size_t second = (first + 1 + random_below(random, count - 1)) % count;
        const float *base = codes + random_below(random, count) * dimension;
        const size_t forced = random_below(random, dimension);
        for (size_t k = 0; k < dimension; k++) {
            const double mutant =
                base[k] + MUTATION * (codes[first * dimension + k] - codes[second * dimension + k]);
            trials[i * dimension + k] = k == forced || random_uniform(random) < CROSSOVER
                                            ? (float)fmin(fmax(mutant, 0), 1)
                                            : codes[i * dimension + k];
        }
    }
}

/* Improves `codes`, which are followed by room for as many, and leaves their models in the
 * workspace, best first. */
static enum status evolve(const struct larc *larc, const double *recent, struct random *random,
                          float *codes, struct ranking *population, const struct workspace *space) {
    const size_t dimension = larc->library->decoder.first.inputs;
    const size_t count = population->count;
    float *trials = codes + count * dimension;
    for (size_t generation = 0; generation < larc->settings.generations; generation++) {
        breed(codes, count, dimension, random, trials);
        decode(larc->library, trials, count, space);
        const enum status status =
            run_models(larc, space, count, NULL, larc->settings.points, space->runs);
        if (status != STATUS_OK)
            return status;
        for (size_t i = 0; i < count; i++) {
            const double cost = mismatch(larc, space->runs, i, recent);
            if (cost < population->costs[i]) {
                population->costs[i] = cost;
                memcpy(codes + i * dimension, trials + i * dimension, dimension * sizeof *codes);
            }
        }
    }
    struct ranking order = {0};
    for (size_t i = 0; i < count; i++)
        rank(&order, i, population->costs[i]);
    for (size_t i = 0; i < count; i++)
        memcpy(trials + i * dimension, codes + order.items[i] * dimension,
               dimension * sizeof *codes);
    decode(larc->library, trials, count, space);
    return STATUS_OK;
}

/* Without the highest and the lowest fifth, so that one wild model does not decide. */
static double trimmed_mean(const double *values, size_t count, size_t stride) {
    struct ranking order = {0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i * stride]))
            rank(&order, i, values[i * stride]);
    const size_t cut = order.count / 5;
    return stats_moments(order.costs + cut, order.count - 2 * cut, 1).mean;
}

enum status larc_predict(const struct larc *larc, const double *recent, struct random *random,
                         size_t horizon, double *forecast) {
    const struct larc_settings *settings = &larc->settings;
    struct ranking population = {0};
    for (size_t member = 0; member < larc->library->count; member++)
        rank(&population, member, mismatch(larc, larc->runs, member, recent));
    const size_t best = settings->best < population.count ? settings->best : population.count;

    struct workspace space;
    enum status status =
        workspace_create(larc, horizon > settings->points ? horizon : settings->points, &space);
    float *codes =
        malloc(2 * larc->library->decoder.first.inputs * LARC_POPULATION * sizeof *codes);
    if (!codes)
        status = STATUS_NO_MEMORY;
    if (status == STATUS_OK)
        load_members(larc, population.items, population.count, codes, &space);
    if (status == STATUS_OK && settings->method == LARC_LATENT && population.count > 1)
        status = evolve(larc, recent, random, codes, &population, &space);
    if (status == STATUS_OK)
        status = run_models(larc, &space, best, recent, horizon, space.runs);
    const size_t size = horizon * larc->library->design.inputs;
    for (size_t i = 0; i < size && status == STATUS_OK; i++)
        forecast[i] = trimmed_mean(space.runs + i, best, size);
    free(codes);
    workspace_free(&space);
    return status;
}
